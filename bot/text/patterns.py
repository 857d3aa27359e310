"""Other people's regular expressions, in JavaScript's dialect and within a time limit."""

import itertools
import re
import time
from collections.abc import Iterator

import regex

from bot.caching import cached, flat_size
from bot.text import dialect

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

Pattern = regex.Pattern[str]


def from_literal(key: str) -> "Pattern | None":
    """For `/pattern/flags`. None for any other text, an invalid pattern included."""
    found = _LITERAL.fullmatch(key) if key.startswith("/") and len(key) <= MAX_LENGTH else None
    return compiled(found[1], found[2]) if found else None


@cached(16, lambda *held: 3 * flat_size(*held))
def compiled(
    source: str, flags: str, longest: int = MAX_LENGTH, unfinished: bool = False
) -> "Pattern | None":
    """With `unfinished`, it also matches where the text ends before a match does."""
    if len(source) > longest or len(set(flags)) < len(flags):
        return None
    try:
        if _unrolled_size(source) > _MAX_UNROLLED:
            return None
        written = (dialect.unfinished if unfinished else dialect.translated)(source, flags)
        anchored = rf"\A(?:{written})" if "y" in flags else written
        chosen = regex.DOTALL | (regex.IGNORECASE if "i" in flags else 0)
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
