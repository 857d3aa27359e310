"""Finding the passage that a quotation means, when its punctuation or markup differs.

Both texts are reduced to units: words, numbers, and single characters of scripts without spaces.
A quotation is found only where its units stand in the same order, whole.
"""

from bisect import bisect_left
from collections.abc import Sequence
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

import regex

from bot.text.words import fold

_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}\p{Thai}\p{Lao}"
_LETTER = rf"[[\p{{L}}\p{{M}}\p{{Nl}}\p{{No}}]--[{_UNSPACED}]]"
_MARKUP = r"[*_~`|\\\u00ad\u200b]"
_ENDING = rf"'(?i:s|d|m|ll|re|ve)(?!{_LETTER})"
_SIGN = r"(?<![\d-])-|(?<![\w–])–"
# Each character maps to one character, so that places in the two spellings agree.
_NARROWED = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)}
_NARROWED |= str.maketrans("‘’ʼ´−‐‑￥￡", "'" * 4 + "---¥£")


def _unit_pattern(within_a_word: str) -> regex.Pattern[str]:
    return regex.compile(
        rf"(?:{_SIGN})?(?:(?<![\w.])\.)?\d++(?:[.,:/]\d++)*+"
        rf"|(?<=[\w*_]){_ENDING}"  # So that `Wren` is found in `Wren's`, and `can` not in `can't`.
        rf"|{_LETTER}++(?:(?:(?!{_ENDING})'{within_a_word}){_LETTER}++)*+"
        rf"|[[{_UNSPACED}]&&\w]|[\p{{Sc}}%]",
        regex.V1,
    )


# Markup may stand between two words (`*nods*Yes`) or inside one (`un*believ*able`).
_READINGS = (_unit_pattern(""), _unit_pattern(f"|{_MARKUP}++"))
_HAS_MARKUP = regex.compile(_MARKUP)
_ELLIPSIS = regex.compile(r"…+|⋯+|\.(?: ?\.){2,}|。{3,}")
_NUMERAL = regex.compile(
    r"\d.*|[零〇一二两兩三四五六七八九十百千万萬亿]|one|two|three|four|five|six|seven|eight|nine"
    r"|ten|eleven|twelve|\w+teen|(?:twen|thir|for|fif|six|seven|eigh|nine)ty"
    r"|hundred|thousand|million|dozen"
)
_WITHIN_A_NUMBER = regex.compile(rf"(?:[ –—-]|{_MARKUP}){{0,5}}")
# No word or number goes on across these.
_CLAUSE_BREAK = r"(?:[.,;!?]\s|[。；！？\n])"
_CLAUSE_BEGINS = regex.compile(rf"(?<=\A|{_CLAUSE_BREAK})")
_CLAUSE_ENDS = regex.compile(rf"(?=[.!?]?\Z|{_CLAUSE_BREAK})|(?<=[.!?])\s|(?<=[。！？])")
_MOST_FALSE_STARTS = 50
_MOST_PIECES = 20  # Each may be looked for in the whole of every text.
_SURROUNDINGS = 30  # Characters that show whether a word or a number goes on.
_WIDEST_GAP = 400  # Characters between two pieces that still make one passage.


class Passage(NamedTuple):
    """An exact part of one of the texts that were searched."""

    source: int
    text: str


class Searchable:
    """A text in which quotations are looked for."""

    def __init__(self, text: str) -> None:
        self.text = text
        self._readings: dict[int, _Units] = {}

    @cached_property
    def _has_markup(self) -> bool:
        return bool(_HAS_MARKUP.search(self.text))

    def has_exactly(self, words: str) -> bool:
        """Reads only around the first copy of these words, which for most quotations is enough."""
        if (at := self.text.find(words)) < 0:
            return False
        if _CLAUSE_BEGINS.match(self.text, at) and _CLAUSE_ENDS.match(self.text, at + len(words)):
            return True
        before = min(at, _SURROUNDINGS)
        around = Searchable(self.text[at - before : at + len(words) + _SURROUNDINGS])
        span = around.find(words, before)
        return span is not None and span[1] <= before + len(words)

    def find(self, words: str, after: int = 0) -> tuple[int, int] | None:
        """Gives the start and end of the first place that has these words."""
        has_markup = self._has_markup or bool(_HAS_MARKUP.search(words))
        for number, pattern in enumerate(_READINGS[: 1 + has_markup]):
            if number not in self._readings:
                self._readings[number] = _Units(self.text, pattern)
            if span := self._readings[number].find(_Units(words, pattern), after):
                return span
        return None


