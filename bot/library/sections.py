"""The parts of CHARACTER.md's body. Each begins with a line such as `<!-- scenario -->`.

Headings would not do, since cards' own texts are full of them.
"""

import re
from collections.abc import Iterable, Iterator
from itertools import islice

from bot.i18n import Text
from bot.text.words import suggestion

NAMES = (
    "personality",
    "scenario",
    "greeting",
    "groupGreeting",
    "examples",
    "systemPrompt",
    "postHistory",
    "depthPrompt",
    "notes",
)
_MARKER = rf"<!-- *({'|'.join(NAMES)}) *--> *$"
_START = re.compile(f"^{_MARKER}", re.MULTILINE | re.IGNORECASE)
_ESCAPED = re.compile(rf"^(?=\\*{_MARKER})", re.MULTILINE | re.IGNORECASE)
_ESCAPE = re.compile(rf"^\\(?=\\*{_MARKER})", re.MULTILINE | re.IGNORECASE)
_COMMENT = re.compile(r"^[ \t]{0,20}<!--+([\w -]{3,30})-->.*", re.MULTILINE)
_MOST_COMMENTS = 200
_SPELLING = {name.lower(): name for name in NAMES}


def divide(body: str) -> list[tuple[str, str]]:
    """In order, starting with `prompt`: what comes before the first marker."""
    pieces = ["prompt", *_START.split(body)]
    return [
        (_SPELLING.get(name.lower(), name), _ESCAPE.sub("", text).strip())
        for name, text in zip(pieces[::2], pieces[1::2], strict=True)
    ]


def near_misses(body: str) -> Iterator[tuple[str, Text]]:
    """Lines that look meant to begin a section and do not, each with the likely name."""
    for comment in islice(_COMMENT.finditer(body), _MOST_COMMENTS):
        hint = not _START.match(comment[0]) and suggestion(comment[1].strip(" -"), NAMES)
        if isinstance(hint, Text):
            yield comment[0], hint


def join(sections: Iterable[tuple[str, str]]) -> str:
    return "\n\n".join(
        ("" if name == "prompt" else f"<!-- {name} -->\n") + _ESCAPED.sub(r"\\", text)
        for name, text in sections
        if text
    )
