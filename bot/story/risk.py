"""Which changes wait for a moderator."""

from collections.abc import Container
from typing import Literal

from pydantic import JsonValue

from bot.story.amounts import gauge_at, level_of
from bot.story.records import Change, Item, Lore, Risk
from bot.story.state import State, segments
from bot.text.tokens import estimate

LEAST_CONFIDENCE = 0.5
SURE_CONFIDENCE = 0.8
_TELLING_TOKENS = 3  # A shorter scrap of the reply does not confirm what a player claims.

# `unproven` is for a model that quotes exactly and still gets the change wrong.
Policy = Literal["relaxed", "standard", "strict", "unproven"]


def risk_of(item: Item, state: State, policy: Policy, trusted: Container[str] = ()) -> Risk | None:
    """Gives None for what is applied at once. The word of a `trusted` speaker is no mere claim."""
    if not isinstance(item, Change):
        return "medium" if policy == "unproven" or isinstance(item, Lore) else None
    domain = segments(item.path)[0]
    if domain in ("relationship", "knowledge"):
        return "high"
    if policy != "standard":
        return None if policy == "relaxed" else "medium"
    doubtful = item.confidence < SURE_CONFIDENCE or _may_be_a_slip(item, state)
    if not any(evidence.speaker in trusted for evidence in item.evidence):
        doubtful |= _rests_on_a_claim(item, domain, state)
    return "medium" if doubtful or domain in ("goals", "questFlags") else None


def _may_be_a_slip(change: Change, state: State) -> bool:
    """It would clear a whole domain, put words in the place of a number, or pass a gauge's ends."""
    now = state.value(change.subject, change.path)
    if len(segments(change.path)) == 1 and isinstance(now, dict):
        return change.op != "add"
    if change.op != "replace":
        return False
    if gauge_at(change.path, now) and (gauge := gauge_at(change.path, change.value)):
        return not 0 <= gauge.now <= gauge.most
    return level_of(now) is not None and level_of(change.value) is None


def _rests_on_a_claim(change: Change, domain: str, state: State) -> bool:
    """A player's word is enough for their own character, but not for enriching it."""
    if any(e.source != "user" and estimate(e.quote) >= _TELLING_TOKENS for e in change.evidence):
        return False
    if all(evidence.source != "user" for evidence in change.evidence):
        return False
    if not any(evidence.speaker == change.subject for evidence in change.evidence):
        return True
    before = state.value(change.subject, change.path)
    return domain == "inventory" and not _is_no_more(state.outcome(change), before)


def _is_no_more(after: JsonValue, before: JsonValue) -> bool:
    after, before = (each if level_of(each) is None else level_of(each) for each in (after, before))
    if isinstance(after, int | float) and isinstance(before, int | float):
        return after <= before
    if isinstance(after, list) and isinstance(before, list):
        return all(after.count(item) <= before.count(item) for item in after)
    return not after
