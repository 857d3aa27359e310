"""Events on their way into a story. They wait out an outage of the database, in order."""

import asyncio
import logging
import time
from collections import deque
from collections.abc import Awaitable, Callable

from bot.i18n import Text
from bot.play.faults import explain
from bot.play.table import Table
from bot.storage.database import Outage

log = logging.getLogger(__name__)

MOST_IN_LINE = 1000  # For one channel.
_MOST_HELD = 20_000  # For all of them.
_HOLD_SECONDS = 600.0
_LONGEST_PAUSE = 5.0

Job = Callable[[], Awaitable[None]]  # One that has failed must be safe to run again.


class Inbox:
    def __init__(self) -> None:
        self._under_way: dict[Table, int] = {}
        self._held: dict[Table, deque[Job]] = {}
        self._held_in_all = 0
        self._tasks: set[asyncio.Task[None]] = set()

    async def take(self, table: Table, job: Job) -> None:
        """Runs it now if it can, and otherwise later. Its faults are told to the channel."""
        if table in self._held:
            self.hold(table, job)
        elif (ahead := self._under_way.get(table, 0)) >= MOST_IN_LINE:
            turn_away(table)
        else:
            self._under_way[table] = ahead + 1
            try:
                async with table.pace.event(ahead):
                    if table in self._held or not await _is_done(table, job):
                        self.hold(table, job)
            finally:
                if left := self._under_way.pop(table) - 1:
                    self._under_way[table] = left

    def hold(self, table: Table, job: Job) -> None:
        if len(self._held.get(table, ())) >= MOST_IN_LINE or self._held_in_all >= _MOST_HELD:
            turn_away(table)
            return
        if table not in self._held:
            self._held[table] = deque()
            self._tasks.add(task := asyncio.create_task(self._catch_up(table)))
            task.add_done_callback(self._tasks.discard)
            _tell_players(table, Text("faults.held"))
        self._held[table].append(job)
        self._held_in_all += 1

    async def close(self) -> None:
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)

    async def _catch_up(self, table: Table) -> None:
        line = self._held[table]
        try:
            await asyncio.sleep(0.1)
            while line and await _persist(table, line[0]):
                line.popleft()
                self._held_in_all -= 1
        finally:
            self._held_in_all -= len(self._held.pop(table))
        table.may_tell_again("faults.held")
        if line:
            log.error("%s: %d held events are dropped", table.place.channel, len(line))
            _tell_players(table, Text("faults.given_up"))


def turn_away(table: Table) -> None:
    _tell_players(table, Text("faults.flooded"))


def _tell_players(table: Table, text: Text) -> None:
    """The bot hears many channels in which nobody plays."""
    if table.playing or table.place.private:
        table.tell_once(text)


async def _persist(table: Table, job: Job) -> bool:
    pause, deadline = 0.1, time.monotonic() + _HOLD_SECONDS
    while not await _is_done(table, job, logging.DEBUG):
        if time.monotonic() > deadline:
            return False
        await asyncio.sleep(pause := min(pause * 2, _LONGEST_PAUSE))
    return True


async def _is_done(table: Table, job: Job, level: int = logging.ERROR) -> bool:
    try:
        await job()
    except Outage as error:
        log.log(level, "%s: %s", table.place.channel, error)
        return False
    except Exception as error:
        table.tell_once(explain(error, table.place))
    return True
