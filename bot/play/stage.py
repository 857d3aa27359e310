"""Where messages come in. Keeps one table for each channel."""

import dataclasses
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import partial
from weakref import WeakKeyDictionary, WeakValueDictionary

from bot.chat import Incoming, Outgoing, Person, Place, Platform
from bot.i18n import Text
from bot.play import hearing, unfinished
from bot.play.crew import Crew
from bot.play.inbox import Inbox
from bot.play.manners import proxying
from bot.play.manners.silences import Silences
from bot.play.options import Choices
from bot.play.recent import RecentTables
from bot.play.rewinding import retraction
from bot.play.services import Services
from bot.play.simulation import timetable
from bot.play.table import Table
from bot.storage import cards, channels, edits, lookups, outbox
from bot.storage.cards import Card
from bot.storage.ledger import now
from bot.storage.outbox import Letter
from bot.storage.scheduler import Scheduler

_ROOM_FOR_A_TURN = 64 * 1024  # Characters.


class Share:
    """The channels that are this process's. Unless several share the database, that is all."""

    async def owns(self, place: Place) -> bool:
        """Whether what was left unfinished there is this process's to take up."""
        return True

    async def takes(self, place: Place) -> bool:
        """Whether this process is to handle what it has just heard there."""
        return True


class Stage:
    def __init__(self, services: Services) -> None:
        self.services = services
        self.share = Share()
        self.scheduler = Scheduler(services.database)
        self._silences = Silences(self.scheduler, self._owned_table)
        self._platforms: dict[str, Platform] = {}
        # The weak maps keep one object per channel and server for as long as anything uses it.
        self._tables: WeakValueDictionary[str, Table] = WeakValueDictionary()
        self._servers: WeakValueDictionary[str, Choices] = WeakValueDictionary()
        self._recent = RecentTables(services.settings.story_cache_mib)
        self._inbox = Inbox()
        self._resumed_at: WeakKeyDictionary[Table, int] = WeakKeyDictionary()  # A story's length.
        self.crew = Crew(lambda table: self._inbox.hold(table, partial(self._after_outage, table)))

    def attach(self, platform: Platform) -> None:
        self._platforms[platform.name] = platform

    def table(self, place: Place) -> Table:
        if (table := self._tables.get(place.channel)) is None:
            server = self._servers.setdefault(place.server, Choices(f"server:{place.server}"))
            table = Table(self.services, self._platforms[place.platform], place, server)
            self._tables[place.channel], table.wake = table, self.crew.wake
        table.place = dataclasses.replace(place, name=place.name or table.place.name)
        self._recent.touch(table)
        return table

    def forget(self, place: Place) -> None:
        """Another process has served the channel, so what is remembered of it is out of date."""
        self._servers.pop(place.server, None)
        self._recent.drop(place.channel)
        if table := self._tables.pop(place.channel, None):
            table.interrupt()

    @asynccontextmanager
    async def at(self, place: Place) -> AsyncIterator[Table]:
        """The channel's table, open. What the block leaves to send or answer starts after it."""
        table = self.table(place)
        try:
            async with self.opened(table):
                yield table
        finally:
            self.wake(table)

    @asynccontextmanager
    async def opened(self, table: Table) -> AsyncIterator[None]:
        """For an event or a command, either of which may have brought a story into memory."""
        async with table.open():
            try:
                yield
            finally:
                self._recent.weigh(table)

    def wake(self, table: Table) -> None:
        self.crew.wake(table)
        self._silences.keep_watch(table)

    async def _owned_table(self, place: Place) -> Table | None:
        is_served = place.private or self.services.meter.allows(place)
        return self.table(place) if is_served and await self.share.owns(place) else None

    def tables_of(self, story_ids: set[str]) -> list[Table]:
        """Those that have one of these stories in memory."""
        return [t for t in self._tables.values() if t.story and t.story.id in story_ids]

    def may_be_playing(self, place: Place) -> bool:
        """False only where it is known that nobody is, so adapters can skip costly look-ups."""
        table = self.table(place)
        return table.playing or not table.loaded

    async def serves(self, place: Place, person: Person) -> bool:
        """Whether the operator allows it, and it is this process's to handle."""
        return self.services.meter.allows(place, person.id) and await self.share.takes(place)

    async def hear(self, message: Incoming) -> None:
        if self.services.meter.allows(message.place, message.author.id):
            await self._inbox.take(self.table(message.place), partial(self._hear, message))

    async def _hear(self, message: Incoming) -> None:
        async with self.at(message.place) as table:
            await proxying.hear(table, message)

    async def revise(self, place: Place, message_id: str, text: str) -> None:
        """A player has edited a message or, with no text, deleted it."""
        await self._inbox.take(self.table(place), partial(self._revise, place, message_id, text))

    async def _revise(self, place: Place, message_id: str, text: str) -> None:
        if not await self.share.owns(place):
            return
        text = hearing.storable(text)
        async with self.at(place) as table:  # So that it follows the message itself.
            if not (table.story or table.damage):
                return
            if not text:
                table.reposts.note_deletion(message_id)
            database = self.services.database
            has_proxies = table.platform.capabilities.proxy_hold is not None
            if has_proxies and await database.run(lookups.was_reposted, place.server, message_id):
                return
            found = await database.run(edits.record, place.server, message_id, text)
        if found:
            entry_id, edit, story_ids = found
            for other in self.tables_of(story_ids):
                async with self.at(other.place):
                    await retraction.apply(other, entry_id, edit)

    async def card(self, place: Place, message_id: str) -> Card | None:
        """The reviews that a message shows. A reaction can arrive before its card is noted."""
        await self.crew.cards_posted()
        return await self.services.database.run(cards.shown_by, place.channel, message_id)

    async def recover(self) -> None:
        """Sends what was saved and not sent, and takes up what was recently left unfinished."""
        database = self.services.database
        await database.run(channels.forget_old_receipts)
        for place in await database.run(unfinished.places, list(self._platforms)):
            if await self.share.owns(place):
                await self._resume(place)
        for place in await database.run(lookups.places_with, list(self._platforms), "speak_after"):
            self._silences.look(place, now())
        await timetable.resume(self, list(self._platforms))

    async def _resume(self, place: Place) -> None:
        async with self.at(place) as table:
            await unfinished.take_up(table)
            self.crew.resume(table)

    async def _after_outage(self, table: Table) -> None:
        """Each try costs a model call: so there is one, when there is room to save its reply."""
        trial = Letter(Outgoing(table.place, " " * _ROOM_FOR_A_TURN))
        await self.services.database.run(outbox.rehearse, trial)
        async with table.open():
            length = table.story.length if table.story else 0
        if self._resumed_at.get(table) == length:
            table.tell_once(Text("play.not_saved"))
        else:
            await self._resume(table.place)
            self._resumed_at[table] = length

    async def settled(self, place: Place) -> None:
        await self.crew.settled(self.table(place))

    async def close(self) -> None:
        await self.scheduler.close()
        await self.crew.close()
        await self._inbox.close()
