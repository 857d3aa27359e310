"""How much a server's stories take. Entries are only ever added, so each is measured once."""

import json
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Connection, LargeBinary, Table, Text, cast, func, select

from bot.storage import channels, media
from bot.storage.engines import is_sqlite
from bot.storage.schema import edits, entries, snapshots, source_fields, stories

_BYTES_A_ROW = 200  # Its ids, its hash and its place in the indexes.
_ENTRIES_AT_ONCE = 10_000  # So that a first measure does not keep others from the database.
_BESIDE = (
    (snapshots, snapshots.c.data),
    (edits, edits.c.text),
    (source_fields, source_fields.c.fields),
)


class Size(NamedTuple):
    bytes: int
    is_whole: bool  # Otherwise, measuring again goes on from here.


class _Measured(NamedTuple):
    """Is stored for each story, among its server's settings."""

    length: int = 0
    entries: int = 0
    beside: int = 0


def of_server(connection: Connection, server: str) -> Size:
    known, left, total = (
        _known(connection, server),
        _ENTRIES_AT_ONCE,
        media.size(connection, server),
    )
    theirs = select(stories.c.id, stories.c.length).where(stories.c.server == server)
    # In one order, so that two writers cannot deadlock.
    for story_id, length in connection.execute(theirs.order_by(stories.c.id)).all():
        measured = known.get(story_id, _Measured())
        if measured.length < length and left > 0:
            until = min(length, measured.length + left)
            left -= until - measured.length
            measured = _measure(connection, story_id, measured, until)
            channels.write_setting(connection, _scope(server), story_id, list(measured))
        total += measured.entries + measured.beside
    return Size(total, is_whole=left > 0)


def of_stories(connection: Connection, server: str) -> dict[str, int]:
    """Gives each story's bytes, as they were when the server was last measured."""
    return {key: each.entries + each.beside for key, each in _known(connection, server).items()}


def of_rows(rows: Iterable[Mapping[str, object]]) -> int:
    """Tells what rows will count as, once they are stored."""
    return sum(_BYTES_A_ROW + _size_of_content(row) for row in rows)


def forget(connection: Connection, story_id: str) -> None:
    """Is for a story whose entries have been rewritten, or are about to be deleted."""
    server = connection.scalar(select(stories.c.server).where(stories.c.id == story_id))
    channels.write_setting(connection, _scope(server or ""), story_id, None)


def _known(connection: Connection, server: str) -> dict[str, _Measured]:
    stored: Mapping[str, Any] = channels.read_settings(connection, _scope(server))
    return {story_id: _Measured(*value) for story_id, value in stored.items()}


def _measure(connection: Connection, story_id: str, before: _Measured, until: int) -> _Measured:
    def total(table: Table, content: ColumnElement[Any], *where: ColumnElement[bool]) -> int:
        size = func.sum(_BYTES_A_ROW + _bytes_of(connection, content))
        return int(connection.scalar(select(size).where(table.c.story == story_id, *where)) or 0)

    added = total(entries, entries.c.body, entries.c.seq.between(before.length, until - 1))
    return _Measured(until, before.entries + added, sum(total(*each) for each in _BESIDE))


def _bytes_of(connection: Connection, content: ColumnElement[Any]) -> ColumnElement[int]:
    if isinstance(content.type, LargeBinary):
        return func.length(content)
    if is_sqlite(connection):
        return func.length(cast(content, LargeBinary))
    return func.octet_length(cast(content, Text))


def _size_of_content(row: Mapping[str, object]) -> int:
    content = row.get("body") or row.get("fields") or row.get("data")
    if isinstance(content, bytes):
        return len(content)
    text = content if isinstance(content, str) else json.dumps(content, ensure_ascii=False)
    return len(text.encode(errors="replace"))


def _scope(server: str) -> str:
    return f"sizes:{server}"
