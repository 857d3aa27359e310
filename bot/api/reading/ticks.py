"""A simulation's ticks: the list of them, and each one's report."""

from dataclasses import dataclass

from bot.api import reading_rights
from bot.api.reading.opened import Opened
from bot.api.reading.posts import Post, turn_with_quotes
from bot.api.reading.viewpoints import Figure, figure
from bot.i18n import Text, UserError
from bot.metering.account import Bill
from bot.play.facts import describe, plain
from bot.play.simulation.requests import roll_line
from bot.storage.browsing import Sieve
from bot.story.entries import Finalized
from bot.story.simulation.guard import secrets_of
from bot.story.simulation.records import PLAYERS, Part, Ticked
from bot.story.state import State

_TICKED = Sieve(("ticked",))


@dataclass(frozen=True)
class ListedTick:
    """Tells no more than the manuscript does, since a moderator may be playing."""

    position: int
    number: int
    title: str
    time: str  # In the story.
    at: int  # In Unix milliseconds.


@dataclass(frozen=True)
class Ticks:
    ticks: list[ListedTick]  # Newest first.
    earlier: int | None  # Give it as `until` for the next page.


@dataclass(frozen=True)
class Leak:
    secret: str
    to: str  # A subject's name. It is empty for the whole table.


@dataclass(frozen=True)
class Report:
    """Holds secrets and thoughts."""

    tick: Ticked
    posts: list[Post]  # What the table read.
    parts: list[tuple[Figure, Part]]
    rolls: list[Text]
    changes: list[Text]
    refused: list[Text]
    reveals: list[Leak]
    caught: list[Leak]  # By the guard.
    cost: Text
    previous: int | None  # The positions of the ticks beside it.
    next: int | None


async def ticks(story: Opened, until: int | None, limit: int) -> Ticks:
    branch, found = story.branch(), list[ListedTick]()
    stretch = branch if until is None else branch.until(until)
    async for entry in story.along(stretch, _TICKED, at_once=limit + 1):
        if len(found) == limit:
            return Ticks(found, entry.seq)
        tick = entry.body
        assert isinstance(tick, Ticked)
        found.append(ListedTick(entry.seq, tick.number, tick.title, tick.time, entry.at))
    return Ticks(found, None)


async def report(story: Opened, position: int) -> Report:
    table, view, branch = story.table, story.view, story.branch()
    reading_rights.check(table, reading_rights.files_in_play(table))
    entry = (await story.at([position])).get(position) if position in branch else None
    if not (entry and isinstance(tick := entry.body, Ticked)):
        raise UserError("reading.no_such_place")
    results = [each.body for each in await story.about(branch, [tick.turn])]
    finalized = [each for each in results if isinstance(each, Finalized)]
    waiting = [review for review in view.books.reviews.values() if review.turn == tick.turn]
    commits = [commit for each in results if (commit := getattr(each, "commit", None))]
    simulation = view.simulation
    secrets = {secret.id: secret.text for secret in secrets_of(simulation)}
    names = {key: subject.name for key, subject in simulation.subjects.items()}

    def leak(secret: str, reader: str) -> Leak:
        return Leak(
            secrets.get(secret, secret), "" if reader == PLAYERS else names.get(reader, reader)
        )

    bill = Bill(**tick.cost).describe(table.services.settings.currency)
    previous = await anext(story.along(branch.until(position - 1), _TICKED, at_once=2), None)
    following = await anext(story.along(branch.since(position + 1), _TICKED, False, 2), None)
    return Report(
        tick=tick,
        posts=await turn_with_quotes(story, branch.until(position), tick.turn, []),
        parts=[(figure(table, simulation.key_of(part.subject)), part) for part in tick.parts],
        rolls=[
            *map(roll_line, tick.rolls),
            *(Text("dice.unrolled", formula=formula) for formula in tick.unrolled),
        ],
        changes=[
            *(plain.item(view, item, State()) for commit in commits for item in commit.items),
            *(Text("state.waiting", what=plain.review(view, review)) for review in waiting),
        ],
        refused=[
            Text(f"issue.{issue.code}", detail=describe.safe(issue.detail))
            for result in finalized
            for issue in result.issues
            if issue.kind != "review"
        ],
        reveals=[leak(each.secret, each.to) for each in tick.reveals],
        caught=[leak(*each.partition(" → ")[::2]) for each in tick.caught],
        cost=Text("sim.cost", bill=bill, seconds=f"{tick.milliseconds / 1000:.1f}"),
        previous=previous.seq if previous else None,
        next=following.seq if following else None,
    )
