"""How much each server may store in stories.

Measuring for every write would cost a turn more than the write does. So the room that is left is
kept in memory, reckoned down by more than an entry takes, and measured again when it runs low.
"""

from cachetools import LRUCache

from bot.chat import Place
from bot.i18n import UserError
from bot.settings.models import Limits
from bot.storage import sizes
from bot.storage.database import Database

OPERATORS_OWN = "terminal:local"  # Whoever types there can edit the limits.
_MIB = 2**20
_RECKONED_AN_ENTRY = 64 * 1024
_SHARE_FOR_MEDIA = 0.9
_LOW, _MOST_UNMEASURED = _MIB, 64 * _MIB


class QuotaReached(UserError):
    """Nothing was stored."""


class Quota:
    def __init__(self, limits: Limits, database: Database) -> None:
        self._limits = limits
        self._database = database
        self._room: LRUCache[str, int] = LRUCache(16_384)  # Bytes, by server.

    def most_mib(self, place: Place) -> int:
        """Gives 0 where there is no limit."""
        if place.server == OPERATORS_OWN:
            return 0
        return self._limits.private_stories_mib if place.private else self._limits.stories_mib

    async def refusal(self, place: Place, wanted: int = 0) -> QuotaReached | None:
        """Gives None if there is room. So many bytes are then reckoned as taken."""
        if not (most := self.most_mib(place)):
            return None
        if (room := self._room.get(place.server, 0)) <= wanted:
            room = most * _MIB - await self.measure(place)
        if room <= wanted:
            key = "spending.no_room" if room > 0 else "spending.storage_full"
            return QuotaReached(key, mib=most)
        self._room[place.server] -= wanted
        return None

    async def require(self, place: Place, wanted: int = 0) -> None:
        if refusal := await self.refusal(place, wanted):
            raise refusal

    async def require_for_media(self, place: Place, wanted: int = 0) -> None:
        """Keeps the last part of the room for words, so that pictures never stop a story."""
        most = self.most_mib(place)
        if most and await self.measure(place) + wanted > most * _MIB * _SHARE_FOR_MEDIA:
            raise QuotaReached("media.no_room", mib=most)

    async def measure(self, place: Place) -> int:
        """Gives the bytes that the server's stories take."""
        while not (size := await self._database.run(sizes.of_server, place.server)).is_whole:
            pass
        self.note_size(place, size)
        return size.bytes

    def is_low(self, place: Place) -> bool:
        """Tells whether the next write should measure, which spares a transaction for that."""
        return bool(self.most_mib(place)) and self._room.get(place.server, 0) < _LOW

    def note_size(self, place: Place, size: sizes.Size) -> None:
        room = self.most_mib(place) * _MIB - size.bytes if size.is_whole else 0
        self._room[place.server] = min(room, _MOST_UNMEASURED)

    def note_entries(self, place: Place, count: int) -> None:
        if place.server in self._room:
            self._room[place.server] -= count * _RECKONED_AN_ENTRY

    def forget(self, place: Place) -> None:
        """Is for after another process has written there."""
        self._room.pop(place.server, None)
