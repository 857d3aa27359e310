"""Transactions.

A transaction is a plain function, so it cannot span a model call, and costs at most one hop off
the event loop however many statements it has. On SQLite, those that may write run one at a time. On
PostgreSQL they overlap: one that reads and then writes what others may write needs `races`.
"""

import asyncio
import sqlite3
import time
from collections.abc import AsyncIterator, Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import asynccontextmanager, contextmanager
from pathlib import Path
from typing import Any, Concatenate, ParamSpec, TypeVar

from sqlalchemy import Connection, Engine
from sqlalchemy.exc import DBAPIError, OperationalError, StatementError

from bot.i18n import UserError
from bot.storage import copying, engines
from bot.storage.migrate import migrate
from bot.storage.queries import Query
from bot.storage.reader import Reader
from bot.text.clean import one_line

P = ParamSpec("P")
T = TypeVar("T")
Transaction = Connection  # Other packages only hand it on, to this one's functions.
Work = Callable[[Transaction], object]
_SQLITE_FAILED, _POSTGRES_FAILED = "setup.database_failed", "setup.postgres_failed"
_DAMAGED = "backup.damaged_file"
FAILURES = _SQLITE_FAILED, _POSTGRES_FAILED, _DAMAGED
_BRIEF_IN_A_ROW = 200
_LOCK_SECONDS = 5
_LONGEST_PAUSE = 0.05


class StorageError(UserError):
    """The database refused a transaction, and nothing of it was written."""


class Outage(StorageError):
    """It is down, locked or full, so the same transaction may work later."""


class DamagedDatabase(StorageError):
    """A part of its file cannot be read. Other parts may still work."""


class Database:
    def __init__(self, engine: Engine) -> None:
        self.engine = engine
        self.failures = 0
        self._threads = ThreadPoolExecutor(engines.connections(engine), "database")
        self._on_threads: set[Future[Any]] = set()
        self._latest: asyncio.Future[Any] | None = None
        self._at_hand: Connection | None = None
        self._reader = Reader(file) if (file := engines.file_of(engine)) else None
        self._refusing_until = 0.0
        self._is_local = engines.is_sqlite(engine)
        self._since_checkpoint = 0

    @property
    def url(self) -> str:
        """With its password, for another process to open."""
        if file := engines.file_of(self.engine):
            return f"sqlite:///{file.absolute()}"
        return self.engine.url.render_as_string(hide_password=False)

    async def run(
        self, work: Callable[Concatenate[Connection, P], T], /, *args: P.args, **kwargs: P.kwargs
    ) -> T:
        def transaction() -> T:
            try:
                # Those in line behind a refused one must not each wait the whole time again.
                wait_ms = 50 if time.monotonic() < self._refusing_until else _LOCK_SECONDS * 1000
                with engines.patiently(self.engine, wait_ms), self.engine.begin() as connection:
                    return work(connection, *args, **kwargs)
            except DBAPIError as error:
                raise self._failure(error) from None

        self._on_threads.add(future := self._threads.submit(transaction))
        future.add_done_callback(self._on_threads.discard)
        self._latest = result = asyncio.wrap_future(future)
        return await result

    async def briefly(
        self, work: Callable[Concatenate[Connection, P], T], /, *args: P.args, **kwargs: P.kwargs
    ) -> T:
        """For a few statements on a few rows, which cost less than waking a thread does.

        They run on the event loop if SQLite is free at once, and otherwise as `run` has them.
        """
        await asyncio.sleep(0)  # Or a busy channel would never let another have a turn.
        if self._is_local and self._on_threads and self._latest:
            await asyncio.wait([self._latest])  # Queueing behind it would keep the thread in use.
        self._since_checkpoint += 1
        if self._since_checkpoint > _BRIEF_IN_A_ROW:  # The log is only ever flushed on the thread.
            self._since_checkpoint = 0
        elif self._is_local and not self._on_threads:
            begun = False
            try:
                self._at_hand = self._at_hand or self.engine.connect()
                with self._at_hand.begin():
                    begun = True
                    return work(self._at_hand, *args, **kwargs)
            except DBAPIError as error:
                if begun:
                    raise self._failure(error) from None
        return await self.run(work, *args, **kwargs)

    async def politely(
        self, work: Callable[Concatenate[Connection, P], T], /, *args: P.args, **kwargs: P.kwargs
    ) -> T:
        """For one of many writes. SQLite's lock has no queue, so it is then left free as long."""
        began = time.perf_counter()
        result = await self.run(work, *args, **kwargs)
        if self._is_local:
            await asyncio.sleep(min(time.perf_counter() - began, _LONGEST_PAUSE))
        return result

    async def fetch(self, query: Query[T]) -> T:
        """Runs a read that may be long. Neither another transaction nor the event loop waits."""
        if not self._reader:
            return await self.run(query)
        try:
            rows = await self._reader.rows(query)
        except sqlite3.Error as error:
            raise self._failure(DBAPIError.instance("", None, error, sqlite3.Error)) from None
        return await asyncio.to_thread(query.parse, rows)

    async def ping(self) -> None:
        """Raises StorageError while the database cannot take a transaction."""
        await self.run(lambda connection: connection.exec_driver_sql("SELECT 1").all())

    async def answers(self, seconds: float = 3) -> bool:
        try:
            await asyncio.wait_for(self.ping(), seconds)
        except (StorageError, TimeoutError):
            return False
        return True

    def _failure(self, error: StatementError) -> StorageError:
        self.failures += 1
        self._refusing_until = time.monotonic() + 1
        return _explained(self.engine, error)

    async def aclose(self) -> None:
        if self._reader:
            await self._reader.aclose()
        self.close()

    def close(self) -> None:
        self._threads.shutdown()
        if self._reader:
            self._reader.stop()
        if self._at_hand:
            self._at_hand.close()
        self.engine.dispose()


@asynccontextmanager
async def open_database(url: str, home: Path) -> AsyncIterator[Database]:
    """Up to date. A database that needs migrating is first copied to the home's backups."""
    with open_engine(url, home) as engine:
        database = Database(engine)
        try:
            await database.run(migrate, lambda: copying.keep(engine, home / "data/backups"))
            yield database
        finally:
            await database.aclose()


@contextmanager
def open_engine(url: str, home: Path) -> Iterator[Engine]:
    """As it is, unmigrated. The driver's errors leave the block as sentences."""
    try:
        engine = engines.create(url, home)
    except OSError as error:
        raise StorageError(_SQLITE_FAILED, reason=error.strerror) from error
    try:
        yield engine
    except DBAPIError as error:
        raise _explained(engine, error) from None
    finally:
        engine.dispose()


def _explained(engine: Engine, error: StatementError) -> StorageError:
    if engines.is_damage(error.orig):
        return DamagedDatabase(_DAMAGED)
    # Only the first line: PostgreSQL goes on to quote the row, which is story text.
    reason = one_line(str(error.orig).partition("\n")[0], 300)
    key = _SQLITE_FAILED if engines.is_sqlite(engine) else _POSTGRES_FAILED
    return (Outage if isinstance(error, OperationalError) else StorageError)(key, reason=reason)
