"""Where Discord's Markdown is in force, so that a cut can close it and open it again.

A Markdown parser gives no positions inside a line, and knows neither spoilers nor small print.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

SPOILER = "||"
_MARK = re.compile(
    r"\\.|https?://[^\s|*<>]+|(?P<line>^(?:>>>|>|-#|#{1,3}) )"
    r"|(?P<code>```(?:[\w+#-]{0,20}\n)?|``?)|(?P<pair>\|\||~~|\*\*?|__?)",
    re.MULTILINE,
)


class Span(NamedTuple):
    """Its text is from `start` to `end`, and its marks lie just outside."""

    start: int
    end: int
    opener: str
    closer: str

    @property
    def is_block(self) -> bool:
        return self.closer == "```"


def spans(text: str) -> list[Span]:
    """Gives them outermost first. A mark that is never closed is only a character."""
    return sorted(span for span in _scan(text) if span.end >= 0)


def with_spoiler_closed(draft: str) -> str:
    """A spoiler that is still being written would show until its end came."""
    is_open = any(span.end < 0 and span.opener == SPOILER for span in _scan(draft))
    return draft + SPOILER * is_open


def _scan(text: str) -> Iterator[Span]:
    """A span that is never closed ends at -1. No two of a kind are open at once."""
    opened: dict[str, int] = {}
    at, is_quoted = 0, False
    while found := _MARK.search(text, at):
        mark, at = found[0], found.end()
        if found["code"]:
            closer = mark[:3]
            if (end := text.find(closer, at)) >= 0:
                yield Span(at, end, mark, closer)
                at = end + len(closer)
            elif closer == "```":  # A reply may have been cut short inside it.
                yield Span(at, len(text), mark, closer)
                break
        elif mark == ">>> ":
            if not is_quoted:
                yield Span(at, len(text), mark, "")
            is_quoted = True
        elif found["line"]:
            end = text.find("\n", at)
            yield Span(at, len(text) if end < 0 else end, mark, "")
        elif found["pair"]:
            before, after = text[found.start() - 1 : found.start()], text[at : at + 1]
            if mark in opened and _may_close(mark, before, after):
                yield Span(opened.pop(mark), found.start(), mark, mark)
            elif _may_open(mark, before, after):
                opened[mark] = at
    yield from (Span(start, -1, mark, mark) for mark, start in opened.items())


def _may_open(mark: str, before: str, after: str) -> bool:
    return not ((mark == "*" and after.isspace()) or (mark == "_" and before.isalnum()))


def _may_close(mark: str, before: str, after: str) -> bool:
    return not ((mark == "*" and before.isspace()) or (mark == "_" and after.isalnum()))
