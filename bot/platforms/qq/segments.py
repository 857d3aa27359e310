"""OneBot's message segments, as text for the model."""

import json
import re
from collections.abc import Mapping
from itertools import pairwise
from typing import Any

from nonebot.adapters.onebot.v11 import Message, MessageSegment

from bot.chat import SPOKEN
from bot.commands import parser
from bot.platforms.enclosed import MOST_FORWARDED, card_label, forward_label, label

_HANDS = {"1": "paper", "2": "scissors", "3": "rock"}
_CAPTION = re.compile(r"/\w{1,8}(?!\S)")
_XML_BRIEF = re.compile(r'\bbrief="([^"]*)"')
_DEEPEST_FORWARD = 3


def segments_of(content: str | dict[str, Any] | list[dict[str, Any]]) -> Message:
    """Reads either of OneBot's formats."""
    if isinstance(content, str):
        return Message(content)
    items = content if isinstance(content, list) else [content]
    return _without_captions(
        [MessageSegment(item["type"], dict(item.get("data") or {})) for item in items]
    )


def typed(segments: Message) -> str:
    """Gives the sender's own words. Spoken ones are marked, so that they are never a command."""

    def words(segment: MessageSegment) -> str:
        if segment.type == "record" and (spoken := segment.data.get("text")):
            return f"{SPOKEN} {spoken}"
        return _text(segment) if segment.is_text() else " "

    return "".join(map(words, segments))


def readable(segments: Message, names: Mapping[str, str], account: str, depth: int = 0) -> str:
    """A mention of the bot's own `account` only calls the persona, and is left out."""
    pieces = []
    for segment in segments:
        if segment.is_text():
            pieces.append(_text(segment))
        elif segment.type == "at":
            if (user := str(segment.data.get("qq"))) != account:
                pieces.append(f"@{names.get(user) or segment.data.get('name') or user}")
        elif segment.type == "forward":
            pieces.append(_forwarded(segment.data.get("content"), depth))
        elif segment.type not in ("reply", "keyboard"):
            pieces.append(described(segment.type, segment.data))
    return "".join(pieces).strip()


def name_of(person: Mapping[str, Any]) -> str:
    return str(person.get("card") or person.get("nickname") or "")


def file_name(data: Mapping[str, Any]) -> str:
    return str(data.get("name") or data.get("file_name") or data.get("file") or "file")


def stated_size(data: Mapping[str, Any]) -> int:
    return int(stated) if (stated := str(data.get("file_size"))).isdecimal() else 0


def _text(segment: MessageSegment) -> str:
    return str(segment.data.get("text", ""))


def described(kind: str, data: Mapping[str, Any]) -> str:
    summary = str(data.get("summary") or "").strip("[]")
    match kind:
        case "dice":
            return label(kind, data.get("result"))
        case "rps":
            return label("rock-paper-scissors", _HANDS.get(str(data.get("result"))))
        case "face":
            return label(kind, _face_name(data).removeprefix("/"))
        case "mface" | "image" if kind == "mface" or data.get("emoji_id"):
            return label("sticker", summary)
        case "record":
            return label("voice", data.get("text"))
        case "file":
            return label(kind, file_name(data))
        case "markdown":
            return str(data.get("content") or label(kind))
        case "json":
            return _card(data.get("data"))
        case "xml":
            return label("card", *_XML_BRIEF.findall(str(data.get("data")))[:1])
        case "location" | "share" | "music":
            return label(kind, data.get("title"), data.get("content"))
    return label(kind, summary)


def _card(source: Any) -> str:
    try:
        card = json.loads(source) if isinstance(source, str) else source
        views = [view for view in card.get("meta", {}).values() if isinstance(view, dict)]
    except (AttributeError, RecursionError, ValueError):
        return label("card")
    return card_label(card.get("prompt"), views[:3])


def _forwarded(messages: Any, depth: int) -> str:
    """NapCat lists messages. Other clients list nodes, or call a message's segments `content`."""
    if not isinstance(messages, list) or depth >= _DEEPEST_FORWARD:
        return label("forwarded")
    lines = []
    for item in messages[:MOST_FORWARDED]:
        try:
            message = item.get("data") or item
            content = segments_of(message.get("message") or message.get("content") or "")
            name = name_of(message.get("sender") or message)
        except (AttributeError, LookupError, TypeError, ValueError):
            continue
        lines.append(f"{name or '?'}: {readable(content, {}, '', depth + 1)}")
    return forward_label(lines, len(messages))


def _face_name(data: Mapping[str, Any]) -> str:
    raw = data.get("raw")
    return str(data.get("name") or (isinstance(raw, dict) and raw.get("faceText")) or "")


def _without_captions(segments: list[MessageSegment]) -> Message:
    """An animated face is followed by its name, as in `/干饭`, for clients that lack it."""
    for face, after in pairwise(segments):
        if face.type == "face" and after.is_text() and not parser.is_command(text := _text(after)):
            guessed = _CAPTION.match(text)
            caption = _face_name(face.data) or (guessed[0] if guessed else "")
            if caption.startswith("/") and text.startswith(caption):
                face.data["name"], after.data["text"] = caption, text.removeprefix(caption)
    return Message(segments)
