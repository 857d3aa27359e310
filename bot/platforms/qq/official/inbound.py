"""Official QQ's messages and people, in the core's terms."""

import asyncio
from functools import partial

from cachetools import TTLCache
from nonebot.adapters.qq import (
    Bot,
    C2CMessageCreateEvent,
    GroupMessageCreateEvent,
    InteractionCreateEvent,
    Message,
)

from bot.chat import Incoming, Person, Place, Quote, Upload
from bot.downloads import fetch
from bot.i18n import UserError
from bot.platforms.qq.official.connection import API_ERRORS

PLATFORM = "official_qq"
_LOOKUP_SECONDS = 3.0
_ROLE_MEMORY_SECONDS = 600
_NOT_GRANTED = 11253  # An error code.
_QUOTING = 103  # A message type.

Heard = C2CMessageCreateEvent | GroupMessageCreateEvent


def place_of(event: Heard | InteractionCreateEvent) -> Place:
    if group := getattr(event, "group_openid", None):
        key = f"{PLATFORM}:group:{group}"
        return Place(PLATFORM, key, key)
    return private_place(event.get_user_id())


def private_place(openid: str) -> Place:
    key = f"{PLATFORM}:private:{openid}"
    return Place(PLATFORM, key, key, private=True)


def openid_of(someone: Place | Person) -> str:
    return (someone.channel if isinstance(someone, Place) else someone.id).rpartition(":")[2]


def incoming(bot: Bot, event: Heard) -> Incoming:
    sender, segments = event.author, event.get_message()
    role, is_bot = getattr(sender, "member_role", None), getattr(sender, "bot", False)
    author = _person(event.get_user_id(), sender.username, role, is_bot)
    mentioned = any(m.scope == "single" and m.is_you for m in event.mentions or ())
    calls_bot = mentioned or (event.to_me and isinstance(event, GroupMessageCreateEvent))
    typed = "".join(s.data["text"] if s.type == "text" else " " for s in segments)
    text = _readable(segments) or ("…" if calls_bot else "")
    quote, upload = _quote(bot, event), _upload(event)
    return Incoming(place_of(event), event.id, author, text, typed, calls_bot, quote, upload)


class Members:
    """Who pressed a button. The event has no role, and the button's own guard is the client's."""

    def __init__(self, bot: Bot) -> None:
        self._bot = bot
        self._spoke: TTLCache[tuple[str, str], Person] = TTLCache(8192, _ROLE_MEMORY_SECONDS)

    def note(self, message: Incoming) -> None:
        self._spoke[message.place.channel, openid_of(message.author)] = message.author

    async def is_member(self, place: Place, openid: str) -> bool:
        """A bot that may not ask takes a message in the last ten minutes as proof."""
        try:
            async with asyncio.timeout(_LOOKUP_SECONDS):
                await self._bot.get_group_member(
                    group_openid=openid_of(place), member_openid=openid
                )
        except (*API_ERRORS, UserError, TimeoutError) as error:
            may_not_ask = getattr(error, "code", None) == _NOT_GRANTED
            return may_not_ask and (place.channel, openid) in self._spoke
        return True

    async def find(self, place: Place, openid: str) -> tuple[Person, bool]:
        """The person, and whether their role is known: from QQ, or else from a recent message."""
        recent = self._spoke.get((place.channel, openid))
        if not place.private:
            try:
                async with asyncio.timeout(_LOOKUP_SECONDS):
                    found = await self._bot.get_group_member(
                        group_openid=openid_of(place), member_openid=openid
                    )
            except (*API_ERRORS, UserError, TimeoutError):  # Not every bot may ask.
                found = None
            if found and found.member_role:
                return _person(openid, found.username, found.member_role, found.bot), True
        return recent or _person(openid, None, None, False), bool(recent) or place.private


def _person(openid: str, name: str | None, role: str | None, is_bot: bool) -> Person:
    """QQ may withhold the name, and players must still be told apart."""
    moderator = role in ("owner", "admin")
    return Person(f"{PLATFORM}:{openid}", name or f"QQ-{openid[-4:]}", moderator, bot=is_bot)


def _readable(segments: Message) -> str:
    pieces = []
    for segment in segments:
        if segment.type == "text":
            pieces.append(segment.data["text"])
        elif segment.type != "mention_user":
            pieces.append(f"[{segment.type}]")
        elif not segment.data.get("is_bot"):
            pieces.append(f"@{segment.data.get('username') or '…'}")
    return "".join(pieces).strip()


def _quote(bot: Bot, event: Heard) -> Quote | None:
    if event.message_type != _QUOTING or not event.msg_elements:
        return None
    quoted = event.msg_elements[0]
    name = (quoted.author and quoted.author.username) or ""
    ours = bool(quoted.author and quoted.author.bot) and name == bot.self_info.username
    return Quote(name, _readable(Message.from_qq_message(quoted)), ours, quoted.msg_idx or "")


def _upload(event: Heard) -> Upload | None:
    """The message's own file, or that of the one it quotes."""
    for files in (event.attachments, *(quoted.attachments for quoted in event.msg_elements or ())):
        for file in files or ():
            if file.url:
                return Upload(file.filename or "file", file.size or 0, partial(fetch, file.url))
    return None
