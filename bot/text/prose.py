"""A message's prose as HTML. Emphasis, speech, code and layout are marked. The rest stays text."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from markupsafe import Markup, escape

_FENCE = re.compile(r"^```.*\n?", re.MULTILINE)
_BLANK_LINE = re.compile(r"\n[ \t]*\n")
_RULE = r"(?:-{3,}|\*{3,}|_{3,})[ \t]*$"
_HEADING = r"#{1,6}[ \t]+(?=\S)"
_QUOTED = r">(?: |$)"  # Without the space, it may be a face such as >_<.
_LAYOUT = re.compile(
    rf"^(?:(?P<rule>{_RULE})|{_HEADING}(?P<heading>.*)|(?P<quote>{_QUOTED}.*(?:\n{_QUOTED}.*)*))",
    re.MULTILINE,
)
_QUOTE_SIGN = re.compile(rf"^{_QUOTED}", re.MULTILINE)
_LINE_SIGNS = re.compile(rf"^(?:```.*|{_RULE}|{_HEADING}|{_QUOTED})", re.MULTILINE)
# Markdown's own rules miss emphasis beside Chinese punctuation, and would make links and images.
_INLINE = re.compile(
    r"`(?P<code>[^`\n]+)`"
    r"|\*\*(?P<strong>\*[^*]+\*|[^*\s][^*]*)\*\*"
    r"|\*(?P<em>[^*\s][^*]*)\*"
    r'|(?P<q>"[^"\n]+"|“[^“”\n]+”|「[^「」\n]+」)'
)
_DEEPEST = 3


class Mark(NamedTuple):
    """Is a stretch of a text to highlight. Its label follows it, as a footnote's number does."""

    start: int
    end: int
    label: str = ""


def as_html(text: str, marks: Sequence[Mark] = (), *, with_layout: bool = False) -> Markup:
    """Marks may overlap each other, and cross emphasis and paragraphs.

    Layout is Markdown's headings, rules and quotations, whose signs otherwise stay as written.
    """
    return _Writer(text, marks).blocks(with_layout)


def without_layout(text: str) -> str:
    """Prepares a text to be put on one line, where a sign at its start would claim all of it."""
    return _LINE_SIGNS.sub("", text)


class _Writer:
    """Works on places in the one text, so that the marks keep theirs."""

    def __init__(self, text: str, marks: Sequence[Mark]) -> None:
        self._text, self._marks = text, marks
        self._unlabelled = [mark for mark in marks if mark.label]

    def blocks(self, with_layout: bool) -> Markup:
        blocks: list[Markup] = []
        for number, (start, end) in enumerate(self._between(_FENCE, 0, len(self._text))):
            if number % 2:
                end = start + len(self._text[start:end].rstrip())
                blocks.append(Markup("<pre>{}</pre>").format(self._plain(start, end)))
            else:
                blocks += (self._laid_out if with_layout else self._paragraphs)(start, end)
        return Markup().join(blocks)

    def _laid_out(self, start: int, end: int) -> Iterator[Markup]:
        for found in _LAYOUT.finditer(self._text, start, end):
            yield from self._paragraphs(start, found.start())
            if found["rule"]:
                yield Markup("<hr>")
            elif found["heading"]:  # A real heading would enter the outline of the page around it.
                yield Markup("<p><b>{}</b></p>").format(self._inline(*found.span("heading")))
            else:
                lines = (self._inline(*at) for at in self._between(_QUOTE_SIGN, *found.span()))
                yield Markup("<blockquote><p>{}</p></blockquote>").format(Markup().join(lines))
            start = found.end()
        yield from self._paragraphs(start, end)

    def _paragraphs(self, start: int, end: int) -> Iterator[Markup]:
        paragraphs = (self._trimmed(*at) for at in self._between(_BLANK_LINE, start, end))
        inlines = (self._inline(first, last) for first, last in paragraphs if first < last)
        return map(Markup("<p>{}</p>").format, inlines)

    def _between(self, pattern: re.Pattern[str], start: int, end: int) -> Iterator[tuple[int, int]]:
        for found in pattern.finditer(self._text, start, end):
            yield start, found.start()
            start = found.end()
        yield start, end

    def _trimmed(self, start: int, end: int) -> tuple[int, int]:
        part = self._text[start:end]
        return end - len(part.lstrip()), start + len(part.rstrip())

    def _inline(self, start: int, end: int, depth: int = _DEEPEST) -> Markup:
        pieces = []
        for found in _INLINE.finditer(self._text, start, end) if depth else ():
            tag = str(found.lastgroup)
            first, last = found.span(tag)
            pieces.append(self._plain(start, found.start()))
            if tag == "code":
                inner = self._plain(first, last)
            elif tag == "q":
                inner = self._plain(first, first + 1) + self._inline(first + 1, last - 1, depth - 1)
                inner += self._plain(last - 1, last)
            else:
                inner = self._inline(first, last, depth - 1)
            pieces.append(Markup("<{0}>{1}</{0}>").format(tag, inner))
            start = found.end()
        return Markup().join([*pieces, self._plain(start, end)])

    def _plain(self, start: int, end: int) -> Markup:
        edges = {at for mark in self._marks for at in (mark.start, mark.end) if start < at < end}
        pieces = []
        for first, last in pairwise((start, *sorted(edges), end)):
            piece = escape(self._text[first:last])
            is_marked = piece and any(mark.start <= first < mark.end for mark in self._marks)
            pieces += [Markup("<mark>{}</mark>").format(piece) if is_marked else piece]
            pieces += map(Markup("<sup>{}</sup>").format, self._labels_due(last))
        return Markup().join(pieces)

    def _labels_due(self, place: int) -> list[str]:
        """A mark may end on an asterisk, which is not written."""
        due = [mark.label for mark in self._unlabelled if mark.end <= place]
        self._unlabelled = [mark for mark in self._unlabelled if mark.end > place]
        return due
