"""Posting, editing and withdrawing the parts of a message.

A part's id is its message's, followed by `/` and the webhook's if one sent it.
"""

import contextlib
import dataclasses
import io
from collections.abc import Iterator
from typing import NamedTuple

import aiohttp
import discord
from discord.utils import MISSING

from bot.chat import (
    File,
    MediaRefused,
    Outgoing,
    Place,
    Progress,
    Undeliverable,
    Unreachable,
    Voice,
)
from bot.platforms.discord import controls, embeds, in_flight, inbound, voice_messages
from bot.platforms.discord.embeds import plain as plain
from bot.platforms.discord.webhooks import Home, Webhooks, username, web_avatar
from bot.text.bubbles import in_bubbles
from bot.text.lengthy import LONG, off_loop_if_long
from bot.text.spans import with_spoiler_closed
from bot.text.split import split

MESSAGE_LIMIT = 2000
_SMALL_PRINT = "-# "
NO_PINGS = discord.AllowedMentions.none()
_UNKNOWN_MESSAGE, _UNKNOWN_WEBHOOK, _ARCHIVED = 10008, 10015, 50083


class _Edit(NamedTuple):
    text: str  # As a webhook posts it.
    content: str | None  # As the bot itself does.
    view: discord.ui.View | None
    embed: discord.Embed | None
    picture: File | None


