"""What a simulation stores. Field names never change meaning, and any text may be erased."""

from typing import Literal

from bot.story.records import Record

NARRATOR = "narrator"  # Whom a tick's prose is by.
CLOCK = "clock"  # Who asks for a tick in which no player acts.
PLAYERS = "players"  # As the reader of a secret: the whole table, and so the writer.
NOTE = "note."  # Before a tick's number, it makes the id of the leader's note as a secret.
SUBJECT, ENTITY = "subject/", "entity/"  # Before an id, they make its key in the story's state.


class Experience(Record):
    text: str
    tick: str = ""
    time: str = ""
    actions: tuple[str, ...] = ()  # As in `Part`.


class Belief(Record):
    """An empty view drops the topic."""

    topic: str
    view: str
    aliases: tuple[str, ...] = ()


class Subject(Record):
    id: str
    name: str
    played: bool = False  # By a person, so never by a model.
    kind: str = ""
    profile: str = ""
    source: str = ""
    description: str = ""  # What anyone can see.
    secrets: str = ""
    soul: str = ""
    mind: str = ""
    state: str = ""
    events: tuple[Experience, ...] = ()
    memory: tuple[Belief, ...] = ()


class Entity(Record):
    id: str
    name: str
    visible: str = ""
    about: str = ""
    state: str = ""


class Setting(Record):
    world: str
    title: str = ""
    context: str = ""  # This and `memory` are the leader's.
    memory: str = ""
    style: str = ""
    style_memory: str = ""
    scene: str = ""
    time: str = ""
    entities: tuple[Entity, ...] = ()


class PastTick(Record):
    folder: str
    number: int
    report: str = ""
    prose: str = ""


class Roll(Record):
    attempt: str
    dice: str
    target: int
    total: int
    seen: bool = False  # It is for a player's own attempt, and the table is shown it.


class Reveal(Record):
    secret: str
    to: str


class Part(Record):
    """One subject's share in a tick. What is empty has not changed."""

    subject: str
    perceived: str = ""
    does: str = ""
    says: str = ""
    thinks: str = ""
    outcome: str = ""  # What the subject saw come of it, once the leader had ruled.
    mind: str = ""
    beliefs: tuple[Belief, ...] = ()
    actions: tuple[str, ...] = ()  # The players' messages whose words it repeats, by entry id.


class Staged(Record):
    """The starting point, or further subjects."""

    kind: Literal["staged"] = "staged"
    setting: Setting | None = None
    subjects: tuple[Subject, ...] = ()
    past: tuple[PastTick, ...] = ()
    narrator: str = ""


class Switched(Record):
    kind: Literal["switched"] = "switched"
    running: bool


class Seated(Record):
    """A player takes a subject, or leaves the scene."""

    kind: Literal["seated"] = "seated"
    speaker: str
    subject: str
    present: bool = True


class Confided(Record):
    """A whisper to one subject, of which neither the leader nor anyone else learns."""

    kind: Literal["confided"] = "confided"
    turn: str
    speaker: str
    part: Part


class Ticked(Record):
    """All of a tick but its prose and its state changes, which are entries beside it."""

    kind: Literal["ticked"] = "ticked"
    turn: str
    number: int
    players: tuple[str, ...] = ()  # Those who acted.
    title: str = ""
    time: str = ""
    scene: str = ""
    direction: str = ""  # A moderator's.
    ruling: str = ""
    note: str = ""  # For the leader's own memory.
    brief: str = ""
    parts: tuple[Part, ...] = ()
    rolls: tuple[Roll, ...] = ()
    reveals: tuple[Reveal, ...] = ()
    caught: tuple[str, ...] = ()  # The secrets that the guard stopped.
    cost: dict[str, float] = {}
    milliseconds: int = 0
    unrolled: tuple[str, ...] = ()  # Formulas of checks that could not be thrown.
