"""Copying all that can still be read from a damaged SQLite file into a sound one.

Nothing of the file's own schema or indexes is trusted. Its tables are read row by row.
"""

import json
import sqlite3
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, suppress
from functools import partial
from pathlib import Path
from typing import Any

from sqlalchemy import JSON, BigInteger, Boolean, Column, Double, Integer, LargeBinary, Table

from bot.i18n import UserError
from bot.storage import engines, inspection, migrate
from bot.storage.schema import entries, metadata, snapshots

_VERSIONS = "alembic_version"
_ANY_COLUMNS = ", ".join(f"c{number}" for number in range(32))
_TABLE_LEAF = 0x0D  # The first byte of a page that holds rows.
_PAGES_AT_ONCE = 500
_LONGEST_GAP = 100_000  # Row numbers tried in a row, before the rest of a table is given up.
# A story whose own row is lost is known by its root entry, and goes on from its newest.
_ADOPT_ORPHANS = """
    INSERT INTO stories (id, server, channel, title, created_at, active, head, length)
    SELECT e.story, coalesce(json_extract(c.place, '$.server'), ''), coalesce(c.id, ''), '',
           min(e.at), 1, max(e.seq), max(e.seq) + 1
    FROM entries e LEFT JOIN channels c ON c.story = e.story
    WHERE e.story NOT IN (SELECT id FROM stories)
    GROUP BY e.story HAVING min(e.seq) = 0 AND count(*) > 1
"""


class BeyondRepair(UserError):
    """Not even the tables of stories can be found in the file."""

    def __init__(self) -> None:
        super().__init__("backup.beyond_repair")


def mend(file: Path) -> bool:
    """Rebuilds a copy of a database unless it is sound, and tells whether it had to."""
    if not (inspection.is_damaged(file) or _has_unfit_rows(file)):
        return False
    rebuild(file, rebuilt := file.with_suffix(".rebuilt"))
    rebuilt.replace(file)
    return True


def rebuild(source: Path, path: Path) -> None:
    """Leaves the source as it is, and may run while it is in use."""
    with tempfile.TemporaryDirectory(prefix=path.name, dir=path.parent) as scratch:
        pages = Path(scratch, "pages.db")
        try:
            with _opened(source) as original, _opened(pages) as copy:
                original.backup(copy)
            tables = _loosen_schema(pages)
        except (sqlite3.DatabaseError, UnicodeDecodeError) as error:
            if not engines.is_damage(error):
                raise
            tables = set()
        if not {"stories", "entries"} <= tables:
            raise BeyondRepair
        with _opened(pages) as damaged:
            _create(path, _revision(damaged) if _VERSIONS in tables else migrate.NEWEST)
            with _opened(path) as sound, sound:
                for table in metadata.sorted_tables:
                    if table.name in tables:
                        _insert(sound, table, _rows(damaged, table.name))
                _insert(sound, entries, _stray_entries(pages))
                sound.execute(_ADOPT_ORPHANS)
                for name, row, *_ in sound.execute("PRAGMA foreign_key_check").fetchall():
                    sound.execute(f'DELETE FROM "{name}" WHERE rowid = ?', [row])


def _opened(file: Path) -> closing[sqlite3.Connection]:
    connection = sqlite3.connect(file)
    connection.text_factory = engines.lenient_text
    return closing(connection)


def _loosen_schema(file: Path) -> set[str]:
    """Redefines the tables without indexes or constraints, and gives the names of those found."""
    with _opened(file) as connection:
        connection.execute("PRAGMA writable_schema = ON")  # It lets a broken one be read.
        (size,) = connection.execute("PRAGMA page_count").fetchone()
        roots = {
            known: root
            for kind, name, owner, root, *_ in _rows(connection, "sqlite_master")
            for known in (_VERSIONS, *metadata.tables)
            if (name == known or (kind, owner) == ("table", known)) and root in range(2, size + 1)
        }
    _define_tables(file, roots)
    return set(roots)


def _define_tables(file: Path, roots: dict[str, int]) -> None:
    """Replaces the schema with tables of bare columns, each of which starts at the page given."""
    with _opened(file) as connection, connection:
        connection.execute("PRAGMA writable_schema = ON")
        connection.execute("DELETE FROM sqlite_master")
        connection.executemany(
            "INSERT INTO sqlite_master VALUES ('table', ?, ?, ?, ?)",
            [(n, n, root, f'CREATE TABLE "{n}" ({_ANY_COLUMNS})') for n, root in roots.items()],
        )


