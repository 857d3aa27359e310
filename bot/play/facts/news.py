"""What the whole channel may be told of one turn's facts."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from bot.play.facts import queue_limit
from bot.play.read_only import ReadOnlyTable
from bot.play.values import wording
from bot.storage import branches
from bot.story import amounts, secrecy
from bot.story.audience import Audience, player
from bot.story.entries import Body, Decided, Finalized
from bot.story.records import Change, Commit, Minor, Review, TurnStatus, Update
from bot.story.simulation.records import Roll, Ticked
from bot.story.state import Lapse, State, may_know

# In replies. A queue is mentioned once it has been left so long, and then at this interval.
_LEFT_FOR, _REMIND_EVERY = 10, 20


@dataclass
class News:
    turn: str
    slot: str
    number: int = 0
    applied: list[Change | Update] = field(default_factory=list)
    lapses: list[Lapse] = field(default_factory=list)
    rolls: list[Roll] = field(default_factory=list)
    waiting: list[Review] = field(default_factory=list)
    decided: list[tuple[Review, Decided]] = field(default_factory=list)
    rewound: int = 0  # Items that were waiting when their turn left the branch.
    status: TurnStatus = "finalized"
    backlog: int = 0  # Items of earlier turns, when it is time to mention them.
    turned_away: bool = False  # There was no room for something to wait.
    minors: list[Minor] = field(default_factory=list)  # The story may not have met them yet.
    after: State | None = None  # What the turn will leave, where that moves a gauge.


async def read(table: ReadOnlyTable, turn_id: str, slot: str) -> News:
    """Gives the news of a turn that is in the ledger, as it stands on the current branch."""
    entries = await table.services.database.run(branches.referring_to, table.current.id, turn_id)
    news, books = begun(table, turn_id, slot), table.current.view.books
    stored = {e.body.review: e.body for e in entries if isinstance(e.body, Decided)}
    for entry in entries:
        assert entry.body
        add(table, news, entry.body, entry.audience)
    # The books remember only the latest decisions. An earlier one stands if its turn does.
    history = table.current.view.history
    is_older = bool(entries and history and entries[0].at < history.times[0])
    stands = is_older or history.place_of(turn_id) is not None
    proposed, news.waiting = news.waiting, []
    for review in proposed:
        written = stored.get(review.id)
        if review.id in books.reviews:
            news.waiting.append(books.reviews[review.id])
        elif decision := books.decisions.get(review.id) or (written if stands else None):
            if decision.accepted and written and (commit := written.commit):  # It may be amended.
                review = review.amended(commit.items[0], commit.changes[1:])
            news.decided.append((review, decision))
        else:
            news.rewound += 1
    return news


def begun(table: ReadOnlyTable, turn_id: str, slot: str, lapses: Iterable[Lapse] = ()) -> News:
    """Gives the news of a turn before anything has come of its proposal."""
    everyone = player(reads_minds=table.options.open_minds)
    ended = table.current.view.books.lapses.get(turn_id, lapses)
    seen = [each for each in ended if may_know(everyone, each.subject, each.path, each.audience)]
    return News(turn_id, slot, lapses=seen)


def add(table: ReadOnlyTable, news: News, body: Body, audience: Audience) -> None:
    """Adds what one of the turn's entries tells, which need not have been recorded yet."""
    if isinstance(body, Ticked):
        news.rolls = [roll for roll in body.rolls if roll.seen]
    if not isinstance(body, Finalized):
        return
    everyone = player(reads_minds=table.options.open_minds)
    news.number = body.turn_number
    news.minors += body.minors
    news.waiting += [review for review in body.reviews if review.notice]
    if everyone.knows(audience):
        changes: Sequence[Change] = body.commit.changes if body.commit else ()
        news.applied += [each for each in changes if secrecy.may_read(everyone, each, audience)]
        updates = body.commit.updates if body.commit else ()
        news.applied += [each for each in updates if not wording.is_hidden(each)]
        if body.source != "tick" and (body.source != "repair" or body.status == "finalized"):
            news.status = body.status
        news.after = _foreseen(table, body.commit, audience) if body.commit else None
        news.backlog = _backlog(table, body)
        news.turned_away = any(issue.code == queue_limit.FULL for issue in body.issues)


def _foreseen(table: ReadOnlyTable, commit: Commit, audience: Audience) -> State | None:
    """Gives None for a commit that is recorded already, or that moves no gauge."""
    view = table.current.view
    held = (view.books.state.value(c.subject, c.path) for c in commit.changes if c.relative)
    if commit.revision <= view.books.revision or not any(map(amounts.gauge_in, held)):
        return None
    state = view.books.state.copy()
    for change in commit.changes:
        state.apply(change, commit, view.turns, audience, view.cast.founders)
    return state


def _backlog(table: ReadOnlyTable, result: Finalized) -> int:
    reviews = table.current.view.books.reviews.values()
    left_for = result.turn_number - next(iter(reviews)).turn_number if reviews else 0
    is_time = left_for >= _LEFT_FOR and (left_for - _LEFT_FOR) % _REMIND_EVERY == 0
    return sum(review.turn_number < result.turn_number for review in reviews) if is_time else 0
