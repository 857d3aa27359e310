"""Finding names and keys in text, in scripts with and without spaces."""

import difflib
import re
import unicodedata
from collections.abc import Iterable, Iterator
from itertools import islice

import regex
from ahocorasick_rs import AhoCorasick

from bot.caching import cached, flat_size
from bot.i18n import Text

_HAN = "\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003ffff"
# Thai and Lao, kana, Hangul (whose particles attach to the word) and Han.
_UNSPACED = f"\u0e00-\u0eff\u3005-\u30ff\uac00-\ud7af{_HAN}"
_SPACED_LETTER = re.compile(rf"[^\W_{_UNSPACED}]")
_HAN_CHARACTER = re.compile(f"[{_HAN}]")
_FILLER_WORDS = "the and you your was were are for with that this her his she has had have not but"
_FILLER = frozenset(_FILLER_WORDS.split())
_TERM = re.compile(r"(?=([\u3040-\u9fff]{2}))|([^\W\u3040-\u9fff]{3,})")
_ASCII_TERM = re.compile(r"\w{3,}", re.ASCII)  # It finds the same there, in a third of the time.
_KANA = re.compile("[\u3041-\u30fa]")
# Normalising sorts a run of combining marks in quadratic time, and holds the interpreter's lock.
# No language needs more than 30 in a row (Unicode's Stream-Safe Text Format).
_MARK = r"[\p{M}\uff9e\uff9f]"
_PILE_OF_MARKS = regex.compile(rf"({_MARK}{{30}}){_MARK}+|{_MARK}{{2,}}(*SKIP)(*FAIL)")
_LONGEST_WORD = 100
_MOST_MATCHES = 5000
_STRETCH = 1000  # Characters that are searched in one go.


class Words:
    """Matches whole words, in any case or width: `Al` is not in `also`; `王都` is in `去王都吧`."""

    def __init__(self, words: Iterable[str]) -> None:
        folded = {word for word in map(fold, words) if 0 < len(word) <= _LONGEST_WORD}
        self._automaton = AhoCorasick(sorted(folded))

    def find(self, text: str) -> list[tuple[int, int]]:
        """Where they occur, in the folded text."""
        text = fold(text)
        matches = occurrences(self._automaton, text, _LONGEST_WORD)
        return [
            (start, end)
            for _, start, end in islice(matches, _MOST_MATCHES)
            if is_boundary(text, start) and is_boundary(text, end)
        ]


def occurrences(words: AhoCorasick, text: str, longest: int) -> Iterator[tuple[int, int, int]]:
    """Gives each word's number, start and end, a stretch of the text at a time.

    Words such as `a`, `aa` and `aaa` all occur at every place, which is too many for one list.
    """
    for at in range(0, len(text), _STRETCH):
        stretch = text[at : at + _STRETCH + longest]
        for number, start, end in words.find_matches_as_indexes(stretch, overlapping=True):
            if start < _STRETCH:
                yield number, at + start, at + end


def fold(text: str) -> str:
    if not text.isascii():
        text = unicodedata.normalize("NFKC", _PILE_OF_MARKS.sub(r"\1", text)).replace("’", "'")
    return " ".join(text.casefold().split())


@cached(1, flat_size)  # Every file asks for the same few.
def fold_key(key: str) -> str:
    """`nick_name`, `nickName` and `Nick-Name` are one key."""
    return re.sub(r"[\s_-]", "", fold(key))


def is_part_of_name(part: str, name: str) -> bool:
    """Tells whether whole words of a name were given: `Finch` of `Brother Finch`, but not `Fin`."""
    part, name = (" ".join(re.findall(r"[^\W_]+", fold(text))) for text in (part, name))
    if len(part) < 2 or part in _FILLER or part == "of" or part not in name:
        return False
    starts = (found.start() for found in re.finditer(re.escape(part), name))
    return any(is_boundary(name, at) and is_boundary(name, at + len(part)) for at in starts)


def spaced_out(key: str) -> str:
    """Writes a model's `leftWrist` or `left_wrist` as `left wrist`. Names keep their capitals."""
    if re.fullmatch(r"[a-z][a-z0-9]+(?:[A-Z][a-z0-9]+)+", key):
        return re.sub(r"(?=[A-Z])", " ", key).lower()
    return re.sub(r"(?<=[^\W_])_(?=[^\W_])", " ", key)


def slug(name: str, limit: int = 48) -> str:
    """Safe as an id, and as a file's name on any system. It may be empty."""
    words = "-".join(re.findall(r"[^\W_]+", fold(name).replace("'", "")))[:limit].strip("-")
    is_device = re.fullmatch(r"con|prn|aux|nul|(?:com|lpt)\d", words)
    return f"{words}-1" if is_device else words


def terms_in(text: str) -> set[str]:
    """Words, and for Chinese and Japanese each pair of characters."""
    if text.isascii():
        return set(_ASCII_TERM.findall(text.lower())) - _FILLER
    return {pair or word for pair, word in _TERM.findall(fold(text))} - _FILLER


def is_chinese(text: str) -> bool:
    han, kana = len(_HAN_CHARACTER.findall(text)), len(_KANA.findall(text))
    return han * 5 > len(text) and kana * 5 < han


def suggestion(word: str, known: Iterable[str]) -> Text | str:
    """A "did you mean" sentence for the nearest known word, or nothing."""
    by_key = {fold_key(candidate): candidate for candidate in known}
    nearest = difflib.get_close_matches(fold_key(word[:100]), by_key, n=1)
    return Text("common.did_you_mean", word=by_key[nearest[0]]) if nearest else ""


def parse_flag(text: str) -> bool | None:
    word = fold(text)
    if word in ("true", "yes", "on", "1", "是", "开", "开启"):
        return True
    return False if word in ("false", "no", "off", "0", "否", "关", "关闭") else None


def is_boundary(text: str, at: int) -> bool:
    return not (at and _SPACED_LETTER.match(text, at - 1) and _SPACED_LETTER.match(text, at))
