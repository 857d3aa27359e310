"""Counts on their way to the database. Writing them together keeps them out of a turn's time."""

import asyncio
import logging
import time
from collections import defaultdict
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import partial

from bot import clock
from bot.metering.days import Days
from bot.storage import usage
from bot.storage.database import Database, StorageError, Work
from bot.storage.usage import Counters

log = logging.getLogger(__name__)

_GATHERING_SECONDS = 0.25
_RETRY_SECONDS = 5.0

Pending = dict[tuple[str, ...], dict[str, float]]


class Journal:
    def __init__(self, database: Database, days: Days) -> None:
        self._database = database
        self._days = days
        self._pending: defaultdict[Counters, Pending] = defaultdict(dict)
        self._lock = asyncio.Lock()
        self._writer: asyncio.Task[None] | None = None
        self._tidied = ""
        self._gathers_until = 0.0

    def add(self, table: Counters, increments: usage.Increments, soon: bool = True) -> None:
        """Unless they are wanted `soon`, the counts wait for whatever is next written."""
        for key, amounts in increments.items():
            row = self._pending[table].setdefault(key, {})
            for name, amount in amounts.items():
                row[name] = row.get(name, 0.0) + amount
        if soon:
            self._writer = self._writer or asyncio.create_task(self._write_soon())

    @asynccontextmanager
    async def along_with(self) -> AsyncIterator[list[Work]]:
        """Gives the counts to write in another's transaction, which must end within the block.

        While turns come thick and fast there are none, since one write then serves many.
        """
        if not self._pending or self._lock.locked() or time.monotonic() < self._gathers_until:
            yield []
            return
        async with self._taken() as batch:
            yield [partial(usage.add_all, batch=batch)]

    async def flush(self) -> None:
        """Returns once all that was added is stored. What cannot be stored is kept."""
        if self._pending or self._lock.locked():
            await asyncio.shield(self._write())

    async def close(self) -> None:
        await self._try_flush()
        if self._writer:
            self._writer.cancel()
            await asyncio.wait([self._writer])

    async def _write_soon(self) -> None:
        await asyncio.sleep(_GATHERING_SECONDS)
        while not await self._try_flush():
            await asyncio.sleep(_RETRY_SECONDS)
        self._writer = asyncio.create_task(self._write_soon()) if self._pending else None

    async def _try_flush(self) -> bool:
        try:
            await self.flush()
            await self._tidy()
        except StorageError as error:
            log.error("Usage is not recorded yet: %s", error)
            return False
        return True

    async def _write(self) -> None:
        async with self._taken() as batch:
            if batch:
                await self._database.run(usage.add_all, batch)

    @asynccontextmanager
    async def _taken(self) -> AsyncIterator[dict[Counters, Pending]]:
        """Gives all that is pending, and takes it back if the database refuses it."""
        async with self._lock:
            batch, self._pending = self._pending, defaultdict(dict)
            self._gathers_until = time.monotonic() + _GATHERING_SECONDS
            try:
                yield batch
            except Exception:
                for table, increments in batch.items():
                    self.add(table, increments)
                raise

    async def _tidy(self) -> None:
        if self._tidied != (yesterday := self._days.today(minus=1)):
            self._tidied = yesterday
            await self._database.run(usage.forget_expired, yesterday, clock.now())
