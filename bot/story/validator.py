"""The one way from a model's proposal to a commit, whichever call the proposal came from."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from typing import TypeVar

from pydantic import BaseModel, JsonValue, ValidationError

from bot.story import amounts, payments
from bot.story import proposal as wire
from bot.story.audience import Audience, is_open, is_player
from bot.story.entries import Said
from bot.story.evidence import Backing, Spoken, backing
from bot.story.hashing import digest
from bot.story.records import Change, Doubt, Event, Issue, Item, Memory, Review
from bot.story.risk import LEAST_CONFIDENCE, Policy, risk_of
from bot.story.roster import Roster
from bot.story.simulation.records import NARRATOR
from bot.story.state import State
from bot.story.targets import Refused, change_to, holding, observers, subject_named
from bot.story.wounds import lasting_if_a_wound
from bot.text.clean import one_line
from bot.text.passages import Searchable
from bot.text.words import fold

Fields = TypeVar("Fields", bound=BaseModel)
_Listed = tuple[str, wire.ProposedChange]  # With its place in the proposal.
_ONESELF = ("self", "assistant", "me", "i", "you", "我", "自己")


@dataclass(frozen=True)
class Turn:
    id: str
    number: int
    persona: str
    asked: tuple[Said, ...]
    reply: str
    nicknames: tuple[str, ...] = ()
    audience: Audience = None
    ruling: str = ""
    overheard: tuple[Said, ...] = ()  # Posts since the last reply that called nobody.
    others: Mapping[str, str] = field(default_factory=dict)  # The cast, by folded nickname.
    narrators: frozenset[str] = frozenset()  # Those who speak as the game master.
    counted: tuple[Change, ...] = ()  # What other personas have made of the same messages.
    slot: str = ""


@dataclass
class Verdict:
    accepted: list[Item] = field(default_factory=list)
    reviews: list[Review] = field(default_factory=list)
    issues: list[Issue] = field(default_factory=list)
    uncertainties: list[str] = field(default_factory=list)

    @property
    def has_news(self) -> bool:
        return bool(self.accepted or self.reviews)

    @property
    def refusals(self) -> list[Issue]:
        return [issue for issue in self.issues if issue.kind != "review"]


@dataclass
class Validator:
    """Judges each item on its own, against the state that the accepted ones before it leave."""

    turn: Turn
    roster: Roster
    state: State
    shown: State  # As the model saw it; a moderator may have written since.
    policy: Policy
    seed: str  # Makes the new ids unique.

    def judge(self, proposal: dict[str, JsonValue]) -> Verdict:
        self._verdict = Verdict()
        self._working = self.state.copy()
        self._events: dict[str, Event | None] = {}  # None for one that was refused.
        self._spoken = _spoken_in(self.turn)
        items: dict[str, list[tuple[str, JsonValue]]] = {name: [] for name in wire.LISTS}
        for name, where, data in self._items(proposal):
            items[name].append((where, data))
        for where, data in items["events"]:
            with self._noting(where, data):
                self._place(where, [self._event(data, where)])
        self._judge_changes(items["stateChanges"])
        for where, data in items["memories"]:
            with self._noting(where, data):
                self._place(where, [self._memory(data, where)])
        for where, data in items["uncertainties"]:
            with self._noting(where, data):
                data = {"summary": data} if isinstance(data, str) else data
                self._verdict.uncertainties.append(parse(wire.Uncertainty, data).summary)
        return self._verdict

    def _items(self, proposal: dict[str, JsonValue]) -> Iterator[tuple[str, str, JsonValue]]:
        if str(proposal.get("schemaVersion") or 2) not in ("2", "2.0"):
            self._note(Refused("schema", "version"), "schemaVersion")
            return
        if not (lists := wire.lists_of(proposal)):
            self._note(Refused("schema", "no_lists"), "proposal")
        room = wire.MAX_ITEMS
        for name in wire.LISTS:
            items = lists.get(name) or []
            if not isinstance(items, list):
                self._note(Refused("schema", "not_list"), name)
                continue
            for index, data in enumerate(items[:room]):
                yield name, f"{name}[{index}]", data
            if len(items) > room:
                self._note(Refused("schema", "too_many", str(wire.MAX_ITEMS)), f"{name}[{room}…]")
            room = max(0, room - len(items))

    def _place(self, where: str, items: Sequence[Item], doubt: Doubt = "") -> None:
        """Applies the items, or puts them to review, as one."""
        turn, state = self.turn, self._working
        changes = [item for item in items if isinstance(item, Change)]
        # A payer's own word is enough for the gain that the loss covers.
        payers = {c.subject for c in changes if c.payment and c.op == "remove"}
        trusted = turn.narrators | payers
        risks = {risk_of(item, state, self.policy, trusted) for item in items} - {None}
        hidden = any(map(state.hides, changes))
        if not (risks or doubt):
            for item in items:
                # Its `from` has been checked, and would show the turn's readers what it replaces.
                self._verdict.accepted.append(_without_before(item) if hidden else item)
            for change in changes:
                state.rehearse(change)
            return
        review = Review(
            id=self._id("review", where),
            risk="high" if "high" in risks else "medium",
            item=self._pinned(changes[0]) if changes else items[0],
            others=tuple(map(self._pinned, changes[1:])),
            doubt=doubt,
            turn=turn.id,
            turn_number=turn.number,
            message_id=turn.asked[-1].message_id,
            audience=turn.audience,
            secret=hidden or not is_open(turn.audience),
            notice=turn.slot,
        )
        self._verdict.reviews.append(review)
        self._note(Refused("review", "pending", review.alias), where)

    def _pinned(self, change: Change) -> Change:
        """A change that waits must not overwrite what is written meanwhile. Extending cannot."""
        now = self._working.value(change.subject, change.path)
        extends = change.relative or (change.op == "add" and isinstance(now, list | dict))
        if extends or change.before is not None:
            return change
        return change.model_copy(update={"before": now, "pinned": True})

    def _event(self, data: JsonValue, where: str) -> Event:
        fields = parse(wire.ProposedEvent, data)
        self._events[fields.ref or where] = None
        evidence, confidence = self._backing(fields).evidence, _confident(fields.confidence)
        named = {"observed_by": list(map(self._spelled_out, fields.observed_by))}
        event = event_from(
            fields.model_copy(update=named), self._id("evt", where), self.roster, self.turn.persona
        )
        event = event.model_copy(update={"evidence": evidence, "confidence": confidence})
        self._events[fields.ref or where] = event
        return event

    def _memory(self, data: JsonValue, where: str) -> Memory:
        fields = parse(wire.ProposedMemory, data)
        event = self._events.get(fields.event_ref)
        if not (event or fields.quotes) and fields.event_ref in self._events:
            raise Refused("evidence", "event_refused")
        shared = event.evidence if event and not fields.quotes else None
        return Memory(
            id=self._id("mem", where),
            owner=self.turn.persona,
            summary=fields.summary,
            event=event.id if event else None,
            keys=tuple(fields.retrieval_keys),
            evidence=shared or self._backing(fields).evidence,
        )

    def _judge_changes(self, items: list[tuple[str, JsonValue]]) -> None:
        listed: list[_Listed] = []
        for where, data in items:
            with self._noting(where, data):
                listed += self._halves(where, parse(wire.ProposedChange, data))
        flows = {}
        for index, (_, fields) in enumerate(listed):
            with suppress(Refused):  # It is noted when its own turn comes.
                if flow := payments.flow_of(self._target(fields), self._working):
                    flows[index] = flow
        groups = {index: group for group in payments.paired(flows) for index in group}
        for index, (where, fields) in enumerate(listed):
            if index not in groups:
                with self._noting(where, fields):
                    self._judge_change(where, fields)
            elif index == groups[index][0]:
                self._judge_payment([listed[half] for half in groups[index]], number=index + 1)

    def _halves(self, where: str, fields: wire.ProposedChange) -> list[_Listed]:
        """Makes a loss and a gain of a change that says `to` whom. Either may be to a stranger."""
        if not fields.to:
            return [(where, fields)]
        loss = fields.model_copy(update={"op": "remove"} if fields.op == "add" else {})
        giver, taker = (self._identified(name) for name in (fields.subject, fields.to))
        gain = {"subject": fields.to, "op": "add", "before": None}
        if giver:
            change = self._target(loss)
            flow = payments.flow_of(change, self._working)
            if not (taker and flow and flow.amount < 0):
                return [(where, loss)]
            held = self._working.value(change.subject, change.path)
            value = loss.value if loss.value or isinstance(held, list) else held
            received = fields.model_copy(
                update=gain | {"value": -flow.amount if flow.counted else value}
            )
            return [(where, loss), (f"{where}.to", received)]
        return [(where, fields.model_copy(update=gain) if taker else loss)]

    def _judge_change(self, where: str, fields: wire.ProposedChange) -> None:
        change, doubt = self._checked(self._target(fields), fields)
        now = self._working.value(change.subject, change.path)
        if self._working.outcome(change) != now and not self._is_counted(change):
            self._place(where, [change], "short" if self._is_short(change) else doubt)

    def _judge_payment(self, halves: list[_Listed], number: int) -> None:
        """A half that would be refused takes the other's quotes, and then both wait for review."""
        changes, flows, doubts, refusals = [], [], list[Doubt](), []
        for where, fields in halves:
            change = self._target(fields)
            if not (flow := payments.flow_of(change, self._working)):
                continue
            change = amounts.by_amount(change, flow.amount) if flow.counted else change
            if self._is_counted(change) or self._is_from_the_card(change):
                continue
            if flow.counted and self._misjudges_the_total(fields):
                doubts.append("moved")
            try:
                change, doubt = self._checked(change, fields)
            except Refused as refusal:
                refusals.append((refusal, where, fields))
                doubt = "quote" if refusal.kind == "evidence" else "moved"
            changes.append(change.model_copy(update={"payment": number}))
            flows.append(flow)
            doubts.append("short" if payments.is_short(change, self._working) else doubt)
        if not (evidence := next((change.evidence for change in changes if change.evidence), ())):
            for cause, where, fields in refusals:
                self._note(cause, where, fields)
            return
        if len(changes) == len(halves) and not payments.is_even(flows):
            doubts.append("uneven")
        changes = [
            c if c.evidence else c.model_copy(update={"evidence": evidence}) for c in changes
        ]
        changes.sort(key=lambda change: change.op != "remove")
        self._place(halves[0][0], changes, next(filter(None, doubts), ""))

    def _target(self, fields: wire.ProposedChange) -> Change:
        """Gives the change that the fields mean, still without its evidence."""
        names = fields.target.field.split(".") if fields.target.field else []
        subject = subject_named(self._spelled_out(fields.subject), self.turn.persona, self.roster)
        seen_by = observers(
            list(map(self._spelled_out, fields.observed_by)), self.roster, self.turn.persona
        )
        fields = fields.model_copy(update=_as_meant(fields) | {"observed_by": list(seen_by)})
        path = [fields.target.domain, *names]
        return lasting_if_a_wound(change_to(path, fields, subject, self.roster, self._working))

    def _checked(self, change: Change, fields: wire.ProposedChange) -> tuple[Change, Doubt]:
        backed, place = self._backing(fields), (change.subject, change.path)
        change = change.model_copy(
            update={
                "evidence": backed.evidence,
                "confidence": _confident(fields.confidence),
                "was_unset": self._working.value(*place) is None,
            }
        )
        if (moved := self.shown.value(*place) != self.state.value(*place)) and not change.relative:
            raise Refused("conflict", "moved_on", change.path)
        if code := self._working.conflict(change):
            raise Refused("conflict", code, holding(self._working, change))
        # The moderator who moved a number may have entered this very amount by hand.
        return change, "quote" if backed.in_part else "moved" if moved else ""

    def _misjudges_the_total(self, fields: wire.ProposedChange) -> bool:
        change = self._target(fields)
        return change.op == "replace" and bool(self._working.conflict(change))

    def _is_short(self, change: Change) -> bool:
        return self.policy != "relaxed" and payments.is_short(change, self._working)

    def _is_from_the_card(self, change: Change) -> bool:
        """Tells whether a giver parts with something that the state never had to list.

        A player's money is not such a thing: unrecorded, it would come from nowhere.
        """
        if change.relative:
            unlisted = self._working.value(change.subject, change.path) is None
            return change.op == "remove" and unlisted and not is_player(change.subject)
        return self._working.conflict(change) == "nothing_to_remove"

    def _is_counted(self, change: Change) -> bool:
        """Tells whether another persona, answering the same message, has recorded this amount."""
        same = (change.subject, change.path, change.op, change.value)
        earlier = (c for c in self.turn.counted if c.relative)
        return change.relative and any((c.subject, c.path, c.op, c.value) == same for c in earlier)

    def _identified(self, name: str) -> str | None:
        return self.roster.identify(self._spelled_out(name)) if name.strip() else self.turn.persona

    def _spelled_out(self, name: str) -> str:
        """Gives the id for a nickname, or for a word such as `self` or `user`."""
        turn, word = self.turn, fold(name)
        speakers = {said.speaker for said in turn.asked}
        if self.roster.find(name):
            return name
        if word in (*_ONESELF, *map(fold, turn.nicknames)):
            return turn.persona
        if word in ("user", "player") and len(speakers) == 1:
            return speakers.pop()
        return turn.others.get(word, name)

    def _backing(self, fields: wire.Backed) -> Backing:
        return backing(fields.quotes, self._spoken, self.roster)

    def _id(self, prefix: str, where: str) -> str:
        return f"{prefix}-{digest(self.seed + prefix + where)[:16]}"

    @contextmanager
    def _noting(self, where: str, item: JsonValue | wire.ProposedChange) -> Iterator[None]:
        try:
            yield
        except Refused as refusal:
            self._note(refusal, where, item)

    def _note(
        self, refusal: Refused, where: str, item: JsonValue | wire.ProposedChange = None
    ) -> None:
        cause = {"code": refusal.code, "detail": refusal.detail, "summary": _gist(item)}
        self._verdict.issues.append(Issue(kind=refusal.kind, item=where, **cause))


