"""One fact of the state, and what it seems to those who missed a secret change of it."""

from pydantic import JsonValue

from bot.story.audience import Audience, beyond, common, is_open
from bot.story.outcomes import outcome_of, overdraws
from bot.story.records import Change, Evidence, Moderator, Record, Source


class Fact(Record):
    value: JsonValue
    revision: int
    commit: str
    source: Source
    evidence: tuple[Evidence, ...] = ()
    by: Moderator | None = None
    until: int | None = None  # The turn at which it lapses.
    beneath: "Fact | None" = None  # What is true again then.
    audience: Audience = None
    table_turns: bool = False  # `until` counts those. In format 1 it counted replies.
    # What it seems to those who missed a secret change. Each takes the first that they know.
    seeming: "tuple[Fact, ...]" = ()

    def turns_left(self, turn: int, table_turn: int) -> int | None:
        """Gives None for a fact that lasts."""
        return self.until and self.until - (table_turn if self.table_turns else turn)


def builds_on(change: Change, old: Fact) -> bool:
    """Tells whether the new value would still give away what only some had witnessed."""
    if change.relative:
        return not is_open(old.audience)
    return isinstance(old.value, list) and change.op != "replace"


def versions(fact: Fact) -> tuple[Fact, ...]:
    """Gives the truth and then what it seems, none of which tells of the others."""
    return (fact.model_copy(update={"seeming": ()}), *fact.seeming) if fact.seeming else (fact,)


def seeming_after(
    change: Change, old: Fact, new: Fact, audience: Audience, founders: tuple[str, ...]
) -> tuple[Fact, ...]:
    """Those who saw the change apply it to what they believed, and the rest believe as before.

    Lin has 100 gold, and is robbed of 5 unseen: it is 95, and seems 100. Once Lin has paid 3
    openly, it is 92, and seems 97.
    """
    believed = [each for each in versions(old) if not each.until]
    updated = []
    if builds_on(change, old):
        starts = [(each.value, each.audience) for each in believed]
        for value, knowers in (*starts, (None, audience)) if change.relative else starts:
            outcome = outcome_of(change, value)
            if outcome is not None and not overdraws(change, value):
                is_in_view = change.relative and is_open(knowers)
                both = audience if is_in_view else common(audience, knowers, founders)
                update = {"value": outcome, "audience": both, "beneath": None}
                updated.append(new.model_copy(update=update))
    seeming, served = [], beyond(new.audience, set(), founders)
    for version in (*updated, *believed):
        if believers := beyond(version.audience, served, founders):
            served |= believers
            seeming.append(version)
    return tuple(seeming)
