"""The lists within a thing, such as a world's entries: finding some, and changing many at once."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import TypeVar

from bot.library.editor.forms import Editable, Written
from bot.library.editor.inputs import Input, Value

T = TypeVar("T")

_MOST_WORDS = 20
ON, OFF, REMOVE = (Input(name, "flag") for name in ("on", "off", "remove"))
MOVE = Input("move", "number", least=1, most=1000, is_required=True)


@dataclass(frozen=True)
class Row:
    key: str
    number: int  # Its place in the whole list, from 1.
    name: str
    enabled: bool
    tokens: int | None = None
    words: tuple[str, ...] = ()  # An entry's keys, or a script's pattern.
    excerpt: str = ""
    marks: tuple[str, ...] = ()  # Such as `constant` or `invalid`.
    standing_for: str = ""  # The part of the story that a preset's marker holds.


class Parts(ABC):
    actions: Sequence[Input]  # What can be done to many. One that is a flag takes no value.
    filters: Sequence[str] = ("on", "off")

    @abstractmethod
    def matching(self, words: Sequence[str], only: str) -> list[str]:
        """Gives the keys of those that have every word, and pass one of the `filters`."""

    @abstractmethod
    def row(self, key: str) -> Row:
        """Raises Gone."""

    @abstractmethod
    def editable(self, key: str) -> Editable:
        """Without a key, it gives a new one. Raises Gone."""

    @abstractmethod
    def changed(self, keys: Collection[str], action: str, value: Value) -> Written:
        """Takes keys that are in the list."""

    def tokens(self) -> Mapping[str, int]:
        """Gives the totals that are worth knowing, by name. It reads every text."""
        return {}


def words_of(search: str) -> list[str]:
    return search.casefold().split()[:_MOST_WORDS]


def has_all(words: Sequence[str], *texts: str) -> bool:
    whole = "\n".join(texts).casefold()
    return all(word in whole for word in words)


def moved(items: Sequence[T], chosen: Sequence[T], number: int) -> list[T]:
    """Puts the chosen ones together, so that the first of them has this number."""
    taken = set(map(id, chosen))
    others = [item for item in items if id(item) not in taken]
    return [*others[: number - 1], *chosen, *others[number - 1 :]]
