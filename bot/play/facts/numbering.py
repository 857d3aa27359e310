"""The numbers by which a channel's moderators name what waits for review.

An item keeps its number for as long as it waits. They start again from 1 once nothing does.
"""

from collections.abc import Iterable, Sequence

from bot.play.read_only import ReadOnlyTable
from bot.play.table import Table
from bot.story.records import Review

_KEY = "numbers"
_MOST_PAST_NUMBERS = 200  # Of items that are decided, or on another branch and may come back.


def numbers(table: ReadOnlyTable) -> dict[int, str]:
    """Gives them as notices and lists have shown them."""
    stored = table.memo.values.get(_KEY)
    return {int(n): str(item) for n, item in stored.items()} if isinstance(stored, dict) else {}


async def number(table: Table, reviews: Iterable[Review], afresh: bool) -> dict[int, Review]:
    """Gives them the next numbers, or starts again from 1."""
    earlier = {} if afresh else numbers(table)
    numbered = dict(enumerate(reviews, max(earlier, default=0) + 1))
    if numbered:
        waiting = table.current.view.books.reviews
        past = sorted(n for n, review_id in earlier.items() if review_id not in waiting)
        forgotten = set(past[:-_MOST_PAST_NUMBERS])
        ids = earlier | {n: review.id for n, review in numbered.items()}
        await table.keep(table.memo, _KEY, {str(n): ids[n] for n in ids if n not in forgotten})
    return numbered


async def of(table: Table, reviews: Sequence[Review]) -> dict[int, Review]:
    """Gives each the number that it was last shown with, or else a new one."""
    if not reviews:
        return {}
    known = {review_id: n for n, review_id in numbers(table).items()}
    numbered = {known[review.id]: review for review in reviews if review.id in known}
    new = [review for review in reviews if review.id not in known]
    others_wait = table.current.view.books.reviews.keys() - {review.id for review in new}
    return numbered | await number(table, new, afresh=not (numbered or others_wait))
