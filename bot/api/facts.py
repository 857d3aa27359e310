"""Reading a story's facts, and writing them by hand. A moderator needs no quote, and no review."""

from collections.abc import AsyncIterator, Callable, Container, Mapping, Sequence
from dataclasses import dataclass
from typing import Annotated, TypeVar

from pydantic import BaseModel, ConfigDict, JsonValue, StringConstraints

from bot.api.operations import Operations, everyone_at, refusals_as_errors
from bot.i18n import UserError
from bot.play import casting
from bot.play.facts import describe, news, reviews
from bot.play.table import Table
from bot.storage import replay
from bot.storage.ledger import new_id
from bot.story import proposal, secrecy, state, targets
from bot.story.audience import OPENLY, Audience, is_open
from bot.story.entries import Archived, Decided, Finalized, Written
from bot.story.recaps import recap
from bot.story.records import Change, Commit, Issue, Item, Memory, Review, Source
from bot.story.simulation.records import ENTITY, SUBJECT
from bot.story.state import Fact
from bot.story.targets import Refused
from bot.story.validator import event_from, parse
from bot.story.view import View
from bot.text.words import suggestion

Json = Mapping[str, JsonValue]
Fields = TypeVar("Fields", bound=BaseModel)
_STRICT = ConfigDict(extra="forbid")  # A person's typo should be named, where a model's is let go.


class _Set(proposal.ChangeFields):
    model_config = _STRICT
    path: Annotated[str, StringConstraints(max_length=400)]


class _Correction(_Set):
    reason: proposal.Summary
    corrects_commit_id: proposal.Name = ""


class _Event(proposal.EventFields):
    model_config = _STRICT
    reason: proposal.Sentence = ""


class _Memory(proposal.MemoryFields):
    model_config = _STRICT
    subject: proposal.Name = ""
    event_id: proposal.Name = ""
    reason: proposal.Sentence = ""


@dataclass(frozen=True)
class Sheet:
    facts: dict[str, dict[str, Fact]]  # By subject, and then by path.
    names: dict[str, str]  # Of the subjects.
    is_secret: bool  # It has something that the whole channel may not know.


@dataclass(frozen=True)
class TurnFacts:
    number: int
    recorded: tuple[Item, ...]
    waiting: tuple[Review, ...]  # Secret ones are left out, unless a moderator is asking.
    secrets_waiting: int
    doubts: tuple[str, ...]  # These, and the details of refusals, are for moderators.
    refused: tuple[Issue, ...]
    is_secret: bool
    decided: tuple[tuple[Review, Decided], ...] = ()  # As they were decided, less any secrets.


@dataclass(frozen=True)
class Recorded:
    item: Item  # A change has the value that it replaced, unless that was a secret.
    is_secret: bool


@dataclass(frozen=True)
class Archive:
    events: int
    memories: int
    repeats: int  # These were merged.


