"""Each subject's sparse state over its card, as a flat map from paths to facts."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from pydantic import JsonValue

from bot.story import amounts
from bot.story.audience import Audience, Witness, common, is_open, is_player, narrowed
from bot.story.fact import Fact as Fact
from bot.story.fact import builds_on, seeming_after, versions
from bot.story.hashing import canonical, digest
from bot.story.outcomes import outcome_of, overdraws
from bot.story.records import Change, Commit, Record
from bot.text.words import fold

TEMPORARY_TURNS = 20
_THOUGHTS = ("goals", "knowledge")
_REHEARSAL = Commit(id="", source="manual", revision=0, state_hash="")


class Lapse(Record):
    """A temporary value has ended."""

    subject: str
    path: str
    was: JsonValue
    now: JsonValue
    audience: Audience = None


@dataclass
class State:
    """Objects are stored leaf by leaf, so that each leaf has its own evidence and lifetime."""

    subjects: dict[str, dict[str, Fact]] = field(default_factory=dict)
    # Facts that a temporary change has taken away, each under the turn at which it comes back.
    away: dict[str, dict[str, Fact]] = field(default_factory=dict)

    @cached_property
    def _parents(self) -> set[str]:
        """Has every path that may have facts below it. It only grows, so copies can share it."""
        everyones = (*self.subjects.values(), *self.away.values())
        return {parent for facts in everyones for path in facts for parent in _above(path)}

    def copy(self) -> "State":
        parts = ({s: dict(f) for s, f in part.items()} for part in (self.subjects, self.away))
        copy = State(*parts)
        copy._parents = self._parents
        return copy

    def as_of(self, revision: int) -> "State":
        """Without the facts written since."""
        return State(
            {
                s: {p: f for p, f in facts.items() if f.revision <= revision}
                for s, facts in self.subjects.items()
            }
        )

    def known_to(self, witness: Witness) -> "State":
        """Gives the state as the witness believes it to be."""
        known: dict[str, dict[str, Fact]] = {}
        for subject, facts in self.subjects.items():
            for path, fact in facts.items():
                for version in versions(fact):
                    if may_know(witness, subject, path, version.audience):
                        known.setdefault(subject, {})[path] = version
                        break
        return State(known)

    def merge(self, double: str, subject: str) -> None:
        """Where both have a fact, the subject's stands: the double may have begun at full HP."""
        self.away.pop(double, None)
        own = list(self.subjects.get(subject, {}))
        for path, fact in self.subjects.pop(double, {}).items():
            if not any(_overlap(path, each) for each in own):
                self.subjects.setdefault(subject, {})[path] = fact

    def hides(self, change: Change) -> bool:
        """Whether what its path now holds is not for all players."""
        return not all(is_open(f.audience) for f in self.at(change.subject, change.path).values())

    def hash(self) -> str:
        values = {s: {p: f.value for p, f in facts.items()} for s, facts in self.subjects.items()}
        return digest(canonical(values))

    def at(self, subject: str, path: str) -> dict[str, Fact]:
        """The fact at this path, and those below it."""
        facts = self.subjects.get(subject, {})
        if path not in self._parents:
            return {path: facts[path]} if path in facts else {}
        below = f"{path}/"
        return {p: fact for p, fact in facts.items() if p == path or p.startswith(below)}

    def value(self, subject: str, path: str) -> JsonValue:
        """None where nothing is set."""
        if fact := self.subjects.get(subject, {}).get(path):
            return fact.value
        facts = self.at(subject, path)
        names = dict.fromkeys(p[len(path) + 1 :].partition("/")[0] for p in facts)
        return {_unescape(name): self.value(subject, f"{path}/{name}") for name in names} or None

    def conflict(self, change: Change) -> str | None:
        """The code of the reason why the change does not apply here, if any."""
        now = self.value(change.subject, change.path)
        if change.unclear:
            return "no_amount"
        if change.relative:
            if now is not None and amounts.count_of(now) is None:
                return "not_a_number"
            return "too_little" if overdraws(change, now) else None
        named = change.pinned or change.before is not None
        if named and not _same(change.before, now) and not (now is None and change.was_unset):
            return "stale_from"
        not_listed = isinstance(now, list) and change.value not in (None, now, *now)
        return (
            "nothing_to_remove" if change.op == "remove" and (now is None or not_listed) else None
        )

    def first_conflict(self, changes: Sequence[Change]) -> tuple[Change, str] | None:
        """Gives the first of these that does not apply after those before it, and the reason."""
        state = self.copy() if len({(c.subject, c.path) for c in changes}) < len(changes) else self
        for change in changes:
            if code := state.conflict(change):
                return change, code
            if state is not self:
                state.rehearse(change)
        return None

    def outcome(self, change: Change) -> JsonValue:
        """What the path holds next. `add` extends a list or object; `remove` picks from a list."""
        return outcome_of(change, self.value(change.subject, change.path))

    def apply(
        self,
        change: Change,
        commit: Commit,
        turn: int,
        audience: Audience = None,
        founders: tuple[str, ...] = (),
        table_turn: int = 0,
    ) -> None:
        audience = narrowed(audience, change.observed_by)
        until = (table_turn if change.table_turns else turn) + TEMPORARY_TURNS
        lifetime = {"until": until, "table_turns": change.table_turns}
        leaves = dict(_leaves(change.path, self.outcome(change)))
        former = self.at(change.subject, change.path)
        facts = self.subjects.setdefault(change.subject, {})
        temporary = change.durability == "temporary"
        away = self.away.pop(change.subject, {})
        if not temporary:  # A lasting change has the last word.
            away = {path: fact for path, fact in away.items() if not _overlap(path, change.path)}
        for path, gone in former.items():
            if path not in leaves:
                del facts[path]
                if temporary and (lasting := gone.beneath if gone.until else gone):
                    away[path] = lasting.model_copy(update=lifetime)
        if away:
            self.away[change.subject] = away
        for path, value in leaves.items():
            self._parents.update(_above(path))
            old = former.get(path)
            if old and old.value == value and path != change.path:
                continue  # A leaf that an object merely carried along keeps its own evidence.
            kept = old if old and builds_on(change, old) else None
            facts[path] = fact = Fact(
                audience=common(audience, kept.audience, founders) if kept else audience,
                value=value,
                revision=commit.revision,
                commit=commit.id,
                source=commit.source,
                evidence=change.evidence,
                by=commit.by,
                until=until if temporary else None,
                table_turns=change.table_turns,
                beneath=(old.beneath if old.until else old) if old and temporary else None,
            )
            if old and not is_open(fact.audience):
                seeming = seeming_after(change, old, fact, audience, founders)
                facts[path] = fact.model_copy(update={"seeming": seeming})
        if not facts:
            del self.subjects[change.subject]

    def rehearse(self, change: Change) -> None:
        """Applies it to a copy, where only the values matter."""
        self.apply(change, _REHEARSAL, 0)

    def after(self, changes: Sequence[Change]) -> "State":
        """Gives a copy with the values that these would leave."""
        state = self.copy()
        for change in changes:
            state.rehearse(change)
        return state

    def lapse(self, turn: int, table_turn: int = 0) -> list[Lapse]:
        """Ends what has had its time, and tells what that was."""

        def ended(facts: dict[str, Fact]) -> list[tuple[str, Fact]]:
            timed = ((p, f, f.turns_left(turn, table_turn)) for p, f in facts.items() if f.until)
            return [(path, fact) for path, fact, left in timed if left is not None and left <= 0]

        lapses = []
        for subject, facts in list(self.subjects.items()):
            for path, fact in ended(facts):
                if fact.beneath:
                    facts[path] = fact.beneath
                else:
                    del facts[path]
                lapses.append(_lapse(subject, path, fact, fact.beneath))
            if not facts:
                del self.subjects[subject]
        for subject, facts in list(self.away.items()):
            for path, _ in ended(facts):
                back = facts.pop(path).model_copy(update={"until": None})
                present = self.subjects.setdefault(subject, {})
                if cover := present.get(path):
                    present[path] = cover.model_copy(update={"beneath": back})
                else:
                    present[path] = back
                    lapses.append(_lapse(subject, path, None, back))
            if not facts:
                del self.away[subject]
        return lapses


