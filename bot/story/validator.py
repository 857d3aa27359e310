"""The one way from a model's proposal to a commit, whichever call the proposal came from."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from typing import TypeVar

from pydantic import BaseModel, JsonValue, ValidationError

from bot.story import amounts, lore, minors, pairing, payments, quantities
from bot.story import proposal as wire
from bot.story.audience import is_open, is_player
from bot.story.claims import Claim, Reader
from bot.story.evidence import Backing, backing, spoken_in
from bot.story.hashing import digest
from bot.story.records import Change, Doubt, Event, Issue, Item, Lore, Memory, Minor, Review
from bot.story.risk import LEAST_CONFIDENCE, Policy, risk_of
from bot.story.roster import Roster
from bot.story.secrecy import without_hidden_words
from bot.story.simulation.records import NARRATOR
from bot.story.state import State
from bot.story.targets import Refused, holding, observers
from bot.story.turn import Turn as Turn
from bot.text.clean import one_line

Fields = TypeVar("Fields", bound=BaseModel)
_FOR_A_MODERATOR = ("too_little", "no_amount")  # Conflicts that an amendment mends.


@dataclass
class Verdict:
    accepted: list[Item] = field(default_factory=list)
    reviews: list[Review] = field(default_factory=list)
    issues: list[Issue] = field(default_factory=list)
    uncertainties: list[str] = field(default_factory=list)
    minors: list[Minor] = field(default_factory=list)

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
        self._spoken = spoken_in(self.turn)
        items: dict[str, list[tuple[str, JsonValue]]] = {name: [] for name in wire.LISTS}
        for name, where, data in self._items(proposal):
            items[name].append((where, data))
        newcomers = self._meet_minors(items)
        self._reader = Reader(self.turn, self.roster, self._working)
        for where, data in items["events"]:
            with self._noting(where, data):
                self._place(where, [self._event(data, where)])
        self._judge_changes(items["stateChanges"])
        for where, data in items["memories"]:
            with self._noting(where, data):
                self._place(where, [self._memory(data, where)])
        for where, data in items["lore"]:
            with self._noting(where, data):
                self._place(where, [self._lore(data, where)])
        for where, data in items["uncertainties"]:
            with self._noting(where, data):
                data = {"summary": data} if isinstance(data, str) else data
                self._verdict.uncertainties.append(parse(wire.Uncertainty, data).summary)
        if newcomers:
            placed = (*self._verdict.accepted, *(i for r in self._verdict.reviews for i in r.items))
            used = {getattr(item, "subject", None) or getattr(item, "owner", "") for item in placed}
            self._verdict.minors = [minor for minor in newcomers if minor.id in used]
        return self._verdict

    def _meet_minors(self, items: dict[str, list[tuple[str, JsonValue]]]) -> list[Minor]:
        """Widens the turn and the roster first, so that every item can name whoever is new."""
        if not (self.turn.id_for_minor or any(m.minor for m in self.roster.members.values())):
            return []
        subjects, others = [], []
        for _, data in items["stateChanges"]:
            with suppress(Refused):
                change = self._read_change(data)
                subjects.append(change.subject)
                others.append(change.to)
        for _, data in items["memories"]:
            with suppress(Refused):
                subjects.append(parse(wire.ProposedMemory, data).owner)
        self.turn, self.roster, new = minors.admitted(self.turn, self.roster, subjects, others)
        return new

    def _read_change(self, data: JsonValue) -> wire.ProposedChange:
        fields = parse(wire.ProposedChange, data)
        if self.turn.id_for_minor:
            return minors.subject_out_of_the_path(fields, self.turn, self.roster)
        return fields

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
        items = [without_hidden_words(item, turn) for item in items]
        changes = [item for item in items if isinstance(item, Change)]
        # A payer's own word is enough for the gain that the loss covers.
        payers = {c.subject for c in changes if c.payment and c.op == "remove"}
        trusted = turn.narrators | payers
        risks = {risk_of(item, state, self.policy, trusted) for item in items} - {None}
        # An amount gives nothing away of the total that it changes.
        hidden = any(state.hides(change) for change in changes if not change.relative)
        if not (risks or doubt or state.first_conflict(changes)):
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
        named = {"observed_by": self.turn.observers(fields.observed_by, self.roster)}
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
            owner=self._owner(fields.owner),
            summary=fields.summary,
            event=event.id if event else None,
            keys=tuple(fields.retrieval_keys),
            evidence=shared or self._backing(fields).evidence,
        )

    def _owner(self, name: str) -> str:
        """A narrator remembers for its minor characters, but never for a player or a persona."""
        turn, roster = self.turn, self.roster
        found = turn.id_for_minor and name and roster.identify(turn.spelled_out(name, roster))
        return found if found and roster.members[found].minor else turn.persona

    def _lore(self, data: JsonValue, where: str) -> Lore:
        fields = parse(wire.ProposedLore, data)
        if not (keys := lore.plain_keys((fields.name, *fields.keys))):
            raise Refused("schema", "missing_field", "name")
        named = self.turn.observers(fields.observed_by, self.roster)
        return Lore(
            id=self._id("lore", where),
            keys=keys,
            summary=one_line(fields.text, wire.MAX_VALUE_CHARACTERS),
            observed_by=observers(named, self.roster, self.turn.persona),
            evidence=self._backing(fields).evidence,
        )

    def _judge_changes(self, items: list[tuple[str, JsonValue]]) -> None:
        claims: list[Claim] = []
        for where, data in items:
            with self._noting(where, data):
                fields = self._read_change(data)
                with self._noting(where, fields):
                    claims += self._reader.claims(where, fields, wire.MAX_ITEMS - len(claims))
        for number, group in enumerate(pairing.grouped(claims, self._reader), 1):
            with self._noting(group[0].where, group[0].fields):
                if len(group) == 1:
                    self._judge_change(group[0])
                else:
                    self._judge_payment(group, number)

    def _judge_change(self, claim: Claim) -> None:
        change, doubt = self._checked(self._reader.change(claim.fields), claim.fields)
        now = self._working.value(change.subject, change.path)
        is_news = self._working.outcome(change) != now or (change.unclear and now is not None)
        if is_news and not self._is_counted(change):
            is_short = self.policy != "relaxed" and payments.is_short(change, self._working)
            self._place(claim.where, [change], "short" if is_short else claim.doubt or doubt)

    def _judge_payment(self, halves: list[Claim], number: int) -> None:
        """A half that would be refused takes the other's quotes, and then both wait for review."""
        changes, flows, refusals = [], [], []
        doubts: list[Doubt] = []
        for half in halves:
            written = self._reader.change(half.fields)
            if not (flow := payments.flow_of(written, self._working)):
                continue
            change = amounts.by_amount(written, flow.amount) if flow.counted else written
            if self._is_counted(change):
                continue
            doubts.append(half.doubt)
            if self._is_unlisted(change):
                doubts.append("short" if self._is_a_players_amount(change) else "")
                continue
            if flow.counted and written.op == "replace" and self._is_misjudged(written):
                doubts.append("moved")
            try:
                change, doubt = self._checked(change, half.fields)
            except Refused as refusal:
                refusals.append((refusal, half.where, half.fields))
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
        if any(change.unclear for change in changes):  # Then words are no amount on either side.
            vague = {"unclear": True}
            changes = [c if c.relative else c.model_copy(update=vague) for c in changes]
        changes.sort(key=lambda change: change.op != "remove")
        self._place(halves[0].where, changes, next(filter(None, doubts), ""))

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
        if (code := self._working.conflict(change)) and code not in _FOR_A_MODERATOR:
            raise Refused("conflict", code, holding(self._working, change))
        # The moderator who moved a number may have entered this very amount by hand.
        moved |= change.op == "replace" and self._is_misjudged(change)
        return change, "quote" if backed.in_part else "moved" if moved else ""

    def _is_misjudged(self, total: Change) -> bool:
        """Tells whether a total was worked out from another number than the true one."""
        fact = self._working.subjects.get(total.subject, {}).get(total.path)
        is_unseen = bool(
            fact
            and amounts.level_of(fact.value) is not None
            and not is_open(fact.audience)
            and self.turn.persona not in (fact.audience or ())
        )
        return (is_unseen and not self.turn.ruling) or bool(self._working.conflict(total))

    def _is_unlisted(self, change: Change) -> bool:
        """Tells whether a giver parts with something that the state never had to list.

        A player's money is not such a thing: unrecorded, it would come from nowhere.
        """
        if change.relative or change.unclear:
            unlisted = self._working.value(change.subject, change.path) is None
            return change.op == "remove" and unlisted and not is_player(change.subject)
        return self._working.conflict(change) == "nothing_to_remove"

    def _is_a_players_amount(self, change: Change) -> bool:
        words = change.value if isinstance(change.value, str) else ""
        return is_player(change.subject) and bool(quantities.stock_in(words, ()))

    def _is_counted(self, change: Change) -> bool:
        """Tells whether another persona, answering the same message, has recorded this amount."""
        earlier = [c for c in self.turn.counted if c.relative and change.relative]
        if flow := payments.flow_of(change, self._working):
            flows = filter(None, (payments.flow_of(c, self._working) for c in earlier))
            return any(map(flow.is_like, flows))
        same = (change.subject, change.path, change.op, change.value)
        return any((c.subject, c.path, c.op, c.value) == same for c in earlier)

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


def _without_before(item: Item) -> Item:
    return item.model_copy(update={"before": None}) if isinstance(item, Change) else item


def _gist(item: JsonValue | wire.ProposedChange) -> str:
    if isinstance(item, wire.ProposedChange):
        item = {"path": f"{item.subject} {item.target.domain} {item.target.field}"}
    if not isinstance(item, dict):
        return ""
    words = item.get("summary") or item.get("name") or str(item.get("path") or "").replace(".", " ")
    return one_line(words, 100) if isinstance(words, str) else ""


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
