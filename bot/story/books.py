"""The part of the reducer that keeps a branch's facts: state, events, memories and reviews."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Literal, TypeVar

from bot.story import amounts
from bot.story.audience import OPENLY, Audience, is_open, is_player
from bot.story.entries import Amended, CorruptStory, Decided, Finalized
from bot.story.lore import Learnt, with_entry
from bot.story.recaps import Recap, recap
from bot.story.records import (
    Attempt,
    Change,
    Commit,
    Event,
    Item,
    Lore,
    Memory,
    Moderator,
    Record,
    Review,
    Source,
    TurnStatus,
    Update,
)
from bot.story.state import Lapse, State
from bot.story.values import Values
from bot.text.words import Words

# What is kept at hand for prompts and reports. All of it stays in the ledger.
MAX_EVENTS = MAX_MEMORIES = 300
_MAX_DECISIONS = 100
_MAX_OPEN_TURNS = 20
_MAX_AUDIT = 30
_MAX_RECENT = 10
_MAX_REJECTED = 10
_MAX_HANDED_OVER = 30

Key = TypeVar("Key")
Kept = TypeVar("Kept")


@dataclass
class OpenTurn:
    """A turn whose facts are not in the story: awaiting its sidecar, or open to repair."""

    number: int
    revision: int  # The story's, when the turn was played.
    seqs: list[int]  # The messages answered, then the reply.
    attempt: Attempt
    status: TurnStatus | Literal["pending"] = "pending"
    repair_reviews: list[str] = field(default_factory=list)
    audience: Audience = None


@dataclass(frozen=True)
class Occasion:
    """When an entry is applied, and who knows of it."""

    turn: int
    audience: Audience = None
    founders: tuple[str, ...] = ()
    table_turn: int = 0
    at: int = 0


class AuditLine(Record):
    turn: int
    source: Source
    status: TurnStatus
    attempt: Attempt
    written: int
    pending: int
    refused: int


@dataclass
class Books:
    revision: int = 0
    state: State = field(default_factory=State)
    events: list[Recap] = field(default_factory=list)
    memories: list[Recap] = field(default_factory=list)
    reviews: dict[str, Review] = field(default_factory=dict)
    decisions: dict[str, Decided] = field(default_factory=dict)
    open_turns: dict[str, OpenTurn] = field(default_factory=dict)
    recent: dict[str, Finalized] = field(default_factory=dict)  # The last turns with any news.
    audit: list[AuditLine] = field(default_factory=list)
    totals: dict[str, int] = field(default_factory=dict)
    recent_audiences: dict[str, Audience] = field(default_factory=dict)
    lapses: dict[str, tuple[Lapse, ...]] = field(default_factory=dict)  # By the latest turns.
    rejected: list[Review] = field(default_factory=list)  # The latest, which models are told of.
    values: dict[str, Values] = field(default_factory=dict)  # By owner.
    lore: list[Learnt] = field(default_factory=list)

    def total(self, name: str) -> int:
        return self.totals.get(name, 0)

    def draft(
        self,
        commit_id: str,
        source: Source,
        items: Sequence[Item],
        by: Moderator | None = None,
        reason: str = "",
        corrects: str | None = None,
        hashed: bool = True,
    ) -> Commit:
        """The commit that would write these items next.

        Hashing reads the whole state, so in a run of commits the last vouches for the others.
        """
        changes = tuple(item for item in items if isinstance(item, Change))
        return Commit(
            id=commit_id,
            source=source,
            revision=self.revision + 1,
            state_hash=self.state.after(changes).hash() if hashed else "",
            events=tuple(item for item in items if isinstance(item, Event)),
            changes=changes,
            memories=tuple(item for item in items if isinstance(item, Memory)),
            updates=tuple(item for item in items if isinstance(item, Update)),
            by=by,
            reason=reason,
            corrects=corrects,
            lore=tuple(item for item in items if isinstance(item, Lore)),
        )

    def commit(self, commit: Commit, when: Occasion) -> None:
        for change in commit.changes:
            self.state.apply(
                change, commit, when.turn, when.audience, when.founders, when.table_turn
            )
        self.update(commit.updates, when.audience)
        self.revision += 1
        agrees = not commit.state_hash or commit.state_hash == self.state.hash()
        if commit.revision != self.revision or not agrees:
            raise CorruptStory(f"{commit.id} does not follow from the state before it")
        told_at = 0 if commit.by else when.at
        self.events += [recap(e, self.revision, when.audience, told_at) for e in commit.events]
        self.memories += [recap(m, self.revision, None, told_at) for m in commit.memories]
        self._count(
            events=len(commit.events), changes=len(commit.changes), memories=len(commit.memories)
        )
        while len(self.events) > MAX_EVENTS:  # The slightest of the older half makes room.
            older = [event.importance for event in self.events[: MAX_EVENTS // 2]]
            del self.events[older.index(min(older))]
        del self.memories[:-MAX_MEMORIES]
        for entry in commit.lore:
            self.lore = with_entry(self.lore, entry, when.audience)

    def merge(self, double: str, subject: str) -> None:
        """Gives a subject the facts and the memories that were recorded under another name."""

        def moved(item: Recap) -> Recap:
            audience = item.audience and tuple(subject if n == double else n for n in item.audience)
            return replace(item, audience=audience)

        self.state.merge(double, subject)
        self.events = list(map(moved, self.events))
        self.memories = [
            replace(moved(each), topic=subject) if each.topic == double else each
            for each in self.memories
        ]

    def hand_over(self, persona: str, names: Sequence[str], founders: tuple[str, ...]) -> None:
        """Lets a minor character who takes a seat know its own state, its deeds and common lore.

        It does not learn of a secret that a player has about it.
        """

        def widened(audience: Audience) -> Audience:
            return (*((OPENLY, *founders) if audience is None else audience), persona)

        facts = self.state.subjects.get(persona, {})
        for path, fact in facts.items():
            if is_open(fact.audience) or not any(map(is_player, fact.audience or ())):
                facts[path] = fact.model_copy(update={"audience": widened(fact.audience)})
        named = Words(names)
        deeds = [e for e in self.events if is_open(e.audience) and named.find(e.summary)]
        self.memories += [
            replace(deed, topic=persona, audience=(persona,), event=deed.id)
            for deed in deeds[-_MAX_HANDED_OVER:]
        ]
        self.lore = [
            replace(each, audience=widened(each.audience)) if is_open(each.audience) else each
            for each in self.lore
        ]

    def update(self, updates: Sequence[Update], audience: Audience) -> None:
        for update in (each for each in updates if each.op != "variable"):
            self.values.setdefault(update.owner, Values()).apply(update, audience)

    def lapse(self, turn_id: str, turn: int, table_turn: int) -> None:
        if lapses := self.state.lapse(turn, table_turn):
            _keep(self.lapses, turn_id, tuple(lapses), _MAX_RECENT)

    def open_turn(self, turn_id: str, turn: OpenTurn) -> None:
        _keep(self.open_turns, turn_id, turn, _MAX_OPEN_TURNS)

    def finalize(self, result: Finalized, when: Occasion) -> None:
        if result.commit:
            self.commit(result.commit, when)
        self.reviews |= {review.id: _as_its_card_showed(review) for review in result.reviews}
        if not result.inherited and (open_turn := self.open_turns.get(result.turn)):
            if result.source != "repair":
                open_turn.status = result.status
            elif result.reviews:
                open_turn.repair_reviews = [review.id for review in result.reviews]
            if result.commit or open_turn.status == "finalized":
                del self.open_turns[result.turn]
        if result.commit or result.issues or result.uncertainties:
            _keep(self.recent, result.turn, result, _MAX_RECENT)
            _keep(self.recent_audiences, result.turn, when.audience, _MAX_RECENT)
        if not result.inherited:
            self._record(result)

    def decide(self, decision: Decided, when: Occasion) -> None:
        if (review := self.reviews.pop(decision.review, None)) is None:
            raise CorruptStory(f"{decision.review} was decided while it was not pending")
        if decision.commit:
            self.commit(decision.commit, when)
        _keep(
            self.decisions, review.id, decision.model_copy(update={"commit": None}), _MAX_DECISIONS
        )
        if not decision.accepted:
            self.rejected = [*self.rejected, review][-_MAX_REJECTED:]
        # A repair is spent by what it writes; if all of it is rejected, the turn is open again.
        if (repaired := self.open_turns.get(review.turn)) and review.id in repaired.repair_reviews:
            repaired.repair_reviews.remove(review.id)
            if decision.accepted:
                del self.open_turns[review.turn]

    def amend(self, amendment: Amended) -> None:
        if (review := self.reviews.get(amendment.review)) is None:
            raise CorruptStory(f"{amendment.review} was amended while it was not pending")
        self.reviews[review.id] = _as_its_card_showed(
            review.amended(amendment.change, amendment.others)
        )

    def drop_repeats(self) -> None:
        self.events = list({each.gist: each for each in self.events}.values())
        self.memories = list({each.gist: each for each in self.memories}.values())

    def repairable(self) -> list[str]:
        turns = self.open_turns.items()
        return [key for key, turn in turns if turn.status != "pending" and not turn.repair_reviews]

    def awaiting_sidecar(self) -> list[str]:
        return [key for key, turn in self.open_turns.items() if turn.status == "pending"]

    def _record(self, result: Finalized) -> None:
        commit, attempt = result.commit, result.attempt
        line = AuditLine(
            turn=result.turn_number,
            source=result.source,
            status=result.status,
            attempt=attempt,
            written=len(commit.items) if commit else 0,
            pending=len(result.reviews),
            refused=len(result.issues) - len(result.reviews),
        )
        self.audit = [*self.audit, line][-_MAX_AUDIT:]
        self._count(**{result.source: 1}, uncertainties=len(result.uncertainties))
        if result.source != "repair":
            missed = attempt.tool_offered and result.source == "sidecar"
            self._count(**{result.status: 1}, offered=attempt.tool_offered, missed=missed)

    def _count(self, **amounts: int) -> None:
        for name, amount in amounts.items():
            self.totals[name] = self.total(name) + amount


def _as_its_card_showed(review: Review) -> Review:
    """Format 1 showed `add` of a number as the new total, and `remove` as leaving nothing."""
    change = review.item
    if review.notice or not isinstance(change, Change) or not amounts.is_number(change.before):
        return review
    shown = {"value": None} if change.op == "remove" else {"op": "replace"}
    return review.model_copy(update={"item": change.model_copy(update=shown)})


def _keep(items: dict[Key, Kept], key: Key, value: Kept, most: int) -> None:
    items.pop(key, None)
    items[key] = value
    if len(items) > most:
        del items[next(iter(items))]
