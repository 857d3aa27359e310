"""The one queue of each channel's events. It keeps their order through floods and outages."""

import asyncio
import logging
import time
from collections import Counter, deque
from collections.abc import Coroutine, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

from bot import backoff
from bot.chat import Event, Place, Priority, Undeliverable, Unreachable
from bot.i18n import Text, UserError
from bot.play.faults import explain
from bot.play.intake.pace import FLOOD
from bot.play.read_only import ReadOnlyTable
from bot.play.tasks import PATIENCE_SECONDS
from bot.storage.database import Outage

log = logging.getLogger(__name__)

MOST_IN_LINE = 1000  # For one channel.
_MOST_HELD = 20_000  # For all of them.
_MOST_WAITING = 20_000  # In all lines. Past that, only a channel that is not flooded may add more.
MOST_SLOW_A_PERSON, MOST_SLOW_A_CHANNEL = 25, 200
_HOLD_SECONDS = 600.0
_LONGEST_PAUSE = 5.0


@dataclass
class _Line:
    waiting: deque[Event] = field(default_factory=deque)
    runner: asyncio.Task[None] | None = None


class EventQueue:
    def __init__(self) -> None:
        self._lines: dict[ReadOnlyTable, _Line] = {}
        self._held: dict[ReadOnlyTable, deque[Event]] = {}  # These wait for the database.
        self._held_in_all = 0
        self._waiting_in_all = 0
        self._slow: Counter[tuple[str, str]] = Counter()  # Commands, by person and by channel.
        self._tasks: set[asyncio.Task[None]] = set()

    def add(self, table: ReadOnlyTable, event: Event, priority: Priority = Priority.TALK) -> bool:
        """Gives False if too many are waiting. The channel is then told that the bot is busy."""
        if (line := self._lines.get(table)) is None:
            self._lines[table] = line = _Line()
            line.runner = self._start(self._run_line(table, line))
        scale, waiting = 1 if priority is Priority.TALK else 2, len(line.waiting)
        is_crowded = waiting > FLOOD and self._waiting_in_all >= _MOST_WAITING * scale
        if is_crowded or waiting >= MOST_IN_LINE * scale:
            turn_away(table)
            return False
        if priority is Priority.SILENCING and len(line.waiting) > FLOOD:
            line.waiting.appendleft(event)
        else:
            line.waiting.append(event)
        self._waiting_in_all += 1
        return True

    @contextmanager
    def slow_command(self, place: Place, person: str) -> Iterator[None]:
        """Counts a command that works outside the line, or refuses one of too many."""
        theirs, here = ("person", person), ("channel", place.channel)
        if self._slow[theirs] >= MOST_SLOW_A_PERSON or self._slow[here] >= MOST_SLOW_A_CHANNEL:
            raise UserError("faults.too_many_commands")
        self._slow.update((theirs, here))
        try:
            yield
        finally:
            self._slow -= Counter((theirs, here))

    def run_beside(self, place: Place, work: Event) -> None:
        """Starts work that must not hold up the channel's line."""
        self._start(_attempt(place, work))

    async def take(self, table: ReadOnlyTable, job: Event) -> None:
        """Makes a change in its turn, or holds it through an outage. It may be tried many times."""
        line = self._lines.get(table)
        if line and line.runner is asyncio.current_task():  # Its event's turn has come already.
            await self._do_or_hold(table, job)
            return
        is_over = asyncio.get_running_loop().create_future()

        async def event() -> None:
            try:
                await self._do_or_hold(table, job)
            finally:
                is_over.set_result(None)

        if self.add(table, event) and (runner := self._lines[table].runner):
            await asyncio.wait([is_over, runner], return_when=asyncio.FIRST_COMPLETED)

    def hold(self, table: ReadOnlyTable, job: Event) -> None:
        if len(self._held.get(table, ())) >= MOST_IN_LINE or self._held_in_all >= _MOST_HELD:
            turn_away(table)
            return
        if table not in self._held:
            self._held[table] = deque()
            self._start(self._catch_up(table))
            _tell_players(table, Text("faults.held"))
        self._held[table].append(job)
        self._held_in_all += 1

    async def close(self) -> None:
        """Gives the events that are in line a moment to be stored."""
        if runners := [line.runner for line in self._lines.values() if line.runner]:
            await asyncio.wait(runners, timeout=PATIENCE_SECONDS)
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)

    def _start(self, work: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
        self._tasks.add(task := asyncio.create_task(work))
        task.add_done_callback(self._tasks.discard)
        return task

    async def _run_line(self, table: ReadOnlyTable, line: _Line) -> None:
        try:
            while line.waiting:
                if len(line.waiting) > FLOOD:
                    await table.pace.slow_down()
                self._waiting_in_all -= 1
                await _attempt(table.place, line.waiting.popleft())
        finally:
            self._waiting_in_all -= len(line.waiting)
            del self._lines[table]

    async def _do_or_hold(self, table: ReadOnlyTable, job: Event) -> None:
        if table in self._held or not await _is_done(table, job):
            self.hold(table, job)

    async def _catch_up(self, table: ReadOnlyTable) -> None:
        held = self._held[table]
        try:
            await asyncio.sleep(0.1)
            while held and await _persist(table, held[0]):
                held.popleft()
                self._held_in_all -= 1
        finally:
            self._held_in_all -= len(self._held.pop(table))
        table.may_tell_again("faults.held")
        if held:
            log.error("%s: %d held events are dropped", table.place.channel, len(held))
            _tell_players(table, Text("faults.given_up"))


def turn_away(table: ReadOnlyTable) -> None:
    _tell_players(table, Text("faults.flooded"))


def _tell_players(table: ReadOnlyTable, text: Text) -> None:
    """The bot hears many channels in which nobody plays, and says nothing there."""
    if table.playing or table.place.private:
        table.tell_once(text)


async def _attempt(place: Place, event: Event) -> None:
    try:
        await event()
    except (Undeliverable, Unreachable) as error:
        log.warning("%s: an answer could not be sent: %s", place.channel, error)
    except Exception:  # A malformed event must not hold up those behind it.
        log.exception("%s: an event could not be handled", place.channel)


async def _persist(table: ReadOnlyTable, job: Event) -> bool:
    pauses, deadline = backoff.pauses(0.2, _LONGEST_PAUSE), time.monotonic() + _HOLD_SECONDS
    while not await _is_done(table, job, logging.DEBUG):
        if time.monotonic() > deadline:
            return False
        await asyncio.sleep(next(pauses))
    return True


async def _is_done(table: ReadOnlyTable, job: Event, level: int = logging.ERROR) -> bool:
    try:
        await job()
    except Outage as error:
        log.log(level, "%s: %s", table.place.channel, error)
        return False
    except Exception as error:
        table.tell_once(explain(error, table.place))
    return True
