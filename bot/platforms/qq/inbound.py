"""OneBot's messages and people, in the core's terms."""

import asyncio
import base64
import dataclasses
from functools import partial
from typing import Any

from nonebot.adapters.onebot.v11 import (
    Bot,
    Event,
    FriendRecallNoticeEvent,
    GroupMessageEvent,
    GroupRecallNoticeEvent,
    Message,
    MessageEvent,
    PokeNotifyEvent,
)
from nonebot.exception import AdapterException

from bot.chat import Attached, Incoming, Person, Place, Quote, Upload
from bot.commands import parser, verdicts
from bot.downloads import fetch
from bot.i18n import UserError
from bot.platforms.qq.segments import (
    described,
    file_name,
    name_of,
    readable,
    segments_of,
    stated_size,
    typed,
)

PLATFORM = "qq"
_LOOKUP_SECONDS, _SLOW_LOOKUP_SECONDS = 3.0, 10.0
_MOST_NAME_LOOKUPS = 5
_POKE = "poke:"
# QQ's own faces by number (赞 and OK; 踩 and NO), and emoji by code point.
_VERDICTS = dict.fromkeys(("76", "124", *(str(ord(emoji)) for emoji in "👍👌✅✔")), True)
_VERDICTS |= dict.fromkeys(("77", "123", *(str(ord(emoji)) for emoji in "👎❌")), False)


@dataclasses.dataclass(frozen=True)
class Reaction:
    place: Place
    message_id: str
    user_id: int
    accept: bool


def place_of(
    event: MessageEvent | GroupRecallNoticeEvent | FriendRecallNoticeEvent | PokeNotifyEvent,
) -> Place:
    account = str(event.self_id)
    if isinstance(event, PokeNotifyEvent) and event.group_id:
        return group_place(event.group_id, account)
    if isinstance(event, GroupMessageEvent | GroupRecallNoticeEvent):
        return group_place(event.group_id, account, str(getattr(event, "group_name", "")))
    return private_place(event.user_id, account)


def group_place(group_id: int, account: str, name: str = "") -> Place:
    key = f"qq:group:{group_id}"
    return Place(PLATFORM, key, key, name, account=account)


def private_place(user_id: int, account: str) -> Place:
    key = f"qq:private:{user_id}"
    return Place(PLATFORM, key, key, private=True, account=account)


def number_of(place: Place) -> int:
    return int(place.channel.rpartition(":")[2])


async def incoming(bot: Bot, event: MessageEvent, playing: bool) -> Incoming:
    """Names, quotes, forwards and speech are looked up only where a story will use them."""
    segments, sender = event.message, event.sender
    group = event.group_id if isinstance(event, GroupMessageEvent) else None
    mentioned = [str(segment.data.get("qq")) for segment in segments if segment.type == "at"]
    words = _words(segments)
    name = sender.card or sender.nickname or str(event.user_id)
    moderator, title = _moderates(sender.role), sender.title or ""
    author = Person(f"qq:{event.user_id}", name, moderator, title=title, may_be_bot=True)
    names, quote = {}, None
    decides = verdicts.read(words) is not None
    if decides:
        quote = await _quote(bot, segments)
    if decides or parser.is_command(words):
        if group:  # The role in an event may be absent or stale.
            member = await _member(bot, group, event.user_id, no_cache=True)
            author = dataclasses.replace(
                author, moderator=_moderates(member.get("role", sender.role))
            )
    elif playing:
        quote = await _quote(bot, segments)
        await _unfold_forward(bot, segments)
        await _transcribe(bot, segments, event.message_id)
        others = [user for user in mentioned if user.isdecimal() and user != bot.self_id]
        for user in others[:_MOST_NAME_LOOKUPS] if group else ():
            names[user] = name_of(await _member(bot, group, int(user)))
    calls_bot = bot.self_id in mentioned
    text = readable(segments, names, bot.self_id) or ("…" if calls_bot else "")
    place, words = place_of(event), _words(segments)
    key, files = str(event.message_id), _attached(bot, segments)
    return Incoming(place, key, author, text, words, calls_bot, quote, attached=files)


def _attached(bot: Bot, segments: Message) -> tuple[Attached, ...]:
    """A shop's sticker has a name, which says enough. A forward's addresses could be anyone's."""
    found = []
    for kind, data in ((segment.type, segment.data) for segment in segments):
        if kind == "image" and not data.get("emoji_id"):
            file = Upload(file_name(data), stated_size(data), partial(_picture, data))
            found.append(Attached("picture", described(kind, data), file))
        elif kind == "record":
            file = Upload(file_name(data), 0, partial(_recording, bot, data))
            found.append(Attached("recording", described(kind, data), file, bool(data.get("text"))))
    return tuple(found)


async def _picture(data: dict[str, Any], most_mib: int) -> bytes:
    if not str(url := data.get("url")).startswith(("http://", "https://")):
        raise UserError("transfer.no_address")  # It may be a path on the client's machine.
    return await fetch(str(url), most_mib)


async def _recording(bot: Bot, data: dict[str, Any], _most_mib: int) -> bytes:
    """The client converts it from SILK, and the size of one frame bounds its answer."""
    asked = {"file": data.get("file"), "out_format": "wav"}
    found = await ask(bot, "get_record", _SLOW_LOOKUP_SECONDS, **asked)
    try:
        return base64.b64decode(found["base64"])
    except (KeyError, TypeError, ValueError):
        raise UserError("transfer.no_address") from None