class Facts(Operations):
    """What is written by hand takes the JSON fields of its command, as docs/state.md has them."""

    async def sheet(self, who: str = "") -> Sheet:
        """Gives one subject's state, or everyone's, as the asker knows it.

        A moderator knows the secrets too.
        """
        async with self._as_anyone() as table:
            view = table.current.view
            facts = view.books.state.known_to(self._reader(table)).subjects
            if table.is_moderator(self._person):
                facts = with_secrets(view, facts)
            public = view.books.state.known_to(everyone_at(table)).subjects
            if not who:
                return Sheet(facts, {key: view.roster.label(key) for key in facts}, facts != public)
            is_moderator = table.is_moderator(self._person)
            met = {*facts, *(view.cast.minors if is_moderator else ())}
            subject = self._subject_named(view, who, met)
            name = view.roster.label(subject) if subject in view.roster.members else ""
            return Sheet(
                {subject: facts[subject]} if subject in facts else {},
                {subject: name or self._player_name(table)},
                facts.get(subject) != public.get(subject),
            )

    async def of_turn(self, number: int | None = None) -> TurnFacts:
        """Gives what came of a recent turn that the asker witnessed: by default, the last."""
        async with self._as_anyone() as table:
            books, reader = table.current.view.books, self._reader(table)
            for result in reversed(books.recent.values()):
                audience = books.recent_audiences[result.turn]
                if number in (None, result.turn_number) and reader.knows(audience):
                    return await self._turn_facts(table, result, audience)
            raise UserError("state.no_such_turn")

    async def set(self, change: Json) -> Recorded:
        return (await self.set_all([change]))[0]

    async def set_all(self, changes: Sequence[Json]) -> list[Recorded]:
        """Writes the changes in order, or none of them if one is refused."""
        async with self._as_moderator() as table:
            if not 0 < len(changes) <= proposal.MAX_ITEMS:
                raise UserError("words.too_many", most=proposal.MAX_ITEMS)
            now, items = table.current.view.books.state.copy(), []
            for wanted in (_read(_Set, change) for change in changes):
                items.append(item := _change(table, wanted, now))
                now.rehearse(item)
            return [await self._write(table, "manual", item, item.reason) for item in items]

    async def correct(self, change: Json) -> Recorded:
        """Does as `set`, and notes which commit was wrong."""
        async with self._as_moderator() as table:
            wanted = _read(_Correction, change)
            item = _change(table, wanted, table.current.view.books.state)
            if corrects := wanted.corrects_commit_id:
                await _check_id(table, corrects, lambda commit: [commit.id])
            elif facts := table.current.view.books.state.at(item.subject, item.path).values():
                corrects = max(facts, key=lambda fact: fact.revision).commit
            else:
                raise UserError("state.nothing_to_correct", path=describe.safe(item.path))
            return await self._write(table, "correction", item, wanted.reason, corrects)

    async def add_event(self, event: Json) -> Recorded:
        async with self._as_moderator() as table:
            wanted = _read(_Event, event)
            item = event_from(wanted, f"evt-{new_id()}", table.current.view.roster)
            return await self._write(table, "manual", item, wanted.reason)

    async def add_memory(self, memory: Json) -> Recorded:
        async with self._as_moderator() as table:
            wanted, view = _read(_Memory, memory), table.current.view
            if event_id := wanted.event_id:
                await _check_id(table, event_id, lambda commit: [each.id for each in commit.events])
            with refusals_as_errors():
                owner = targets.subject_named(wanted.subject, view.cast.founders[0], view.roster)
            item = Memory(
                id=f"mem-{new_id()}",
                owner=owner,
                summary=wanted.summary,
                event=event_id or None,
                keys=tuple(wanted.retrieval_keys),
            )
            return await self._write(table, "manual", item, wanted.reason)

    async def archive(self) -> Archive:
        """Gathers the branch's events and memories into one entry, without repeats."""
        async with self._as_moderator() as table:
            commits = [commit async for commit in _commits(table)][::-1]
            events = [event for commit in commits for event in commit.events]
            memories = [memory for commit in commits for memory in commit.memories]
            body = Archived(
                events=tuple({recap(event, 0).gist: event for event in events}.values()),
                memories=tuple({recap(memory, 0).gist: memory for memory in memories}.values()),
            )
            # It has what each witnessed, so it is for none. The checkpoint spares replays it.
            await table.record(body, audience=(), checkpoint=True)
            kept = len(body.events), len(body.memories)
            return Archive(*kept, repeats=len(events) + len(memories) - sum(kept))

    def _subject_named(self, view: View, who: str, met: Container[str]) -> str:
        """Admits to no minor character or simulated subject of whom the asker knows nothing."""
        known = {
            subject: member.label
            for subject, member in view.roster.members.items()
            if subject in met or not (member.minor or subject.startswith((SUBJECT, ENTITY)))
        }
        if (found := view.roster.identify(who)) in known or who == self._person.id:
            return found or who
        hint = suggestion(who, known.values())
        raise UserError("sheet.nobody", name=describe.safe(who, 40), hint=hint)

    async def _turn_facts(self, table: Table, result: Finalized, audience: Audience) -> TurnFacts:
        """The model's doubts and slips may tell a secret, so a player gets only their kinds."""
        reader, is_moderator = self._reader(table), table.is_moderator(self._person)
        recorded = tuple(
            item
            for item in (result.commit.items if result.commit else ())
            if is_moderator or secrecy.may_read(reader, item, audience)
        )
        pending = [r for r in table.current.view.books.reviews.values() if r.turn == result.turn]
        waiting = tuple(r for r in pending if is_moderator or not reviews.is_secret(table, r))
        told = await news.read(table, result.turn, "")
        decided = tuple(
            d for d in told.decided if is_moderator or not reviews.is_secret(table, d[0])
        )
        refused = tuple(
            issue if is_moderator else issue.model_copy(update={"detail": "", "summary": ""})
            for issue in result.issues
            if issue.kind != "review"
        )
        doubts, everyone = result.uncertainties if is_moderator else (), everyone_at(table)
        is_secret = (
            not is_open(audience)
            or bool(is_moderator and (doubts or refused))
            or any(
                reviews.is_secret(table, review) for review in (*waiting, *(r for r, _ in decided))
            )
            or not all(secrecy.may_read(everyone, item, audience) for item in recorded)
        )
        hidden = len(pending) - len(waiting)
        return TurnFacts(
            result.turn_number, recorded, waiting, hidden, doubts, refused, is_secret, decided
        )

    async def _write(
        self, table: Table, source: Source, item: Item, reason: str, corrects: str | None = None
    ) -> Recorded:
        about = item.subject if isinstance(item, Change) else getattr(item, "owner", "")
        named = state.segments(item.path) if isinstance(item, Change) else ()
        await casting.keep_minors(table, about, *named)
        view, by = table.current.view, reviews.moderator(self._person)
        shown = _with_former_value(view, item)
        commit = view.books.draft(f"commit-{new_id()}", source, [item], by, reason, corrects)
        # Whom it is about knows it too, even while away.
        is_away = about in view.cast.seats and about not in view.cast.present
        audience = (OPENLY, *view.cast.present, about) if is_away else view.cast.audience
        is_leaders = about.startswith((SUBJECT, ENTITY))  # A simulation's state is its leader's.
        await table.record(Written(commit=commit), audience=() if is_leaders else audience)
        return Recorded(
            shown, is_leaders or not secrecy.may_read(everyone_at(table), item, audience)
        )


