"""What a change makes of one value."""

from pydantic import JsonValue

from bot.story import amounts
from bot.story.records import Change


def outcome_of(change: Change, now: JsonValue) -> JsonValue:
    value = change.value
    if change.relative:
        return _counted(change, now)
    if change.op == "remove":
        if isinstance(now, list) and value in now:
            index = now.index(value)
            return now[:index] + now[index + 1 :]
        return None
    if change.op == "add" and isinstance(now, list):
        return now + (value if isinstance(value, list) else [value])
    if change.op == "add" and isinstance(now, dict) and isinstance(value, dict):
        return now | value
    return value


def _counted(change: Change, now: JsonValue) -> JsonValue:
    """A purse that was never recorded is not known to be empty, so a loss leaves it unrecorded."""
    if gauge := amounts.gauge_in(now):
        return str(gauge.moved(amounts.signed(change)))
    count = amounts.count_of(now)
    if count is None and change.op == "remove" and not change.path.startswith("/relationship/"):
        return now
    result = amounts.total(count or 0, amounts.signed(change))
    return None if now is True and result <= 0 else result


def overdraws(change: Change, now: JsonValue) -> bool:
    if not (change.op == "remove" and change.path.startswith("/inventory/")):
        return False
    if gauge := amounts.gauge_in(now):
        return amounts.total(gauge.now, amounts.signed(change)) < 0
    return amounts.is_number(left := _counted(change, now)) and left < 0
