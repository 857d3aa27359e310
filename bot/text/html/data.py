"""A card's JSON as lines that a player can read."""

import re
from collections.abc import Iterator

from pydantic import JsonValue

from bot.text import trees
from bot.text.words import is_chinese

_LONGEST = 20_000  # Characters of JSON.
_WIDEST_LINE = 100
_FOR_A_PAGE = re.compile(r"#(?:[0-9a-fA-F]{3}){1,2}|(?:https?://|data:)\S+|\S+\.(?:png|jpe?g|webp)")
_MARKUP = re.compile(r"</?(?:(br|p|div|li)|[bius]|em|strong|span|font|small)\b[^<>]{0,200}>")
_OPENING = re.compile(r"(?:\[\s{0,20})?\{")


def found_in(text: str) -> JsonValue:
    """Gives the object, or the list of objects, that tags or a fence stand around. Else None."""
    if len(text) > _LONGEST or not (opening := _OPENING.search(text)):
        return None
    as_list = text[opening.start() : text.rfind("]") + 1]
    as_object = text[opening.end() - 1 : text.rfind("}") + 1]
    values = map(trees.from_text, (as_list, as_object))
    return next((each for each in values if isinstance(each, dict | list)), None)


def lines(value: JsonValue) -> Iterator[str]:
    """Leaves out what is empty, and the colours and pictures that a page would draw."""
    if isinstance(value, list):
        # A hyphen would begin a list in Markdown, which takes in the line after it.
        yield from (f"• {text}" for text in map(_flat, value) if text)
    for key, item in value.items() if isinstance(value, dict) else ():
        if not (text := _flat(item)):
            continue
        is_table = isinstance(item, list) and any(isinstance(each, dict) for each in item)
        if is_table or (isinstance(item, dict) and len(text) > _WIDEST_LINE):
            yield f"**{_label(key)}**"
            yield from lines(item)
        else:
            yield _labelled(key, text)


def _flat(value: JsonValue) -> str:
    match value:
        case dict(gauge) if len(gauge) == 2 and trees.number(gauge.get("max")) is not None:
            return "/".join(_flat(gauge[key]) for key in sorted(gauge, key=lambda k: k == "max"))
        case dict(fields):
            texts = ((key, item, _flat(item)) for key, item in fields.items())
            return " · ".join(
                _labelled(key, f"({text})" if isinstance(item, dict) and " " in text else text)
                for key, item, text in texts
                if text
            )
        case list(items):
            return ", ".join(filter(None, map(_flat, items)))
        case bool(flag):
            return "✓" if flag else "✗"
        case str(text):
            return "" if _FOR_A_PAGE.fullmatch(text) else _MARKUP.sub(_as_space, text).strip()
    return "" if value is None else str(value)


def _as_space(tag: re.Match[str]) -> str:
    return " " if tag[1] else ""


def _label(key: str) -> str:
    return key.replace("_", " ").strip()


def _labelled(key: str, text: str) -> str:
    return f"{_label(key)}：{text}" if is_chinese(key) else f"{_label(key)}: {text}"