def with_secrets(view: View, known: dict[str, dict[str, Fact]]) -> dict[str, dict[str, Fact]]:
    """Gives the state as a moderator's sheet has it, from what they know as a player."""
    facts = dict(known)
    for subject, paths in view.books.state.subjects.items():
        # A simulation's secrets are in its report, as its moderator may be playing.
        if not subject.startswith((SUBJECT, ENTITY)):
            true = {path: fact for path, fact in paths.items() if fact.source != "tick"}
            facts |= {subject: facts.get(subject, {}) | true} if true else {}
    return facts


def _read(model: type[Fields], given: Json) -> Fields:
    with refusals_as_errors():
        return parse(model, dict(given))


def _change(table: Table, wanted: _Set, now: state.State) -> Change:
    view, path = table.current.view, wanted.path.strip()
    roster = view.roster
    names = state.segments("/" + path.strip("/")) if "/" in path else path.split(".")
    with refusals_as_errors():
        subject = targets.subject_named(wanted.subject, view.cast.founders[0], roster)
        change = targets.change_to(names, wanted, subject, roster, now)
        is_void = change.relative and now.value(subject, change.path) is now.outcome(change) is None
        if code := "nothing_to_remove" if is_void else now.conflict(change):
            raise Refused("conflict", code, targets.holding(now, change))
    return change


def _with_former_value(view: View, item: Item) -> Item:
    if not isinstance(item, Change) or item.relative:
        return item
    now = view.books.state
    former = None if now.hides(item) else now.value(item.subject, item.path)
    return item.model_copy(update={"before": former})


async def _commits(table: Table) -> AsyncIterator[Commit]:
    """Gives all of the branch's, newest first."""
    story, kinds = table.current, ("finalized", "decided", "written")
    async for entry in replay.read_branch(table.services.database, story.id, story.head, kinds):
        commit = getattr(entry.body, "commit", None)
        if commit and not getattr(entry.body, "skipped", False):
            yield commit


async def _check_id(table: Table, wanted: str, ids: Callable[[Commit], list[str]]) -> None:
    async for commit in _commits(table):
        if wanted in ids(commit):
            return
    raise UserError("state.unknown_id", id=describe.safe(wanted))
