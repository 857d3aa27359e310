"""Numbers in the state: reading them as models write them, and counting with them."""

import re
from decimal import Decimal
from typing import NamedTuple, TypeGuard

from pydantic import JsonValue

from bot.story.records import Change
from bot.text.words import fold

Number = int | float
_NUMBER = re.compile(
    r"[+-]?(?:0|[1-9]\d{0,14}|[1-9]\d{0,2}(?:,\d{3}){1,4})(?:\.\d{1,9})?", re.ASCII
)
_WITH_A_UNIT = re.compile(r"([0-9][0-9,.]*) ?[^\W\d]\D*")
# Elsewhere `12/25` is as likely to be a date.
_WITH_GAUGES = ("/conditions/", "/inventory/", "/questFlags/", "/relationship/", "/entity/")


class Gauge(NamedTuple):
    """A number with a maximum. The state holds it as the text `12/20`, as people write it."""

    now: Number
    most: Number

    def __str__(self) -> str:
        return f"{self.now}/{self.most}"

    def moved(self, amount: Number) -> "Gauge":
        """Stops at nothing and at the maximum. One that was set beyond them goes no further out."""
        lowest, highest = min(self.now, 0), max(self.now, self.most)
        return Gauge(min(max(total(self.now, amount), lowest), highest), self.most)


def gauge_in(value: JsonValue) -> Gauge | None:
    if not isinstance(value, str) or len(value) > 40 or not ("/" in value or "／" in value):
        return None
    left, _, right = fold(value).partition("/")
    now, most = number_in(left.strip()), number_in(right.strip())
    return Gauge(now, most) if now is not None and most is not None and most > 0 else None


def gauge_at(path: str, value: JsonValue) -> Gauge | None:
    return gauge_in(value) if path.startswith(_WITH_GAUGES) else None


def level_of(value: JsonValue) -> Number | None:
    """Gives a number, or where a gauge stands."""
    if gauge := gauge_in(value):
        return gauge.now
    return value if is_number(value) else None


def is_number(value: object) -> TypeGuard[Number]:
    return type(value) in (int, float)


def number_in(value: JsonValue) -> Number | None:
    """Reads `5`, `"5"`, `"−5"` and `"1,250"`. `"007"` is a text."""
    if not isinstance(value, str):
        return value if is_number(value) else None
    text = fold(value[:40]).replace("−", "-")
    return _plain(Decimal(text.replace(",", ""))) if _NUMBER.fullmatch(text) else None


def count_of(value: JsonValue) -> Number | None:
    """Tells how many there are. A thing that is merely listed is one, and `"20 gold"` is 20."""
    if gauge := gauge_in(value):
        return gauge.now
    if isinstance(value, str) and (found := _WITH_A_UNIT.fullmatch(value)):
        return number_in(found[1])
    return 1 if value is True else number_in(value)


def total(*numbers: Number) -> Number:
    """Adds in decimal, so that 0.1 and 0.2 make 0.3."""
    return _plain(sum((Decimal(str(number)) for number in numbers), Decimal()))


def signed(change: Change) -> Number:
    """Gives the amount of a relative change, which is negative for a loss."""
    assert is_number(change.value)
    return -change.value if change.op == "remove" else change.value


def by_amount(change: Change, amount: Number) -> Change:
    """Gives the change as a gain or a loss, which holds whatever the total is by then."""
    op = "remove" if amount < 0 else "add"
    unpinned = {"before": None, "pinned": False, "unclear": False}
    return change.model_copy(update={"op": op, "value": abs(amount), "relative": True} | unpinned)


def _plain(number: Decimal) -> Number:
    return int(number) if number == number.to_integral_value() else float(number)
