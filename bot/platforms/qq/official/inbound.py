"""Official QQ's messages and people, in the core's terms."""

import asyncio
import dataclasses
from collections.abc import Mapping
from functools import partial

from cachetools import TTLCache
from nonebot.adapters.qq import Bot, Event

from bot.chat import Attached, Incoming, Person, Place, Quote, Upload
from bot.downloads import fetch
from bot.i18n import UserError
from bot.platforms.enclosed import label, text_file
from bot.platforms.qq.official import content
from bot.platforms.qq.official.connection import API_ERRORS, Indexed
from bot.platforms.qq.official.events import Attachment, Element, Heard

PLATFORM = "official_qq"
_LOOKUP_SECONDS = 3.0
_ROLE_MEMORY_SECONDS = 600
_NOT_GRANTED = 11253  # An error code.

Indexes = Mapping[str, Indexed]


def place_of(event: Event) -> Place:
    if group := getattr(event, "group_openid", None):
        key = f"{PLATFORM}:group:{group}"
        return Place(PLATFORM, key, key)
    return private_place(event.get_user_id())


def private_place(openid: str) -> Place:
    key = f"{PLATFORM}:private:{openid}"
    return Place(PLATFORM, key, key, private=True)


def openid_of(someone: Place | Person) -> str:
    return (someone.channel if isinstance(someone, Place) else someone.id).rpartition(":")[2]


def incoming(bot: Bot, event: Event, indexes: Indexes | None = None) -> Incoming:
    """Takes one of NoneBot's own message events too."""
    heard = event if isinstance(event, Heard) else Heard.model_validate(event.model_dump())
    sender, place = heard.author, place_of(heard)
    author = _person(heard.get_user_id(), sender.username, sender.member_role, sender.bot)
    mentioned = any(user.is_you and user.scope != "all" for user in heard.mentions)
    calls_bot = mentioned or (heard.to_me and not place.private)
    text = content.readable(heard) or ("…" if calls_bot else "")
    quote, upload = _quote(bot, heard, indexes or {}), _upload(heard)
    typed, files = content.typed(heard), _attached(heard)
    return Incoming(place, heard.id, author, text, typed, calls_bot, quote, upload, attached=files)


async def with_text_file(message: Incoming) -> Incoming:
    file = message.upload
    if file and (named := label("file", file.name)) in message.text:
        text = message.text.replace(named, await text_file(file) or named, 1)
        return dataclasses.replace(message, text=text)
    return message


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


def _quote(bot: Bot, event: Heard, indexes: Indexes) -> Quote | None:
    """QQ gives a quoted message's index and words, and often not its author."""
    if event.message_type != content.QUOTING:
        return None
    quoted = event.msg_elements[0] if event.msg_elements else Element()
    name, text = quoted.author.username, content.readable(quoted)
    index = quoted.msg_idx or event.message_scene.value("ref_msg_idx")
    files = _attached(quoted)
    if known := indexes.get(index):
        return Quote(name, text, known.is_ours, known.id, known.is_ours, attached=files)
    is_ours = quoted.author.bot and name == bot.self_info.username
    return Quote(name, text, is_ours, index or "?", untraced=not is_ours, attached=files)


def _upload(event: Heard) -> Upload | None:
    """The message's own file, or that of the one it quotes."""
    for files in (event.attachments, *(quoted.attachments for quoted in event.msg_elements)):
        for file in files:
            if file.url:
                return _at(file.url, file)
    return None


def _attached(message: Element) -> tuple[Attached, ...]:
    found = []
    for file in message.attachments:
        kind, named = file.content_type.partition("/")[0], content.described(file)
        if kind == "image" and file.url:
            found.append(Attached("picture", named, _at(file.url, file)))
        elif kind in ("voice", "audio") and (url := file.voice_wav_url or file.url):
            found.append(Attached("recording", named, _at(url, file), bool(file.asr_refer_text)))
    return tuple(found)


def _at(url: str, file: Attachment) -> Upload:
    """QQ may leave the scheme out."""
    whole = url if "://" in url else f"https://{url.lstrip('/')}"
    return Upload(file.filename or "file", file.size, partial(fetch, whole))
