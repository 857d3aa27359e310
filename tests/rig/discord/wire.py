"""The JSON that Discord sends for each kind of object."""

import mimetypes
from datetime import UTC, datetime
from urllib.parse import quote

from .guild import EPOCH_MS, Channel, Guild, Json, Role, User
from .messages import File, Message, Webhook

_REQUIRE_TAG = 1 << 4
# What a forward carries of a message. Its author is not among them.
_SNAPSHOT = (
    *("type", "content", "embeds", "attachments", "timestamp", "edited_timestamp"),
    *("flags", "mentions", "mention_roles", "components"),
)


def now() -> str:
    return datetime.now(UTC).isoformat()


def _created(snowflake: int) -> str:
    return datetime.fromtimestamp(((snowflake >> 22) + EPOCH_MS) / 1000, UTC).isoformat()


def user(who: User) -> Json:
    names = {"username": who.name, "global_name": None, "discriminator": "0"}
    return {"id": str(who.id), **names, "avatar": None, "bot": who.bot}


def member(who: User) -> Json:
    return {
        "user": user(who),
        "roles": [str(item.id) for item in who.roles],
        "joined_at": _created(who.id),
        "nick": None,
        "deaf": False,
        "mute": False,
        "flags": 0,
    }


def role(item: Role) -> Json:
    return {
        "id": str(item.id),
        "name": item.name,
        "permissions": str(int(item.permissions)),
        "position": int(item.name != "@everyone"),
        "mentionable": True,
    }


def emoji(text: str) -> Json:
    name, _, custom_id = text.partition(":")
    return {"name": name, "id": custom_id or None}


class Wire:
    """The objects whose JSON depends on the guild or on the server's address."""

    def __init__(self, guild: Guild) -> None:
        self._guild = guild
        self.origin = ""

    def guild(self) -> Json:
        guild = self._guild
        channels = guild.channels.values()
        return {
            "id": str(guild.id),
            "name": "Rig",
            "unavailable": False,
            "owner_id": str(guild.owner.id),
            "preferred_locale": "en-US",
            "roles": [role(item) for item in guild.roles.values()],
            "members": [member(guild.bot)],  # The rest must be requested, as on Discord.
            "member_count": len(guild.members),
            "channels": [self.channel(c) for c in channels if not (c.parent or c.recipient)],
            "threads": [self.channel(c) for c in channels if c.parent and not c.archived],
        }

    def channel(self, item: Channel) -> Json:
        data: Json = {"id": str(item.id), "type": item.type, "name": item.name}
        if item.recipient:
            return {**data, "recipients": [user(item.recipient)]}
        data["guild_id"] = str(self._guild.id)
        if item.parent is None:
            denial = {
                "id": data["guild_id"],
                "type": 0,
                "allow": "0",
                "deny": str(int(item.denied)),
            }
            overwrites = [denial] if item.denied else []
            if item.tags:
                plain = {"moderated": False, "emoji_id": None, "emoji_name": None}
                tags = [{"id": str(key), "name": tag, **plain} for key, tag in item.tags.items()]
                data.update(available_tags=tags, flags=_REQUIRE_TAG)
            return {**data, "position": 0, "nsfw": False, "permission_overwrites": overwrites}
        return {
            **data,
            "parent_id": str(item.parent.id),
            "owner_id": str((item.creator or self._guild.owner).id),
            "applied_tags": [str(key) for key in item.tags],
            "message_count": 0,
            "member_count": 1,
            "thread_metadata": {
                "archived": item.archived,
                "locked": False,
                "auto_archive_duration": 1440,
                "archive_timestamp": _created(item.id),
            },
        }

    def webhook(self, item: Webhook) -> Json:
        data: Json = {"id": str(item.id), "type": 1, "name": item.name, "avatar": None}
        data.update(channel_id=str(item.channel.id), guild_id=str(self._guild.id))
        data["application_id"] = str(item.application_id)
        if item.application_id == self._guild.bot.id:
            return {**data, "token": item.token, "user": user(self._guild.bot)}
        return {**data, "user": user(User(item.name, bot=True, id=item.application_id))}

    def attachment(self, file: File) -> Json:
        url = f"{self.origin}/attachments/{file.id}/{quote(file.name, safe='')}"
        data = {"id": str(file.id), "filename": file.name, "size": len(file.data)}
        kind = mimetypes.guess_type(file.name)[0]
        return {**data, "url": url, "proxy_url": url, "content_type": kind, **(file.voice or {})}

    def message(self, item: Message, *, nested: bool = False) -> Json:
        guild = self._guild
        roles = [m for m in item.mentions if isinstance(m, Role) and m is not guild.everyone]
        data: Json = {
            "id": str(item.id),
            "type": 0,
            "channel_id": str(item.channel.id),
            "author": user(item.author),
            "content": item.content,
            "embeds": item.embeds,
            "components": item.components,
            "attachments": [self.attachment(file) for file in item.files],
            "flags": item.flags,
            "timestamp": _created(item.id),
            "edited_timestamp": item.edited_at,
            "tts": False,
            "pinned": False,
            "mention_everyone": guild.everyone in item.mentions,
            "mention_roles": [str(m.id) for m in roles],
            "mentions": [
                {**user(m), "member": member(m)} for m in item.mentions if isinstance(m, User)
            ],
            "reactions": [
                {"emoji": emoji(name), "count": len(users), "me": guild.bot in users}
                for name, users in item.reactions.items()
            ],
        }
        if item.poll:
            data["poll"] = item.poll
        if hook := item.webhook:
            data.update(webhook_id=str(hook.id), application_id=str(hook.application_id))
            data["author"]["discriminator"] = "0000"
        if item.interaction:
            data.update(webhook_id=str(guild.bot.id), application_id=str(guild.bot.id))
            data["interaction_metadata"] = item.interaction
            data["type"] = 20 if item.interaction["type"] == 2 else 0
        if source := item.forwarded:
            copied = self.message(source, nested=True)
            where = {"message_id": copied["id"], "channel_id": copied["channel_id"]}
            data["message_reference"] = {"type": 1, **where}
            data["message_snapshots"] = [{"message": {key: copied[key] for key in _SNAPSHOT}}]
        if target := item.reply_to:
            where = {"channel_id": str(target.channel.id)}
            if not target.channel.recipient:
                where["guild_id"] = str(guild.id)
            data.update(type=19, message_reference={"message_id": str(target.id), **where})
            if not nested:
                quoted = None if target.deleted else self.message(target, nested=True)
                data["referenced_message"] = quoted
        return data
