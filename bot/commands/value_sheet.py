"""A card's tree of values, laid out as the blocks of a sheet."""

from collections.abc import Iterator, Sequence
from itertools import islice

from pydantic import JsonValue

from bot.api.values import CardValues
from bot.commands.sheet_layout import Block, Row
from bot.i18n import Text
from bot.play.facts import describe
from bot.play.values import wording
from bot.text.trees import Path, Tree

_MOST_BLOCKS, _MOST_LINES, _MOST_ITEMS = 12, 20, 20  # A part of the tree can be asked for.
_WIDEST_LINE = 48  # Characters, of values that stand side by side.
_LONGEST_INLINE = 100  # An object that takes more has a row of its own.


def blocks(card: CardValues, path: Path = ()) -> list[Block]:
    """Gives a block for each object at the top of the tree, or else one for the part named."""
    part = wording.as_shown(card.tree, path)
    if path:
        fields = part if isinstance(part, dict) and part else {path[-1]: part}
        return [_block(wording.name(path if fields is part else path[:-1]) or _name(card), fields)]
    assert isinstance(part, dict)
    groups = {key: item for key, item in part.items() if item and isinstance(item, dict)}
    loose = {key: item for key, item in part.items() if key not in groups}
    title = Text("values.heading") if card.name in groups else _name(card)
    found = [_block(title, loose)] if loose else []
    found += [_block(_safe(key), item) for key, item in islice(groups.items(), _MOST_BLOCKS)]
    if rest := tuple(map(_safe, islice(groups, _MOST_BLOCKS, _MOST_BLOCKS + _MOST_ITEMS))):
        found.append(Block(Text("values.others"), [Text("values.ask_for", names=rest)]))
    return found


def _block(name: object, fields: Tree) -> Block:
    groups = {key: item for key, item in fields.items() if item and isinstance(item, dict)}
    lines = _side_by_side({key: item for key, item in fields.items() if key not in groups})
    rows = [row for key, item in groups.items() for row in _rows((key,), item)]
    if len(rows) > _MOST_LINES:
        rows[_MOST_LINES:] = [Row(Text("values.others"), (_more(len(rows) - _MOST_LINES),))]
    return Block(name, _cut(lines, _MOST_LINES), rows)


def _side_by_side(fields: Tree) -> list[Text]:
    lines: list[Text] = []
    width = _WIDEST_LINE
    for key, item in fields.items():
        pair, length = _pair(key, item), len(key) + len(wording.value(item)) + 4
        if width + length <= _WIDEST_LINE:
            lines[-1], width = Text("plain.and", first=lines[-1], second=pair), width + length
        else:
            lines.append(pair)
            width = length
    return lines


def _rows(path: Path, fields: Tree) -> Iterator[Row]:
    large = {
        key: item
        for key, item in fields.items()
        if isinstance(item, dict) and len(wording.value(item)) > _LONGEST_INLINE
    }
    if small := [_pair(key, item) for key, item in fields.items() if key not in large]:
        yield Row(_safe(" › ".join(path)), tuple(_cut(small, _MOST_ITEMS)))
    for key, item in large.items():
        yield from _rows((*path, key), item)


def _pair(key: str, item: JsonValue) -> Text:
    if item and isinstance(item, dict):
        return Text("plain.aside", what=_safe(key), remark=wording.value(item))
    return Text("plain.titled", title=_safe(key), value=wording.value(item))


def _cut(items: Sequence[Text], most: int) -> list[Text]:
    return [*items[:most], _more(len(items) - most)] if len(items) > most else list(items)


def _more(count: int) -> Text:
    return Text("values.more", count=count)


def _name(card: CardValues) -> str:
    return _safe(card.name)


def _safe(text: str) -> str:
    return describe.safe(text, 120) or "…"
