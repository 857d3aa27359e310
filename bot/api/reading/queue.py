"""What waits for a moderator, turn by turn, beside the words that it rests on."""

from collections import defaultdict
from dataclasses import dataclass

from pydantic import JsonValue

from bot.api.reading.opened import Opened
from bot.api.reading.posts import Post, Quotation, quotations, turn_with_quotes
from bot.api.reviews import version_of
from bot.i18n import Text
from bot.play.facts import describe, plain, reviews
from bot.story import amendments
from bot.story.records import Change, Review

_MOST_TURNS, _MOST_ITEMS = 10, 40  # On a page. A turn's items are never parted.


@dataclass(frozen=True)
class Waiting:
    id: str
    version: str  # It changes when the item is amended.
    number: int  # As in the chat. It is also the label of its quotes' marks.
    what: Text
    is_weighty: bool
    is_secret: bool
    can_be_accepted: bool  # Otherwise it must be amended first, and a warning says why.
    warnings: list[Text]
    reason: str  # The model's.
    now: object | None  # The present value, for `render`, where the item would change one.
    proposed_as: Text | None  # It has been amended.
    quotations: tuple[Quotation, ...]
    fields: dict[str, JsonValue]  # Those that an amendment can change, as they stand.


@dataclass(frozen=True)
class WaitingTurn:
    number: int
    items: list[Waiting]
    posts: list[Post]  # There are none of a whisper that the viewpoint does not know.
    link: str | None  # To the turn in the chat.


@dataclass(frozen=True)
class Queue:
    turns: list[WaitingTurn]  # Oldest first.
    page: int
    pages: int
    total: int  # Items, on all pages.


def pages_of(waiting: list[Review]) -> list[list[Review]]:
    by_turn: dict[str, list[Review]] = defaultdict(list)
    for review in waiting:
        by_turn[review.turn].append(review)
    pages: list[list[Review]] = [[]]
    for items in by_turn.values():
        turns, count = len({each.turn for each in pages[-1]}), len(pages[-1]) + len(items)
        if pages[-1] and (turns == _MOST_TURNS or count > _MOST_ITEMS):
            pages.append([])
        pages[-1] += items
    return pages


async def turns_of(story: Opened, numbered: dict[int, Review]) -> list[WaitingTurn]:
    by_turn: dict[str, dict[int, Review]] = defaultdict(dict)
    for number, review in sorted(numbered.items(), key=lambda p: (p[1].turn_number, p[0])):
        by_turn[review.turn][number] = review
    branch, table, turns = story.branch(), story.table, []
    results = await story.about(branch, by_turn)
    ends = {getattr(entry.body, "turn", ""): entry.seq for entry in reversed(results)}
    for turn_id, items in by_turn.items():
        quotes = [(str(n), each) for n, review in items.items() for each in review.item.evidence]
        up_to_it = branch.until(ends.get(turn_id, branch.last))
        first = next(iter(items.values()))
        turns.append(
            WaitingTurn(
                first.turn_number,
                [_waiting(story, number, review) for number, review in items.items()],
                await turn_with_quotes(story, up_to_it, turn_id, quotes),
                table.platform.link(table.place, first.message_id) if first.message_id else None,
            )
        )
    return turns


def _waiting(story: Opened, number: int, review: Review) -> Waiting:
    view, item = story.view, review.item
    held = view.books.state.value(item.subject, item.path) if isinstance(item, Change) else None
    return Waiting(
        id=review.id,
        version=version_of(review),
        number=number,
        what=plain.review(view, review),
        is_weighty=review.risk == "high",
        is_secret=reviews.is_secret(story.table, review),
        can_be_accepted=not describe.obstacle(view, review),
        warnings=describe.warnings(view, review),
        reason=getattr(item, "reason", ""),
        now=None if held is None else plain.value(held),
        proposed_as=plain.item(view, review.original) if review.original else None,
        quotations=quotations(story, item.evidence),
        fields=amendments.editable(view, review),
    )
