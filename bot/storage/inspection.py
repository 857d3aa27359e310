"""Questions about a whole database, for the operator's commands."""

import sqlite3
from contextlib import closing
from pathlib import Path

from sqlalchemy import Connection, Engine, Table, inspect, literal, select, table, text

from bot.storage import engines, migrate
from bot.storage.schema import metadata

_OTHER_SESSIONS = text(
    "SELECT count(*) FROM pg_stat_activity WHERE datname = current_database()"
    " AND application_name = current_setting('application_name') AND pid <> pg_backend_pid()"
)


def revision(engine: Engine) -> str | None:
    """None where there is no database yet. A missing file is not made."""
    if (file := engines.file_of(engine)) and not file.exists():
        return None
    with engine.begin() as connection:
        return migrate.revision(connection)


def may_create_tables(engine: Engine) -> bool:
    """On PostgreSQL."""
    with engine.begin() as server:
        return bool(server.scalar(text("SELECT has_schema_privilege(current_schema(), 'CREATE')")))


def is_empty(connection: Connection) -> bool:
    names = metadata.tables.keys() & inspect(connection).get_table_names()
    first_rows = (select(literal(1)).select_from(table(name)).limit(1) for name in names)
    return not any(connection.scalar(query) for query in first_rows)


def is_damaged(file: Path) -> bool:
    """Checks the file's pages, indexes and schema, and not the values in its rows."""
    try:
        with closing(sqlite3.connect(file)) as connection:
            connection.text_factory = engines.lenient_text
            verdict = connection.execute("PRAGMA integrity_check(1)").fetchone()
            return verdict != ("ok",) or _lacks_columns(connection)
    except (sqlite3.DatabaseError, UnicodeDecodeError) as error:
        return engines.is_damage(error)


def _lacks_columns(connection: sqlite3.Connection) -> bool:
    """A spoilt name in the schema leaves a file that SQLite itself finds nothing wrong with."""

    def columns(name: str) -> set[str]:
        listed = connection.execute("SELECT name FROM pragma_table_info(?)", [name])
        return {column for (column,) in listed}

    if "version_num" not in columns("alembic_version"):
        return bool(columns("entries") and columns("stories"))
    if connection.execute("SELECT * FROM alembic_version").fetchall() != [(migrate.NEWEST,)]:
        return False
    return any(
        columns(name) != set(known.c.keys())
        or _references(connection, name) != _references_of(known)
        for name, known in metadata.tables.items()
    )


def _references_of(known: Table) -> set[tuple[str, str]]:
    return {(key.column.table.name, key.column.name) for key in known.foreign_keys}


def _references(connection: sqlite3.Connection, name: str) -> set[tuple[str, str]]:
    return set(connection.execute('SELECT "table", "to" FROM pragma_foreign_key_list(?)', [name]))


def is_in_use(engine: Engine) -> bool:
    """By another Talekeep. Ask before the engine's first transaction."""
    if not (file := engines.file_of(engine)):
        with engine.begin() as server:
            return bool(server.scalar(_OTHER_SESSIONS))
    if not file.exists():
        return False
    try:
        # In WAL mode, every connection keeps a shared lock for as long as it is open.
        with closing(sqlite3.connect(file, timeout=0.5)) as connection:
            connection.executescript("PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE; ROLLBACK")
    except (sqlite3.DatabaseError, UnicodeDecodeError) as error:
        return getattr(error, "sqlite_errorname", "").startswith("SQLITE_BUSY")
    return False
