"""Writing a file's changed fields back, with its author's comments and layout."""

import re
from collections.abc import Mapping
from pathlib import Path

from bot.library import documents
from bot.text import yaml_edit
from bot.text.files import read_text
from bot.text.yaml_tree import Node, dump_mapping

_COMMENT = re.compile(r"(?:^|\s)#")


def yaml_file(source: Path, fields: Mapping[str, object]) -> bytes:
    return _with_fields(read_text(source).text, fields).encode()


def markdown_file(source: Path | None, fields: Mapping[str, object], body: str) -> bytes:
    """Keeping comments is slow, so the thousands of entries that have none are written anew."""
    is_markdown = source and source.suffix.lower() == ".md"
    head = documents.frontmatter_of(read_text(source).text) if source and is_markdown else ""
    if not _COMMENT.search(head):
        return documents.markdown(fields, body)
    return f"---\n{_with_fields(head, fields)}---\n{body}\n".encode()


def _with_fields(text: str, fields: Mapping[str, object]) -> str:
    """Touches only the fields that differ from the text's. One that is None is taken out."""
    before = documents.parse_source(text, is_markdown=False)[0]
    wanted = {name: _node(value) for name, value in fields.items() if value is not None}
    try:
        for name in before | wanted:
            if fields.get(name) != before.get(name):
                text = yaml_edit.edited(text, [name], wanted.get(name))
    except (
        yaml_edit.Entangled
    ):  # An alias shares the field. The values matter more than the layout.
        return dump_mapping(wanted)
    return text


def _node(value: object) -> Node:
    match value:
        case None:
            return Node(None, 0)
        case list():
            return Node(list(map(_node, value)), 0)
        case dict():
            return Node({name: _node(item) for name, item in value.items()}, 0)
        case bool():
            return Node(str(value).lower(), 0)
    return Node(str(value), 0, is_block="\n" in str(value))
