"""The stored state, and the gateway event that each change to it causes."""

import asyncio
import dataclasses
from collections import defaultdict
from collections.abc import Sequence

from . import limits, mentions, wire
from .errors import ApiError, Rejected, Violation, lookup, unknown
from .gateway import Gateway, Intent
from .guild import Channel, Guild, Json, Permission, User
from .messages import (
    COMPONENTS_V2,
    EPHEMERAL,
    LOADING,
    VOICE_MESSAGE,
    File,
    Message,
    Webhook,
    displayed,
)


class World:
    def __init__(self, token: str) -> None:
        self.guild = Guild()
        self.wire = wire.Wire(self.guild)
        self.gateway = Gateway(self.guild, self.wire, token)
        self.messages: dict[Channel, dict[int, Message]] = defaultdict(dict)
        self.unread: dict[Channel, asyncio.Queue[Message]] = defaultdict(asyncio.Queue)
        self.webhooks: dict[int, Webhook] = {}
        self.files: dict[int, File] = {}
        self.violations: list[Violation] = []

    def emit(self, event: str, intent: Intent, **data: object) -> None:
        self.gateway.dispatch(event, {**data, "guild_id": str(self.guild.id)}, intent)

    def demand(self, permission: Permission) -> None:
        if not self.guild.allows(self.guild.bot, permission):
            raise ApiError(403, 50013, "Missing Permissions")

    def channel(self, channel_id: int) -> Channel:
        return lookup(self.guild.channels, channel_id, "Channel")

    def message(self, channel: Channel, message_id: int) -> Message:
        message = lookup(self.messages[channel], message_id, "Message")
        if not message.visible_to(None):
            raise unknown("Message")
        return message

    def history(self, channel: Channel, viewer: User | None = None) -> list[Message]:
        return [item for item in self.messages[channel].values() if item.visible_to(viewer)]

    def add_channel(self, channel: Channel) -> Channel:
        self.guild.channels[channel.id] = channel
        event = "THREAD_CREATE" if channel.parent else "CHANNEL_CREATE"
        self.emit(event, Intent.GUILDS, **self.wire.channel(channel), newly_created=True)
        return channel

    def dm(self, user: User) -> Channel:
        known = (channel for channel in self.guild.channels.values() if channel.recipient is user)
        channel = next(known, None) or Channel(user.name, recipient=user)
        return self.guild.channels.setdefault(channel.id, channel)

    def archive(self, thread: Channel, archived: bool) -> None:
        if thread.archived != archived:
            thread.archived = archived
            self.emit("THREAD_UPDATE", Intent.GUILDS, **self.wire.channel(thread))

    def webhooks_in(self, channel: Channel) -> list[Webhook]:
        return [hook for hook in self.webhooks.values() if hook.channel is channel]

    def add_webhook(self, hook: Webhook) -> Webhook:
        if len(self.webhooks_in(hook.channel)) >= 15:
            raise Rejected("webhook_count", "Maximum number of webhooks reached (15)", code=30007)
        self.webhooks[hook.id] = hook
        self.emit("WEBHOOKS_UPDATE", Intent.WEBHOOKS, channel_id=str(hook.channel.id))
        return hook

    def remove_webhook(self, hook: Webhook) -> None:
        del self.webhooks[hook.id]
        self.emit("WEBHOOKS_UPDATE", Intent.WEBHOOKS, channel_id=str(hook.channel.id))

    def post(self, message: Message, body: Json, files: Sequence[File] = ()) -> Message:
        """Fill a blank message from a request body, store it and announce it."""
        indirect = message.webhook or message.interaction
        if message.interaction:
            message.flags |= (body.get("flags") or 0) & EPHEMERAL
        if not message.loading:
            self._fill(message, body, files, mentions.USERS_ONLY if indirect else None)
        self.archive(message.channel, False)
        self.messages[message.channel][message.id] = message
        if self._is_ours(message) and not message.interaction:
            self.unread[message.channel].put_nowait(message)
        self.announce("MESSAGE_CREATE", message)
        return message

    def edit(self, message: Message, body: Json, files: Sequence[File] = ()) -> Message:
        if message.deleted:
            raise unknown("Message")
        if message.channel.archived:
            raise ApiError(400, 50083, "Thread is archived")
        loading = message.loading
        self._fill(message, body, files, mentions.USERS_ONLY if loading else None)
        message.edited_at = None if loading else wire.now()
        self.announce("MESSAGE_UPDATE", message)
        return message

    def delete(self, message: Message) -> None:
        message.deleted = True
        if not message.ephemeral:
            where = {"id": str(message.id), "channel_id": str(message.channel.id)}
            self.emit("MESSAGE_DELETE", Intent.MESSAGES, **where)

    def react(self, message: Message, user: User, emoji: str, add: bool) -> None:
        users = message.reactions.get(emoji, [])
        if (user in users) == add:
            return
        message.reactions[emoji] = [*users, user] if add else [u for u in users if u is not user]
        if not message.reactions[emoji]:
            del message.reactions[emoji]
        data: Json = {"user_id": str(user.id), "emoji": wire.emoji(emoji), "type": 0}
        data.update(channel_id=str(message.channel.id), message_id=str(message.id), burst=False)
        if add:
            data.update(member=wire.member(user), message_author_id=str(message.author.id))
        self.emit(f"MESSAGE_REACTION_{'ADD' if add else 'REMOVE'}", Intent.REACTIONS, **data)

    def _is_ours(self, message: Message) -> bool:
        sender = message.webhook.application_id if message.webhook else message.author.id
        return sender == self.guild.bot.id

    def _fill(
        self, message: Message, body: Json, files: Sequence[File], default: Json | None
    ) -> None:
        """Absent fields keep their value. A rejected body changes nothing."""
        kept = message.files
        if "attachments" in body:
            listed = {int(item["id"]) for item in body["attachments"] or []}
            kept = [file for file in kept if file.id in listed]
        if (body.get("flags") or 0) & VOICE_MESSAGE:
            files = [limits.voice_message(body, files)]
        changes: Json = {
            "content": (body.get("content", message.content) or "").strip(),
            "embeds": body.get("embeds", message.embeds) or [],
            "components": body.get("components", message.components) or [],
            "files": [*kept, *files],
            "flags": message.flags & ~LOADING
            | (body.get("flags") or 0) & (COMPONENTS_V2 | VOICE_MESSAGE),
        }
        draft = dataclasses.replace(message, **changes)
        if self._is_ours(message):
            limits.message(draft)
        if "content" in body or draft.flags & COMPONENTS_V2 or not message.revisions:
            allowed = body.get("allowed_mentions")
            allowed = default or mentions.EVERYTHING if allowed is None else allowed
            text = "\n".join([draft.content, *displayed(draft.components)])
            message.mentions = mentions.resolve(self.guild, text, allowed, message.reply_to)
            message.pings |= message.mentions
        vars(message).update(changes)
        message.revisions.append(message.text)
        message.had_buttons |= bool(message.components)
        self.files.update({file.id: file for file in files})

    def announce(self, event: str, message: Message) -> None:
        data = self.wire.message(message)
        if message.ephemeral or message.channel.recipient:  # Both come with no guild or member.
            self.gateway.dispatch(event, data, Intent.DIRECT_MESSAGES)
            return
        if not message.webhook:
            data["member"] = wire.member(message.author)
        self.emit(event, Intent.MESSAGES, **data)