class Sender:
    def __init__(self, client: discord.Client) -> None:
        self._client = client
        self._webhooks = Webhooks(client)

    async def deliver(self, message: Outgoing, progress: Progress) -> None:
        try:
            with _in_our_terms():
                await self._reconcile(message, progress)
        except Undeliverable as error:
            progress.ids[:] = [part for part in progress.ids if not in_flight.is_mark(part)]
            if not message.media:
                raise
            await self.deliver(dataclasses.replace(message, media=None), progress)
            raise MediaRefused(error) from error

    async def open_dm(self, user_id: int) -> Place:
        with _in_our_terms():
            channel = await self._client.create_dm(discord.Object(user_id))
        return inbound.place_of(channel.id, None)

    async def drop_actions(self, place: Place, part: str) -> None:
        if in_flight.is_mark(part):
            return
        channel = self._client.get_partial_messageable(inbound.channel_id(place))
        message_id, webhook_id = _ids(part)
        if not webhook_id:
            await channel.get_partial_message(message_id).edit(view=None, allowed_mentions=NO_PINGS)
        elif (home := await self._home(channel.id)) and (
            hook := await self._webhooks.find(home, webhook_id)
        ):
            await hook.edit_message(message_id, view=None, thread=_thread(channel, home))

    async def _reconcile(self, message: Outgoing, progress: Progress) -> None:
        channel = self._client.get_partial_messageable(inbound.channel_id(message.place))
        home = None if message.place.private else await self._home(channel.id)
        if home and inbound.place_of(channel.id, home.guild.id).server != message.place.server:
            raise Undeliverable("the channel is another server's")
        await self._clear_up(channel, progress)
        voice = message.voice
        if file := message.recording:
            if not progress.ids:
                progress.ids.append(in_flight.mark(file.name))
                await progress.save()
                progress.ids[-1] = await self._say_aloud(channel, home, voice, file)
            return
        label, parts = await off_loop_if_long(len(message.text), _as_text, message)
        if embed := self._embed(message, home):
            label, parts = "", [embeds.text_of(embed)]
        for index, part in enumerate(parts):
            labelled = part if index else label + part
            content = None if embed else labelled
            last = index == len(parts) - 1
            view = controls.buttons(message.actions if last else (), message.about or message.place)
            picture = message.picture if last else None
            if index < len(progress.ids):
                edit = _Edit(part, content, view, embed, picture)
                if await self._edit(channel, home, progress, index, edit):
                    continue
                await self._remove(channel, home, progress, index)  # Post again, in order.
            saved, progress.saved_mark = progress.saved_mark, None
            progress.ids.append(saved or in_flight.mark(part, labelled))
            if not saved:
                await progress.save()
            buttons = view or MISSING
            spoken = (
                await self._speak(channel, home, voice, part, buttons, picture)
                if home and voice
                else None
            )
            if spoken is None:
                sent = await channel.send(
                    content,
                    embed=embed or MISSING,
                    files=_files(picture) or MISSING,
                    view=buttons,
                    allowed_mentions=_pings(message),
                )
                spoken = str(sent.id)
            progress.ids[-1] = spoken
            progress.shown[spoken] = part
        await self._remove(channel, home, progress, len(parts))

    def _embed(self, message: Outgoing, home: Home | None) -> discord.Embed | None:
        """A server that has not granted Embed Links gets the notice as text."""
        me = home.guild.me if home else None
        may_embed = not (home and me) or home.permissions_for(me).embed_links
        return embeds.built(message.embed) if message.embed and may_embed else None

    async def _clear_up(self, channel: discord.PartialMessageable, progress: Progress) -> None:
        """A part that an earlier try may have posted is adopted if it is there."""
        if progress.ids and in_flight.is_mark(progress.ids[-1]):
            *known, marked = progress.ids
            newest = _ids(known[-1])[0] if known else 0
            if found := await in_flight.find(self._client, channel, marked, newest):
                known.append(f"{found.id}/{found.webhook_id or ''}".rstrip("/"))
            progress.ids[:] = known

    async def _home(self, channel_id: int) -> Home | None:
        """The channel whose webhooks serve this one."""
        found = self._client.get_channel(channel_id) or await self._client.fetch_channel(channel_id)
        if (guild := getattr(found, "guild", None)) and not inbound.has_arrived(guild):
            raise Unreachable("its server has not loaded yet")
        home = found.parent if isinstance(found, discord.Thread) else found
        return home if isinstance(home, Home) else None

    async def _speak(
        self,
        channel: discord.PartialMessageable,
        home: Home,
        voice: Voice,
        text: str,
        view: discord.ui.View,
        picture: File | None,
    ) -> str | None:
        for _ in range(2):  # Once more, if the webhook turns out to have been deleted.
            async with self._webhooks.wearing(home, voice) as hook:
                if hook is None:
                    break
                try:
                    sent = await hook.send(
                        text,
                        username=username(voice.name),
                        avatar_url=web_avatar(voice) or MISSING,
                        thread=_thread(channel, home),
                        allowed_mentions=NO_PINGS,
                        view=view,
                        files=_files(picture) or MISSING,
                        wait=True,
                    )
                    return f"{sent.id}/{hook.id}"
                except discord.HTTPException as error:
                    if may_pass(error):
                        raise
                    if error.code != _UNKNOWN_WEBHOOK:
                        break  # A name or an avatar that Discord will not have.
                    self._webhooks.forget(home)
        return None

    async def _say_aloud(
        self,
        channel: discord.PartialMessageable,
        home: Home | None,
        voice: Voice | None,
        file: File,
    ) -> str:
        """Discord does not promise that a webhook may send a voice message, so a file may do."""
        if home and voice:
            thread_id = None if channel.id == home.id else channel.id
            async with self._webhooks.wearing(home, voice) as hook:
                for flagged in (True, False) if hook else ():
                    with _unless_refused():
                        assert hook
                        sent = await voice_messages.as_persona(
                            hook, thread_id, voice, file, flagged
                        )
                        return f"{sent}/{hook.id}"
        with _unless_refused():
            return await voice_messages.as_the_bot(self._client, channel.id, file, flagged=True)
        return await voice_messages.as_the_bot(self._client, channel.id, file, flagged=False)

    async def _edit(
        self,
        channel: discord.PartialMessageable,
        home: Home | None,
        progress: Progress,
        index: int,
        edit: _Edit,
    ) -> bool:
        """False if the part can no longer be edited."""
        part = progress.ids[index]
        text, content, view, embed, picture = edit
        if progress.shown.get(part) == text and not (view or picture):
            return True
        message_id, webhook_id = _ids(part)
        try:
            if not webhook_id:
                own = channel.get_partial_message(message_id)
                await own.edit(
                    content=content,
                    embed=embed,
                    attachments=_files(picture),
                    view=view,
                    allowed_mentions=NO_PINGS,
                )
            elif home and (hook := await self._webhooks.find(home, webhook_id)):
                thread = _thread(channel, home)
                await hook.edit_message(
                    message_id,
                    content=text,
                    attachments=_files(picture),
                    view=view,
                    thread=thread,
                    allowed_mentions=NO_PINGS,
                )
            else:
                return False
        except discord.HTTPException as error:
            if error.code in (_UNKNOWN_MESSAGE, _UNKNOWN_WEBHOOK, _ARCHIVED):
                return False
            raise
        progress.shown[part] = text
        return True

    async def _remove(
        self, channel: discord.PartialMessageable, home: Home | None, progress: Progress, keep: int
    ) -> None:
        while len(progress.ids) > keep:
            message_id, webhook_id = _ids(progress.ids[-1])
            with contextlib.suppress(discord.NotFound, discord.Forbidden):
                if not webhook_id:
                    await channel.get_partial_message(message_id).delete()
                elif home and (hook := await self._webhooks.find(home, webhook_id)):
                    await hook.delete_message(message_id, thread=_thread(channel, home))
            progress.ids.pop()


