"""Copying a whole database to a SQLite file while it is in use, and back into either engine."""

import asyncio
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path

import aiosqlite
from sqlalchemy import JSON, Column, Connection, Engine, MetaData, Table, Text, cast, select, sql

from bot import clock
from bot.i18n import UserError
from bot.storage import engines, inspection, migrate, salvage
from bot.storage.schema import metadata

_BATCH = 200
_COPY = "VACUUM INTO ?"  # Unlike a copy of the pages, it leaves out the remains of deleted rows.


def stamp() -> str:
    """For file names that sort by age."""
    return f"{clock.moment():%Y%m%d-%H%M%S-%f}"[:-3]


@contextmanager
def whole_or_absent(path: Path) -> Iterator[Path]:
    """A private file to write, which takes the path's name only if the block succeeds."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.{stamp()}.partial")
    partial.touch(0o600)
    try:
        yield partial
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def keep(engine: Engine, folder: Path) -> Path:
    path = folder / f"before-upgrade-{stamp()}.db"
    dump(engine, path)
    return path


def dump(engine: Engine, path: Path) -> bool:
    """Copies the database as of one moment, at the revision that it has. Writers are not held up.

    Gives False if its file is damaged. The copy then holds all that could be read.
    """
    try:
        with whole_or_absent(path) as partial:
            if source := engines.file_of(engine):
                return dump_file(source, partial)
            _dump_server(engine, partial)
            return True
    except (OSError, sqlite3.Error) as error:
        raise UserError("backup.not_copied", file=path, reason=error) from None


async def dump_live(engine: Engine, path: Path) -> bool:
    """Does as `dump`, beside a bot that is playing. Cancelling it stops a sound copy at once."""
    source = engines.file_of(engine)
    if not source or await asyncio.to_thread(inspection.is_damaged, source):
        return await asyncio.to_thread(dump, engine, path)
    try:
        with whole_or_absent(path) as partial:
            async with aiosqlite.connect(source) as connection:
                try:
                    await connection.execute(_COPY, [str(partial)])
                finally:
                    await connection.interrupt()
    except (OSError, sqlite3.Error) as error:
        raise UserError("backup.not_copied", file=path, reason=error) from None
    return True


def dump_file(source: Path, path: Path) -> bool:
    if inspection.is_damaged(source):
        salvage.rebuild(source, path)
        return False
    with closing(sqlite3.connect(source)) as connection:
        connection.execute(_COPY, [str(path)])
    return True


def _dump_server(engine: Engine, path: Path) -> None:
    with (
        engine.connect().execution_options(isolation_level="REPEATABLE READ") as source,
        editing(path) as target,
    ):
        if revision := migrate.revision(source):
            migrate.upgrade(target, revision)
            as_it_was = MetaData()
            as_it_was.reflect(target, only=lambda name, _: name != "alembic_version")
            _copy_rows(source, target, as_it_was.sorted_tables)


@contextmanager
def editing(path: Path) -> Iterator[Connection]:
    """One transaction on a file that is not the live database."""
    engine = engines.for_file(path)
    try:
        with engine.begin() as connection:
            yield connection
    finally:
        engine.dispose()


def replace_rows(source: Connection, target: Connection) -> None:
    """Both must be up to date."""
    for table in reversed(metadata.sorted_tables):
        target.execute(table.delete())
    _copy_rows(source, target, metadata.sorted_tables)


def _copy_rows(source: Connection, target: Connection, tables: Sequence[Table]) -> None:
    for table in tables:
        # JSON goes as the text that it is, untyped, so that nothing is spelled anew.
        read = select(*(cast(c, Text).label(c.name) if _is_json(c) else c for c in table.c))
        columns = (sql.column(c.name, None if _is_json(c) else c.type) for c in table.c)
        write = sql.table(table.name, *columns).insert()
        for rows in source.execute(read.execution_options(yield_per=_BATCH)).partitions():
            target.execute(write, [row._asdict() for row in rows])


def _is_json(column: Column[object]) -> bool:
    return isinstance(column.type, JSON)
