"""A story's state as a viewpoint has it, with where each fact came from."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from pydantic import JsonValue

from bot.api.facts import with_secrets
from bot.api.reading.opened import WITH_COMMITS, Opened
from bot.api.reading.posts import Post, Quotation, how, quotations, turn_with_quotes
from bot.api.reading.viewpoints import OWN, Figure, figure
from bot.i18n import Language, Text, UserError, render
from bot.play.facts import describe, plain
from bot.play.values import wording
from bot.prompt.current_view import known_state
from bot.storage.browsing import Sieve
from bot.storage.outlines import Branch
from bot.story import amounts, secrecy
from bot.story.amounts import Gauge
from bot.story.audience import is_open, player
from bot.story.entries import Decided, Entry, Finalized, Written
from bot.story.records import Change, Commit
from bot.story.simulation.records import SUBJECT
from bot.story.state import Fact, State, may_know, segments
from bot.text.words import fold

_MOST_VALUES = 200  # Of one card.


@dataclass(frozen=True)
class SheetLine:
    about: Figure
    domain: str  # As in a path.
    heading: Text
    name: str  # It is empty where the domain is one fact, as a location is.
    value: str  # It is empty where the name says it all.
    gauge: Gauge | None
    toward: Figure | None  # For a relationship, whose `name` is then the feeling alone.
    is_secret: bool
    seems: str | None  # What the table takes it to be, if that differs.
    turns_left: int | None
    how: Text  # It names the approver, if there was one.
    quotations: tuple[Quotation, ...]
    revision: int
    path: str


@dataclass(frozen=True)
class ValueSheet:
    """Has a card's MVU values, each under its names."""

    about: Figure
    values: list[tuple[str, str]]
    left_out: int


@dataclass(frozen=True)
class Sheets:
    lines: list[SheetLine]  # Those of one subject are together.
    total: int
    cards: list[ValueSheet]


@dataclass(frozen=True)
class Provenance:
    what: tuple[Text, ...]
    how: Text
    reason: str
    at: int  # In Unix milliseconds.
    quotations: tuple[Quotation, ...]
    turn: int
    posts: list[Post]  # Its turn, as far as the viewpoint knows it, with the quotes marked.


def sheets(
    story: Opened, language: Language, domain: str, search: str, skip: int, limit: int
) -> Sheets:
    view, words = story.view, fold(search).split()
    seats, members = list(view.cast.seats), view.roster.members

    def place(subject: str) -> tuple[bool, bool, bool, int]:
        member = members.get(subject)
        is_minor, seat = (member.minor, member.seat) if member else (True, 0)
        return subject != story.viewpoint.subject, subject not in seats, is_minor, seat

    def is_wanted(subject: str, path: str, fact: Fact) -> bool:
        if domain and not path.startswith(f"/{domain}/"):
            return False
        parts = (view.roster.label(subject), describe.domain(path), plain.field(view, path))
        text = fold(render([*parts, plain.value(fact.value)], language)) if words else ""
        return all(word in text for word in words)

    known = _known(story)
    wanted = [
        (subject, path, known[subject][path])
        for subject in sorted(known, key=place)
        for path in sorted(known[subject], key=describe.sheet_order)
        if not (domain or words) or is_wanted(subject, path, known[subject][path])
    ]
    lines = [_line(story, language, *each) for each in wanted[skip : skip + limit]]
    is_last = skip + limit >= len(wanted)
    return Sheets(lines, len(wanted), [*_cards(story, words)] if is_last and not domain else [])


async def provenance(story: Opened, revision: int, about: str, path: str) -> Provenance:
    branch = story.branch()
    entry, commit = await _commit_at(story, branch, revision)
    body = entry.body
    if not (changes := _changes(story, entry, commit, about, path)):
        raise UserError("reading.no_such_fact")
    evidence = list(dict.fromkeys(each for change in changes for each in change.evidence))
    posts, until = [], entry.seq
    if isinstance(body, Finalized | Decided):
        until = next((each.seq for each in await story.about(branch, [body.turn])), until)
        quotes = [("", each) for each in evidence]
        posts = await turn_with_quotes(story, branch.until(until), body.turn, quotes)
    return Provenance(
        tuple(plain.item(story.view, change, State()) for change in changes),
        how(commit.source, commit.by),
        commit.reason or changes[-1].reason,
        entry.at,
        quotations(story, evidence),
        next((post.turn for post in posts if post.turn), story.outline.turn_at(until)),
        posts,
    )


