"""The part of the reducer that keeps a simulation."""

import dataclasses
from collections.abc import Iterable, Set
from dataclasses import dataclass, field

from bot.story.roster import Roster
from bot.story.simulation.records import (
    ENTITY,
    NARRATOR,
    NOTE,
    SUBJECT,
    Belief,
    Confided,
    Experience,
    Part,
    Reveal,
    Seated,
    Setting,
    Staged,
    Subject,
    Switched,
    Ticked,
)
from bot.text.words import Words, fold, is_part_of_name

# What is kept at hand. All of it stays in the ledger.
_MAX_EVENTS = _MAX_BELIEFS = 2000
_MAX_NOTES = 200
_MAX_RULINGS = 6
_MISSED_TICKS = 2  # After which the others no longer wait for a player.


@dataclass
class Player:
    subject: str
    present: bool = True
    missed: int = 0


@dataclass
class Simulation:
    setting: Setting | None = None
    running: bool = False
    subjects: dict[str, Subject] = field(default_factory=dict)
    players: dict[str, Player] = field(default_factory=dict)
    number: int = 0  # Of the last tick.
    unattended: int = 0  # Ticks since a player last acted.
    notes: list[tuple[int, str]] = field(default_factory=list)  # With their ticks.
    rulings: list[str] = field(default_factory=list)
    reveals: list[Reveal] = field(default_factory=list)

    @property
    def awaited(self) -> list[str]:
        return [key for key, p in self.players.items() if p.present and p.missed < _MISSED_TICKS]

    @property
    def actors(self) -> list[Subject]:
        return [subject for subject in self.subjects.values() if not subject.played]

    @property
    def free_roles(self) -> list[Subject]:
        taken = {player.subject for player in self.players.values()}
        return [s for s in self.subjects.values() if s.played and s.id not in taken]

    @property
    def vacant_roles(self) -> list[Subject]:
        """Those whose players have left. They go only to someone who asks for them."""
        return [self.subjects[p.subject] for p in self.players.values() if not p.present]

    def without(self, deleted: Set[str]) -> "Simulation":
        """A copy to read while the story goes on, in which nobody recalls these messages."""
        subjects = {
            key: subject.model_copy(update={"events": remembered(subject.events, deleted)})
            for key, subject in self.subjects.items()
        }
        return dataclasses.replace(
            self,
            subjects=subjects,
            players={key: dataclasses.replace(player) for key, player in self.players.items()},
        )

    def find(self, name: str) -> Subject | None:
        """By id or name, or by a part of a name that only one subject has."""
        wanted, everyone = fold(name), self.subjects.values()
        exact = [s for s in everyone if wanted in (fold(s.id), fold(s.name))]
        partly = [s for s in everyone if is_part_of_name(name, s.name)]
        found = exact or (partly if len(partly) == 1 else [])
        return found[0] if found and wanted else None

    def named_in(self, text: str) -> list[Subject]:
        """Gives the subjects that a text calls by name, or by a part that only one of them has."""
        words = {word for s in self.subjects.values() for word in (s.name, *s.name.split())}
        folded = fold(text)
        found = (self.find(folded[start:end]) for start, end in Words(words).find(text))
        return list({subject.id: subject for subject in found if subject}.values())

    def role_of(self, speaker: str) -> Subject | None:
        return self.subjects.get(player.subject) if (player := self.players.get(speaker)) else None

    def key_of(self, subject_id: str) -> str:
        """In the story's state, where a player's character is the player."""
        playing = (key for key, player in self.players.items() if player.subject == subject_id)
        return next(playing, SUBJECT + subject_id)

    def apply(self, body: Staged | Switched | Seated | Confided | Ticked, roster: Roster) -> None:
        match body:
            case Staged():
                self._stage(body, roster)
            case Switched():
                self.running = body.running
            case Seated():
                self.players = {k: p for k, p in self.players.items() if p.subject != body.subject}
                self.players[body.speaker] = Player(body.subject, body.present)
            case Confided():
                self._live(body.part)
            case Ticked():
                self._tick(body)

    def _stage(self, staged: Staged, roster: Roster) -> None:
        if staged.setting:
            self.setting = staged.setting
            self.number = max((tick.number for tick in staged.past), default=0)
            roster.meet(NARRATOR, staged.narrator)
            for entity in staged.setting.entities:
                roster.meet(ENTITY + entity.id, entity.name)
        for subject in staged.subjects:
            self.subjects[subject.id] = subject
            if not subject.played:
                roster.meet(SUBJECT + subject.id, subject.name)

    def _tick(self, tick: Ticked) -> None:
        self.number = tick.number
        self.unattended = 0 if tick.players else self.unattended + 1
        for key, player in self.players.items() if tick.players else ():
            player.missed = 0 if key in tick.players else player.missed + 1
        if setting := self.setting:
            moved = {"time": tick.time or setting.time, "scene": tick.scene or setting.scene}
            self.setting = setting.model_copy(update=moved)
        if tick.note:
            self.notes = [*self.notes, (tick.number, tick.note)][-_MAX_NOTES:]
        self.rulings = [*self.rulings, tick.ruling][-_MAX_RULINGS:]
        noted = {f"{NOTE}{number}" for number, _ in self.notes}
        reveals = dict.fromkeys([*self.reveals, *tick.reveals])
        self.reveals = [r for r in reveals if r.secret in noted or not r.secret.startswith(NOTE)]
        for part in tick.parts:
            self._live(part)

    def _live(self, part: Part) -> None:
        if (subject := self.subjects.get(part.subject)) is None:
            return
        lived = experience(part, subject, self.number, self.setting.time if self.setting else "")
        self.subjects[subject.id] = subject.model_copy(
            update={
                "events": (*subject.events, *lived)[-_MAX_EVENTS:],
                "memory": _revised(subject.memory, part.beliefs),
                "mind": part.mind or subject.mind,
            }
        )


def experience(part: Part, subject: Subject, number: int, time: str) -> list[Experience]:
    """What a part adds to its subject's events: one, or none."""
    pieces = (part.perceived, deed_of(part, subject), part.outcome)
    text = " → ".join(filter(None, pieces))
    event = Experience(text=text, tick=f"{number:06}", time=time, actions=part.actions)
    return [event] if text else []


def deed_of(part: Part, subject: Subject) -> str:
    """Gives what others could see and hear of a part, under its subject's name."""
    deed = " ".join(filter(None, (part.does, part.says and f"“{part.says}”")))
    return deed and f"{subject.name}: {deed}"


def remembered(events: Iterable[Experience], deleted: Set[str]) -> tuple[Experience, ...]:
    return tuple((e for e in events if deleted.isdisjoint(e.actions)) if deleted else events)


def _revised(memory: tuple[Belief, ...], changes: tuple[Belief, ...]) -> tuple[Belief, ...]:
    """In the order of their last change, so that the longest untouched make room."""
    if not changes:
        return memory
    beliefs = {fold(belief.topic): belief for belief in memory}
    for belief in changes:
        former = beliefs.pop(fold(belief.topic), None)
        aliases = belief.aliases or (former.aliases if former else ())
        beliefs[fold(belief.topic)] = belief.model_copy(update={"aliases": aliases})
    return tuple(b for b in beliefs.values() if b.topic and b.view)[-_MAX_BELIEFS:]
