"""Other people's regular expressions, in JavaScript's dialect and within a time limit."""

import itertools
import re
import time
from collections.abc import Iterator

import regex

from bot.caching import cached, flat_size

MAX_LENGTH = 2000
SECONDS_EACH = 0.05
SECONDS_IN_ALL = 0.25
_MAX_UNROLLED = 30_000  # Compiling has no time limit.
_LITERAL = re.compile(r"/((?:[^/\\]|\\.)+)/([gimsuy]*)", re.DOTALL)
_PIECE = re.compile(
    r"\\(?:u\{\w+\}|k<\w+>|[pP]\{[^{}]*\}|u[0-9a-fA-F]{4}|x[0-9a-fA-F]{2}|.)|\[\^?\]"
    r"|\{\d++,?\d*\}|.",
    re.DOTALL,
)
# JavaScript has no comments, verbose patterns or versions, and they would hide a pattern's size.
_FOREIGN = re.compile(r"\(\?(?:#|[\w-]*[xV])")
# In JavaScript these know only ASCII, so a Chinese character is a word boundary.
_RANGES = {r"\w": "A-Za-z0-9_", r"\d": "0-9", r"\W": r"\x00-/:-@\[-\^`{-\U0010ffff"}
_RANGES[r"\D"] = r"\x00-/:-\U0010ffff"
_OUTSIDE_SETS = {r"\b": r"(?a:\b)", r"\B": r"(?a:\B)", "[]": "(?!)", "[^]": r"[\s\S]", "{": r"\{"}
_FLAGS = {"i": regex.IGNORECASE, "m": regex.MULTILINE, "s": regex.DOTALL}

Pattern = regex.Pattern[str]


def from_literal(key: str) -> "Pattern | None":
    """For `/pattern/flags`. None for any other text, an invalid pattern included."""
    found = _LITERAL.fullmatch(key) if key.startswith("/") and len(key) <= MAX_LENGTH else None
    return compiled(found[1], found[2]) if found else None


@cached(16, lambda *held: 3 * flat_size(*held))
def compiled(source: str, flags: str) -> "Pattern | None":
    if len(source) > MAX_LENGTH or len(set(flags)) < len(flags):
        return None
    if _FOREIGN.search(source) or _unrolled_size(source) > _MAX_UNROLLED:
        return None
    try:
        translated = _translate(source, flags)
        anchored = rf"\A(?:{translated})" if "y" in flags else translated
        chosen = sum(_FLAGS.get(flag, 0) for flag in flags)
        return regex.compile(anchored, chosen, cache_pattern=False)
    except (regex.error, ValueError, OverflowError, RecursionError, KeyError):
        return None
    finally:
        regex.purge()  # The library keeps the source of every pattern, even one that is not cached.


def clues(key: str) -> list[str]:
    """Words of which every match of a valid `/pattern/` holds one. Empty if there are none."""
    return _clues(iter(_PIECE.findall(key[1 : key.rindex("/")])))


def _clues(pieces: Iterator[str]) -> list[str]:
    """Of the alternatives up to the end of a group. Each gives its least common required part."""
    found: list[list[str]] = []
    required: list[list[str]] = [[""]]  # The last is the run of letters being read.
    for piece in itertools.chain(pieces, ")"):
        if piece in "|)":
            found.append(max(required, key=lambda words: min(map(len, words), default=0)))
            if piece == ")":
                break
            required = [[""]]
        elif piece.isalnum():
            required[-1][0] += piece
        else:
            if piece in "?*" or piece[0] == "{":  # What it follows may be absent.
                if required[-1][0]:
                    required[-1][0] = required[-1][0][:-1]
                elif len(required) > 1:
                    required[-2] = []
            elif piece == "(":
                required.append(_group_clues(pieces))
            elif piece == "[":
                next((inner for inner in pieces if inner[-1] == "]" and inner != r"\]"), None)
            required.append([""])
    return [word for words in found for word in words] if all(map(_usable, found)) else []


def _group_clues(pieces: Iterator[str]) -> list[str]:
    first = next(pieces, ")")
    if first == "?":  # Only `(?:` is an ordinary group. Others look around, or have a name.
        ordinary, inner = next(pieces, "") == ":", _clues(pieces)
        return inner if ordinary else []
    return _clues(itertools.chain([first], pieces))


def _usable(words: list[str]) -> bool:
    return bool(words) and all(words)


class Searcher:
    """One turn's allowance of time. A pattern that runs out of it does not match."""

    def __init__(self) -> None:
        self._left = SECONDS_IN_ALL
        self.timed_out: set[Pattern] = set()

    def finds(self, pattern: Pattern, text: str) -> bool:
        if self._left > 0 and pattern not in self.timed_out:
            started = time.thread_time()
            try:  # `concurrent` lets other threads, the event loop among them, run meanwhile.
                return bool(pattern.search(text, concurrent=True, timeout=SECONDS_EACH))
            except (TimeoutError, MemoryError):
                pass
            finally:
                self._left -= time.thread_time() - started
        self.timed_out.add(pattern)
        return False


def _unrolled_size(source: str) -> int:
    """Compiling copies a part each time that it must occur, and once more, so `+` doubles it."""
    groups, in_set = [[0]], False  # The sizes of the parts of each group that is open.
    for piece in _PIECE.findall(source):
        parts = groups[-1]
        if in_set:
            parts[-1] += 1
            in_set = piece[0] == "\\" or piece[-1] != "]"
        elif piece == "(":
            groups.append([0])
        elif piece == ")" and len(groups) > 1:
            groups.pop()
            groups[-1].append(sum(parts) + 1)
        elif piece == "+":
            parts[-1] *= 2
        elif piece[0] == "{" and len(piece) > 1:
            parts[-1] *= int(piece[1:-1].partition(",")[0]) + 1
        else:
            parts.append(1)
            in_set = piece == "["
    return sum(map(sum, groups))


def _translate(source: str, flags: str) -> str:
    pieces, in_set = [], False
    for piece in _PIECE.findall(source):
        if piece in _RANGES:
            pieces.append(_RANGES[piece] if in_set else f"[{_RANGES[piece]}]")
        elif not in_set and piece in _OUTSIDE_SETS:
            pieces.append(_OUTSIDE_SETS[piece])
        elif piece[0] == "\\":
            pieces.append(_escape(piece, flags))
        elif in_set:
            in_set = piece[-1] != "]"
            pieces.append("\\" + piece if piece[0] == "[" else piece)
        else:
            in_set = piece == "["
            pieces.append(r"\Z" if piece == "$" and "m" not in flags else piece)
    return "".join(pieces)


def _escape(piece: str, flags: str) -> str:
    if piece.startswith(r"\u{"):
        return re.escape(chr(int(piece[3:-1], 16)))
    if piece.startswith(r"\k<"):
        return f"(?P={piece[3:-1]})"
    if piece[1:3] in ("p{", "P{") and "u" not in flags:
        return re.escape(piece[1:])
    is_plain_letter = len(piece) == 2 and piece[1].isalpha() and piece[1] not in "bfnrstvS"
    return piece[1] if is_plain_letter else piece
