"""JSON Lines as people save them, and values that may be of any type."""

import json
import re
from collections.abc import Iterable, Iterator

from bot.i18n import Text, UserError
from bot.text.clean import clean, one_line
from bot.transfer.conversation import Fields

Records = Iterable[tuple[int, Fields]]  # With their line numbers.
_PADDING = "\ufeff\0\x1a, \t\r\n"
_LINE = re.compile(rf"[^{_PADDING}][^\r\n]*")  # JSON may hold the other line ends as they are.
_MOST_NAMED = 5
_parse = json.JSONDecoder(strict=False).decode


def lines(text: str) -> Iterator[tuple[int, Fields | None]]:
    """None for a line that is not a JSON object."""
    number, end = 1, 0
    for found in _LINE.finditer(text):
        between, end = text[end : found.start()], found.end()
        number += between.count("\n") + between.count("\r") - between.count("\r\n")
        line = found[0].rstrip(_PADDING)
        try:
            value = _parse(line) if line[0] == "{" else None
        except (ValueError, RecursionError):
            value = None
        yield number, value


def records(text: str, warnings: list[Text], strict: bool) -> Records:
    """A torn last line is always passed over: its writer may still be at work."""
    bad: list[int] = []
    number = 0
    for number, record in lines(text):
        if bad and strict:
            raise UserError("transfer.bad_line", line=bad[0])
        if record is None:
            bad.append(number)
        else:
            yield number, record
    if bad == [number]:
        warnings.append(Text("transfer.torn_line", line=number))
    elif bad:
        warnings.append(Text("transfer.bad_lines", count=len(bad), lines=tuple(bad[:_MOST_NAMED])))


def dump(rows: Iterable[Fields]) -> bytes:
    text = "".join(
        json.dumps(row, ensure_ascii=False, separators=(",", ":")) + "\n" for row in rows
    )
    return text.encode(errors="backslashreplace")  # A lone surrogate, as JSON spells it.


def mapping(value: object) -> Fields:
    return value if isinstance(value, dict) else {}


def prose(value: object) -> str:
    return clean(value) if isinstance(value, str) else ""


def label(value: object, limit: int = 100) -> str:
    return one_line(value, limit) if isinstance(value, str) else ""
