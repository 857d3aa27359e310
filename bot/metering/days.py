"""Days, as the operator's time zone has them."""

from datetime import date, datetime, time, timedelta
from zoneinfo import ZoneInfo

from bot import clock


class Days:
    def __init__(self, time_zone: str) -> None:
        self._zone = ZoneInfo(time_zone) if time_zone else None  # None is the system's.

    def today(self, minus: int = 0) -> str:
        day = datetime.fromtimestamp(clock.now() / 1000, self._zone).date()
        return (day - timedelta(days=minus)).isoformat()

    def end_of(self, day: str) -> int:
        following = date.fromisoformat(day) + timedelta(days=1)
        return round(datetime.combine(following, time(), self._zone).timestamp() * 1000)
