"""Lengths of time and hours of the day, as moderators type them."""

import re
from datetime import datetime

from bot.i18n import Text
from bot.settings.values import InvalidValue
from bot.text.words import fold

_UNITS = {
    1: ("s", "sec", "secs", "second", "seconds", "秒"),
    60: ("", "m", "min", "mins", "minute", "minutes", "分", "分钟"),
    3600: ("h", "hr", "hrs", "hour", "hours", "时", "小时"),
    86400: ("d", "day", "days", "天"),
}
_SECONDS = {word: seconds for seconds, words in _UNITS.items() for word in words}
_PART = re.compile(r"([0-9]{1,6}(?:\.[0-9]{1,3})?) ?([^\W\d]*) ?")
_CLOCK = r"([01]?[0-9]|2[0-4])(?::([0-5][0-9]))?"
_HOURS = re.compile(rf"{_CLOCK} ?(?:[-–—~到至]|to) ?{_CLOCK}")
_LONGEST = 365 * 86400


def seconds_in(text: str) -> float:
    """`30m`, `1h30m`, `2 小时`. A bare number is minutes."""
    text = fold(text[:100])
    parts = _PART.findall(text)
    if _PART.sub("", text) or any(unit not in _SECONDS for _, unit in parts):
        raise InvalidValue("manners.bad_duration")
    if not 0 < (seconds := sum(float(n) * _SECONDS[unit] for n, unit in parts)) <= _LONGEST:
        raise InvalidValue("manners.bad_duration")
    return seconds


def roughly(seconds: float) -> Text:
    """Gives it in the largest unit of which it has two."""
    for unit, size in (("days", 86400), ("hours", 3600), ("minutes", 60)):
        if round(seconds / size, 1) >= 2:
            return Text(f"pace.{unit}", count=round(seconds / size))
    return Text("pace.seconds", count=round(seconds))


def hours_named(text: str) -> str:
    """`23-8` becomes `23:00-08:00`."""
    if found := _HOURS.fullmatch(fold(text)):
        start, end = (f"{int(found[n]) % 24:02}:{found[n + 1] or '00'}" for n in (1, 3))
        if start != end:
            return f"{start}-{end}"
    raise InvalidValue("manners.bad_hours")


def is_within(hours: str, moment: datetime) -> bool:
    (start, _, end), clock = hours.partition("-"), f"{moment:%H:%M}"
    return start <= clock < end if start < end else not end <= clock < start
