"""Sending to QQ: never as CQ codes, paced, and again only if the account was offline."""

import asyncio
import base64
import logging
import time
from typing import Any

from cachetools import LRUCache
from nonebot.adapters.onebot.v11 import ActionFailed, ApiNotAvailable, NetworkError

from bot.chat import (
    File,
    MediaRefused,
    Outgoing,
    Place,
    Progress,
    Unconfirmed,
    Undeliverable,
    Unreachable,
)
from bot.media import sound
from bot.platforms.qq import faces, markdown
from bot.platforms.qq.connection import Connections
from bot.platforms.qq.inbound import ask, is_member, is_poke, number_of
from bot.text.bubbles import in_bubbles
from bot.text.clean import one_line
from bot.text.split import split

log = logging.getLogger(__name__)

PART_LIMIT = 1500  # QQ states no limit; longer messages are reported to fail.
_UPLOAD_SECONDS = 120
_UNKNOWN_ID = "?"
_NAPCAT_FAILED = 1200  # Its code for any failure, a timeout included.
# NapCat waits ten seconds for QQ. Of a forward it says only that it failed, and not why.
_CLIENT_TIMEOUT_SECONDS = 9.5

Json = dict[str, Any]


class _TimedOut(Unconfirmed):
    """Such a message has often gone out."""


class Sender:
    def __init__(self, connections: Connections, gap_seconds: float) -> None:
        self._connections = connections
        self._gap = gap_seconds
        self._next_send: LRUCache[str, float] = LRUCache(4096)

    async def deliver(self, message: Outgoing, progress: Progress) -> None:
        place, about = message.place, message.about
        bubbles = in_bubbles(text := await markdown.text_of(message), message.bubbles)
        parts = bubbles or split(text, PART_LIMIT, markdown=False)
        via_group = number_of(about) if place.private and about and not about.private else 0
        if not (parts or message.media):
            bot = await self._connections.bot(place.account)
            for part in set(progress.ids) - {_UNKNOWN_ID}:  # QQ may refuse, after two minutes.
                await ask(bot, "delete_msg", message_id=int(part))
            progress.ids.clear()
        if len(parts) > 1 and not (progress.ids or bubbles):
            await self._forward(message, parts, progress)
        if message.ping and not (place.private or progress.ids):
            at = {"type": "at", "data": {"qq": message.ping.removeprefix("qq:")}}
            progress.ids.append(await self._call(place, "msg", message=[at, _text(f" {parts[0]}")]))
        failure = None
        for index in range(len(progress.ids), len(parts)):
            if index:
                await progress.save()
            quoted = None if index or place.private else message.reply_to
            try:
                content = _segments(message, parts[index])
                progress.ids.append(await self._part(place, content, quoted, via_group))
            except Undeliverable as error:  # The rest is still worth reading.
                failure = error
                progress.ids.append(_UNKNOWN_ID)
        if message.media and len(progress.ids) == len(parts):
            await progress.save()
            await self._media(message, progress, via_group)
        if failure:
            raise failure

    async def _media(self, message: Outgoing, progress: Progress, via_group: int) -> None:
        """It goes alone, since QQ refuses pictures more often than text, and a record must."""
        if file := message.recording:
            kind, data = "record", await asyncio.to_thread(sound.as_wav, file.data)
        else:
            assert message.picture
            kind, data = "image", message.picture.data
        content = [{"type": kind, "data": {"file": _inline(data)}}]
        try:
            progress.ids.append(await self._part(message.place, content, None, via_group))
        except Undeliverable as error:
            progress.ids.append(_UNKNOWN_ID)
            raise (error if isinstance(error, _TimedOut) else MediaRefused(error)) from None

    async def upload(self, place: Place, file: File) -> None:
        content = _inline(file.data)
        await self._call(
            place, "file", "upload", file=content, name=file.name, _timeout=_UPLOAD_SECONDS
        )

    async def _forward(self, message: Outgoing, parts: list[str], progress: Progress) -> None:
        """A refusal leaves the progress empty, so that the parts go one by one."""
        sender = {"user_id": message.place.account}
        sender["nickname"] = message.voice.name if message.voice else "Talekeep"
        nodes = [
            {"type": "node", "data": {**sender, "content": _segments(message, p)}} for p in parts
        ]
        try:
            sent = await self._call(message.place, "forward_msg", messages=nodes)
            progress.ids += [sent] * len(parts)
        except _TimedOut:
            progress.ids += [_UNKNOWN_ID] * len(parts)
            raise
        except Undeliverable as error:
            log.warning("%s: a forward failed: %s", message.place.channel, error)

    async def _part(
        self, place: Place, content: list[Json], quoted: str | None, via_group: int
    ) -> str:
        if quoted and not is_poke(quoted):
            try:
                quote = {"type": "reply", "data": {"id": quoted}}
                return await self._call(place, "msg", message=[quote, *content])
            except Undeliverable as error:  # The quoted message may have been recalled.
                if isinstance(error, Unconfirmed):
                    raise
        try:
            return await self._call(place, "msg", message=content)
        except Undeliverable as error:
            if not via_group or isinstance(error, _TimedOut):
                raise
            # Naming the group reaches a member who is not the bot's friend. But where NapCat cannot
            # find that member, it posts the message in the group instead.
            bot = await self._connections.bot(place.account)
            if not await is_member(bot, via_group, number_of(place)):
                raise
        return await self._call(place, "msg", message=content, group_id=via_group)

    async def _call(self, place: Place, what: str, verb: str = "send", /, **parameters: Any) -> str:
        bot = await self._connections.bot(place.account)
        await self._wait_turn(place)
        kind, target = ("private", "user_id") if place.private else ("group", "group_id")
        parameters[target] = number_of(place)
        started = time.monotonic()
        try:
            result = await bot.call_api(f"{verb}_{kind}_{what}", **parameters)
        except ActionFailed as error:
            was_slow = time.monotonic() - started >= _CLIENT_TIMEOUT_SECONDS
            if not await self._connections.is_online(bot):
                raise Unreachable("the account is signed out") from None
            code = error.info.get("retcode")
            reason = one_line(f"retcode {code}: {error.info.get('message') or ''}", 120)
            timed_out = "timeout" in reason.lower() or "timed out" in reason.lower()
            timed_out = timed_out or (was_slow and code == _NAPCAT_FAILED)
            if timed_out or code == _NAPCAT_FAILED:
                raise (_TimedOut if timed_out else Unconfirmed)(
                    f"{reason}; not sent again"
                ) from None
            raise Undeliverable(reason) from None
        except NetworkError:
            if not await self._connections.is_online(bot):
                raise Unreachable("the account went offline before the client answered") from None
            raise _TimedOut("no answer from the client; not sent again") from None
        except (ApiNotAvailable, OSError, RuntimeError) as error:
            raise Unreachable("the client is disconnected") from error
        return str((result or {}).get("message_id", _UNKNOWN_ID))

    async def _wait_turn(self, place: Place) -> None:
        if self._gap:
            now = time.monotonic()
            start = max(now, self._next_send.get(place.channel, now))
            self._next_send[place.channel] = start + self._gap
            await asyncio.sleep(start - now)


def _segments(message: Outgoing, text: str) -> list[Json]:
    return faces.segments(text) if message.voice else [_text(text)]


def _inline(data: bytes) -> str:
    """A file goes in the call itself, since the client may not share this machine's disk."""
    return f"base64://{base64.b64encode(data).decode()}"


def _text(text: str) -> Json:
    return {"type": "text", "data": {"text": text}}
