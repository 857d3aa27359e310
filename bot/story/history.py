"""The messages of a branch that are at hand, in the order in which the personas heard them."""

import pickle
import zlib
from array import array
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import overload

from bot.caching import cached, flat_size
from bot.story.entries import Entry, Replied, Said
from bot.text import tokens

_PAGE = 16
_PAGES_AT_ONCE = 4
_NEVER_PACKED = 24  # The newest, which every turn reads.


@dataclass(frozen=True, slots=True)
class Line:
    """An entry that is part of the conversation."""

    entry: Entry
    body: Said | Replied

    @property
    def tokens(self) -> int:
        """No more than it takes in a prompt, so that enough history is read."""
        return tokens.estimate(self.body.text) + 4 if self.body.text else 0


class History(Sequence[Line]):
    """A list of lines, whose older ones can be packed into a sixth of the memory.

    Reading a packed line unpacks its page, so a walk through all of them should use the columns.
    """

    def __init__(self, lines: Iterable[Line] = ()) -> None:
        self._held: list[Line | bytes] = []  # The lines of a page all name the same bytes.
        self.ids: list[str] = []
        self.seqs, self.times, self.tokens = array("i"), array("q"), array("i")
        for line in lines:
            self.insert(len(self), line)

    def __len__(self) -> int:
        return len(self._held)

    @overload
    def __getitem__(self, place: int) -> Line: ...
    @overload
    def __getitem__(self, place: slice) -> list[Line]: ...
    def __getitem__(self, place: int | slice) -> Line | list[Line]:
        if isinstance(place, slice):
            return [self[each] for each in range(len(self))[place]]
        held = self._held[place]
        return _unpacked(held)[self.seqs[place]] if isinstance(held, bytes) else held

    def __reversed__(self) -> Iterator[Line]:
        """Several parts of each prompt walk back, and the inherited way indexes line by line."""
        for seq, held in zip(reversed(self.seqs), reversed(self._held), strict=True):
            yield _unpacked(held)[seq] if isinstance(held, bytes) else held

    def __delitem__(self, places: slice) -> None:
        for column in (self._held, self.ids, self.seqs, self.times, self.tokens):
            del column[places]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, History) and self[:] == other[:]

    def insert(self, place: int, line: Line) -> None:
        self._held.insert(place, line)
        self.ids.insert(place, line.entry.id)
        self.seqs.insert(place, line.entry.seq)
        self.times.insert(place, line.entry.at)
        self.tokens.insert(place, line.tokens)

    def ending(self, seqs: list[int]) -> "History":
        """Copies its oldest lines, if these entries end with them, and otherwise none."""
        copy = History()
        count = self.seqs.index(seqs[-1]) + 1 if seqs and seqs[-1] in self.seqs else 0
        if count and self.seqs[:count].tolist() == seqs[-count:]:
            vars(copy).update((name, column[:count]) for name, column in vars(self).items())
        return copy

    def newest_first(self) -> Iterator[int]:
        """Places."""
        return reversed(range(len(self)))

    def place_of(self, entry_id: str | None) -> int | None:
        return next((place for place in self.newest_first() if self.ids[place] == entry_id), None)

    @property
    def loose(self) -> int:
        """How many of the newest lines are not packed."""
        kinds = (isinstance(held, bytes) for held in reversed(self._held))
        return next((count for count, is_packed in enumerate(kinds) if is_packed), len(self))

    def pack(self) -> bool:
        """Whether there was any to pack. After a load it takes several calls, each a short one."""
        starts = range(len(self) - self.loose, len(self) - _NEVER_PACKED - _PAGE + 1, _PAGE)
        for start in starts[:_PAGES_AT_ONCE]:
            page = {line.entry.seq: line for line in self[start : start + _PAGE]}
            self._held[start : start + _PAGE] = [zlib.compress(pickle.dumps(page), 1)] * _PAGE
        return bool(starts)


@cached(1, lambda lines, _: sum(1500 + flat_size(line.body.text) for line in lines.values()))
def _unpacked(page: bytes) -> dict[int, Line]:
    """Pages never leave this process, so they hold nothing but what `pack` put there."""
    lines: dict[int, Line] = pickle.loads(zlib.decompress(page))
    return lines
