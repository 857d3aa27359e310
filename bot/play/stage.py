"""Where messages come in. Keeps one table for each channel."""

import logging
from collections.abc import AsyncIterator, Iterator
from contextlib import AbstractAsyncContextManager, asynccontextmanager, contextmanager
from functools import partial
from weakref import WeakKeyDictionary, WeakValueDictionary

from bot import clock
from bot.chat import (
    Capabilities,
    Event,
    Incoming,
    Outgoing,
    Person,
    Place,
    Platform,
    Priority,
    Progress,
    Unreachable,
)
from bot.i18n import Language, Text
from bot.options import StoredSettings
from bot.play.intake import hearing, understanding
from bot.play.intake.queue import EventQueue
from bot.play.media import receiving
from bot.play.read_only import ReadOnlyTable
from bot.play.recent import RecentTables
from bot.play.rewinding import retraction
from bot.play.services import Services
from bot.play.simulation import schedule
from bot.play.table import Table
from bot.play.turns import pending, rounds
from bot.play.turns.alarm import Alarm
from bot.play.turns.idle import Silences
from bot.play.turns.workers import Workers
from bot.storage import cards, channels, edits, lookups, outbox, side_records
from bot.storage.cards import Card
from bot.storage.database import DamagedDatabase
from bot.storage.outbox import Letter
from bot.storage.scheduler import Scheduler
from bot.story.entries import CorruptStory

log = logging.getLogger(__name__)

_ROOM_FOR_A_TURN = 64 * 1024  # Characters.


class Share:
    """Says which channels are this process's. Unless several share the database, all are."""

    async def owns(self, place: Place) -> bool:
        """Tells whether what was left unfinished there is this process's to take up."""
        return True

    async def takes(self, place: Place) -> bool:
        """Tells whether this process is to handle what it has just heard there."""
        return True


class _Unconnected(Platform):
    """Stands for a platform that this process has no adapter for."""

    capabilities = Capabilities(connected=False)

    def __init__(self, name: str) -> None:
        self.name = name

    async def deliver(self, message: Outgoing, progress: Progress) -> None:
        raise Unreachable(f"{self.name} is not connected")

    def server_name(self, place: Place) -> str:
        """A group is its own server, so the name that was stored with it still holds."""
        return place.name if place.server == place.channel and not place.private else ""


