"""The task that sends each channel's letters, one at a time and in order."""

import asyncio
import logging
from collections.abc import Callable
from contextlib import AbstractContextManager

from bot.chat import MediaRefused, Unconfirmed, Undeliverable
from bot.i18n import Text
from bot.play.delivery import sending
from bot.play.faults import explain
from bot.play.read_only import ReadOnlyTable
from bot.play.tasks import PATIENCE_SECONDS, TableTasks
from bot.storage import cards
from bot.storage.outbox import Letter
from bot.text.clean import one_line

log = logging.getLogger(__name__)


class Senders:
    def __init__(self, timed: Callable[[], AbstractContextManager[None]]) -> None:
        self.tasks = TableTasks()
        self._timed = timed
        self._posting_cards: set[asyncio.Future[None]] = set()
        self._recording: set[asyncio.Task[None]] = set()

    @property
    def unsent(self) -> int:
        return sum(len(table.letters) for table in self.tasks)

    def wake(self, table: ReadOnlyTable) -> None:
        """Where the platform is not connected, letters stay in the outbox until it is."""
        if table.letters and table.platform.capabilities.connected:
            self.tasks.start(table, self._send_all)

    async def cards_posted(self) -> None:
        """Waits briefly for notices under way, since a reaction may come before one is noted."""
        if self._posting_cards:
            await asyncio.wait(self._posting_cards, timeout=PATIENCE_SECONDS)

    async def close(self) -> None:
        await self.tasks.close()
        for task in self._recording:
            task.cancel()

    async def _send_all(self, table: ReadOnlyTable) -> None:
        while table.letters:
            letter, posted = table.letters[0], asyncio.get_running_loop().create_future()
            if letter.reviews.keys() - {cards.NOTICE}:
                self._posting_cards.add(posted)
            try:
                await self._send(table, letter)
            finally:
                self._posting_cards.discard(posted)
                posted.set_result(None)
            table.letters.popleft()

    async def _send(self, table: ReadOnlyTable, letter: Letter) -> None:
        database, message = table.services.database, letter.message
        try:
            with self._timed():
                await sending.send(database, table.platform, letter)
        except sending.Unrecorded:
            self._recording.add(
                later := asyncio.create_task(sending.record_later(database, letter))
            )
            later.add_done_callback(self._recording.discard)
        except Undeliverable as error:
            log.warning("%s: a message could not be sent: %s", table.place.channel, error)
            table.note_failure(Text("play.undeliverable"), one_line(str(error)))
            if letter.reviews and message.place != message.about:
                table.tell_once(Text("review.channel_unusable"))
            elif isinstance(error, MediaRefused):
                if message.media and not letter.reader:
                    table.tell_once(Text(f"media.{message.media.kind}_refused"))
            elif message.voice and not isinstance(error, Unconfirmed):
                table.tell_once(Text("play.reply_refused", name=message.voice.name))
        except Exception as error:
            table.tell_once(explain(error, table.place))
