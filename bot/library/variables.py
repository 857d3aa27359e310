"""The variables of one prompt: those that the branch holds, under what the prompt has changed.

Macros keep text under flat names. A card that is written for MVU keeps one JSON tree as well,
which is known as `stat_data`. What is changed here is saved with the reply, and so rewinds.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field

from pydantic import JsonValue

from bot.text import trees
from bot.text.clean import clean
from bot.text.trees import Path, Tree

TREE = "stat_data"
_DISPLAYED = "display_data"  # Older status bars read this copy of it.
GLOBAL = "global "  # Begins the stored name of a global variable.
MAX_VARIABLES = 1000
MAX_NAME = 80
MAX_VALUE = 32_000  # Characters, as are the next two.
MAX_TEXT = 200_000  # Of all the flat variables.
MAX_TREE = 100_000  # As JSON.
_MOST_ASSIGNMENTS = 200


@dataclass(frozen=True)
class Beginning:
    """Is initial values that the branch has yet to record."""

    names: Path  # Their book's, and a mark for the player whose own part they have.
    tree: Tree
    renaming: Path = ()  # The name whose part the player takes over, their own, and its mark.


@dataclass
class Variables:
    stored: Mapping[str, str] = field(default_factory=dict)
    changed: dict[str, str | None] = field(default_factory=dict)  # None has been deleted.
    tree: Tree = field(default_factory=dict)
    assigned: list[tuple[Path, JsonValue]] = field(default_factory=list)  # In the tree, in order.
    begun: list[Beginning] = field(default_factory=list)
    _used: tuple[int, int] | None = None  # How many flat variables there are, and their length.

    def get(self, key: str) -> str | None:
        return self.changed[key] if key in self.changed else self.stored.get(key)

    def put(self, key: str, text: str | None) -> None:
        """None deletes it. A value that there is no room for is not kept."""
        old, text = self.get(key), text and text[:MAX_VALUE]
        count, length = self._used or (len(flat := self.flat()), sum(map(len, flat.values())))
        more, longer = (text is not None) - (old is not None), len(text or "") - len(old or "")
        self._used = count, length
        if (more > 0 and count >= MAX_VARIABLES) or (longer > 0 and length + longer > MAX_TEXT):
            return
        self._used = count + more, length + longer
        if text == self.stored.get(key):  # Presets blank theirs and set them again on every turn.
            self.changed.pop(key, None)
        else:
            self.changed[key] = text

    def flat(self) -> dict[str, str]:
        now = {**self.stored, **self.changed}
        return {key: text for key, text in now.items() if text is not None}

    def as_json(self) -> Tree:
        """Gives them all as one object, with local ones over global ones."""
        flat = sorted(self.flat().items(), key=lambda pair: not pair[0].startswith(GLOBAL))
        whole = {key.removeprefix(GLOBAL): trees.from_text(text) for key, text in flat}
        return whole | {TREE: self.tree} if self.tree else whole

    def read(self, path: Path, is_global: bool = False) -> JsonValue:
        """Takes a path from the top of `as_json`. Gives None where there is nothing."""
        if not path:
            return self.as_json()
        if path[0] in (TREE, _DISPLAYED) and self.tree and not is_global:
            return trees.at(self.tree, path[1:])
        text = self.get(key_of(path[0], is_global))
        return None if text is None else trees.at(trees.from_text(text), path[1:])

    def write(self, path: Path, value: JsonValue, is_global: bool = False) -> None:
        """Takes a path from the top of `as_json`. What is past a limit is not kept."""
        if not path or len(path) + trees.depth_of(value) > trees.MAX_DEPTH:
            return
        if path[0] == TREE and self.tree and not is_global:
            self._assign(path[1:], value)
            return
        whole = trees.with_value(self.read(path[:1], is_global), path[1:], value)
        if whole is None:
            self.put(key_of(path[0], is_global), None)
        elif len(text := trees.as_text(whole)) <= MAX_VALUE or isinstance(whole, str):
            self.put(key_of(path[0], is_global), clean(text))

    def _assign(self, path: Path, value: JsonValue) -> None:
        if trees.at(self.tree, path) == value or len(self.assigned) >= _MOST_ASSIGNMENTS:
            return
        after = trees.with_value(self.tree, path, value)
        if isinstance(after, dict) and len(trees.as_text(after)) <= MAX_TREE:
            self.tree = after
            self.assigned.append((path, value))


def key_of(name: str, is_global: bool = False) -> str:
    """Gives the name under which a flat variable is stored."""
    return (GLOBAL if is_global else "") + name.strip()[:MAX_NAME]


def without_hidden(value: JsonValue) -> JsonValue:
    """Leaves out what a card marks with `$` as being for its scripts alone."""
    if isinstance(value, dict):
        return {key: without_hidden(item) for key, item in value.items() if key[:1] != "$"}
    if isinstance(value, list):
        return list(map(without_hidden, value))
    return value
