"""A story as other programs keep it: a tree of messages. Every reader of a format gives one."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from bot.i18n import Text, UserError
from bot.story.entries import Noted
from bot.story.records import Item

MAX_MESSAGES = 1_000_000  # On all branches.
NARRATOR = "narrator"
Fields = dict[str, Any]


@dataclass(frozen=True)
class Facts:
    """One commit of the other program's. Its items are the lead's, and have no ids yet."""

    items: tuple[Item, ...]
    of_the_turn: bool  # Otherwise the player wrote them by hand.


@dataclass(slots=True)
class Message:
    parent: int | None  # An earlier place in the conversation's list.
    name: str
    text: str
    by_player: bool
    at: int | None = None
    hidden: bool = False
    card: str = ""  # The speaker's card, as the file names it.
    fields: Fields = field(default_factory=dict)  # What play has no use for, and an export has.
    facts: Sequence[Facts] = field(default=(), kw_only=True)  # What was recorded after it.
    values: Fields | None = None  # The card's MVU tree after it, if the file has that.


@dataclass
class Setup:
    """What shapes a story's prompts, beside its cards."""

    note: Noted | None = None
    worlds: tuple[str, ...] = ()
    variables: dict[str, str] = field(default_factory=dict)


@dataclass
class Conversation:
    messages: list[Message] = field(default_factory=list)
    head: int | None = None
    key: str = ""  # The same for every copy of a log, however much it has grown.
    title: str = ""
    project: str | None = None
    lead: str = ""  # A card, where the file names one.
    setup: Setup = field(default_factory=Setup)
    expects_cards: bool = True  # A coding agent never had one.
    fields: Fields = field(default_factory=dict)
    warnings: list[Text] = field(default_factory=list)

    def add(self, message: Message) -> int:
        if len(self.messages) >= MAX_MESSAGES:
            raise UserError("transfer.too_many_messages", most=MAX_MESSAGES)
        self.messages.append(message)
        return len(self.messages) - 1

    def branch(self) -> list[int]:
        """From the first message to the head."""
        path, place = [], self.head
        while place is not None:
            path.append(place)
            place = self.messages[place].parent
        return path[::-1]
