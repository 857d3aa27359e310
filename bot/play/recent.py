"""The tables that stay in memory, bounded by what they weigh between them."""

from typing import NamedTuple

from cachetools import RRCache

from bot.caching import flat_size
from bot.library.catalog import Library
from bot.library.presets import Preset
from bot.library.world import World
from bot.play.read_only import ReadOnlyTable
from bot.play.table import Table
from bot.storage import replay
from bot.story.view import View

# What a table counts as at the least. The bot hears many channels in which nobody plays.
_WITH_A_STORY, _WITHOUT = 200_000, 32_000
_MOST_WEIGHED = 500  # Of a world's entries, since the event loop waits meanwhile.


class _Read(NamedTuple):
    """What has been read of a server's own library, which all that server's tables share."""

    library: Library
    assets: dict[int, int]  # Their weights, by their identities, so that each is weighed once.
    weight: int


class _Kept(RRCache[object, ReadOnlyTable | _Read]):
    def popitem(self) -> tuple[object, ReadOnlyTable | _Read]:
        """A library stays in memory while any table has it, so those leave with it."""
        key, gone = super().popitem()
        if isinstance(gone, _Read):
            for channel in [other for other in self if self[other].library is gone.library]:
                del self[channel]
        return key, gone


class RecentTables:
    """Room is made at random: by age, channels that take turns would each drop the next."""

    def __init__(self, most_mib: int) -> None:
        self._kept = _Kept(most_mib * 2**20, getsizeof=self._counted_as)

    def touch(self, table: ReadOnlyTable) -> None:
        if self._kept.get(table.place.channel) is None:
            self._kept[table.place.channel] = table

    def weigh(self, table: Table) -> None:
        """Packs older messages, lets go of those past any prompt, and counts what is left."""
        if table.story and table.story.view.history.pack():
            replay.unload(table.story.view, table.services.history_tokens)
        if self._kept.get(table.place.channel) is table:
            self._weigh_library(table.library)
            self._kept[table.place.channel] = table

    def drop(self, channel: str) -> None:
        self._kept.pop(channel, None)

    def _weigh_library(self, library: Library) -> None:
        own = library.own
        assets: list[object] = [
            slot.get()
            for rack in (own.personas, own.worlds, own.presets, own.players)
            for slot in rack.slots.values()
            if slot.loaded and slot.get()
        ]
        if not assets:
            return
        known = read.assets if isinstance(read := self._kept.get(library), _Read) else {}
        if list(known) != list(map(id, assets)):
            weights = {id(each): known.get(id(each)) or _bytes_of_asset(each) for each in assets}
            self._kept[library] = _Read(library, weights, sum(weights.values()))

    def _counted_as(self, kept: ReadOnlyTable | _Read) -> float:
        """What is larger than the whole cache is still kept, so that it can be played."""
        if isinstance(kept, _Read):
            return min(kept.weight, self._kept.maxsize // 2)
        weight = max(_bytes_of(kept.story.view), _WITH_A_STORY) if kept.story else _WITHOUT
        return min(weight, self._kept.maxsize)


def _bytes_of_asset(asset: object) -> int:
    """An estimate. The bodies of a world's entries are not kept in memory."""
    if isinstance(asset, World):
        patterns = flat_size(*asset.index.patterns.values())
        step = 1 + len(asset.entries) // _MOST_WEIGHED
        entries = step * sum(map(_bytes_of_fields, asset.entries[::step]))
        return _bytes_of_fields(asset) + 2 * patterns + entries
    if isinstance(asset, Preset):
        return sum(map(_bytes_of_fields, (asset, asset.wording, *asset.prompts, *asset.scripts)))
    return _bytes_of_fields(asset)


def _bytes_of_fields(record: object) -> int:
    values = vars(record).values()
    within = (item for value in values if isinstance(value, tuple) for item in value)
    return 2500 + flat_size(*values, *within)


def _bytes_of(view: View) -> int:
    """An estimate, with what prompts keep of it. The sizes were measured on CPython 3.11."""
    history, books, text = view.history, view.books, sum(view.history.tokens)
    messages = 1500 * history.loose + 200 * len(history) + 3 * text
    renderings = (100 * len(history) + 3 * text) * len(view.cast.seats)
    recaps = len(books.events) + len(books.memories) + len(books.lore)
    records = len(books.reviews) + len(books.decisions)
    small_records = len(view.roster.members) + len(view.edits)
    small_records += sum(map(len, books.state.subjects.values()))
    small_records += sum(len(s.events) + len(s.memory) for s in view.simulation.subjects.values())
    return 80_000 + messages + renderings + 700 * recaps + 1900 * records + 1000 * small_records
