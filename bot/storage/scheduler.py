"""Jobs that run at set times, once for all the processes that share the database.

A firing is claimed before it runs, so one that a kill cuts short is not run again. Schedules are
not stored: whoever owns a job sets it again after a start.
"""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable
from datetime import UTC, datetime
from typing import Any

from sqlalchemy import Connection

from bot.clock import now
from bot.i18n import UserError
from bot.storage import races
from bot.storage.database import Database, StorageError
from bot.storage.schema import firings

log = logging.getLogger(__name__)

Job = Callable[[], Awaitable[object]]

_RETRY_SECONDS = 5.0
_WATCH_SECONDS = 30.0
_JUMP_MS = 60_000  # Less than this is drift, or the difference between two machines.


def claim(connection: Connection, job: str, due: int) -> bool:
    """True for the first to ask, unless a later firing has been claimed.

    A firing that has not come yet was claimed by a clock that was ahead, and does not count.
    """
    if races.insert_new(connection, firings, {"job": job, "due": due}):
        return True
    is_ahead = firings.c.due > max(due, now() + _JUMP_MS)
    update = firings.update().where(firings.c.job == job, (firings.c.due < due) | is_ahead)
    return connection.execute(update.values(due=due)).rowcount == 1


class Scheduler:
    """Setting a name again replaces its schedule. A job never overlaps itself in one process."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._timers: Any = None
        self._running: dict[asyncio.Task[None], str] = {}
        self._resets: dict[str, Callable[[int], None]] = {}  # Each takes the clock's jump.
        self._watch: asyncio.Task[None] | None = None

    def every(self, name: str, seconds: float, job: Job, catch_up: bool = False) -> None:
        """Periods count from 1970, so that all processes agree on them.

        With `catch_up`, the period under way is run now, if nobody has run it.
        """
        period = round(seconds * 1000)

        async def fire() -> None:
            # A timer may wake a hair before its period begins.
            if name not in self._running.values():
                self._start(name, (now() + 1) // period * period, job)

        start = _moment(now() // period * period + period)
        first = {"next_run_time": _moment(now())} if catch_up else {}
        self._add(name, fire, "interval", seconds=period / 1000, start_date=start, **first)
        self._resets[name] = lambda _: self.every(name, seconds, job, catch_up)

    def once(self, name: str, at: int, job: Job) -> None:
        """At that Unix millisecond, or now if it has passed. Each of a name must be later."""

        async def fire() -> None:
            self._resets.pop(name, None)
            self._start(name, at, job)

        self._add(name, fire, "date", run_date=_moment(at))
        self._resets[name] = lambda jump: self.once(name, at + min(jump, 0), job)

    def cancel(self, name: str) -> None:
        """A firing that is under way goes on."""
        self._resets.pop(name, None)
        if self._timers and self._timers.get_job(name):
            self._timers.remove_job(name)

    async def close(self) -> None:
        if self._timers:
            self._timers.remove_all_jobs()
            self._timers.shutdown(wait=False)
            self._timers = None
        tasks = [*self._running, *filter(None, [self._watch])]
        self._resets.clear()
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)

    def _add(self, name: str, fire: Job, trigger: str, **timing: object) -> None:
        if self._timers is None:
            # Imported late: most installations have no job.
            from apscheduler.schedulers.asyncio import AsyncIOScheduler

            late_is_fine = {"misfire_grace_time": None, "coalesce": True}
            self._timers = AsyncIOScheduler(timezone=UTC, job_defaults=late_is_fine)
            self._timers.start()
            self._watch = asyncio.create_task(self._watch_the_clock(_clock_offset()))
        self._timers.add_job(fire, trigger, id=name, replace_existing=True, **timing)

    async def _watch_the_clock(self, offset: int) -> None:
        """Timers are set by the clock, so they would wait out all the time that it is put back."""
        while True:
            await asyncio.sleep(_WATCH_SECONDS)
            before, offset = offset, _clock_offset()
            if abs(jump := offset - before) > _JUMP_MS:
                log.warning("The clock jumped by %+d seconds; jobs are set anew", jump // 1000)
                for reset in list(self._resets.values()):
                    reset(jump)

    def _start(self, name: str, due: int, job: Job) -> None:
        before = [task for task, other in self._running.items() if other == name]
        task = asyncio.create_task(self._run(name, due, job, before))
        self._running[task] = name
        task.add_done_callback(self._running.pop)

    async def _run(self, name: str, due: int, job: Job, before: list[asyncio.Task[None]]) -> None:
        if before:
            await asyncio.wait(before)
        try:
            if await self._claim(name, due):
                await job()
        except Exception as error:
            expected = isinstance(error, UserError | OSError)
            log.error("The job %s failed: %s", name, error, exc_info=not expected)

    async def _claim(self, name: str, due: int) -> bool:
        while True:
            try:
                return await self._database.run(claim, name, due)
            except StorageError as error:
                log.warning("The job %s is waiting: %s", name, error)
                await asyncio.sleep(_RETRY_SECONDS)


def _clock_offset() -> int:
    return now() - round(time.monotonic() * 1000)


def _moment(milliseconds: int) -> datetime:
    return datetime.fromtimestamp(milliseconds / 1000, UTC)