def _spoken_in(turn: Turn) -> list[Spoken]:
    """Lists the turn's texts in the order in which they were written."""
    spoken = [Spoken("user", s.speaker, Searchable(s.text)) for s in (*turn.overheard, *turn.asked)]
    if turn.ruling:
        return [Spoken("ruling", turn.persona, Searchable(turn.ruling)), *spoken]
    return [*spoken, Spoken("assistant", turn.persona, Searchable(turn.reply))]


def _as_meant(fields: wire.ProposedChange) -> dict[str, JsonValue]:
    """The tool's `value` is a string, so numbers and flags come in quotes, and `+2` is a gain."""
    if not isinstance(text := fields.value, str):
        return {}
    if (number := amounts.number_in(text)) is not None:
        is_gain = fields.op == "replace" and fold(text).startswith("+")
        return {"value": number, "op": "add" if is_gain else fields.op}
    return {"value": {"true": True, "false": False, "": None}.get(fold(text), text)}


def _without_before(item: Item) -> Item:
    return item.model_copy(update={"before": None}) if isinstance(item, Change) else item


def _gist(item: JsonValue | wire.ProposedChange) -> str:
    if isinstance(item, wire.ProposedChange):
        path = ".".join(filter(None, (item.target.domain, item.target.field)))
        return one_line(f"{item.subject} {path}", 100)
    summary = item.get("summary") or item.get("path") if isinstance(item, dict) else ""
    return one_line(summary, 100) if isinstance(summary, str) else ""


def parse(model: type[Fields], data: JsonValue) -> Fields:
    try:
        return model.model_validate(data)
    except ValidationError as error:
        first = error.errors()[0]
        code = {"missing": "missing_field", "extra_forbidden": "extra_field"}.get(first["type"])
        place = ".".join(map(str, first["loc"][:3])) or "{}"
        raise Refused("schema", code or "bad_field", place) from None


def event_from(
    fields: wire.EventFields, event_id: str, roster: Roster, author: str = NARRATOR
) -> Event:
    return Event(
        id=event_id,
        kind=one_line(fields.kind),
        summary=fields.summary,
        participants=tuple(roster.identify(name) or name for name in fields.participants),
        observed_by=observers(fields.observed_by, roster, author),
        importance=fields.importance,
    )


def _confident(confidence: float) -> float:
    if confidence < LEAST_CONFIDENCE:
        raise Refused("evidence", "unsure", f"{confidence:g}")
    return confidence
