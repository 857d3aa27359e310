"""What a story is made of. Kinds and field names are stored, so they never change meaning."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated, Any, Literal

from pydantic import Field, JsonValue, TypeAdapter

from bot.story.audience import Audience as Audience
from bot.story.hashing import ERASED
from bot.story.hashing import chain_hash as chain_hash
from bot.story.media import Media
from bot.story.records import (
    Attempt,
    Change,
    Commit,
    Event,
    Issue,
    Item,
    Memory,
    Minor,
    Moderator,
    Record,
    Review,
    Source,
    TurnStatus,
    Update,
)
from bot.story.rolls import Throw
from bot.story.simulation.records import Confided, Seated, Staged, Switched, Ticked

Status = Literal["present", "away", "removed"]
Form = Literal["post", "narration", "cue"]  # Only a moderator's commands write the last two.


class CorruptStory(Exception):
    """The ledger contradicts itself. Play stops rather than guess."""


class LeadChosen(Record):
    kind: Literal["lead"] = "lead"
    persona: str
    name: str


class CastChanged(Record):
    kind: Literal["cast"] = "cast"
    persona: str
    name: str
    status: Status = "present"
    founding: bool = False  # She has been there from the start, as in an imported group chat.
    promoted: bool = False  # It was a minor character, and keeps what it knew as one.
    narrates: bool = False  # It reads all that is open to the players, whenever that was told.


class MinorAdded(Record):
    """A minor character that a moderator has brought in, or has kept from leaving with its turn."""

    kind: Literal["minor"] = "minor"
    minor: Minor
    narrator: str = ""  # The persona who voices it.


class Renamed(Record):
    """A minor character or a persona has a new name, and is still known by the former ones."""

    kind: Literal["renamed"] = "renamed"
    subject: str
    name: str
    double: str = ""  # A minor character who had that name, and has turned out to be the same.


class Introduced(Record):
    """A player's own character. An empty name leaves them their name on the platform."""

    kind: Literal["introduced"] = "introduced"
    speaker: str
    account_name: str
    name: str = ""
    description: str = ""


class WorldsChosen(Record):
    """The story's own worlds, beside those of its personas."""

    kind: Literal["worlds"] = "worlds"
    worlds: tuple[str, ...] = ()


class Noted(Record):
    """The author's note. Empty text removes it."""

    kind: Literal["noted"] = "noted"
    text: str = ""
    depth: int = 4  # Messages from the end of the history.
    role: Literal["system", "user", "assistant"] = "system"


class Pinned(Record):
    """A fact that a moderator keeps in every persona's prompts."""

    kind: Literal["pinned"] = "pinned"
    summary: str  # Under this name it is erased if it repeats an erased player's words.


class Unpinned(Record):
    kind: Literal["unpinned"] = "unpinned"
    pin: str  # An entry.


class Rank(Record):
    """A place in the turn order. It has a subject or else, for anyone else, a name."""

    subject: str = ""
    name: str = ""
    score: int | float | None = None


class Ordered(Record):
    """The whole turn order as it now stands. Without ranks, it has ended."""

    kind: Literal["order"] = "order"
    ranks: tuple[Rank, ...] = ()
    now: int = 0  # The place of the one whose turn it is.
    round: int = 1
    is_step: bool = False  # Only the turn has moved.


class Said(Record):
    """A message from a player."""

    kind: Literal["said"] = "said"
    speaker: str
    name: str
    text: str
    message_id: str
    addressed: bool = False
    to: tuple[str, ...] = ()  # The personas addressed, in order, unless that is just the lead.
    moderator: bool = False
    title: str = ""
    quoted_id: str = ""  # An entry.
    quoted_author: str = ""
    quoted_text: str = ""
    rolls: tuple[Throw, ...] = ()  # Thrown as it came in. An edit changes none of them.
    form: Form = "post"
    variables: dict[str, str | None] = {}  # Those that regex scripts set, as it was stored.
    media: tuple[Media, ...] = ()


class Replied(Record):
    """A persona's reply, or her greeting when it answers nothing. Empty text is silence."""

    kind: Literal["replied"] = "replied"
    persona: str
    name: str
    text: str
    answers: tuple[str, ...] = ()
    after: str | None = None  # The last message she had seen; others may have come as she wrote.
    output: dict[str, JsonValue] | None = None  # The whole `outputFormat` object.
    attempt: Attempt | None = None  # Set when the turn is to be finalized.
    by_moderator: bool = False
    continued_at: int = 0  # Where a continuation begins; the text before it is finalized already.
    calls: tuple[str, ...] = ()  # Others of the cast whom she has drawn in.
    greeting: int = 0  # Which of her card's greetings it is.
    # What building its prompt left behind, so that a rewind takes these back too.
    timers: dict[str, tuple[str, int, int]] = {}  # All that are running; see `lore.timers`.
    variables: dict[str, str | None] = {}  # Those that macros changed. None was deleted.
    skills: tuple[str, ...] = ()  # Those newly loaded.
    rolls: tuple[Throw, ...] = ()  # The checks that the model called for.
    speaker: str = ""  # The moderator who spoke as the persona. Erasing them erases the line.
    updates: tuple[Update, ...] = ()  # The card's own, to its values. A model's are in a commit.
    media: tuple[Media, ...] = ()  # The picture of its card's that it shows.

    def reworded(self, text: str) -> "Replied":
        output = self.output and {k: text if v == self.text else v for k, v in self.output.items()}
        return self.model_copy(update={"text": text, "output": output, "continued_at": 0})


