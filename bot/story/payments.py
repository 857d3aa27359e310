"""Payments and gifts: changes of which one subject's loss is another's gain."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from bot.story import amounts, quantities, things
from bot.story.amounts import Number
from bot.story.records import Change
from bot.story.state import State, join, segments

_BELONGINGS = "/inventory"


class Flow(NamedTuple):
    """What a change does to a subject's belongings."""

    subject: str
    thing: str
    amount: Number  # Negative for a loss.
    counted: bool  # It is a number of something, and not one thing.

    def is_like(self, other: "Flow") -> bool:
        is_alike = (self.subject, self.amount) == (other.subject, other.amount)
        return is_alike and things.is_same(self.thing, other.thing)


def is_a_belonging(change: Change) -> bool:
    return segments(change.path)[0] == "inventory"


def flow_of(change: Change, state: State) -> Flow | None:
    """Gives None for a change that neither gains nor loses anything."""
    if not is_a_belonging(change):
        return None
    names = segments(change.path)[1:]
    now, value = state.value(change.subject, change.path), change.value
    if isinstance(now, list) and isinstance(value, str) and change.op != "replace":
        return Flow(change.subject, value, 1 if change.op == "add" else -1, False)
    if not names:
        return None
    amount: Number
    counted = True
    if change.relative:
        amount = amounts.signed(change)
    elif change.unclear:
        amount, counted = (1 if change.op == "add" else -1), False
    elif change.op == "remove":
        held = amounts.level_of(now)
        amount, counted = (-1, False) if held is None else (-held, True)
    elif (level := amounts.level_of(value)) is not None:
        # A total tells its amount only against the total that its author had in mind.
        base = amounts.count_of(now if change.before is None else change.before)
        amount = amounts.total(level, -(base or 0))
    else:
        amount, counted = (1 if now is None else 0), False
    return Flow(change.subject, names[-1], amount, counted) if amount else None


def holds(state: State, subject: str, thing: str) -> list[str]:
    """Gives the paths at which the subject has the thing, under this name or another."""
    facts = state.at(subject, _BELONGINGS)
    return [path for path in facts if things.is_same(segments(path)[-1], thing)]


def purse_meant(change: Change, state: State) -> str | None:
    """Gives the one purse that unlisted money must be: `coins` are the `gold` on the sheet.

    A gain of `silver` beside `coins` may be another purse, so it stays where it is.
    """
    coin = things.coin_of(thing := segments(change.path)[-1])
    if coin is None or not is_a_belonging(change) or state.at(change.subject, change.path):
        return None
    purses = holds(state, change.subject, thing)
    if change.op != "remove":
        is_amount = change.relative or isinstance(change.value, str)
        purses = [p for p in purses if is_amount and coin in ("", things.coin_of(segments(p)[-1]))]
    counted = [p for p in purses if quantities.is_a_count(state.value(change.subject, p), thing)]
    return counted[0] if len(counted) == 1 else None


def other_half(change: Change, subject: str, state: State) -> Change:
    """Gives the subject's gain for a change that is a loss, or their loss for a gain."""
    flow = flow_of(change, state)
    assert flow
    alike = holds(state, subject, flow.thing)
    named = [p for p in alike if things.name_key(segments(p)[-1]) == things.name_key(flow.thing)]
    path = named[0] if named else join("inventory", flow.thing)
    unpinned = {"before": None, "pinned": False, "was_unset": False}
    half = change.model_copy(update={"subject": subject, "path": path} | unpinned)
    held, theirs = state.value(change.subject, change.path), state.value(subject, path)
    is_one_more = (theirs is True or amounts.is_number(theirs)) and not things.is_money(flow.thing)
    if flow.counted or (is_one_more and not change.unclear):
        half = amounts.by_amount(half, -flow.amount)
    elif flow.amount > 0:
        words = change.value if change.unclear else None
        half = half.model_copy(update={"op": "remove", "value": words})
    elif isinstance(held, list) and change.value is not None:
        half = half.model_copy(update={"op": "add", "value": True})
    else:
        unnamed = flow.thing if amounts.is_number(theirs) else True
        half = half.model_copy(update={"op": "add", "value": change.value or held or unnamed})
    return half.model_copy(update={"path": purse_meant(half, state) or path})


def paired(flows: Mapping[int, Flow]) -> list[list[int]]:
    """Groups the keys of flows that belong together: first by the thing, then by the amount."""
    by_thing: list[list[int]] = []
    for key, flow in flows.items():
        alike = (g for g in by_thing if all(things.is_same(flows[k].thing, flow.thing) for k in g))
        if group := next(alike, None):
            group.append(key)
        else:
            by_thing.append([key])
    groups = [keys for keys in by_thing if _changes_hands([flows[k] for k in keys])]
    by_amount: dict[object, list[int]] = {}  # One side may say `chips` and the other `tokens`.
    for key, flow in flows.items():
        if flow.counted and not any(key in group for group in groups):
            by_amount.setdefault(abs(flow.amount), []).append(key)
    return groups + [
        keys
        for amount, keys in by_amount.items()
        if amount != 1 and len(keys) == 2 and _changes_hands([flows[k] for k in keys])
    ]


def is_even(flows: Sequence[Flow]) -> bool:
    """Tells whether as much is gained as is lost."""
    return amounts.total(*(flow.amount for flow in flows)) == 0


def is_short(change: Change, state: State) -> bool:
    """Tells whether it takes more than the subject is known to have."""
    if not (is_a_belonging(change) and change.relative and change.op == "remove"):
        return False
    has = amounts.count_of(state.value(change.subject, change.path))
    return amounts.total(has or 0, amounts.signed(change)) < 0


def _changes_hands(flows: Sequence[Flow]) -> bool:
    losers = {flow.subject for flow in flows if flow.amount < 0}
    gainers = {flow.subject for flow in flows if flow.amount > 0}
    return bool(losers and gainers and len(losers | gainers) > 1)
