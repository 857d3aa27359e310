"""Connecting to the database that a URL names. Connections are made when first needed."""

import json
import logging
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Any

from sqlalchemy import URL, Connection, PoolProxiedConnection, StaticPool, create_engine, make_url
from sqlalchemy import Engine as Engine  # Other packages only hand one on.
from sqlalchemy.exc import ArgumentError, DBAPIError

from bot.i18n import UserError

log = logging.getLogger(__name__)

_POOL_SIZE = 4  # Transactions are short and hold the interpreter's lock: more would only queue.
# Without `secure_delete`, erased text would linger in freed pages.
_PRAGMAS = ("journal_mode = WAL", "synchronous = NORMAL", "foreign_keys = ON", "secure_delete = ON")
_DAMAGE = ("SQLITE_CORRUPT", "SQLITE_NOTADB")
# A spoilt letter must fail its entry's hash. The driver would fail the query, and quote the text.
lenient_text = partial(str, encoding="utf-8", errors="replace")


def _read_json(text: str | bytes) -> Any:
    """A broken value counts as absent, so that it costs its own row and not the whole query."""
    try:
        return json.loads(text)
    except ValueError:
        log.warning("A damaged record was passed over. Run `talekeep verify`.")
        return None


_OPTIONS: dict[str, Any] = {
    "json_serializer": partial(json.dumps, ensure_ascii=False, separators=(",", ":")),
    "json_deserializer": _read_json,
    "hide_parameters": True,  # They are story text, and errors are logged.
}


def create(url: str, home: Path) -> Engine:
    scheme, _, rest = url.partition("://")
    kind = scheme.partition("+")[0]
    if kind == "sqlite" and rest.startswith("/") and rest[1:]:
        path = home / rest[1:]
        path.parent.mkdir(parents=True, exist_ok=True)
        return for_file(path)
    if kind in ("postgresql", "postgres"):
        from bot.storage import postgres

        return postgres.engine(_postgres_url(url), pool_size=_POOL_SIZE, **_OPTIONS)
    raise UserError("setup.database_unsupported")


def _postgres_url(url: str) -> URL:
    try:
        parsed = make_url(url)
    except (ArgumentError, ValueError):
        raise UserError("setup.database_unsupported") from None
    if "@" in (parsed.host or ""):  # The rest of a password, which errors would print as the host.
        raise UserError("setup.database_unsupported")
    return parsed


def for_file(path: Path, writable: bool = True) -> Engine:
    engine = create_engine(
        URL.create("sqlite", database=str(path)),
        poolclass=StaticPool,
        creator=partial(_connect, path, writable),
        **_OPTIONS,
    )

    def begin(dbapi_connection: PoolProxiedConnection) -> None:
        # Taking the write lock first makes a second process wait instead of fail.
        dbapi_connection.cursor().execute("BEGIN IMMEDIATE" if writable else "BEGIN")

    # A listener for "begin" would do, but then every statement pays for looking up listeners.
    engine.dialect.do_begin = begin  # type: ignore[method-assign]
    return engine


def _connect(path: Path, writable: bool) -> sqlite3.Connection:
    if writable:
        # It holds every story's text. SQLite gives the log beside it the same mode.
        with suppress(OSError):  # It is there already, or SQLite will say what is wrong.
            path.touch(0o600, exist_ok=False)
    connection = sqlite3.connect(path, check_same_thread=False, isolation_level=None)
    connection.text_factory = lenient_text
    try:
        for pragma in _PRAGMAS if writable else ("query_only = ON",):
            connection.execute(f"PRAGMA {pragma}")
    except (sqlite3.Error, UnicodeDecodeError) as error:
        connection.close()  # Or its lock would stay, and a restore be refused.
        if isinstance(error, UnicodeDecodeError):
            raise sqlite3.DatabaseError("malformed database schema") from error
        raise
    return connection


@contextmanager
def patiently(engine: Engine, wait_ms: int) -> Iterator[None]:
    """Within this, SQLite may wait: for another process's lock, or for the disk."""
    if not is_sqlite(engine):
        yield
        return

    def set_limits(lock_ms: int, log_pages: int) -> None:
        with closing(engine.raw_connection()) as connection:
            connection.cursor().execute(f"PRAGMA busy_timeout = {lock_ms}")
            connection.cursor().execute(f"PRAGMA wal_autocheckpoint = {log_pages}")

    try:
        set_limits(wait_ms, 1000)
    except sqlite3.Error as error:  # On first connecting.
        raise DBAPIError("", None, error) from None
    try:
        yield
    finally:
        set_limits(0, 0)


def is_damage(error: BaseException | None) -> bool:
    """Tells whether one of SQLite's errors means that the file itself is damaged."""
    # The driver cannot even word the error of a schema that holds a spoilt letter.
    if error and any(isinstance(e, UnicodeDecodeError) for e in (error, error.__cause__)):
        return True
    return getattr(error, "sqlite_errorname", "").startswith(_DAMAGE)


def is_sqlite(source: Engine | Connection) -> bool:
    return source.dialect.name == "sqlite"


def file_of(engine: Engine) -> Path | None:
    return Path(engine.url.database or "") if is_sqlite(engine) else None


def connections(engine: Engine) -> int:
    """How many transactions may run at once."""
    return 1 if is_sqlite(engine) else _POOL_SIZE