def _words(segments: Message) -> str:
    """Gives what was typed. A reply of nothing but QQ's own 赞 or 踩 stands for a thumb."""
    words = typed(segments)
    if words.strip() or not any(segment.type == "reply" for segment in segments):
        return words
    faces = (_VERDICTS.get(str(s.data.get("id"))) for s in segments if s.type == "face")
    return "".join("👍" if face else "👎" for face in faces if face is not None)


def pokes_us(event: PokeNotifyEvent) -> bool:
    """In a private chat, NapCat names the friend as the user, and who poked as the sender."""
    sender = getattr(event, "sender_id", None) or event.user_id
    return event.target_id == event.self_id and str(sender) == str(event.user_id)


async def poke(bot: Bot, event: PokeNotifyEvent) -> Incoming:
    """A poke has no id and no name. Those of one person in one second count as one."""
    user = event.user_id
    if event.group_id:
        found = await _member(bot, event.group_id, user)
    else:
        found = await ask(bot, "get_stranger_info", user_id=user)
    name, title = name_of(found) or str(user), str(found.get("title") or "")
    author = Person(f"qq:{user}", name, _moderates(found.get("role")), title=title, may_be_bot=True)
    key = f"{_POKE}{user}:{event.time}"
    return Incoming(place_of(event), key, author, "[pokes you]", "", mentions_bot=True, poke=True)


def is_poke(message_id: str) -> bool:
    return message_id.startswith(_POKE)


def reaction(event: Event) -> Reaction | None:
    """NapCat and LLOneBot report one kind of notice, and Lagrange another."""
    data = event.model_dump()
    if data.get("notice_type") == "group_msg_emoji_like" and data.get("is_add", True):
        user, emoji = (
            data.get("user_id"),
            [like.get("emoji_id") for like in data.get("likes") or []],
        )
    elif data.get("notice_type") == "reaction" and data.get("sub_type") == "add":
        user, emoji = data.get("operator_id"), [data.get("code")]
    else:
        return None
    verdicts = {_VERDICTS[str(code)] for code in emoji if str(code) in _VERDICTS}
    if len(verdicts) != 1 or not str(user).isdecimal():  # NapCat may not say who reacted.
        return None
    place = group_place(data["group_id"], str(event.self_id))
    return Reaction(place, str(data.get("message_id")), int(str(user)), verdicts.pop())


async def member(bot: Bot, place: Place, user_id: int) -> Person:
    found = await _member(bot, number_of(place), user_id, no_cache=True)
    return Person(f"qq:{user_id}", name_of(found) or str(user_id), _moderates(found.get("role")))


async def is_member(bot: Bot, group: int, user_id: int) -> bool:
    """Gives False too where the client cannot say."""
    return bool(await _member(bot, group, user_id, no_cache=True))


async def is_moderator(bot: Bot, group: int, user_id: int) -> bool:
    """Gives False too where the client cannot say."""
    return _moderates((await _member(bot, group, user_id, no_cache=True)).get("role"))


def _moderates(role: object) -> bool:
    return role in ("owner", "admin")


async def _unfold_forward(bot: Bot, segments: Message) -> None:
    """A merged forward is a message of its own. It gets its content, unless it came with it."""
    forward = next((segment.data for segment in segments if segment.type == "forward"), None)
    if forward and not forward.get("content"):
        key = str(forward.get("id"))
        found = await ask(bot, "get_forward_msg", _SLOW_LOOKUP_SECONDS, id=key, message_id=key)
        forward["content"] = found.get("messages") or found.get("message")


async def _transcribe(bot: Bot, segments: Message, message_id: int) -> None:
    """QQ itself turns speech into text. NapCat and LLOneBot each have their own action for it."""
    if voice := next((segment for segment in segments if segment.type == "record"), None):
        for action in ("fetch_ptt_text", "voice_msg_to_text"):
            found = await ask(bot, action, _SLOW_LOOKUP_SECONDS, message_id=message_id)
            if text := found.get("text"):
                voice.data["text"] = text
                return


async def quoted(bot: Bot, segments: Message) -> tuple[dict[str, Any], Message]:
    """The message that these segments reply to, and its content. Both may be empty."""
    quoted_id = next((str(s.data.get("id")) for s in segments if s.type == "reply"), "")
    if not quoted_id.removeprefix("-").isdecimal():
        return {}, Message()
    found = await ask(bot, "get_msg", message_id=int(quoted_id))
    return found | {"message_id": quoted_id}, segments_of(found.get("message") or "")


async def _quote(bot: Bot, segments: Message) -> Quote | None:
    found, content = await quoted(bot, segments)
    if not found:
        return None
    await _unfold_forward(bot, content)
    sender, text = found.get("sender") or {}, readable(content, {}, bot.self_id)
    ours = str(sender.get("user_id")) == bot.self_id
    key, files = found["message_id"], () if ours else _attached(bot, content)
    return Quote(name_of(sender), text, ours, key, may_be_notice=ours, attached=files)


async def _member(bot: Bot, group: int | None, user: int, no_cache: bool = False) -> dict[str, Any]:
    return await ask(bot, "get_group_member_info", group_id=group, user_id=user, no_cache=no_cache)


async def ask(
    bot: Bot, action: str, seconds: float = _LOOKUP_SECONDS, **parameters: Any
) -> dict[str, Any]:
    """Empty if the client cannot say: a message is still worth hearing without it."""
    try:
        async with asyncio.timeout(seconds):
            answer = await bot.call_api(action, **parameters)
    except (AdapterException, OSError, RuntimeError):
        return {}
    return answer if isinstance(answer, dict) else {}