class Stage:
    def __init__(self, services: Services) -> None:
        self.services = services
        self.share = Share()
        self.scheduler = Scheduler(services.database)
        self.events = EventQueue()
        self.workers = Workers(self._on_outage)
        self._silences = Silences(self.scheduler, self._owned_table)
        self._platforms: dict[str, Platform] = {}
        # The weak maps keep one object per channel and server for as long as anything uses it.
        self._tables: WeakValueDictionary[str, ReadOnlyTable] = WeakValueDictionary()
        self._servers: WeakValueDictionary[str, StoredSettings] = WeakValueDictionary()
        # One that is set outlives its table, which may leave memory during a long wait.
        self._alarms: WeakValueDictionary[str, Alarm] = WeakValueDictionary()
        self._recent = RecentTables(services.settings.story_cache_mib)
        self._resumed_at_length: WeakKeyDictionary[ReadOnlyTable, int] = WeakKeyDictionary()

    def attach(self, platform: Platform) -> None:
        self._platforms[platform.name] = platform
        for table in list(self._tables.values()):
            if table.place.platform == platform.name and not table.platform.capabilities.connected:
                self.forget(table.place)

    def platform_of(self, place: Place) -> Platform:
        return self._platforms.get(place.platform) or _Unconnected(place.platform)

    def as_last_heard(self, place: Place) -> Place:
        """A stored place may have an old name or account, which its table would take up again."""
        table = self._tables.get(place.channel)
        return table.place if table else place

    def table(self, place: Place) -> ReadOnlyTable:
        """Gives the channel's table, whose story may not have been read yet."""
        if (table := self._tables.get(place.channel)) is None:
            server = self._servers.setdefault(
                place.server, StoredSettings(f"server:{place.server}")
            )
            platform = self.platform_of(place)
            alarm = self._alarms.setdefault(place.channel, Alarm(partial(self._ring, place)))
            table = Table(self.services, platform, place, server, self.workers.wake, alarm)
            self._tables[place.channel] = table
        table.follow_place(place)
        self._recent.touch(table)
        return table

    def has_loaded(self, place: Place) -> bool:
        """Tells whether the channel's story is in memory. Asking does not keep it there."""
        return bool((table := self._tables.get(place.channel)) and table.loaded)

    def forget(self, place: Place) -> None:
        """Drops what is remembered of a channel, as when another process has served it."""
        self._servers.pop(place.server, None)
        self._recent.drop(place.channel)
        if table := self._tables.pop(place.channel, None):
            table.turns.interrupt()

    @asynccontextmanager
    async def at(self, place: Place) -> AsyncIterator[Table]:
        """Opens the channel's table. What is left to send or answer starts once it is free."""
        table = self.table(place)
        try:
            async with self.opened(table) as locked:
                yield locked
        finally:
            if not table.is_held:
                self.wake(table)

    @asynccontextmanager
    async def opened(self, table: ReadOnlyTable) -> AsyncIterator[Table]:
        """Opens a table for an event or a command, and leaves it to the caller to wake it."""
        is_outermost = not table.is_held
        async with table.open() as locked:
            try:
                yield locked
            finally:
                if is_outermost:
                    self._recent.weigh(locked)

    def wake(self, table: ReadOnlyTable) -> None:
        rounds.look_again(table)
        self.workers.wake(table)
        self._silences.keep_watch(table)

    def tables_of(self, story_ids: set[str]) -> list[ReadOnlyTable]:
        """Gives those that have one of these stories in memory."""
        return [t for t in self._tables.values() if t.story and t.story.id in story_ids]

    def holding_back(self, place: Place) -> AbstractAsyncContextManager[object]:
        return self.at(place)

    def repeat_notices(self, place: Place) -> None:
        self.table(place).may_tell_again()

    def language_at(self, place: Place) -> Language:
        return self.table(place).language

    def enqueue(self, place: Place, event: Event, priority: Priority) -> bool:
        return self.events.add(self.table(place), event, priority)

    def run_beside(self, place: Place, work: Event) -> None:
        self.events.run_beside(place, work)

    def may_be_playing(self, place: Place) -> bool:
        """Gives False only where it is known that nobody is, so adapters can skip look-ups."""
        if not (place.private or self.services.meter.allows(place)):
            return False
        table = self.table(place)
        return table.playing or not table.loaded

    async def serves(self, place: Place, person: Person) -> bool:
        """Tells whether the operator allows it, and it is this process's to handle."""
        return self.services.meter.allows(place, person.id) and await self.share.takes(place)

    async def hear(self, message: Incoming) -> None:
        if self.services.meter.allows(message.place, message.author.id):
            await self.events.take(self.table(message.place), partial(self._hear, message))

    async def revise(self, place: Place, message_id: str, text: str) -> None:
        """Takes a player's edit of a message or, with no text, its deletion."""
        await self.events.take(self.table(place), partial(self._revise, place, message_id, text))

    async def card(self, place: Place, message_id: str) -> Card | None:
        """Gives the reviews that a message shows."""
        await self.workers.senders.cards_posted()
        return await self.services.database.run(cards.shown_by, place.channel, message_id)

    async def recover(self) -> None:
        """Sends what was saved and not sent, and takes up what was recently left unfinished."""
        database, platforms = self.services.database, list(self._platforms)
        for tidy in (side_records.clear_unreadable, channels.forget_old_receipts):
            with _despite_damage():
                await database.run(tidy)
        with _despite_damage():
            for place in await database.run(pending.places, platforms):
                with _despite_damage():
                    if await self.share.owns(place):
                        await self._resume(place)
        with _despite_damage():
            for place in await database.run(lookups.places_with, platforms, "speak_after"):
                self._silences.look(place, clock.now())
            await schedule.resume(self, platforms)

    async def settled(self, place: Place) -> None:
        await self.workers.settled(self.table(place))

    async def close(self) -> None:
        await self.scheduler.close()
        await self.events.close()
        await self.workers.close()
        for alarm in list(self._alarms.values()):
            alarm.clear()

    async def _hear(self, message: Incoming) -> None:
        if message.attached or (message.quote and message.quote.attached):
            message = await receiving.received(self.table(message.place), message)
        async with self.at(message.place) as table:
            await hearing.hear(table, message)

    async def _revise(self, place: Place, message_id: str, text: str) -> None:
        if not await self.share.owns(place):
            return
        async with self.at(place) as table:
            if not (table.story or table.damage):
                return
            if text:
                table.reposts.note_edit(message_id, text)
            if not (text := text and understanding.posted(table, text, is_edit=True).text):
                table.reposts.note_deletion(message_id)
            database = self.services.database
            has_proxies = table.platform.capabilities.proxy_hold is not None
            if has_proxies and await database.run(lookups.was_reposted, place.server, message_id):
                return
            found = await database.run(edits.record, place.server, message_id, text)
        if found:
            entry_id, edit, story_ids = found
            for other in self.tables_of(story_ids):
                async with self.at(other.place) as table:
                    await retraction.apply(table, entry_id, edit)

    async def _owned_table(self, place: Place) -> ReadOnlyTable | None:
        is_served = place.private or self.services.meter.allows(place)
        return self.table(place) if is_served and await self.share.owns(place) else None

    async def _resume(self, place: Place) -> None:
        async with self.at(place) as table:
            await pending.take_up(table)
            self.workers.resume(table)

    def _ring(self, place: Place) -> None:
        """Waits its turn among the channel's events, and through an outage."""
        table = self._tables.get(place.channel) or self.table(place)
        look = partial(self._look, table.place)
        self.events.run_beside(place, partial(self.events.take, table, look))

    async def _look(self, place: Place) -> None:
        if await self._owned_table(place):
            async with self.at(place):
                pass  # Whatever is due starts as the table is left.

    def _on_outage(self, table: ReadOnlyTable) -> None:
        self.events.hold(table, partial(self._after_outage, table))

    async def _after_outage(self, table: ReadOnlyTable) -> None:
        """Each try costs a model call: so there is one, when there is room to save its reply."""
        trial = Letter(Outgoing(table.place, " " * _ROOM_FOR_A_TURN))
        await self.services.database.run(outbox.rehearse, trial)
        async with table.open():
            length = table.story.length if table.story else 0
        if self._resumed_at_length.get(table) == length:
            table.tell_once(Text("play.not_saved"))
        else:
            await self._resume(table.place)
            self._resumed_at_length[table] = length


@contextmanager
def _despite_damage() -> Iterator[None]:
    """One channel's damage must not keep the bot from starting for the others."""
    try:
        yield
    except (DamagedDatabase, CorruptStory) as error:
        log.error("%s", error)
