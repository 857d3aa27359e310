"""The tables that stay in memory, bounded by what they weigh between them."""

from cachetools import LRUCache

from bot.play.table import Table
from bot.storage import replay
from bot.story.view import View

_LEAST_BYTES = 200_000  # What any table counts as.


class RecentTables:
    def __init__(self, most_mib: int) -> None:
        self._kept: LRUCache[str, Table] = LRUCache(most_mib * 2**20, self._counted_as)

    def touch(self, table: Table) -> None:
        if self._kept.get(table.place.channel) is None:
            self._kept[table.place.channel] = table

    def weigh(self, table: Table) -> None:
        """With the table open. Older messages are packed, and those past any prompt let go."""
        if table.story and table.story.view.history.pack():
            replay.unload(table.story.view, table.services.history_tokens)
        if self._kept.get(table.place.channel) is table:
            self._kept[table.place.channel] = table

    def drop(self, channel: str) -> None:
        self._kept.pop(channel, None)

    def _counted_as(self, table: Table) -> float:
        weight = _bytes_of(table.story.view) if table.story else 0
        return min(max(weight, _LEAST_BYTES), self._kept.maxsize)


def _bytes_of(view: View) -> int:
    """An estimate, with what prompts keep of it. The sizes were measured on CPython 3.11."""
    history, books, text = view.history, view.books, sum(view.history.tokens)
    messages = 1500 * history.loose + 200 * len(history) + 3 * text
    renderings = (100 * len(history) + 3 * text) * len(view.cast.seats)
    records = len(books.events) + len(books.memories) + len(books.reviews) + len(books.decisions)
    small_records = len(view.roster.members) + len(view.edits)
    small_records += sum(map(len, books.state.subjects.values()))
    small_records += sum(len(s.events) + len(s.memory) for s in view.simulation.subjects.values())
    return 80_000 + messages + renderings + 1900 * records + 1000 * small_records