def mark(message: Outgoing) -> str | None:
    """Gives the mark of the first part, in whichever form it comes to be posted."""
    if len(message.text) > LONG:  # It is cut into parts on a thread, and marked as it is sent.
        return None
    label, parts = _as_text(message)
    forms = [parts[0], label + parts[0]] if parts else []
    if embed := message.embed and embeds.built(message.embed):
        forms.append(embeds.text_of(embed))
    return in_flight.mark(*forms) if forms else None


def _as_text(message: Outgoing) -> tuple[str, list[str]]:
    """Gives what goes before the first part where no webhook speaks, and the parts."""
    voice = message.voice
    label = f"**{plain(voice.name)}**\n" if voice else _SMALL_PRINT * message.quiet
    label += f"<@{_pinged(message)}> " if message.ping else ""
    # Room is kept for the name in every part, so the cuts do not depend on the route.
    text = message.text if voice else plain(message.text)
    text = with_spoiler_closed(text) if message.draft else text
    return label, in_bubbles(text, message.bubbles) or split(text, MESSAGE_LIMIT - 2 * len(label))


def _pinged(message: Outgoing) -> int:
    return int(message.ping.removeprefix("discord:"))


def _pings(message: Outgoing) -> discord.AllowedMentions:
    if not message.ping:
        return NO_PINGS
    return NO_PINGS.merge(discord.AllowedMentions(users=[discord.Object(_pinged(message))]))


@contextlib.contextmanager
def _in_our_terms() -> Iterator[None]:
    try:
        yield
    except discord.HTTPException as error:
        raise (Unreachable if may_pass(error) else Undeliverable)(error) from error
    except (aiohttp.ClientError, OSError) as error:
        raise Unreachable(type(error).__name__) from error  # Its text may hold a webhook's URL.


@contextlib.contextmanager
def _unless_refused() -> Iterator[None]:
    """Goes on after the block if Discord will never take what it sent."""
    try:
        yield
    except discord.HTTPException as error:
        if may_pass(error):
            raise


def _files(picture: File | None) -> list[discord.File]:
    """Gives new ones for each request, since a request closes them."""
    return [discord.File(io.BytesIO(picture.data), picture.name)] if picture else []


def may_pass(error: discord.HTTPException) -> bool:
    return error.status in (408, 429) or error.status >= 500


def _ids(part: str) -> tuple[int, int]:
    message_id, _, webhook_id = part.partition("/")
    return int(message_id), int(webhook_id or 0)


def _thread(channel: discord.PartialMessageable, home: Home) -> discord.abc.Snowflake:
    thread: discord.abc.Snowflake = MISSING if channel.id == home.id else channel
    return thread
