"""What older cards say of their values, among the values themselves.

They keep `[value, "description"]` pairs, and mark the lists and objects that may grow. The marks
are gathered under one hidden key, so that a list's length and positions are those of its items.
"""

from collections.abc import Iterator

from pydantic import JsonValue

from bot.text import trees
from bot.text.trees import Path, Tree

KEY = "$rules"
_EXTENSIBLE = "$__META_EXTENSIBLE__$"
_FEWEST_PAIRS = 3  # Fewer lists of two texts are as likely to be plain lists.


def gathered(tree: Tree) -> Tree:
    """Gives initial values without their marks, and with the rules that those stood for."""
    closed: Tree = {}
    templates: Tree = {}
    is_marked = False
    for path, meta, is_open in _containers(tree, (), False):
        is_marked |= bool(meta)
        closed |= {} if is_open else {name_of(path): True}
        templates |= {name_of(path): without_marks(meta["template"])} if "template" in meta else {}
    values = without_marks(tree)
    assert isinstance(values, dict)
    found: Tree = {"closed": closed, "templates": templates} if is_marked else {}
    found |= {"described": True} if _has_descriptions(values) else {}
    return values | {KEY: found} if found else values


def without_marks(value: JsonValue) -> JsonValue:
    if isinstance(value, dict):
        return {key: without_marks(item) for key, item in value.items() if key != "$meta"}
    if isinstance(value, list):
        return [without_marks(item) for item in value if not _is_mark(item)]
    return value


def may_grow(tree: Tree, path: Path) -> bool:
    return not trees.at(tree, (KEY, "closed", name_of(path)))


def new_member(tree: Tree, path: Path, value: JsonValue) -> JsonValue:
    """Gives a value for the container at this path, over that container's template."""
    template = trees.at(tree, (KEY, "templates", name_of(path)))
    return trees.merged(template, without_marks(value))


def is_pair(value: JsonValue) -> bool:
    return isinstance(value, list) and len(value) == 2 and isinstance(value[1], str)


def is_described(tree: Tree) -> bool:
    """Tells whether the card's pairs are values with their descriptions."""
    return bool(trees.at(tree, (KEY, "described")))


def _has_descriptions(tree: Tree) -> bool:
    lists = [node for _, node in trees.nodes(tree) if isinstance(node, list)]
    pairs = [each for each in lists if is_pair(each)]
    has_other_value = any(not isinstance(pair[0], str) for pair in pairs)
    return has_other_value or len(lists) == len(pairs) >= _FEWEST_PAIRS


def _containers(
    node: JsonValue, path: Path, within_open: bool
) -> Iterator[tuple[Path, Tree, bool]]:
    """Gives each one's path, its mark, and whether it takes new members."""
    if isinstance(node, dict):
        mark, members = node.get("$meta"), [(k, v) for k, v in node.items() if k != "$meta"]
    elif isinstance(node, list):
        mark = next((_as_meta(item) for item in node if _is_mark(item)), None)
        members = [(str(n), v) for n, v in enumerate(i for i in node if not _is_mark(i))]
    else:
        return
    meta = mark if isinstance(mark, dict) else {}
    all_open = meta.get("recursiveExtensible", within_open and meta.get("extensible") is not False)
    yield path, meta, bool(meta.get("extensible") or all_open)
    for step, member in members:
        yield from _containers(member, (*path, step), bool(all_open))


def _is_mark(item: JsonValue) -> bool:
    is_meta = isinstance(item, dict) and "$meta" in item and item.keys() <= {"$meta", "$arrayMeta"}
    return is_meta or item == _EXTENSIBLE


def _as_meta(mark: JsonValue) -> JsonValue:
    return mark["$meta"] if isinstance(mark, dict) else {"extensible": True}


def name_of(path: Path) -> str:
    """A long key is shortened, as it would be repeated for everything below it."""
    return "/".join(step[:40] for step in path)
