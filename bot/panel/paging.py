"""Which part of a long list a page shows."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TypeVar

T = TypeVar("T")


@dataclass(frozen=True)
class Paging:
    number: int  # From 1.
    size: int
    total: int = 0

    @property
    def offset(self) -> int:
        return (self.number - 1) * self.size

    @property
    def last(self) -> int:
        return max(1, -(-self.total // self.size))

    def of(self, total: int) -> "Paging":
        """Takes the list's length. A page past the end becomes the last."""
        counted = replace(self, total=total)
        return replace(counted, number=min(self.number, counted.last))

    def cut(self, items: Sequence[T]) -> tuple[Sequence[T], "Paging"]:
        paging = self.of(len(items))
        return items[paging.offset : paging.offset + paging.size], paging

    @property
    def numbers(self) -> list[int | None]:
        """Gives the pages to link to, with None for each gap."""
        near = {1, self.number - 1, self.number, self.number + 1, self.last}
        shown: list[int | None] = []
        for number in sorted(each for each in near if 1 <= each <= self.last):
            shown += [number] if number == 1 or number - 1 in near else [None, number]
        return shown