def is_thought(subject: str, path: str) -> bool:
    """Tells whether a fact is one of a persona's own goals, or something that it knows."""
    return not is_player(subject) and path.split("/", 2)[1] in _THOUGHTS


def may_know(witness: Witness, subject: str, path: str, audience: Audience) -> bool:
    is_barred = not (witness.reads_minds or subject in witness.subjects)
    return witness.knows(audience) and not (is_barred and is_thought(subject, path))


def join(*segments: str) -> str:
    """A JSON Pointer."""
    return "".join("/" + segment.replace("~", "~0").replace("/", "~1") for segment in segments)


def segments(path: str) -> list[str]:
    return [_unescape(segment) for segment in path.split("/")[1:]]


def _lapse(subject: str, path: str, was: Fact | None, now: Fact | None) -> Lapse:
    closed = (fact.audience for fact in (was, now) if fact and not is_open(fact.audience))
    values = {"was": was.value if was else None, "now": now.value if now else None}
    return Lapse(subject=subject, path=path, audience=next(closed, None), **values)


def _same(claimed: JsonValue, actual: JsonValue) -> bool:
    """Models put numbers in quotes, and change the case of words."""
    if isinstance(claimed, str) and isinstance(actual, str):
        return fold(claimed) == fold(actual)
    number = amounts.number_in(claimed)
    return claimed == actual or (number is not None and number == amounts.count_of(actual))


def _above(path: str) -> Iterator[str]:
    while path:
        yield (path := path.rpartition("/")[0])


def _overlap(path: str, other: str) -> bool:
    return f"{path}/".startswith(f"{other}/") or other.startswith(f"{path}/")


def _unescape(segment: str) -> str:
    return segment.replace("~1", "/").replace("~0", "~")


def _leaves(path: str, value: JsonValue) -> Iterator[tuple[str, JsonValue]]:
    if isinstance(value, dict):
        for name, item in value.items():
            yield from _leaves(path + join(name), item)
    elif value is not None:
        yield path, value
