"""A card's MVU values in a chat's file, where each message has the whole tree as it then stood."""

from collections.abc import Iterator

from pydantic import JsonValue

from bot.library.mvu import rules
from bot.library.variables import MAX_TREE, TREE
from bot.story.records import Update
from bot.story.values import COMPLETE
from bot.text import trees
from bot.text.trees import Path, Tree
from bot.transfer.jsonl import mapping

FIELD = "variables"  # Of a message. It has an item for each swipe.


def of_swipe(field: object, number: int) -> Tree | None:
    """Gives None where a swipe has no tree, or one that is past the limits."""
    listed = field[number : number + 1] if isinstance(field, list) else None
    own = mapping(field).get(str(number)) if listed is None else next(iter(listed), None)
    if not (tree := mapping(mapping(own).get(TREE))) or len(text := trees.as_text(tree)) > MAX_TREE:
        return None
    return read if isinstance(read := trees.from_text(text), dict) else None


def with_swipe(field: object, number: int, count: int, tree: Tree) -> object:
    """Gives the field with this tree for one of `count` swipes. All else in it stays."""
    if (old := of_swipe(field, number)) and _with_rules(old) == tree:
        return field
    swipes = list(field) if isinstance(field, list) else []
    swipes += [mapping(field).get(str(n), {}) for n in range(len(swipes), count)]
    swipes[number] = mapping(swipes[number]) | {TREE: tree}
    return swipes


def updates(owner: str, before: Tree | None, now: Tree) -> tuple[Update, ...]:
    """Gives what makes one message's tree into the next one's."""
    if before is None:
        return (Update(owner=owner, op="begin", path=(COMPLETE,), value=_with_rules(now)),)
    return tuple(u for u in _differences(owner, (), before, now) if u.path != (rules.KEY,))


def _with_rules(tree: Tree) -> Tree:
    return tree if rules.KEY in tree else rules.gathered(tree)


def _differences(owner: str, path: Path, before: JsonValue, now: JsonValue) -> Iterator[Update]:
    if not (isinstance(before, dict) and isinstance(now, dict)):
        yield Update(owner=owner, op="set", path=path, value=rules.without_marks(now))
        return
    yield from (Update(owner=owner, op="remove", path=(*path, k)) for k in before if k not in now)
    for key, item in now.items():
        if key not in before or before[key] != item:
            yield from _differences(owner, (*path, key), before.get(key), item)