class Finalized(Record):
    """What came of a proposal for a turn."""

    kind: Literal["finalized"] = "finalized"
    turn: str
    turn_number: int
    source: Source
    status: TurnStatus
    attempt: Attempt
    commit: Commit | None = None
    reviews: tuple[Review, ...] = ()
    issues: tuple[Issue, ...] = ()
    uncertainties: tuple[str, ...] = ()
    inherited: bool = False  # From the reply that this turn's reply was reworded from.
    minors: tuple[Minor, ...] = ()  # Those who are new with this turn.
    narrator: str = ""  # The persona who voices them.


class Decided(Record):
    kind: Literal["decided"] = "decided"
    review: str
    turn: str
    accepted: bool
    by: Moderator
    commit: Commit | None = None
    skipped: bool = False  # Carried to a branch where its `from` does not hold.


class Amended(Record):
    kind: Literal["amended"] = "amended"
    review: str
    turn: str
    change: Item
    by: Moderator
    others: tuple[Change, ...] = ()


class Written(Record):
    """A moderator's own commit."""

    kind: Literal["written"] = "written"
    commit: Commit
    skipped: bool = False


class Summarised(Record):
    """The story so far, as one persona knows it."""

    kind: Literal["summarised"] = "summarised"
    persona: str
    text: str
    until: int  # The time of the last message that it covers.
    last_edit: int = 0  # The time of the newest edit or deletion that it knew of.


class Archived(Record):
    """Every event and memory of the branch so far, without repeats."""

    kind: Literal["archived"] = "archived"
    events: tuple[Event, ...]
    memories: tuple[Memory, ...]


class Checkpoint(Record):
    """Vouches for a snapshot, which is stored beside the ledger so that old ones can go."""

    kind: Literal["checkpoint"] = "checkpoint"
    revision: int
    state_hash: str
    assets: dict[str, str]
    snapshot_hash: str
    snapshot_version: int


Body = (
    LeadChosen
    | CastChanged
    | MinorAdded
    | Renamed
    | Introduced
    | WorldsChosen
    | Noted
    | Pinned
    | Unpinned
    | Ordered
    | Said
    | Replied
    | Finalized
    | Decided
    | Amended
    | Written
    | Summarised
    | Archived
    | Checkpoint
    | Staged
    | Switched
    | Seated
    | Confided
    | Ticked
)
_BODY: TypeAdapter[Body] = TypeAdapter(Annotated[Body, Field(discriminator="kind")])
VERSION = 1
SNAPSHOT_VERSION = 10  # Raise it when `view.Summary` changes: older snapshots are passed over.
# By the version that each one upgrades from. Stored entries are never rewritten.
UPGRADES: dict[int, Callable[[dict[str, Any]], dict[str, Any]]] = {}


@dataclass(frozen=True, slots=True)
class Entry:
    seq: int  # Its place in the order of writing, across all branches.
    parent: int | None
    id: str  # How other entries refer to it. Stays the same if it is carried to another branch.
    at: int  # Unix milliseconds. It rises along a branch, and is kept when the entry is carried.
    audience: Audience
    body: Body | None  # None for a damaged checkpoint, which play can do without.
    hash: str


def reference(body: Body) -> str | None:
    """What an entry is looked up by: its platform message, its turn, or the reply it came from."""
    if isinstance(body, CastChanged):
        return None if body.founding else body.kind
    if isinstance(body, Replied):
        return body.answers[0] if body.answers else None
    return body.message_id if isinstance(body, Said) else getattr(body, "turn", None)


def stored(body: Body) -> dict[str, Any]:
    return {"kind": body.kind, **body.model_dump(mode="json", exclude_defaults=True)}


def read(data: dict[str, Any], version: int) -> Body:
    """Raises ValueError for what this release cannot read."""
    if version > VERSION:
        raise ValueError(f"version {version} is from a newer release")
    if ERASED in data:
        data = {name: value for name, value in data.items() if name != ERASED}
    for older in range(version, VERSION):
        data = UPGRADES[older](data)
    return _BODY.validate_python(data)
