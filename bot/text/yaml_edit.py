"""Changing one entry of a YAML file, and leaving every other line as its author wrote it.

A library that loads and dumps the whole file indents it anew, and drops the comments that follow
a removed key. So only the entry's own lines are replaced, and the result is read back to check it.
"""

import re
import textwrap
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

import yaml

from bot.text.files import UnreadableFile
from bot.text.words import fold_key
from bot.text.yaml_tree import Node, dump_mapping, parse_mapping

Fields = dict[str, Node]


class Entangled(Exception):
    """The entry cannot be changed alone, as when an alias or a merge shares it."""


@dataclass
class _Span:
    start: int
    end: int
    entries: dict[str, "_Span"] = field(default_factory=dict)  # Only a block mapping has any.


def find(fields: Fields, path: Sequence[str]) -> Node | None:
    node = fields.get(_spelled(path[0], fields))
    if node is None or len(path) == 1:
        return node
    return find(node.value, path[1:]) if isinstance(node.value, dict) else None


def edited(text: str, path: Sequence[str], value: Node | None) -> str:
    """Sets the entry at the path or, with None, removes it. Its comments stay in either case."""
    before = parse_mapping(text)
    if value is None and find(before, path) is None:
        return text
    wanted = _with(before, path, value)
    try:
        result = _rewritten(text if text.endswith("\n") or not text else text + "\n", path, wanted)
        is_right = _meaning(Node(parse_mapping(result), 0)) == _meaning(Node(wanted, 0))
    except (yaml.YAMLError, UnreadableFile):
        is_right = False
    if not is_right:
        raise Entangled
    return result


def _spelled(word: str, names: Iterable[str]) -> str:
    return next((name for name in names if fold_key(name) == fold_key(word)), word)


def _with(fields: Fields, path: Sequence[str], value: Node | None) -> Fields:
    key = _spelled(path[0], fields)
    if len(path) > 1:
        inner = fields[key].value if key in fields else None
        value = Node(_with(inner if isinstance(inner, dict) else {}, path[1:], value), 0)
    if value is None:
        return {name: node for name, node in fields.items() if name != key}
    return fields | {key: value}


def _meaning(node: Node) -> object:
    """A section that has lost its last key reads as null, and means the same."""
    if isinstance(node.value, dict):
        return {key: _meaning(item) for key, item in node.value.items()} or None
    return node.plain()


def _rewritten(text: str, path: Sequence[str], wanted: Fields) -> str:
    events = yaml.parse(text, yaml.BaseLoader)
    roots = (_span(event, events) for event in events if isinstance(event, yaml.NodeEvent))
    section = next(roots, None)
    if section is None or section.start == section.end:
        return text + dump_mapping(wanted)
    if not section.entries:
        return _replaced(text, section, dump_mapping(wanted))
    for depth, word in enumerate(path, 1):
        key = _spelled(word, section.entries)
        entry, node = section.entries.get(key), find(wanted, path[:depth])
        if not (entry and entry.entries and depth < len(path)):
            break
        section = entry
    first = next(iter(section.entries.values())).start
    indent = " " * (first - _line_start(text, first))
    lines = textwrap.indent(dump_mapping({key: node}), indent) if node else ""
    if entry:
        return _replaced(text, entry, lines, indent)
    end = _line_end(text, section.end)
    return text[:end] + lines + text[end:]


def _span(event: yaml.NodeEvent, events: Iterator[yaml.Event]) -> _Span:
    assert event.start_mark and event.end_mark
    span = _Span(event.start_mark.index, event.end_mark.index)
    if not isinstance(event, yaml.CollectionStartEvent):
        return span
    children = []
    while isinstance(child := next(events), yaml.NodeEvent):
        children.append((getattr(child, "value", ""), _span(child, events)))
    assert child.end_mark
    # A block's own end is where the next one starts, after the comments that belong to that.
    span.end = child.end_mark.index if event.flow_style else children[-1][1].end
    if isinstance(event, yaml.MappingStartEvent) and not event.flow_style:
        for (name, key), (_, item) in zip(children[::2], children[1::2], strict=True):
            span.entries[name] = _Span(key.start, item.end, item.entries)
    return span


def _replaced(text: str, entry: _Span, lines: str, indent: str = "") -> str:
    start, end = _line_start(text, entry.start), _line_end(text, entry.end)
    comments = re.findall(r" {0,80}#.*", _without_scalars(text)[start:end])
    if comments and lines.count("\n") == text.count("\n", start, end) == 1:
        lines = lines.removesuffix("\n") + comments.pop() + "\n"
    above = "".join(f"{indent}{comment.strip()}\n" for comment in comments)
    return text[:start] + above + lines + text[end:]


def _without_scalars(text: str) -> str:
    """Blanks them out, so that each `#` which is left begins a comment."""
    letters = list(text)
    for token in yaml.scan(text, yaml.BaseLoader):
        if isinstance(token, yaml.ScalarToken):
            start, end = token.start_mark.index, token.end_mark.index
            letters[start:end] = "x" * (end - start)
    return "".join(letters)


def _line_start(text: str, at: int) -> int:
    return text.rfind("\n", 0, at) + 1


def _line_end(text: str, at: int) -> int:
    return text.index("\n", at - 1) + 1
