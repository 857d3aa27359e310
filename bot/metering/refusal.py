"""Being over a limit, and saying so once."""

import math
from dataclasses import dataclass
from typing import Literal

from cachetools import TTLCache

from bot import clock
from bot.i18n import Text
from bot.llm.model import ModelError
from bot.storage import usage
from bot.storage.database import Database

Level = Literal["player", "chat", "server", "overall"]
PACE = "pace"  # Turns a minute. The other measures are by the day.


@dataclass(frozen=True)
class Breach:
    level: Level
    who: str
    measure: str
    until: int  # Milliseconds since the epoch.


class Announcements:
    def __init__(self, database: Database) -> None:
        self._database = database
        # Spares the database a flood of refusals.
        self._made: TTLCache[str, bool] = TTLCache(4096, 5000, timer=lambda: clock.now())

    async def claim(self, breach: Breach, channel: str) -> bool:
        """A limit on many is announced in each channel that meets it, and a player's just once."""
        where = "" if breach.level == "player" else channel
        period = PACE if breach.measure == PACE else "day"
        subject, now = f"{breach.level} {breach.who} {period} {where}", clock.now()
        if subject in self._made:
            return False
        self._made[subject] = True
        # A steady flood meets a sliding window every few seconds, and is told once a minute.
        until = now + usage.MINUTE_MS if breach.measure == PACE else breach.until
        return await self._database.run(usage.claim_announcement, subject, until, now)


class LimitReached(ModelError):
    """Nothing was sent. Unlike other advice, this error's is for players."""

    def __init__(self, breach: Breach, channel: str, announcements: Announcements) -> None:
        super().__init__("limit")
        self.breach = breach
        self._channel = channel
        self._announcements = announcements
        period = PACE if breach.measure == PACE else "cap"
        self.advice = Text(f"spending.{breach.level}_{period}", wait=_wait(breach.until))

    async def is_news(self) -> bool:
        """True once for each limit and period, in all processes. Ask only in order to announce."""
        return await self._announcements.claim(self.breach, self._channel)


def _wait(until: int) -> Text:
    seconds = max(1, math.ceil((until - clock.now()) / 1000))
    if seconds <= 90:
        return Text("spending.seconds", count=seconds)
    hours, minutes = divmod(math.ceil(seconds / 60), 60)
    return Text("spending.hours" if hours else "spending.minutes", hours=hours, minutes=minutes)
