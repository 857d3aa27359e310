"""The reducer: what a branch amounts to. No I/O, clock or randomness."""

from bisect import bisect_right
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from itertools import takewhile

from pydantic import JsonValue

from bot.story import media, turn_order
from bot.story.audience import is_open
from bot.story.books import Books, Occasion, OpenTurn
from bot.story.cast import Cast
from bot.story.entries import (
    SNAPSHOT_VERSION,
    Amended,
    Archived,
    CastChanged,
    Checkpoint,
    CorruptStory,
    Decided,
    Entry,
    Finalized,
    Introduced,
    LeadChosen,
    MinorAdded,
    Noted,
    Ordered,
    Pinned,
    Renamed,
    Replied,
    Said,
    Summarised,
    Unpinned,
    WorldsChosen,
    Written,
)
from bot.story.history import History
from bot.story.history import Line as Line
from bot.story.records import Minor
from bot.story.roster import Roster
from bot.story.simulation.records import Confided, Seated, Staged, Switched, Ticked
from bot.story.simulation.running import Simulation

MAX_HISTORY = 2000  # Messages kept for prompts; older ones stay in the ledger.
_MAX_WAITING = 100
_MAX_SUMMARIES = 5
_CHECKPOINT_COMMITS = 50
_CHECKPOINT_ENTRIES = 500  # For stories that are all talk.


@dataclass(frozen=True)
class Edit:
    """A player's later word on their own message. Empty text deletes it."""

    text: str
    said_at: int
    at: int

    def voids_quote_at(self, time: int) -> bool:
        """A quote that came after an edit has the new words, and so stands."""
        return self.at >= time or not self.text


@dataclass
class Props:
    """What a persona's prompts carry from turn to turn. Hers alone, as a whisper can set them."""

    timers: dict[str, tuple[str, int, int]] = field(default_factory=dict)
    variables: dict[str, str] = field(default_factory=dict)
    skills: tuple[str, ...] = ()


@dataclass
class Summary:
    """What a checkpoint saves."""

    lead: LeadChosen | None = None
    locked: bool = False
    roster: Roster = field(default_factory=Roster)
    outputs: dict[str, dict[str, JsonValue]] = field(default_factory=dict)  # Each persona's last.
    messages: int = 0  # On the whole branch.
    turns: int = 0  # Replies.
    # Several personas who answer one message take one of these.
    table_turns: int = field(default=0, kw_only=True)
    # By persona. Each builds on an earlier one.
    summaries: dict[str, list[Summarised]] = field(default_factory=dict)
    cast: Cast = field(default_factory=Cast)
    characters: dict[str, Introduced] = field(default_factory=dict)  # The players' own.
    books: Books = field(default_factory=Books)
    worlds: tuple[str, ...] = ()
    note: Noted | None = None
    props: dict[str, Props] = field(default_factory=dict)
    simulation: Simulation = field(default_factory=Simulation)
    order: Ordered | None = field(default=None, kw_only=True)
    pins: dict[str, str] = field(default_factory=dict, kw_only=True)  # By entry.


