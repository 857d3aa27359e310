"""The numbers by which a channel's moderators name what waits for review."""

from collections.abc import Iterable, Sequence

from bot.play.read_only import ReadOnlyTable
from bot.play.table import Table
from bot.story.records import Review

_KEY = "numbers"
_MOST_NUMBERS = 200  # They start again only once nothing waits, which may be never.


def numbers(table: ReadOnlyTable) -> dict[int, str]:
    """Gives them as the latest list, and the notices since it, showed them."""
    stored = table.memo.values.get(_KEY)
    return {int(n): str(item) for n, item in stored.items()} if isinstance(stored, dict) else {}


async def number(table: Table, reviews: Iterable[Review], afresh: bool) -> dict[int, Review]:
    """Gives them the next numbers, or starts again from 1."""
    earlier = {} if afresh else numbers(table)
    numbered = dict(enumerate(reviews, max(earlier, default=0) + 1))
    if numbered:
        ids = earlier | {n: review.id for n, review in numbered.items()}
        newest = sorted(ids)[-_MOST_NUMBERS:]
        await table.keep(table.memo, _KEY, {str(n): ids[n] for n in newest})
    return numbered


async def of(table: Table, reviews: Sequence[Review]) -> dict[int, Review]:
    """Gives each the number that it was last shown with, or else a new one."""
    known = {review_id: n for n, review_id in numbers(table).items()}
    numbered = {known[review.id]: review for review in reviews if review.id in known}
    new = [review for review in reviews if review.id not in known]
    others_wait = table.current.view.books.reviews.keys() - {review.id for review in new}
    return numbered | await number(table, new, afresh=not (numbered or others_wait))
