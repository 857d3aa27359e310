"""Payments and gifts: changes of which one subject's loss is another's gain."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from bot.story import amounts
from bot.story.amounts import Number
from bot.story.records import Change
from bot.story.state import State, segments
from bot.story.targets import name_key


class Flow(NamedTuple):
    """What a change does to a subject's belongings."""

    subject: str
    thing: str
    amount: Number  # Negative for a loss.
    counted: bool  # It is a number of something, and not one thing.


def flow_of(change: Change, state: State) -> Flow | None:
    """Gives None for a change that neither gains nor loses anything."""
    domain, *names = segments(change.path)
    now, value = state.value(change.subject, change.path), change.value
    if domain != "inventory":
        return None
    if isinstance(now, list) and isinstance(value, str) and change.op != "replace":
        return Flow(change.subject, name_key(value), 1 if change.op == "add" else -1, False)
    if not names:
        return None
    amount: Number
    counted = True
    if change.relative:
        amount = amounts.signed(change)
    elif change.op == "remove":
        amount, counted = (-now, True) if amounts.is_number(now) else (-1, False)
    elif amounts.is_number(value):
        # A total tells its amount only against the total that its author had in mind.
        base = amounts.count_of(now if change.before is None else change.before)
        amount = amounts.total(value, -(base or 0))
    else:
        amount, counted = (1 if now is None else 0), False
    return Flow(change.subject, name_key(names[-1]), amount, counted) if amount else None


def paired(flows: Mapping[int, Flow]) -> list[list[int]]:
    """Groups the keys of flows that belong together: first by the thing, then by the amount."""
    by_thing: dict[object, list[int]] = {}
    for key, flow in flows.items():
        by_thing.setdefault(flow.thing, []).append(key)
    groups = [keys for keys in by_thing.values() if _changes_hands([flows[k] for k in keys])]
    by_amount: dict[object, list[int]] = {}  # One side may say `gold` and the other `coins`.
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
    if not (change.path.startswith("/inventory/") and change.relative and change.op == "remove"):
        return False
    has = amounts.count_of(state.value(change.subject, change.path))
    return amounts.total(has or 0, amounts.signed(change)) < 0


def mirrored(
    amended: Change, others: tuple[Change, ...], state: State
) -> tuple[Change, tuple[Change, ...]]:
    """Gives both halves of a payment the amount that its first half has been amended to."""
    flow = flow_of(amended, state)
    if not (flow and flow.counted and len(others) == 1 and others[0].relative):
        return amended, others
    return amounts.by_amount(amended, flow.amount), (amounts.by_amount(others[0], -flow.amount),)


def _changes_hands(flows: Sequence[Flow]) -> bool:
    losers = {flow.subject for flow in flows if flow.amount < 0}
    gainers = {flow.subject for flow in flows if flow.amount > 0}
    return bool(losers and gainers and len(losers | gainers) > 1)
