"""The tasks behind each channel: one thinks, one sends, and one summarises."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from functools import partial

from bot.chat import Unconfirmed, Undeliverable
from bot.i18n import Text
from bot.play import compaction, courier, unfinished
from bot.play.facts.sidecar import catch_up
from bot.play.faults import explain
from bot.play.simulation.conductor import Conductor
from bot.play.table import Failure, Table
from bot.play.turn import take_turn
from bot.storage import cards
from bot.storage.database import Outage
from bot.storage.ledger import now
from bot.text.clean import one_line

log = logging.getLogger(__name__)

_PATIENCE_SECONDS = 2.0

Workers = dict[Table, asyncio.Task[None]]


class Crew:
    def __init__(self, on_outage: Callable[[Table], None]) -> None:
        self._on_outage = on_outage
        self._thinkers: Workers = {}
        self._senders: Workers = {}
        self._summarisers: Workers = {}
        self._posting_cards: set[asyncio.Task[None]] = set()
        self._recording: set[asyncio.Task[None]] = set()
        self._closing = False
        self.conductor = Conductor()
        self.on_work: Callable[[str, str, float], None] = lambda kind, outcome, seconds: None

    @property
    def writing(self) -> int:
        return len(self._thinkers)

    @property
    def unsent(self) -> int:
        return sum(len(table.letters) for table in self._senders)

    def wake(self, table: Table) -> None:
        """Sending and thinking run apart, so that neither waits for the other."""
        if table.letters:
            self._start(self._senders, table, self._send)
        if (table.due or table.redo) and not self._closing:
            self._start(self._thinkers, table, self._think)

    def resume(self, table: Table) -> None:
        """Settles what a restart left unfinished, whether or not a reply is due."""
        self._start(self._thinkers, table, self._think)

    def hush(self, table: Table) -> None:
        """Drops the summary that is being written."""
        if summariser := self._summarisers.get(table):
            summariser.cancel()

    async def cards_posted(self) -> None:
        if self._posting_cards:
            await asyncio.wait(self._posting_cards, timeout=_PATIENCE_SECONDS)

    async def settled(self, table: Table) -> None:
        """Waits until the channel has nothing left to write or send."""
        while worker := self._thinkers.get(table) or self._senders.get(table):
            await asyncio.wait([worker])

    async def close(self) -> None:
        """Replies being written are dropped; the next start answers their messages."""
        self._closing = True
        await self.conductor.close()
        for table in self._thinkers:
            table.interrupt()
        for task in self._summarisers.values():
            task.cancel()
        for workers in (self._summarisers, self._thinkers, self._senders):
            if tasks := list(workers.values()):
                await asyncio.wait(tasks, timeout=_PATIENCE_SECONDS)
                for task in tasks:
                    task.cancel()
                await asyncio.wait(tasks)
        for task in self._recording:
            task.cancel()

    def _start(
        self, workers: Workers, table: Table, work: Callable[[Table], Awaitable[object]]
    ) -> None:
        async def run() -> None:
            try:
                await work(table)
            finally:
                del workers[table]

        if table not in workers:
            workers[table] = asyncio.create_task(run())

    async def _think(self, table: Table) -> None:
        """A turn's facts are settled before the next turn's prompt is built."""
        able = await self._guarded(table, _settle)
        while able and (table.due or table.redo) and not self._closing:
            able = await self._guarded(table, self._take_turn)
            able = able and await self._guarded(table, _settle)
            if able and compaction.is_due(table) and not self._closing:
                self._start(
                    self._summarisers, table, partial(self._guarded, step=compaction.compact)
                )
            await table.pace.after_turn()

    async def _take_turn(self, table: Table) -> None:
        earlier = table.last_failure
        with self._timed("turn", lambda: table.last_failure not in (earlier, None)):
            if not await self.conductor.take(table):
                await take_turn(table)

    @contextmanager
    def _timed(self, kind: str, has_failed: Callable[[], bool] = bool) -> Iterator[None]:
        started, failed = time.monotonic(), True
        try:
            yield
            failed = has_failed()
        finally:
            self.on_work(kind, "failed" if failed else "done", time.monotonic() - started)

    async def _guarded(self, table: Table, step: Callable[[Table], Awaitable[None]]) -> bool:
        """One channel's fault must not end its play for good. False in an outage."""
        try:
            if table.paused:
                table.due, table.redo = False, None
            elif not self._closing:
                await step(table)
        except Outage as error:
            log.error("%s: %s", table.place.channel, error)
            table.due, table.redo = False, None
            self._on_outage(table)
            self.wake(table)
            return False
        except Exception as error:
            table.due, table.redo = False, None
            table.tell_once(explain(error, table.place))
        self.wake(table)
        return True

    async def _send(self, table: Table) -> None:
        while table.letters:
            letter = table.letters[0]  # It stays in line until it is sent, to hold back drafts.
            sending = asyncio.create_task(
                courier.send(table.services.database, table.platform, letter)
            )
            if letter.reviews.keys() - {cards.NOTICE}:
                self._posting_cards.add(sending)
                sending.add_done_callback(self._posting_cards.discard)
            try:
                with self._timed("send"):
                    await sending
            except courier.Unrecorded:
                later = asyncio.create_task(courier.record_later(table.services.database, letter))
                self._recording.add(later)
                later.add_done_callback(self._recording.discard)
            except Undeliverable as error:
                log.warning("%s: a message could not be sent: %s", table.place.channel, error)
                table.last_failure = Failure(
                    now(), Text("play.undeliverable"), one_line(str(error))
                )
                if letter.reviews and letter.message.place != letter.message.about:
                    table.tell_once(Text("review.channel_unusable"))
                elif letter.message.voice and not isinstance(error, Unconfirmed):
                    table.tell_once(Text("play.reply_refused", name=letter.message.voice.name))
            except Exception as error:
                table.tell_once(explain(error, table.place))
            table.letters.popleft()


async def _settle(table: Table) -> None:
    if unfinished.has_spent_promise(table):
        async with table.open():
            if unfinished.has_spent_promise(table):
                await unfinished.drop_promise(table)
    await catch_up(table)
