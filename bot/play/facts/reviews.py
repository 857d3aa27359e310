"""Deciding and amending what waits for a moderator."""

from collections.abc import Iterable

from bot.chat import Person
from bot.i18n import Text, UserError
from bot.play.facts import describe, notices, plain, turn_notice
from bot.play.read_only import ReadOnlyTable
from bot.play.table import Table
from bot.storage.ledger import new_id
from bot.story import secrecy
from bot.story.audience import is_open
from bot.story.entries import Amended, Decided
from bot.story.records import Change, Item, Moderator, Review
from bot.text.clean import one_line


def moderator(person: Person) -> Moderator:
    return Moderator(id=person.id, name=one_line(person.name, 80))


def pending(table: ReadOnlyTable, review_id: str) -> Review:
    books = table.story.view.books if table.story else None
    if books and (review := books.reviews.get(review_id)):
        return review
    if books and (decision := books.decisions.get(review_id)):
        raise UserError("review.already_decided", verdict=notices.verdict(decision))
    raise UserError("review.not_on_this_branch")


def is_secret(table: ReadOnlyTable, review: Review) -> bool:
    return secrecy.is_secret(review, table.options.open_minds)


async def decide(
    table: Table, review_id: str, accept: bool, person: Person, is_last: bool = True
) -> Text:
    """An acceptance is a commit of its own. The answer may be shown to the whole channel."""
    review, view, by = pending(table, review_id), table.current.view, moderator(person)
    what, commit = turn_notice.title(table, review, openly=True), None
    if accept:
        if obstacle := describe.obstacle(view, review):
            now = _present_value(table, review, obstacle[0])
            raise UserError(f"review.cannot_accept_{obstacle[1]}", what=what, now=now)
        items = [_for_all_to_read(item, review) for item in review.items]
        commit = view.books.draft(f"commit-{new_id()}", "review-accept", items, by, hashed=is_last)
    decision = Decided(review=review.id, turn=review.turn, accepted=accept, by=by, commit=commit)
    letters = notices.rewritten(table, review, notices.verdict(decision))
    await table.record(decision, letters=letters, audience=review.audience)
    key = "review.accepted" if accept else "review.rejected"
    return Text(key, name=describe.safe(by.name), what=plain.Brief([what]))


async def amend(
    table: Table, review: Review, change: Item, person: Person, others: tuple[Change, ...] = ()
) -> Review:
    amended, by = review.amended(change, others), moderator(person)
    body = Amended(review=review.id, turn=review.turn, change=change, others=others, by=by)
    await table.record(
        body, letters=notices.rewritten(table, amended, None), audience=review.audience
    )
    await show_anew(table, [review])
    return table.current.view.books.reviews[review.id]


async def show_anew(table: Table, changed: Iterable[Review]) -> None:
    """Edits the notices of these items, where the platform can."""
    if table.platform.capabilities.edits:
        await turn_notice.refresh(table, {r.notice: r.turn for r in changed if r.notice})


def _present_value(table: ReadOnlyTable, review: Review, change: Change) -> object:
    state = table.current.view.books.state
    if is_secret(table, review) or state.hides(change):
        return "…"
    return plain.value(state.value(change.subject, change.path))


def _for_all_to_read(item: Item, review: Review) -> Item:
    """The value that a change replaces may be a secret, though the change is none."""
    if review.secret and isinstance(item, Change) and is_open(review.audience):
        return item.model_copy(update={"before": None, "pinned": False})
    return item
