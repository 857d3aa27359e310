"""A model may propose again, turn after turn, what already waits for review."""

import dataclasses
from collections.abc import Hashable

from bot.story.audience import narrowed
from bot.story.books import Books
from bot.story.hashing import canonical
from bot.story.records import Change, Lore, Review
from bot.story.state import State, segments
from bot.story.validator import Verdict
from bot.text.words import fold


def without_repeats(verdict: Verdict, books: Books) -> Verdict:
    """Less lore that is known, and what already waits and a moderator could still accept."""
    state, paths = books.state, {getattr(review.item, "path", "") for review in verdict.reviews}
    waiting = {
        _request(review, state)
        for review in books.reviews.values()
        if isinstance(review.item, Change)
        and review.item.path in paths
        and not state.conflict(review.item)
    }
    if any(isinstance(review.item, Lore) for review in verdict.reviews):
        waiting |= {_request(r, state) for r in books.reviews.values() if isinstance(r.item, Lore)}
        waiting |= {(each.topic, fold(each.text), each.audience) for each in books.lore}
    fresh, repeated = [], set()
    for review in verdict.reviews:
        if (request := _request(review, state)) in waiting:
            repeated.add(review.alias)
        else:
            fresh.append(review)
            waiting.add(request)
    issues = [i for i in verdict.issues if not (i.kind == "review" and i.detail in repeated)]
    return dataclasses.replace(verdict, reviews=fresh, issues=issues)


def _request(review: Review, state: State) -> Hashable:
    """Equal for two items of which accepting either would do."""
    if isinstance(change := review.item, Lore):
        return (
            fold(change.keys[0]),
            fold(change.summary),
            narrowed(review.audience, change.observed_by),
        )
    if not isinstance(change, Change) or review.others or _is_counted(change, state):
        return review.id
    outcome = canonical(state.outcome(change))
    return change.subject, change.path, outcome, change.durability, review.audience


def _is_counted(change: Change, state: State) -> bool:
    """A second potion is another potion, and a second payment is another payment."""
    is_list = isinstance(state.value(change.subject, change.path), list)
    is_belonging = segments(change.path)[0] == "inventory"
    return is_belonging and (change.relative or (is_list and change.op != "replace"))
