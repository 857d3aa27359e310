"""YAML as a tree that remembers its lines.

Every scalar stays text until its field says what it is, so a nickname `No`, a key `007` and a
quoted number all mean what their author meant. Tags are ignored: nothing is ever constructed.
"""

import dataclasses
import re
from collections.abc import Iterator
from dataclasses import dataclass

import yaml

from bot.text.clean import clean, one_line
from bot.text.files import UnreadableFile

MAX_DEPTH = 32
MAX_VALUES = 100_000  # Counted with aliases expanded.
_ODD_SPACE = re.compile(r"^ *[A-Za-z_]+:[\xa0\u3000]", re.MULTILINE)
_NULLS = ("", "~", "null", "Null", "NULL")
_TAG = "tag:yaml.org,2002:"
_FLAGS = {"true": True, "yes": True, "false": False, "no": False}
_INTEGER = re.compile(r"[-+]?(?:0|[1-9][0-9]{0,99})")
_FRACTION = re.compile(
    r"[-+]?(?:(?:0|[1-9][0-9]{0,99})(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][-+]?[0-9]{1,2})?"
)


@dataclass(frozen=True)
class Node:
    value: "str | list[Node] | dict[str, Node] | None"
    line: int
    size: int = 1
    cut_by_hash: bool = False  # A `#word` follows it, which YAML takes for a comment.
    quoted: bool = False
    is_block: bool = False  # It is to be written as lines below a `|`.

    def plain(self) -> object:
        match self.value:
            case list(items):
                return [item.plain() for item in items]
            case dict(fields):
                return {key: item.plain() for key, item in fields.items()}
        return self.value

    def typed(self) -> object:
        """For values that no field of ours gives a type: unquoted numbers and flags are such."""
        match self.value:
            case list(items):
                return [item.typed() for item in items]
            case dict(fields):
                return {key: item.typed() for key, item in fields.items()}
            case str(text) if not self.quoted:
                if _INTEGER.fullmatch(text):
                    return int(text)
                return float(text) if _FRACTION.fullmatch(text) else _FLAGS.get(text.lower(), text)
        return self.value


def parse_mapping(text: str, first_line: int = 1) -> dict[str, Node]:
    """The fields of a document, each at the line of its key."""
    try:
        root = _Builder(text, first_line).document()
    except yaml.YAMLError as error:
        raise _syntax_error(error, text, first_line) from error
    if root.value is not None and not isinstance(root.value, dict):
        raise _full_width_colon(text, first_line) or UnreadableFile("file.not_fields", root.line)
    return root.value or {}


def dump_mapping(fields: dict[str, Node], keep_quotes: bool = True) -> str:
    """Writes what `parse_mapping` has read, without its comments."""

    def written(node: Node) -> yaml.Node:
        match node.value:
            case list(items):
                return yaml.SequenceNode(_TAG + "seq", list(map(written, items)))
            case dict(inner):
                pairs = [(written(Node(key, 0)), written(item)) for key, item in inner.items()]
                return yaml.MappingNode(_TAG + "map", pairs)
            case str(text):
                is_quoted = (keep_quotes and node.quoted) or text in _NULLS
                style = "|" if node.is_block else '"' if is_quoted else None
                return yaml.ScalarNode(_TAG + "str", text, style=style)
        return yaml.ScalarNode(_TAG + "str", "null")

    return str(yaml.serialize(written(Node(fields, 0)), Dumper=yaml.BaseDumper, allow_unicode=True))


