"""The parts of a commit and of a review. Field names are stored, so they never change meaning."""

from collections.abc import Callable
from functools import cache
from typing import Literal, Self

from pydantic import BaseModel, ConfigDict, JsonValue

from bot.story.audience import Audience

Operation = Literal["add", "replace", "remove"]
Durability = Literal["persistent", "temporary"]
Risk = Literal["medium", "high"]
IssueClass = Literal["schema", "evidence", "permission", "conflict", "review"]
Source = Literal["inline", "sidecar", "repair", "review-accept", "manual", "correction", "tick"]
TurnStatus = Literal["finalized", "finalized-rejected", "incomplete"]
# Why something waits that the review policy alone would have applied.
Doubt = Literal[
    "", "quote", "short", "uneven", "moved", "whole", "total", "half", "unpaid", "twice"
]


class Record(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    def model_post_init(self, _: object) -> None:
        """Counts every field as given. A set of its own would double a record's memory."""
        object.__setattr__(self, "__pydantic_fields_set__", _fields_of(type(self)))

    def __copy__(self) -> Self:
        copied = super().__copy__()
        copied.model_post_init(None)
        return copied


@cache
def _fields_of(kind: type[Record]) -> set[str]:
    return set(kind.model_fields)


class Evidence(Record):
    source: Literal["user", "assistant", "ruling"]  # The last is a simulation's leader.
    quote: str
    speaker: str


class Change(Record):
    subject: str
    op: Operation
    path: str
    value: JsonValue = None
    before: JsonValue = None  # The proposal's `from`; None if it named none.
    was_unset: bool = False  # Then `before` came from the card or the prose, not from the state.
    pinned: bool = False  # `before` is what a moderator was shown, even if that was nothing.
    durability: Durability = "persistent"
    confidence: float = 1.0
    reason: str = ""
    evidence: tuple[Evidence, ...] = ()
    # Format 1 has none of the following, and their defaults keep its meaning.
    relative: bool = False  # `value` is an amount that is added to the number or taken from it.
    table_turns: bool = False  # A temporary value's time is counted in those, not in replies.
    payment: int = 0  # The changes of a turn that share this number stand or fall together.
    observed_by: tuple[str, ...] = ()  # Only these know of it. Empty is all who were there.
    unclear: bool = False  # `value` is an amount that could not be read. It must be amended.


class Event(Record):
    id: str
    kind: str
    summary: str
    participants: tuple[str, ...] = ()
    observed_by: tuple[str, ...] = ()
    importance: float = 0.5
    confidence: float = 1.0
    evidence: tuple[Evidence, ...] = ()


class Memory(Record):
    id: str
    owner: str
    summary: str
    event: str | None = None
    keys: tuple[str, ...] = ()
    evidence: tuple[Evidence, ...] = ()


class Update(Record):
    """A change to the tree of values that a card keeps through MVU.

    With `variable`, it is a moderator's change to one of the variables of a persona's macros.
    """

    owner: str  # Names the tree: the world that gives its initial values, or else a persona.
    op: Literal["begin", "set", "add", "insert", "remove", "move", "variable"]
    path: tuple[str, ...] = ()  # For `begin`, the worlds whose initial values these are.
    value: JsonValue = None
    # Where a `move` goes. For `begin`: a player's former name, their name, and the former's mark.
    target: tuple[str, ...] = ()
    before: JsonValue = None  # What was there, as far as its audience knew.
    reason: str = ""
    evidence: tuple[Evidence, ...] = ()


class Lore(Record):
    """An entry of lore that holds on its branch. With no summary, it removes those of its name."""

    id: str
    keys: tuple[str, ...]  # The first is its name.
    summary: str
    observed_by: tuple[str, ...] = ()
    evidence: tuple[Evidence, ...] = ()


Item = Change | Event | Memory | Lore | Update


class Minor(Record):
    """A character whom a narrator has brought in. It has state, and no card."""

    id: str
    name: str


class Moderator(Record):
    id: str
    name: str


class Commit(Record):
    id: str
    source: Source
    revision: int
    state_hash: str  # After it. Empty where a later commit or checkpoint vouches for it.
    events: tuple[Event, ...] = ()
    changes: tuple[Change, ...] = ()
    memories: tuple[Memory, ...] = ()
    by: Moderator | None = None
    reason: str = ""
    corrects: str | None = None
    lore: tuple[Lore, ...] = ()
    updates: tuple[Update, ...] = ()

    @property
    def items(self) -> tuple[Item, ...]:
        return (*self.events, *self.changes, *self.memories, *self.lore, *self.updates)

    def keeping(self, wanted: Callable[[Item], bool]) -> "Commit":
        """Gives it with only some items, and no half of a payment. It must be drafted again."""
        broken = {change.payment for change in self.changes if not wanted(change)} - {0}
        lists = {
            "events": tuple(filter(wanted, self.events)),
            "changes": tuple(c for c in self.changes if wanted(c) and c.payment not in broken),
            "memories": tuple(filter(wanted, self.memories)),
            "lore": tuple(filter(wanted, self.lore)),
            "updates": tuple(filter(wanted, self.updates)),
        }
        return self.model_copy(update=lists)


class Review(Record):
    """Something proposed that waits for a moderator."""

    id: str
    risk: Risk
    item: Item
    turn: str
    turn_number: int
    message_id: str  # A player's message in that turn, to link to.
    original: Item | None = None  # As proposed, once it has been amended.
    audience: Audience = None  # Of its turn, and so of the commit that accepts it.
    secret: bool = False  # It shows what some player may not know, and goes to moderators alone.
    others: tuple[Change, ...] = ()  # The other halves of a payment, which are decided with it.
    doubt: Doubt = ""
    notice: str = ""  # The slot of the turn notice that shows it. In format 1 it had its own card.

    @property
    def items(self) -> tuple[Item, ...]:
        return self.item, *self.others

    @property
    def alias(self) -> str:
        return alias_of(self.id)

    def amended(self, change: Item, others: tuple[Change, ...] = ()) -> "Review":
        original = self.original or self.item
        return self.model_copy(
            update={"item": change, "others": others, "original": original, "doubt": ""}
        )


def alias_of(review_id: str) -> str:
    return review_id.removeprefix("review-")[:8]


class Issue(Record):
    kind: IssueClass
    code: str
    item: str  # Where in the proposal, such as `events[0]`.
    detail: str = ""
    summary: str = ""  # What the item was about, so that its model can be told.


class Attempt(Record):
    """How a proposal was come by. It holds no prompt, story text or provider's words."""

    model: str = ""
    tool_offered: bool = False
    tool_calls: int = 0
    route: str = ""  # The sidecar's: tool, schema or prompt.
    milliseconds: int = 0
    error: str = ""
