"""A card's values and their updates, in the words that a table would use."""

from pydantic import JsonValue

from bot.i18n import Text
from bot.library.mvu import rules
from bot.library.variables import without_hidden
from bot.play.facts import describe
from bot.story.records import Update
from bot.text import trees
from bot.text.trees import END, Path, Tree

_LONGEST_VALUE = 400  # Characters.
_SHORT = 24  # A longer value is not shown beside what replaced it.


def is_hidden(update: Update) -> bool:
    return any(step.startswith("$") for step in (*update.path, *update.target))


def name(path: Path) -> str:
    """Leaves out the last positions, which are a value's beside its description, or mean little."""
    while len(path) > 1 and (path[-1] == END or path[-1].isdecimal()):
        path = path[:-1]
    return describe.safe(" › ".join(path), 160)


def value(item: JsonValue, limit: int = _LONGEST_VALUE) -> str:
    return describe.safe(_flat(without_hidden(item)), limit)


def update(change: Update) -> Text:
    what, now = name(change.path), value(change.value)
    is_listed = change.path[-1] == END or change.path[-1].isdecimal()
    match change.op:
        case "add":
            amount, held = trees.number(change.value) or 0, trees.number(change.before)
            if held is None:
                return Text("values.shifted", what=what, amount=f"{amount:+}")
            total = trees.tidy_number(held + amount)
            return Text("values.shifted_to", what=what, amount=f"{amount:+}", total=total)
        case "insert":
            return Text("values.gained" if is_listed else "values.new", what=what, value=now)
        case "remove" if is_listed and change.before is not None:
            return Text("values.lost", what=what, value=value(change.before))
        case "remove":
            return Text("values.removed", what=what)
        case "move":
            return Text("values.moved", what=what, target=name(change.target))
    if change.before is not None and max(len(was := value(change.before)), len(now)) <= _SHORT:
        return Text("values.turned", what=what, before=was, after=now)
    return Text("values.is", what=what, value=now)


def as_shown(tree: Tree, path: Path = ()) -> JsonValue:
    """Gives a part of the tree without descriptions, and with each list's objects numbered."""
    return _as_shown(without_hidden(trees.at(tree, path)), rules.is_described(tree))


def _as_shown(item: JsonValue, described: bool) -> JsonValue:
    if described and rules.is_pair(item):
        item = trees.at(item, ("0",))
    if isinstance(item, list):
        if not any(isinstance(inner, dict) for inner in item):
            return [_as_shown(inner, described) for inner in item]
        item = {str(number): inner for number, inner in enumerate(item, 1)}
    if isinstance(item, dict):
        return {key: _as_shown(inner, described) for key, inner in item.items()}
    return item


def _flat(item: JsonValue) -> str:
    if isinstance(item, bool):
        return "✓" if item else "✗"
    if isinstance(item, dict):
        parts = [f"{key} {_flat(inner)}" for key, inner in item.items()]
    else:
        parts = [_flat(inner) for inner in item] if isinstance(item, list) else []
    if parts:
        return (", " if "".join(parts).isascii() else "，").join(parts)
    return "—" if item in (None, "", [], {}) else str(item)
