"""Each subject's sparse state over its card, as a flat map from paths to facts."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from pydantic import JsonValue

from bot.story import amounts
from bot.story.audience import Audience, Witness, beyond, common, is_open, is_player, narrowed
from bot.story.hashing import canonical, digest
from bot.story.records import Change, Commit, Evidence, Moderator, Record, Source
from bot.text.words import fold

TEMPORARY_TURNS = 20
_THOUGHTS = ("goals", "knowledge")
_REHEARSAL = Commit(id="", source="manual", revision=0, state_hash="")


class Fact(Record):
    value: JsonValue
    revision: int
    commit: str
    source: Source
    evidence: tuple[Evidence, ...] = ()
    by: Moderator | None = None
    until: int | None = None  # The turn at which it lapses.
    beneath: "Fact | None" = None  # What is true again then.
    audience: Audience = None
    table_turns: bool = False  # `until` counts those. In format 1 it counted replies.
    # What it seems to those who missed a secret change. Each takes the first that they know.
    seeming: "tuple[Fact, ...]" = ()

    def turns_left(self, turn: int, table_turn: int) -> int | None:
        """Gives None for a fact that lasts."""
        return self.until and self.until - (table_turn if self.table_turns else turn)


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

    def copy(self) -> "State":
        return State(
            *({s: dict(f) for s, f in part.items()} for part in (self.subjects, self.away))
        )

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
                for version in _versions(fact):
                    if may_know(witness, subject, path, version.audience):
                        known.setdefault(subject, {})[path] = version
                        break
        return State(known)

    def hides(self, change: Change) -> bool:
        """Whether what its path now holds is not for all players."""
        return not all(is_open(f.audience) for f in self.at(change.subject, change.path).values())

    def hash(self) -> str:
        values = {s: {p: f.value for p, f in facts.items()} for s, facts in self.subjects.items()}
        return digest(canonical(values))

    def at(self, subject: str, path: str) -> dict[str, Fact]:
        """The fact at this path, and those below it."""
        facts = self.subjects.get(subject, {})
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
            return "too_little" if _overdraws(change, now) else None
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
        return _outcome(change, self.value(change.subject, change.path))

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
            old = former.get(path)
            if old and old.value == value and path != change.path:
                continue  # A leaf that an object merely carried along keeps its own evidence.
            kept = old if old and _builds_on(change, old) else None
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
                seeming = _seeming(change, old, fact, audience, founders)
                facts[path] = fact.model_copy(update={"seeming": seeming})
        if not facts:
            del self.subjects[change.subject]

    def rehearse(self, change: Change) -> None:
        """Applies it to a copy, where only the values matter."""
        self.apply(change, _REHEARSAL, 0)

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


def _outcome(change: Change, now: JsonValue) -> JsonValue:
    value = change.value
    if change.relative:
        return _counted(change, now)
    if change.op == "remove":
        if isinstance(now, list) and value in now:
            index = now.index(value)
            return now[:index] + now[index + 1 :]
        return None
    if change.op == "add" and isinstance(now, list):
        return now + (value if isinstance(value, list) else [value])
    if change.op == "add" and isinstance(now, dict) and isinstance(value, dict):
        return now | value
    return value


def _versions(fact: Fact) -> tuple[Fact, ...]:
    """Gives the truth and then what it seems, none of which tells of the others."""
    return (fact.model_copy(update={"seeming": ()}), *fact.seeming) if fact.seeming else (fact,)


def _seeming(
    change: Change, old: Fact, new: Fact, audience: Audience, founders: tuple[str, ...]
) -> tuple[Fact, ...]:
    """Those who saw the change apply it to what they believed, and the rest believe as before.

    Lin has 100 gold, and is robbed of 5 unseen: it is 95, and seems 100. Once Lin has paid 3
    openly, it is 92, and seems 97.
    """
    believed = [each for each in _versions(old) if not each.until]
    updated = []
    if _builds_on(change, old):
        starts = [(each.value, each.audience) for each in believed]
        for value, knowers in (*starts, (None, audience)) if change.relative else starts:
            outcome = _outcome(change, value)
            if outcome is not None and not _overdraws(change, value):
                is_in_view = change.relative and is_open(knowers)
                both = audience if is_in_view else common(audience, knowers, founders)
                update = {"value": outcome, "audience": both, "beneath": None}
                updated.append(new.model_copy(update=update))
    seeming, served = [], beyond(new.audience, set(), founders)
    for version in (*updated, *believed):
        if believers := beyond(version.audience, served, founders):
            served |= believers
            seeming.append(version)
    return tuple(seeming)


def _counted(change: Change, now: JsonValue) -> JsonValue:
    """A purse that was never recorded is not known to be empty, so a loss leaves it unrecorded."""
    count = amounts.count_of(now)
    if count is None and change.op == "remove" and not change.path.startswith("/relationship/"):
        return now
    result = amounts.total(count or 0, amounts.signed(change))
    return None if now is True and result <= 0 else result


def _overdraws(change: Change, now: JsonValue) -> bool:
    if not (change.op == "remove" and change.path.startswith("/inventory/")):
        return False
    return amounts.is_number(left := _counted(change, now)) and left < 0


def _builds_on(change: Change, old: Fact) -> bool:
    """Tells whether the new value would still give away what only some had witnessed."""
    if change.relative:
        return not is_open(old.audience)
    return isinstance(old.value, list) and change.op != "replace"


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
