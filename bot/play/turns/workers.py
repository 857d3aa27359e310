"""The tasks that do what each channel's scheduler says is due: turns, and summaries beside them."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

from bot.play.delivery.senders import Senders
from bot.play.faults import explain
from bot.play.media import listening, seeing, speaking
from bot.play.media.listening import ListeningJob
from bot.play.media.seeing import SeeingJob
from bot.play.read_only import ReadOnlyTable
from bot.play.simulation import ticking
from bot.play.table import Table
from bot.play.tasks import TableTasks
from bot.play.turns import pending, reply, sidecar, summary
from bot.play.turns.jobs import Job, run_job
from bot.play.turns.scheduler import Lane
from bot.storage.database import Outage

log = logging.getLogger(__name__)

Step = Callable[[ReadOnlyTable], Awaitable[None]]


class Workers:
    def __init__(self, on_outage: Callable[[ReadOnlyTable], None]) -> None:
        self._on_outage = on_outage
        self._turns = TableTasks()
        self._summaries = TableTasks()
        self._speech = TableTasks()
        self._closing = False
        self.senders = Senders(partial(self._timed, "send"))
        self.on_work: Callable[[str, str, float], None] = lambda kind, outcome, seconds: None

    @property
    def writing(self) -> int:
        return len(self._turns)

    def wake(self, table: ReadOnlyTable) -> None:
        """Sending and writing run apart, so that neither waits for the other."""
        self.senders.wake(table)
        if table.turns.is_due:
            self.resume(table)
        if table.turns.unspoken and not (self._closing or table.paused):
            self._speech.start(table, partial(self._guarded, step=speaking.catch_up))

    def resume(self, table: ReadOnlyTable) -> None:
        """Settles what a restart or a pause left unfinished, whether or not a reply is due."""
        if not self._closing:
            self._turns.start(table, self._play)

    async def settled(self, table: ReadOnlyTable) -> None:
        """Waits until the channel has nothing left to write or send."""
        while task := self._turns.get(table) or self.senders.tasks.get(table):
            await asyncio.wait([task])

    async def close(self) -> None:
        """Replies that are being written are dropped, and the next start answers their messages."""
        self._closing = True
        for table in (*self._turns, *self._summaries, *self._speech):
            table.turns.interrupt()
            table.turns.cancel(Lane.SUMMARY)
        await self._speech.close()
        await self._summaries.close()
        await self._turns.close()
        await self.senders.close()

    async def _play(self, table: ReadOnlyTable) -> None:
        """A turn's facts are settled before the next turn's prompt is built."""
        able = await self._guarded(table, _settle)
        while able and table.turns.is_due and not self._closing:
            await table.turns.bursts.ended()
            able = await self._guarded(table, self._take_turn)
            able = able and await self._guarded(table, _settle)
            if able and summary.is_due(table) and not self._closing:
                self._summaries.start(table, partial(self._guarded, step=summary.compact))
            await table.pace.after_turn()

    async def _take_turn(self, table: ReadOnlyTable) -> None:
        earlier = table.last_failure
        with self._timed("turn", lambda: table.last_failure not in (earlier, None)):
            await take_turn(table)

    @contextmanager
    def _timed(self, kind: str, has_failed: Callable[[], bool] = bool) -> Iterator[None]:
        started, failed = time.monotonic(), True
        try:
            yield
            failed = has_failed()
        finally:
            self.on_work(kind, "failed" if failed else "done", time.monotonic() - started)

    async def _guarded(self, table: ReadOnlyTable, step: Step) -> bool:
        """Keeps one fault from ending a channel's play for good. Gives False in an outage."""
        able = True
        try:
            if table.paused:
                table.turns.drop_due()
            elif not self._closing:
                await step(table)
        except Outage as error:
            log.error("%s: %s", table.place.channel, error)
            table.turns.drop_due()
            self._on_outage(table)
            able = False
        except Exception as error:
            table.turns.drop_due()
            table.tell_once(explain(error, table.place))
        self.wake(table)
        return able


async def take_turn(table: ReadOnlyTable) -> None:
    """Hears and describes what has come, and then answers it."""
    while isinstance(await run_job(table, _prepare_turn), ListeningJob | SeeingJob):
        table.wake()


async def _prepare_turn(table: Table) -> Job[Any] | None:
    if first := await listening.prepare(table) or await seeing.prepare(table):
        return first
    if await ticking.is_next(table):
        return await ticking.prepare(table)
    return await reply.prepare(table)


async def _settle(table: ReadOnlyTable) -> None:
    if pending.has_spent_promise(table):
        async with table.open() as locked:
            await pending.drop_promise(locked)
    await sidecar.catch_up(table)
