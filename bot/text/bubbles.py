"""Parting a short reply into a few messages, as a person would type it."""

import re
from collections.abc import Iterator
from itertools import pairwise

from bot.text.spans import spans

_LONGEST = 700  # Characters. More is prose, and any bubble of this much fits every platform.
_LINE_END = re.compile(r"\n+")
_SENTENCE_END = re.compile(
    r"[。！？～]+[”」』）*]*|(?<!\b[A-Z])(?<!\b[DMS][rst])(?<!Mrs)(?<![.\d])[.!?][\"”*)]* (?![a-z])"
)
_ENCLOSED = re.compile(r"“[^“”]*”|「[^「」]*」|（[^（）]*）|\([^()]*\)|\[[^\[\]]*\]|\"[^\"\n]*\"")
_WORDY = re.compile(r"\w")


def in_bubbles(text: str, most: int) -> list[str]:
    """Gives up to `most`, of like length, or none for a text that is best sent whole.

    It is cut between lines or, if it is one line, between sentences. No cut falls in a quotation,
    in brackets or in Markdown.
    """
    if most < 2 or len(text := text.strip()) > _LONGEST:
        return []
    cuts = list(_cuts(text, _LINE_END)) or list(_cuts(text, _SENTENCE_END))
    if len(cuts) >= most:
        even = (len(text) * number / most for number in range(1, most))
        cuts = sorted({_nearest(cuts, place) for place in even})
    bubbles = [text[start:end].strip() for start, end in pairwise((0, *cuts, len(text)))]
    return bubbles if cuts else []


def _cuts(text: str, ending: re.Pattern[str]) -> Iterator[int]:
    """Each has words on both sides, so a rule or a face never stands alone."""
    closed = [found.span() for found in _ENCLOSED.finditer(text)]
    closed += [(s.start - len(s.opener), s.end + len(s.closer)) for s in spans(text)]
    last = 0
    for cut in (found.end() for found in ending.finditer(text)):
        is_inside = any(start < cut < end for start, end in closed)
        if not is_inside and _WORDY.search(text, last, cut) and _WORDY.search(text, cut):
            yield (last := cut)


def _nearest(cuts: list[int], place: float) -> int:
    return min(cuts, key=lambda cut: abs(cut - place))