class _Builder:
    def __init__(self, text: str, first_line: int) -> None:
        self._events: Iterator[yaml.Event] = yaml.parse(text, yaml.CBaseLoader)
        self._first_line = first_line
        self._lines = text.split("\n") if "#" in text else []
        self._anchors: dict[str, Node] = {}

    def document(self) -> Node:
        roots = [self._node(e, 0) for e in self._events if isinstance(e, yaml.NodeEvent)]
        filled = [root for root in roots if root.value is not None]
        if len(filled) > 1:
            raise UnreadableFile("file.two_documents", filled[1].line)
        return filled[0] if filled else Node(None, self._first_line)

    def _node(self, event: yaml.NodeEvent, depth: int) -> Node:
        line = self._first_line + (event.start_mark.line if event.start_mark else 0)
        if isinstance(event, yaml.AliasEvent):
            if event.anchor not in self._anchors:
                raise UnreadableFile("file.unknown_alias", line, name=event.anchor)
            return self._anchors[event.anchor]
        if isinstance(event, yaml.ScalarEvent):
            is_null = not event.style and event.value in _NULLS
            text = None if is_null else clean(event.value)
            node = Node(text, line, 1, self._is_cut(event), quoted=bool(event.style))
        else:
            children = list(self._children(depth + 1)) if depth < MAX_DEPTH else None
            if children is None or (size := 1 + sum(c.size for c in children)) > MAX_VALUES:
                raise UnreadableFile("file.too_complex", line, depth=MAX_DEPTH, values=MAX_VALUES)
            is_list = isinstance(event, yaml.SequenceStartEvent)
            node = Node(children if is_list else _pair_up(children), line, size)
        if event.anchor:
            self._anchors[event.anchor] = node
        return node

    def _is_cut(self, event: yaml.ScalarEvent) -> bool:
        if event.style or not (end := event.end_mark) or end.line >= len(self._lines):
            return False
        return bool(re.match(r" ?#\w", self._lines[end.line][end.column :]))

    def _children(self, depth: int) -> Iterator[Node]:
        while isinstance(event := next(self._events), yaml.NodeEvent):
            yield self._node(event, depth)


def _pair_up(children: list[Node]) -> dict[str, Node]:
    merged: dict[str, Node] = {}
    fields: dict[str, Node] = {}
    for key, item in zip(children[::2], children[1::2], strict=True):
        if not isinstance(key.value, str):
            raise UnreadableFile("file.odd_key", key.line)
        if key.value == "<<" and isinstance(item.value, dict):
            merged |= item.value
        elif key.value in fields:
            name, first = one_line(key.value, 40), fields[key.value].line
            raise UnreadableFile("file.repeated_key", key.line, name=name, first=first)
        else:
            fields[key.value] = dataclasses.replace(item, line=key.line)
    return merged | fields


def _syntax_error(error: yaml.YAMLError, text: str, first_line: int) -> UnreadableFile:
    if not isinstance(error, yaml.MarkedYAMLError) or error.problem_mark is None:
        return UnreadableFile("file.syntax", first_line, reason=one_line(str(error)))
    # An unclosed quote or bracket is noticed far from where it opened.
    unclosed = re.search("quoted scalar|flow|simple key", error.context or "")
    index = ((unclosed and error.context_mark) or error.problem_mark).line
    lines = text.split("\n")[: index + 1]
    if re.match(r" *[\t\u3000\xa0]", lines[-1]):
        return UnreadableFile("file.odd_indent", first_line + index)
    if lines[-1].startswith("```"):
        return UnreadableFile("file.code_fence", first_line + index)
    if spaced := _ODD_SPACE.search("\n".join(lines)):
        return UnreadableFile("file.odd_space", first_line + text.count("\n", 0, spaced.start()))
    if re.match(r"\s*(?:-|[\w-]+:) +\*", lines[-1]):
        return UnreadableFile("file.leading_asterisk", first_line + index)
    nearby = max(index - 1, 0)
    return _full_width_colon("\n".join(lines[nearby:]), first_line + nearby) or UnreadableFile(
        "file.syntax", first_line + index, reason=error.problem
    )


def _full_width_colon(text: str, first_line: int) -> UnreadableFile | None:
    if found := re.search(r"^ *[A-Za-z_]+：", text, re.MULTILINE):
        line = first_line + text.count("\n", 0, found.start())
        return UnreadableFile("file.full_width_colon", line)
    return None