class _Units:
    def __init__(self, text: str, pattern: regex.Pattern[str]) -> None:
        self._text = text.translate(_NARROWED)
        matches = list(pattern.finditer(self._text))
        self._spans = [match.span() for match in matches]
        units = (match[0] for match in matches)
        self.units = [u.lower() if u.isascii() and u.isalnum() else _spelling(u) for u in units]
        self._line = f" {' '.join(self.units)} "

    @cached_property
    def _offsets(self) -> list[int]:
        """Gives the place, in `_line`, of the space before each unit."""
        return list(accumulate((len(unit) + 1 for unit in self.units), initial=0))

    def find(self, wanted: "_Units", after: int) -> tuple[int, int] | None:
        offset = self._offsets[bisect_left(self._spans, (after,))]
        for _ in range(_MOST_FALSE_STARTS if wanted.units else 0):
            if (offset := self._line.find(wanted._line, offset)) < 0:
                break
            first = bisect_left(self._offsets, offset)
            end = first + len(wanted.units)
            if not (self._continues_a_number(first) or self._continues_a_number(end)):
                return self._spans[first][0], self._spans[end - 1][1]
            offset += 1
        return None

    def _continues_a_number(self, index: int) -> bool:
        """Tells whether a cut before this unit would split `twenty-five` or `十三`."""
        if not 0 < index < len(self.units):
            return False
        gap = self._text[self._spans[index - 1][1] : self._spans[index][0]]
        pair = self.units[index - 1 : index + 1]
        return all(map(_NUMERAL.fullmatch, pair)) and bool(_WITHIN_A_NUMBER.fullmatch(gap))


def locate(quotation: str, texts: Sequence[Searchable]) -> list[Passage]:
    """Gives the passages that a quotation stands for, or none if any of its words is not there.

    There are several only where an ellipsis joins pieces that lie far apart.
    """
    quotation = quotation.strip()
    for number, each in enumerate(texts):
        if quotation == each.text.strip() != "":
            return [Passage(number, quotation)]
    if sum(map(str.isalnum, quotation)) < 2:  # A lone letter is in any text, and proves nothing.
        return []
    for number, each in enumerate(texts):
        if each.has_exactly(quotation):
            return [Passage(number, quotation)]
        if span := each.find(quotation):
            exact = quotation if quotation in each.text else each.text[slice(*span)]
            return [Passage(number, exact)]
    pieces = [piece for piece in _ELLIPSIS.split(quotation) if any(map(str.isalnum, piece))]
    if not 2 <= len(pieces) <= _MOST_PIECES:
        return []
    within_one = (_in_order(pieces, texts, [number]) for number in range(len(texts)))
    return next(filter(None, within_one), None) or _in_order(pieces, texts, range(len(texts)))


def _in_order(
    pieces: list[str], texts: Sequence[Searchable], searched: Sequence[int]
) -> list[Passage]:
    """Near pieces make one passage with what stands between them, since that may be a `not`."""
    places: list[tuple[int, int, int]] = []
    left, after = list(searched), 0
    for piece in pieces:
        while left and not (span := texts[left[0]].find(piece, after)):
            left, after = left[1:], 0
        if not (left and span):
            return []
        start, end = span
        if after and start - after <= _WIDEST_GAP:
            start = places.pop()[1]
        places.append((left[0], start, end))
        after = end
    return [Passage(number, texts[number].text[start:end]) for number, start, end in places]


def _spelling(unit: str) -> str:
    return fold(_HAS_MARKUP.sub("", unit)).replace("–", "-").replace(" ", "")
