"""A story as it is open for one reading."""

from collections.abc import AsyncIterator, Collection
from dataclasses import dataclass, replace

from bot.api.reading.viewpoints import Viewpoint
from bot.i18n import UserError
from bot.play.read_only import ReadOnlyTable
from bot.storage import browsing
from bot.storage.browsing import Sieve
from bot.storage.outlines import Branch, Outline
from bot.story.entries import Entry
from bot.story.view import View

SPOKEN = ("said", "replied")
WITH_COMMITS = ("finalized", "decided", "written")


@dataclass(frozen=True)
class Opened:
    table: ReadOnlyTable
    outline: Outline
    viewpoint: Viewpoint

    @property
    def view(self) -> View:
        return self.table.current.view

    @property
    def head(self) -> int:
        assert self.view.head
        return self.view.head.seq

    def branch(self, tip: int | None = None) -> Branch:
        """Gives the way to a position: by default, the branch that is being played."""
        if tip is not None and tip not in self.outline:
            raise UserError("reading.no_such_place")
        return self.outline.branch(self.head if tip is None else tip)

    def along(
        self, branch: Branch, sieve: Sieve, newest_first: bool = True, at_once: int = 50
    ) -> AsyncIterator[Entry]:
        database, story = self.table.services.database, self.table.current
        return browsing.along(database, story.id, branch, sieve, newest_first, at_once)

    def witnessed(self, sieve: Sieve) -> Sieve:
        """Spares the reading of most entries that the viewpoint does not know."""
        if self.viewpoint.is_all_knowing:
            return sieve
        return replace(sieve, witness=self.viewpoint.witness)

    async def at(self, seqs: Collection[int]) -> dict[int, Entry]:
        return await self.table.services.database.fetch(browsing.at(self.table.current.id, seqs))

    async def about(self, branch: Branch, turn_ids: Collection[str]) -> list[Entry]:
        query = browsing.about(self.table.current.id, branch, turn_ids)
        return await self.table.services.database.fetch(query)