@dataclass
class View(Summary):
    head: Entry | None = None
    history: History = field(default_factory=History)
    unloaded: list[int] = field(default_factory=list)  # History too old for any prompt.
    waiting: dict[str, Line] = field(default_factory=dict)  # Addressed and not yet answered.
    checkpoint: Checkpoint | None = None
    since_checkpoint: int = 0
    edits: dict[str, Edit] = field(default_factory=dict)  # By entry. They hold on every branch.

    @property
    def asking(self) -> list[Line]:
        """What is waiting, and has not been deleted."""
        return [line for line in self.waiting.values() if self.heard(line).text]

    @property
    def calls(self) -> dict[str, str]:
        """Who is to answer, in order, each with the newest message that waits for her."""
        return {
            p: line.entry.id for line in self.asking for p in self.cast.queues[line.entry.id].due
        }

    def asked_of(self, persona: str, whispers_only: bool = False) -> list[Line]:
        """What her next reply answers, deleted messages included. A whisper gets one of its own."""
        hers = [w for w in self.waiting.values() if persona in self.cast.queues[w.entry.id].due]
        hers = [line for line in hers if _circle(line)] if whispers_only else hers
        first = next((line for line in hers if self.heard(line).text), None)
        return [line for line in hers if first and _circle(line) == _circle(first)]

    def witnessed(self, persona: str) -> Iterator[Line]:
        """Her history, newest first."""
        knows = self.cast.witness(persona).knows
        return (line for line in reversed(self.history) if knows(line.entry.audience))

    def witnessed_between(self, persona: str, after: int, before: int) -> Iterator[Line]:
        """Oldest first. A reply that stands before talk which preceded it may be missed."""
        times, knows = self.history.times, self.cast.witness(persona).knows
        places = takewhile(
            lambda n: times[n] < before, range(bisect_right(times, after), len(times))
        )
        return (
            line for line in map(self.history.__getitem__, places) if knows(line.entry.audience)
        )

    def story_so_far(self, persona: str) -> Summarised | None:
        """Her newest summary that was not written from words since edited or deleted."""
        for summary in reversed(self.summaries.get(persona, ())):
            edits = self.edits.values()
            if not any(e.said_at <= summary.until and e.at > summary.last_edit for e in edits):
                return summary
        return None

    def props_of(self, persona: str) -> Props:
        return self.props.get(persona) or Props()

    def heard(self, line: Line) -> Said | Replied:
        """A message as it now stands."""
        body = line.body
        if not (self.edits and isinstance(body, Said)):
            return body
        if edit := self.edits.get(line.entry.id):
            kept = media.after_edit(body.media, edit.text)
            body = body.model_copy(update={"text": edit.text, "media": kept})
        if (quoted := self.edits.get(body.quoted_id)) and quoted.voids_quote_at(line.entry.at):
            unquoted = {"quoted_text": "", "media": media.without_quoted(body.media)}
            body = body.model_copy(update=unquoted)
        return body

    @property
    def checkpoint_due(self) -> bool:
        if self.checkpoint and self.checkpoint.snapshot_version != SNAPSHOT_VERSION:
            return True  # Or the whole story would be replayed each time that it is opened.
        commits = self.books.revision - (self.checkpoint.revision if self.checkpoint else 0)
        return commits >= _CHECKPOINT_COMMITS or self.since_checkpoint >= _CHECKPOINT_ENTRIES

    def apply(self, entry: Entry) -> None:
        if entry.parent != (self.head.seq if self.head else None):
            raise CorruptStory(f"entry {entry.seq} does not follow the one before it")
        when = Occasion(self.turns, entry.audience, self.cast.founders, self.table_turns, entry.at)
        match body := entry.body:
            case LeadChosen():
                self._choose(entry, body)
            case CastChanged():
                if body.promoted or body.persona in self.cast.minors:
                    member = self.roster.members.get(body.persona)
                    names = (body.name, *(member.aliases if member else ()))
                    self.books.hand_over(body.persona, names, self.cast.founders)
                self.cast.change(body)
                self.roster.meet(body.persona, body.name)
                self._drop_settled()
            case MinorAdded():
                self._meet_minor(body.minor, body.narrator)
                self.cast.kept.append(body.minor.id)
            case Renamed():
                self._rename(body)
            case Introduced():
                self.characters[body.speaker] = body
                self.roster.meet(body.speaker, body.name or body.account_name)
            case WorldsChosen():
                self.worlds = body.worlds
            case Noted():
                self.note = body if body.text else None
            case Pinned() if body.summary:
                self.pins[entry.id] = body.summary
            case Unpinned():
                self.pins.pop(body.pin, None)
            case Ordered():
                self.order = body if body.ranks else None
            case Said():
                self._hear(Line(entry, body), body)
            case Replied():
                self._reply(Line(entry, body), body)
            case Finalized():
                for minor in body.minors:
                    self._meet_minor(minor, body.narrator)
                self.books.finalize(body, when)
            case Decided(skipped=False):
                self.books.decide(body, when)
            case Amended():
                self.books.amend(body)
            case Summarised():
                earlier = self.summaries.get(body.persona, [])
                self.summaries[body.persona] = [*earlier, body][-_MAX_SUMMARIES:]
            case Written(skipped=False):
                self.books.commit(body.commit, when)
                for update in (each for each in body.commit.updates if each.op == "variable"):
                    text = None if update.value is None else str(update.value)
                    self._set_variables(update.owner, {update.path[0]: text})
            case Archived():
                self.books.drop_repeats()
            case Staged() | Switched() | Seated() | Confided() | Ticked():
                self.simulation.apply(body, self.roster)
        self.mark(entry)

    def mark(self, entry: Entry) -> None:
        self.head = entry
        self.since_checkpoint += 1
        if isinstance(entry.body, Checkpoint):
            self.checkpoint, self.since_checkpoint = entry.body, 0

    def _choose(self, entry: Entry, lead: LeadChosen) -> None:
        if self.lead and lead.persona != self.lead.persona:
            if self.locked:
                raise CorruptStory(f"entry {entry.seq} replaces a locked lead")
            # The former lead's greeting, and what was asked of her, are not the new one's.
            self.books.values.clear()
            self.history = History(
                line
                for line in self.history
                if isinstance(line.body, Said) or line.body.persona != self.lead.persona
            )
        self.lead = lead
        self.cast.lead(lead)
        self._drop_settled()
        self.roster.meet(lead.persona, lead.name)

    def _meet_minor(self, minor: Minor, narrator: str) -> None:
        """One may have been seated already, if its turn was carried here from another branch."""
        if minor.id not in self.roster.members:
            self.roster.meet(minor.id, minor.name, minor=True)
            self.cast.minors[minor.id] = narrator

    def _rename(self, change: Renamed) -> None:
        subject = change.subject
        if subject not in self.roster.members:
            return
        double = change.double if self.cast.minors.pop(change.double, None) is not None else ""
        self.roster.rename(subject, change.name, double)
        if double:
            self.books.merge(double, subject)
            self.order = self.order and turn_order.merged(self.order, double, subject)
        if seat := self.cast.seats.get(subject):
            self.cast.seats[subject] = replace(seat, name=change.name)
            if double:
                self.books.hand_over(subject, (), self.cast.founders)

    def _hear(self, line: Line, said: Said) -> None:
        character = self.characters.get(said.speaker)
        self.roster.meet(said.speaker, (character and character.name) or said.name)
        if said.addressed:
            self.waiting[line.entry.id] = line
            self.cast.hear(line.entry.id, said, whispered=not is_open(line.entry.audience))
            if len(self.waiting) > _MAX_WAITING:
                del self.cast.queues[next(iter(self.waiting))]
                self._drop_settled()
        for persona in self.cast.present if said.variables else ():
            if self.cast.witness(persona).knows(line.entry.audience):
                self._set_variables(persona, said.variables)
        self._insert(len(self.history), line)

    def _reply(self, line: Line, reply: Replied) -> None:
        asked = [self.waiting[key].entry.seq for key in reply.answers if key in self.waiting]
        if reply.attempt and not asked:  # Written again after she had left.
            past = zip(self.history.ids, self.history.seqs, strict=True)
            asked = [seq for key, seq in past if key in reply.answers]
        if reply.persona not in self.roster.members:  # A speaker in an imported chat.
            self.roster.meet(reply.persona, reply.name)
        if is_open(line.entry.audience) and self.cast.begins_a_turn(reply):
            self.table_turns += 1
        self.cast.reply(reply)
        self._drop_settled()
        if reply.answers:
            self.locked = True
            self.turns += 1
            self.books.lapse(line.entry.id, self.turns, self.table_turns)
        if reply.attempt and asked:
            seqs = [*asked, line.entry.seq]
            turn = OpenTurn(self.turns, self.books.revision, seqs, reply.attempt)
            turn.audience = line.entry.audience
            self.books.open_turn(line.entry.id, turn)
        if reply.output is not None:
            self.outputs[reply.persona] = reply.output
        had = self.props_of(reply.persona)
        self.props[reply.persona] = Props(reply.timers, had.variables, had.skills + reply.skills)
        if reply.variables:
            self._set_variables(reply.persona, reply.variables)
        self.books.update(reply.updates, line.entry.audience)
        seen = self.history.place_of(reply.after) if reply.after else None
        self._insert(len(self.history) if seen is None else seen + 1, line)

    def _set_variables(self, persona: str, changed: Mapping[str, str | None]) -> None:
        had = self.props_of(persona)
        now = {key: text for key, text in {**had.variables, **changed}.items() if text is not None}
        self.props[persona] = Props(had.timers, now, had.skills)

    def _drop_settled(self) -> None:
        self.waiting = {key: w for key, w in self.waiting.items() if key in self.cast.queues}

    def _insert(self, place: int, line: Line) -> None:
        self.history.insert(place, line)
        self.messages += 1
        if len(self.unloaded) + len(self.history) > MAX_HISTORY:
            block = MAX_HISTORY // 4  # In blocks, to keep prompt prefixes stable.
            del self.history[: max(0, block - len(self.unloaded))], self.unloaded[:block]


def _circle(line: Line) -> object:
    return None if is_open(line.entry.audience) else line.entry.audience
