"""Writing entries of different audiences, which may name each other, in one transaction."""

from collections.abc import Sequence

from bot import clock
from bot.play.table import Table
from bot.storage import ledger
from bot.storage.changes import Changes
from bot.storage.outbox import Letter
from bot.story.audience import Audience
from bot.story.entries import Body, Entry

PRIVATE: Audience = ()  # No player and no persona.


class Recording:
    def __init__(self, table: Table) -> None:
        assert table.story
        self._table = table
        self._start = max(clock.now(), table.story.last_at + 1)
        self.entries: list[Entry] = []

    def add(self, body: Body, audience: Audience) -> str:
        """Gives the id that it will have."""
        at = self._start + len(self.entries)
        self.entries.append(Entry(0, None, ledger.new_id(), at, audience, body, ""))
        return self.entries[-1].id

    async def save(self, letters: Sequence[Letter] = ()) -> None:
        await self._table.commit(Changes(carried=self.entries, letters=letters))
