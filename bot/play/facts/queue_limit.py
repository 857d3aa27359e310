"""How much may wait for review in one story."""

import dataclasses

from bot.story.books import Books
from bot.story.records import Issue
from bot.story.validator import Verdict

MOST_WAITING = 500  # Every turn, list and checkpoint carries them.
FULL = "queue_full"


def within_limit(verdict: Verdict, books: Books) -> Verdict:
    """Refuses the new items that there is no room for. Those that wait already all stay."""
    room = max(0, MOST_WAITING - len(books.reviews))
    surplus = {review.alias for review in verdict.reviews[room:]}
    issues = [
        Issue(kind="conflict", code=FULL, item=issue.item, detail=str(MOST_WAITING))
        if issue.kind == "review" and issue.detail in surplus
        else issue
        for issue in verdict.issues
    ]
    return dataclasses.replace(verdict, reviews=verdict.reviews[:room], issues=issues)