def _revision(damaged: sqlite3.Connection) -> str:
    stored = next((str(row[0]) for row in _rows(damaged, _VERSIONS)), "")
    if stored.isdecimal() and len(stored) == len(migrate.NEWEST) and stored > migrate.NEWEST:
        raise UserError("setup.database_too_new")
    return stored if stored in migrate.KNOWN else migrate.NEWEST


def _create(path: Path, revision: str) -> None:
    engine = engines.for_file(path)
    try:
        with engine.begin() as connection:
            migrate.upgrade(connection, revision)
    finally:
        engine.dispose()


def _insert(sound: sqlite3.Connection, table: Table, rows: Iterable[Sequence[Any]]) -> None:
    if columns := _stored_columns(sound, table):
        insert = f'INSERT OR IGNORE INTO "{table.name}" VALUES ({", ".join("?" * len(columns))})'
        sound.executemany(insert, filter(None, (_fitted(columns, row) for row in rows)))


def _stray_entries(file: Path) -> Iterator[Sequence[Any]]:
    """Reads each page of rows as a table of its own, since the way to it may be what is damaged.

    Entries are told by their hash. Deleted ones are not found, as SQLite overwrites them.
    """
    with _opened(file) as connection:
        (size,) = connection.execute("PRAGMA page_size").fetchone()
    with file.open("rb") as stream:
        pages = enumerate(iter(partial(stream.read, size), b""), 1)
        leaves = [number for number, page in pages if page[0] == _TABLE_LEAF]
    place = list(entries.c).index(entries.c.hash)
    for start in range(0, len(leaves), _PAGES_AT_ONCE):
        roots = {f"page{number}": number for number in leaves[start : start + _PAGES_AT_ONCE]}
        _define_tables(file, roots)
        with _opened(file) as connection:
            for name in roots:
                with suppress(sqlite3.DatabaseError, MemoryError):
                    yield from connection.execute(
                        f"SELECT * FROM {name} WHERE length(c{place}) = 64"
                    )


def _stored_columns(connection: sqlite3.Connection, table: Table) -> list[Column[Any]]:
    """In the file's order, which is that of the migrations."""
    listed = connection.execute("SELECT name FROM pragma_table_info(?)", [table.name])
    return [table.c[name] for (name,) in listed]


def _rows(connection: sqlite3.Connection, table: str) -> Iterator[Sequence[Any]]:
    """Reads straight through. After a fault it asks for each row by number, to get past it."""
    number, failures = 1, 0
    with suppress(sqlite3.DatabaseError, MemoryError):
        for row in connection.execute(f'SELECT rowid, * FROM "{table}"'):
            number = row[0] + 1
            yield row[1:]
        return
    following = f'SELECT rowid, * FROM "{table}" WHERE rowid >= ? ORDER BY rowid LIMIT 1'
    while failures < _LONGEST_GAP:
        try:
            if (row := connection.execute(following, [number]).fetchone()) is None:
                return
        except (sqlite3.DatabaseError, MemoryError):
            number, failures = number + 1, failures + 1
        else:
            number, failures = max(number, row[0]) + 1, 0
            yield row[1:]


def _has_unfit_rows(file: Path) -> bool:
    with _opened(file) as connection:
        if connection.execute("PRAGMA foreign_key_check").fetchone():
            return True
        for table in metadata.sorted_tables:
            columns = _stored_columns(connection, table)
            rows = connection.execute(f'SELECT * FROM "{table.name}"') if columns else ()
            if not all(all(map(_fits, columns, row)) for row in rows):
                return True
    return False


def _fitted(columns: Sequence[Column[Any]], row: Sequence[Any]) -> list[Any] | None:
    """Gives None for a row that must be left out.

    A broken body or snapshot keeps its place, with what is left of it, for `verify` to name.
    """
    values = list(row[: len(columns)])
    for place, column in enumerate(columns):
        if _fits(column, values[place]):
            continue
        remains = str(values[place]).replace("\0", "")
        if column is entries.c.body:
            values[place] = json.dumps(remains, ensure_ascii=False)
        elif column is snapshots.c.data:
            values[place] = remains.encode()
        else:
            return None
    return values


def _fits(column: Column[Any], value: object) -> bool:
    """Tells whether PostgreSQL would take it too. SQLite takes any value in any column."""
    if value is None:
        return bool(column.nullable)
    match column.type:
        case JSON():
            with suppress(ValueError):  # SQLite stores a bare JSON number as a number.
                json.loads(str(value))
                return True
            return False
        case Boolean():
            return value in (0, 1)
        case Integer():
            return isinstance(value, int) and (
                isinstance(column.type, BigInteger) or abs(value) < 2**31
            )
        case Double():
            return isinstance(value, int | float)
        case LargeBinary():
            return isinstance(value, bytes)
    return isinstance(value, str) and "\0" not in value
