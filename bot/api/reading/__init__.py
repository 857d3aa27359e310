"""Reading any of a channel's stories, of any length, a page at a time."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from bot.api.operations import Operations
from bot.api.reading import viewpoints
from bot.api.reading.opened import Opened
from bot.api.reading.reader import Reader
from bot.i18n import UserError
from bot.play.read_only import ReadOnlyTable
from bot.play.shelved import ShelvedTable
from bot.storage import ledger


class Reading(Operations):
    @asynccontextmanager
    async def open(self, story: str = "", viewpoint: str = viewpoints.OWN) -> AsyncIterator[Reader]:
        """Opens one of the channel's stories for a moderator: by default, the one in play.

        `viewpoint` says whose knowledge it is read with: the asker's own, `table`, `everything`, or
        the key of one of the cover's characters. Play waits for the block, so keep it short.
        """
        async with self._as_moderator() as table:
            if not story or (table.story and table.story.id == story):
                yield await self._open(table, viewpoint)
                return
            listed = await table.services.database.run(ledger.in_channel, table.place.channel)
        if story not in (each.id for each in listed):
            raise UserError("reading.no_such_story")
        yield await self._open(await ShelvedTable.beside(table, story), viewpoint)

    async def _open(self, table: ReadOnlyTable, viewpoint: str) -> Reader:
        story, services = table.current, table.services
        outline = await services.outlines.of(services.database, story.id, story.length)
        chosen = viewpoints.viewpoint(table, viewpoint, self._reader(table))
        return Reader(Opened(table, outline, chosen), self._language)

    @property
    def is_at_hand(self) -> bool:
        """Tells whether the story in play is in memory, so that opening it takes no time."""
        return self._stage.has_loaded(self._place)
