"""OneBot's messages and people, in the core's terms."""

import asyncio
import dataclasses
from typing import Any

from nonebot.adapters.onebot.v11 import (
    Bot,
    Event,
    FriendRecallNoticeEvent,
    GroupMessageEvent,
    GroupRecallNoticeEvent,
    Message,
    MessageEvent,
    MessageSegment,
)
from nonebot.exception import AdapterException

from bot.chat import Incoming, Person, Place, Quote
from bot.commands import parser

PLATFORM = "qq"
_LOOKUP_SECONDS = 3.0
_MOST_NAME_LOOKUPS = 5
# QQ's own faces by number (赞 and OK; 踩 and NO), and emoji by code point.
_VERDICTS = dict.fromkeys(("76", "124", *(str(ord(emoji)) for emoji in "👍👌✅✔")), True)
_VERDICTS |= dict.fromkeys(("77", "123", *(str(ord(emoji)) for emoji in "👎❌")), False)


@dataclasses.dataclass(frozen=True)
class Reaction:
    place: Place
    message_id: str
    user_id: int
    accept: bool


def place_of(event: MessageEvent | GroupRecallNoticeEvent | FriendRecallNoticeEvent) -> Place:
    account = str(event.self_id)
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
    """Names and quotes are looked up only where a story will use them."""
    segments, sender = event.message, event.sender
    group = event.group_id if isinstance(event, GroupMessageEvent) else None
    mentioned = [str(segment.data.get("qq")) for segment in segments if segment.type == "at"]
    typed = "".join(_text(segment) if segment.is_text() else " " for segment in segments)
    name = sender.card or sender.nickname or str(event.user_id)
    moderator, title = _moderates(sender.role), sender.title or ""
    author = Person(f"qq:{event.user_id}", name, moderator, title=title, may_be_bot=True)
    names, quote = {}, None
    decides = bool(parser.read_verdict(typed))
    if decides:
        quote = await _quote(bot, segments)
    if decides or parser.is_command(typed):
        if group:  # The role in an event may be absent or stale.
            member = await _member(bot, group, event.user_id, no_cache=True)
            author = dataclasses.replace(
                author, moderator=_moderates(member.get("role", sender.role))
            )
    elif playing:
        quote = await _quote(bot, segments)
        others = [user for user in mentioned if user.isdecimal() and user != bot.self_id]
        for user in others[:_MOST_NAME_LOOKUPS] if group else ():
            names[user] = _name(await _member(bot, group, int(user)))
    calls_bot = bot.self_id in mentioned
    text = _readable(segments, names, bot.self_id) or ("…" if calls_bot else "")
    return Incoming(place_of(event), str(event.message_id), author, text, typed, calls_bot, quote)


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
    return Person(f"qq:{user_id}", _name(found) or str(user_id), _moderates(found.get("role")))


async def is_member(bot: Bot, group: int, user_id: int) -> bool:
    """Gives False too where the client cannot say."""
    return bool(await _member(bot, group, user_id, no_cache=True))


def _moderates(role: object) -> bool:
    return role in ("owner", "admin")


def _name(person: dict[str, Any]) -> str:
    return str(person.get("card") or person.get("nickname") or "")


def _text(segment: MessageSegment) -> str:
    return str(segment.data.get("text", ""))


def _readable(segments: Message, names: dict[str, str], account: str) -> str:
    pieces = []
    for segment in segments:
        if segment.is_text():
            pieces.append(_text(segment))
        elif segment.type == "at":
            if (user := str(segment.data.get("qq"))) != account:
                pieces.append(f"@{names.get(user) or user}")
        elif segment.type != "reply":
            pieces.append(f"[{segment.type}]")
    return "".join(pieces).strip()


async def quoted(bot: Bot, segments: Message) -> tuple[dict[str, Any], Message]:
    """The message that these segments reply to, and its content. Both may be empty."""
    quoted_id = next((str(s.data.get("id")) for s in segments if s.type == "reply"), "")
    if not quoted_id.removeprefix("-").isdecimal():
        return {}, Message()
    found = await ask(bot, "get_msg", message_id=int(quoted_id))
    return found | {"message_id": quoted_id}, segments_of(found.get("message") or "")


def segments_of(content: str | dict[str, Any] | list[dict[str, Any]]) -> Message:
    """From either of OneBot's formats."""
    if isinstance(content, str):
        return Message(content)
    items = content if isinstance(content, list) else [content]
    return Message([MessageSegment(item["type"], item.get("data") or {}) for item in items])


async def _quote(bot: Bot, segments: Message) -> Quote | None:
    found, content = await quoted(bot, segments)
    if not found:
        return None
    sender, text = found.get("sender") or {}, _readable(content, {}, bot.self_id)
    ours = str(sender.get("user_id")) == bot.self_id
    return Quote(_name(sender), text, ours, found["message_id"], may_be_notice=ours)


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
