"""Reading and changing JSON trees by path. A change gives a new tree, and shares the rest."""

import json
import math
import re
from collections.abc import Iterator

from pydantic import JsonValue

from bot.text.clean import clean_json

Tree = dict[str, JsonValue]
Path = tuple[str, ...]  # Keys, and positions in lists.

MAX_DEPTH = 24
END = "-"  # The position after a list's last item.
_STEP = re.compile(r"""\[\s*+(?:"([^"]*+)"|'([^']*+)'|([^\[\]]*+))\s*+\]|([^.\[\]]++)""")
_NUMBER = re.compile(
    r"[-+]?(?:[0-9]{1,30}(?:\.[0-9]{0,30})?|\.[0-9]{1,30})(?:[eE][-+]?[0-9]{1,2})?"
)
_EXACT = 2**53  # Whole numbers beyond this are floats in the JavaScript that cards are written for.


def dotted(text: str) -> Path:
    """Reads a path such as `bag.coins[0]` or `people["Dr. Wu"]`."""
    steps = ("".join(groups).strip() for groups in _STEP.findall(text))
    return tuple(step.strip("\"'") for step in steps if step)


def position(items: list[JsonValue], step: str) -> int | None:
    is_index = step.isascii() and step.isdecimal() and len(step) < 10
    return int(step) if is_index and int(step) < len(items) else None


def has(tree: JsonValue, path: Path) -> bool:
    if not path:
        return True
    holder, last = at(tree, path[:-1]), path[-1]
    if isinstance(holder, list):
        return position(holder, last) is not None
    return isinstance(holder, dict) and last in holder


def at(tree: JsonValue, path: Path) -> JsonValue:
    """Gives None where there is nothing."""
    for step in path:
        if isinstance(tree, dict):
            tree = tree.get(step)
        elif isinstance(tree, list) and (index := position(tree, step)) is not None:
            tree = tree[index]
        else:
            return None
    return tree


def with_value(tree: JsonValue, path: Path, value: JsonValue) -> JsonValue:
    """Makes the objects that are missing on the way. A position past a list's end appends."""
    if not path:
        return value
    step, rest = path[0], path[1:]
    if not isinstance(tree, list):
        fields = tree if isinstance(tree, dict) else {}
        return {**fields, step: with_value(fields.get(step), rest, value)}
    if (index := position(tree, step)) is not None:
        return [*tree[:index], with_value(tree[index], rest, value), *tree[index + 1 :]]
    return [*tree, with_value(None, rest, value)] if step == END or step.isdecimal() else tree


def without(tree: JsonValue, path: Path) -> JsonValue:
    if not (path and has(tree, path)):
        return tree
    holder, last = at(tree, path[:-1]), path[-1]
    if isinstance(holder, list):
        return with_value(tree, path[:-1], holder[: int(last)] + holder[int(last) + 1 :])
    assert isinstance(holder, dict)
    return with_value(tree, path[:-1], {key: item for key, item in holder.items() if key != last})


def merged(first: JsonValue, second: JsonValue) -> JsonValue:
    """Merges objects at every depth. Elsewhere, lists included, the second has the last word."""
    if not (isinstance(first, dict) and isinstance(second, dict)):
        return second
    return first | {key: merged(first.get(key), item) for key, item in second.items()}


def nodes(tree: JsonValue) -> Iterator[tuple[int, JsonValue]]:
    """Gives the tree and all that is in it, each with its depth."""
    waiting = [(0, tree)]
    while waiting:
        yield (found := waiting.pop())
        depth, node = found
        if isinstance(node, dict | list):
            waiting += ((depth + 1, n) for n in (node.values() if isinstance(node, dict) else node))


def depth_of(tree: JsonValue) -> int:
    return max(depth for depth, _ in nodes(tree))


def number(value: JsonValue) -> int | float | None:
    """Takes a number, or text that is one."""
    if isinstance(value, str):
        return tidy_number(float(value)) if _NUMBER.fullmatch(value := value.strip()) else None
    return None if isinstance(value, bool) or not isinstance(value, int | float) else value


def tidy_number(value: float) -> int | float | None:
    """Makes 0.1 + 0.2 be 0.3, and 2.0 be 2. Gives None for what JSON cannot hold."""
    if not math.isfinite(value):
        return None
    if float(value).is_integer() and abs(value) <= _EXACT:
        return int(value)
    return float(f"{value:.15g}") if abs(value) < 1e308 else None


def as_text(value: JsonValue) -> str:
    """Gives text as it is, and anything else as JSON."""
    if isinstance(value, str):
        return value
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


def from_text(text: str) -> JsonValue:
    """Reads back what `as_text` has written. Text that is no JSON stays text."""
    if (amount := number(text)) is not None:
        return amount if as_text(amount) == text.strip() else text  # `007` is a name.
    if text[:1] not in ("[", "{") and text not in ("true", "false"):
        return text
    try:
        value: JsonValue = json.loads(
            text, parse_constant=str, parse_int=_number_or_text, parse_float=_number_or_text
        )
    except (ValueError, RecursionError):
        return text
    return clean_json(value) if depth_of(value) <= MAX_DEPTH else text


def _number_or_text(text: str) -> JsonValue:
    return text if (amount := number(text)) is None else amount
