"""The tables that stay in memory, bounded by what they weigh between them."""

from cachetools import RRCache

from bot.play.read_only import ReadOnlyTable
from bot.play.table import Table
from bot.storage import replay
from bot.story.view import View

# What a table counts as at the least. The bot hears many channels in which nobody plays.
_WITH_A_STORY, _WITHOUT = 200_000, 32_000


class RecentTables:
    """Room is made at random: by age, channels that take turns would each drop the next."""

    def __init__(self, most_mib: int) -> None:
        self._kept: RRCache[str, ReadOnlyTable] = RRCache(
            most_mib * 2**20, getsizeof=self._counted_as
        )

    def touch(self, table: ReadOnlyTable) -> None:
        if self._kept.get(table.place.channel) is None:
            self._kept[table.place.channel] = table

    def weigh(self, table: Table) -> None:
        """Packs older messages, lets go of those past any prompt, and counts what is left."""
        if table.story and table.story.view.history.pack():
            replay.unload(table.story.view, table.services.history_tokens)
        if self._kept.get(table.place.channel) is table:
            self._kept[table.place.channel] = table

    def drop(self, channel: str) -> None:
        self._kept.pop(channel, None)

    def _counted_as(self, table: ReadOnlyTable) -> float:
        weight = max(_bytes_of(table.story.view), _WITH_A_STORY) if table.story else _WITHOUT
        return min(weight, self._kept.maxsize)


def _bytes_of(view: View) -> int:
    """An estimate, with what prompts keep of it. The sizes were measured on CPython 3.11."""
    history, books, text = view.history, view.books, sum(view.history.tokens)
    messages = 1500 * history.loose + 200 * len(history) + 3 * text
    renderings = (100 * len(history) + 3 * text) * len(view.cast.seats)
    recaps = len(books.events) + len(books.memories)
    records = len(books.reviews) + len(books.decisions)
    small_records = len(view.roster.members) + len(view.edits)
    small_records += sum(map(len, books.state.subjects.values()))
    small_records += sum(len(s.events) + len(s.memory) for s in view.simulation.subjects.values())
    return 80_000 + messages + renderings + 700 * recaps + 1900 * records + 1000 * small_records
