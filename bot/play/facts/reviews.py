"""Deciding and amending what waits for a moderator. Call these with the table open."""

from collections.abc import Iterable

from bot.chat import Person
from bot.i18n import Text, UserError
from bot.play.facts import describe, notices
from bot.play.table import Table
from bot.storage.ledger import new_id
from bot.story.audience import is_open
from bot.story.entries import Amended, Decided
from bot.story.records import Change, Moderator, Review, alias_of
from bot.text.clean import one_line

_NUMBERS = "numbers"
_MOST_NUMBERS = 200  # They start again only once nothing waits, which may be never.


def moderator(person: Person) -> Moderator:
    return Moderator(id=person.id, name=one_line(person.name, 80))


def numbers(table: Table) -> dict[int, str]:
    """As the latest list, and the notices since it, showed them."""
    stored = table.memo.values.get(_NUMBERS)
    return {int(n): str(item) for n, item in stored.items()} if isinstance(stored, dict) else {}


async def number(table: Table, reviews: Iterable[Review], afresh: bool) -> dict[int, Review]:
    """Gives them the next numbers, or starts again from 1."""
    earlier = {} if afresh else numbers(table)
    numbered = dict(enumerate(reviews, max(earlier, default=0) + 1))
    if numbered:
        ids = earlier | {n: review.id for n, review in numbered.items()}
        newest = sorted(ids)[-_MOST_NUMBERS:]
        await table.keep(table.memo, _NUMBERS, {str(n): ids[n] for n in newest})
    return numbered


def pending(table: Table, review_id: str) -> Review:
    books = table.story.view.books if table.story else None
    if books and (review := books.reviews.get(review_id)):
        return review
    alias = alias_of(review_id)
    if books and (decision := books.decisions.get(review_id)):
        raise UserError("review.already_decided", alias=alias, verdict=notices.verdict(decision))
    raise UserError("review.not_on_this_branch", alias=alias)


async def decide(table: Table, review_id: str, accept: bool, person: Person) -> Text:
    """An acceptance is a commit of its own."""
    review, view, by = pending(table, review_id), table.scene().view, moderator(person)
    item, commit = review.item, None
    if accept:
        if isinstance(item, Change) and view.books.state.conflict(item):
            state = view.books.state
            shown = review.secret or not state.hides(item)
            now = describe.value(state.value(item.subject, item.path)) if shown else "…"
            what = describe.item(view, item, live=True)
            raise UserError("review.stale", what=what, now=now, alias=review.alias)
        if review.secret and isinstance(item, Change) and is_open(review.audience):
            item = item.model_copy(update={"before": None, "pinned": False})  # All may read it.
        commit = view.books.draft(f"commit-{new_id()}", "review-accept", [item], by)
    decision = Decided(review=review.id, turn=review.turn, accepted=accept, by=by, commit=commit)
    line = describe.review_line(view, review)
    letters = notices.rewritten(table, review, notices.verdict(decision))
    await table.record(decision, letters=letters, audience=review.audience)
    return Text("review.decided", line=line, verdict=notices.verdict(decision))


async def amend(table: Table, review: Review, change: Change, person: Person) -> Review:
    amended = review.amended(change)
    body = Amended(review=review.id, turn=review.turn, change=change, by=moderator(person))
    await table.record(
        body, letters=notices.rewritten(table, amended, None), audience=review.audience
    )
    return amended
