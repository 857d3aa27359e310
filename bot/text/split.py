"""Cutting a long text into messages."""

import re
import unicodedata
from collections import deque

from bot.text.spans import Span, spans

_CLOSE_BLOCK = "\n```"
_BREAKS = tuple(
    re.compile(pattern)
    for pattern in (r"\n\n", r"\n", r"[。！？…]+[”」』）]*|[.!?][\"”*)]* ", r"[，；、]| ")
)
_LINK = re.compile(r"\[[^\[\]\n]{1,200}\]\([^\s()\[]{1,500}\)|<[@#:at][^\s<>]{1,100}>")
_NOT_SPACE = re.compile(r"\S|\Z")


def split(text: str, limit: int, *, markdown: bool = True) -> list[str]:
    """Gives parts of at most `limit` UTF-16 units, cut at the widest break in reach.

    Markdown that spans a cut is closed before it and opened again after it, so that a spoiler
    stays hidden and a code block stays one.
    """
    text = text.strip()
    if _fitting(text, 0, limit) == len(text):
        return [text] if text else []
    marked = spans(text) if markdown else []
    joined = _joints(text, marked)
    room = limit - max(len(_CLOSE_BLOCK), sum(map(len, {_closing(span) for span in marked})))
    ahead, in_force = deque(marked), list[Span]()
    parts, start, opening = [], 0, ""
    while _fitting(text, start, limit - _size(opening)) < len(text):
        end = max(_fitting(text, start, room - _size(opening)), start + 1)
        cut = _best_cut(text, start, end, joined)
        while ahead and ahead[0].start <= cut:
            in_force.append(ahead.popleft())
        in_force = [span for span in in_force if cut < span.end + bool(span.closer)]
        parts.append(opening + text[start:cut].rstrip() + "".join(map(_closing, in_force[::-1])))
        opening = "".join(map(_opening, in_force))
        start = cut if any(span.is_block for span in in_force) else _next_word(text, cut)
    return [*parts, opening + text[start:]] if start < len(text) else parts


def _opening(span: Span) -> str:
    return span.opener.rstrip("\n") + "\n" if span.is_block else span.opener


def _closing(span: Span) -> str:
    return _CLOSE_BLOCK if span.is_block else span.closer


def _next_word(text: str, at: int) -> int:
    found = _NOT_SPACE.search(text, at)
    assert found
    return found.start()


def _size(text: str) -> int:
    return len(text.encode("utf-16-le", "replace")) // 2


def _fitting(text: str, start: int, units: int) -> int:
    """Gives the end of what fits. An emoji takes two units."""
    units = max(units, 0)
    head = text[start : start + units].encode("utf-16-le", "replace")[: units * 2]
    return start + len(head.decode("utf-16-le", "ignore"))


def _joints(text: str, marked: list[Span]) -> bytearray:
    """Flags where no cut may fall: in a link, in a mark, or between a mark and its text."""
    ranges = [(found.start() + 1, found.end()) for found in _LINK.finditer(text)]
    for span in marked:
        ranges.append((span.start - len(span.opener) + 1, _next_word(text, span.start) + 1))
        if span.closer:
            last = span.start + len(text[span.start : span.end].rstrip())
            ranges.append((last, span.end + len(span.closer)))
    joined = bytearray(len(text) + 4)
    for start, end in ranges:
        joined[start:end] = b"\1" * (end - start)
    return joined


def _best_cut(text: str, start: int, end: int, joined: bytearray) -> int:
    earliest = (start + end) // 2
    for pattern in _BREAKS:
        cuts = [found.end() for found in pattern.finditer(text, earliest, end)]
        if cuts := [cut for cut in cuts if not joined[cut]]:
            return cuts[-1]
    places = range(min(end, len(text) - 1), start, -1)
    return next((at for at in places if not (joined[at] or _inseparable(text, at))), end)


def _inseparable(text: str, at: int) -> bool:
    """Tells whether it is inside an escape, a joined emoji or an accented letter."""
    pair = text[at - 1 : at + 1]
    marked = unicodedata.category(text[at]).startswith("M")
    return marked or pair == "``" or pair[0] == "\\" or "\u200d" in pair