async def _commit_at(story: Opened, branch: Branch, revision: int) -> tuple[Entry, Commit]:
    """Revisions rise along a branch, so it is halved until the commit is found."""
    while branch:
        middle = (branch.first + branch.last) // 2
        found = await _first_commit(story, branch.since(middle))
        if found and found[1].revision == revision:
            return found
        is_later = found and found[1].revision < revision
        branch = branch.since(found[0].seq + 1) if found and is_later else branch.until(middle - 1)
    raise UserError("reading.no_such_fact")


async def _first_commit(story: Opened, stretch: Branch) -> tuple[Entry, Commit] | None:
    async for entry in story.along(stretch, Sieve(WITH_COMMITS, "commit"), False, 2):
        match body := entry.body:
            case Finalized() | Decided(skipped=False) | Written(skipped=False) if body.commit:
                return entry, body.commit
    return None


def _changes(story: Opened, entry: Entry, commit: Commit, about: str, path: str) -> list[Change]:
    """Gives those that wrote a fact which is on the viewpoint's sheets, or which it witnessed."""
    known = _known(story)
    return [
        change
        for change in commit.changes
        if figure(story.table, change.subject).key == about
        and f"{path}/".startswith(f"{change.path}/")
        and (
            secrecy.may_read(story.viewpoint.witness, change, entry.audience)
            or getattr(known.get(change.subject, {}).get(path), "commit", "") == commit.id
        )
    ]


def _known(story: Opened) -> dict[str, dict[str, Fact]]:
    view, viewpoint = story.view, story.viewpoint
    state = view.books.state
    if viewpoint.is_all_knowing:
        return state.subjects
    if viewpoint.subject in view.cast.seats:
        return known_state(story.table.scene(viewpoint.subject)).subjects
    if viewpoint.subject.startswith(SUBJECT):
        return {key: facts for key, facts in state.subjects.items() if key == viewpoint.subject}
    known = state.known_to(viewpoint.witness).subjects
    return with_secrets(view, known) if viewpoint.key == OWN else known


def _line(story: Opened, language: Language, subject: str, path: str, fact: Fact) -> SheetLine:
    view, (domain, *names) = story.view, segments(path)
    name, value = (
        render(plain.field(view, path), language),
        render(plain.value(fact.value), language),
    )
    toward = None
    if domain == "relationship" and names:
        toward = figure(story.table, view.roster.find(names[0]) or names[0])
        name = render(plain.aspect(names[1:]), language)
    if name and fact.value is True:
        value = ""
    elif plain.is_its_full_name(path, fact.value):
        name, value = value, ""
    seen = next((each for each in fact.seeming if is_open(each.audience)), None)
    everyone = player(reads_minds=story.table.options.open_minds)
    return SheetLine(
        about=figure(story.table, subject),
        domain=domain,
        heading=describe.domain(path),
        name=name,
        value=value,
        gauge=amounts.gauge_at(path, fact.value),
        toward=toward,
        is_secret=not may_know(everyone, subject, path, fact.audience),
        seems=render(plain.value(seen.value), language) if seen else None,
        turns_left=fact.turns_left(view.turns, view.table_turns),
        how=how(fact.source, fact.by),
        quotations=quotations(story, fact.evidence),
        revision=fact.revision,
        path=path,
    )


def _cards(story: Opened, words: Sequence[str]) -> Iterator[ValueSheet]:
    """Personas who share a tree have it listed once. A moderator knows what its keeper does."""
    view, viewpoint, trees = story.view, story.viewpoint, dict(story.view.books.values)
    for persona in view.cast.seats if trees else ():
        if held := trees.pop(story.table.scene(persona).values_owner, None):
            is_moderators = viewpoint.key == OWN or viewpoint.is_all_knowing
            tree = held.known_to(persona if is_moderators else viewpoint.subject)
            values = [
                (name, value)
                for name, value in _leaves(wording.as_shown(tree), ())
                if all(
                    word in fold(f"{view.roster.label(persona)} {name} {value}") for word in words
                )
            ]
            if values:
                left_out = max(len(values) - _MOST_VALUES, 0)
                yield ValueSheet(figure(story.table, persona), values[:_MOST_VALUES], left_out)


def _leaves(item: JsonValue, names: tuple[str, ...]) -> Iterator[tuple[str, str]]:
    if isinstance(item, dict) and item:
        for name, inner in item.items():
            yield from _leaves(inner, (*names, name))
    elif names:
        yield " › ".join(names), wording.value(item)
