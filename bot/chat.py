"""What passes between a platform and the core."""

import enum
from collections.abc import Awaitable, Callable, Sequence
from contextlib import AbstractAsyncContextManager, nullcontext
from dataclasses import dataclass, field
from typing import Literal, Protocol

from bot.i18n import Language

Tone = Literal["plain", "yes", "no"]
MediaKind = Literal["picture", "recording"]
SPOKEN = "🎤"  # It stands before spoken words in what was typed, so that they are never a command.


@dataclass(frozen=True)
class Place:
    """A channel. `server` and `channel` are unique across platforms."""

    platform: str
    server: str
    channel: str
    name: str = ""
    private: bool = False
    account: str = ""  # Which of the bot's accounts hears it, where there can be several.


@dataclass(frozen=True)
class Person:
    id: str  # Unique across platforms. Names are not, and they change.
    name: str
    moderator: bool = False  # By the platform's own rules.
    roles: frozenset[str] = frozenset()
    title: str = ""
    bot: bool = False
    may_be_bot: bool = False  # The platform does not say.


@dataclass(frozen=True)
class File:
    name: str
    data: bytes = field(repr=False)


@dataclass(frozen=True)
class Upload:
    """A file that is still on its platform, until the core asks for it."""

    name: str
    size: int  # As stated, or 0.
    fetch: Callable[[int], Awaitable[bytes]]  # Given the most MiB to accept.


@dataclass(frozen=True)
class Attached:
    """Is a picture or a voice message that came with a message."""

    kind: MediaKind
    label: str  # What stands for it in the message's text, such as `[map.png]`.
    file: Upload
    transcribed: bool = False  # The platform has given its words, and the text has them.
    digest: str = ""  # The core fills these two in, once it has stored the file.
    awaits_words: bool = False


@dataclass(frozen=True)
class Quote:
    """The message that another one replies to."""

    author: str
    text: str
    ours: bool
    id: str = ""
    may_be_notice: bool = False  # Ours, from the account that gives notices as well as replies.
    untraced: bool = False  # The platform gave its words, and not which message it is.
    attached: tuple[Attached, ...] = ()


@dataclass(frozen=True)
class Incoming:
    place: Place
    id: str
    author: Person
    text: str  # Mentions and attachments are spelled out.
    typed: str  # Without them, so that a member's name never counts as calling a persona.
    mentions_bot: bool = False
    quote: Quote | None = None
    upload: Upload | None = None  # For a command that takes a file.
    relayed: bool = False  # Posted through a webhook, under any name at all.
    missed: bool = False  # Written long ago and delivered only now, so it is context and no call.
    poke: bool = False  # It is a nudge at the bot, and its text only says so.
    attached: tuple[Attached, ...] = ()


@dataclass(frozen=True)
class Voice:
    """The persona that a message is spoken as."""

    name: str
    avatar: str | None = None  # A web address, or the path of an image.
    among_others: bool = False  # A platform that has one name for the bot must say who speaks.


@dataclass(frozen=True)
class Action:
    """A button. Pressing it runs a command as whoever pressed it."""

    label: str
    command: str  # What follows `/rp`. Without one, the button only shows its label.
    tone: Tone = "plain"


@dataclass(frozen=True)
class Embed:
    """A notice laid out in a box, for a platform that has them. All of it is plain text."""

    text: str = ""
    heading: str = ""
    fields: tuple[tuple[str, str], ...] = ()  # Each is a title, and the text below it.
    footer: str = ""
    mood: Literal["settled", "waiting", "failed"] = "settled"
    title: str = ""


@dataclass(frozen=True)
class Shown:
    """Is a stored picture that goes below a message's text, or a recording that goes alone."""

    kind: MediaKind
    digest: str
    file: File | None = None  # The core reads it just before each delivery.


@dataclass(frozen=True)
class Outgoing:
    """Without a voice it is a notice from the bot itself. With no content it withdraws a draft."""

    place: Place
    text: str
    voice: Voice | None = None
    reply_to: str | None = None
    draft: bool = False
    quiet: bool = False  # A footnote to the story.
    actions: tuple[Action, ...] = ()
    about: Place | None = None  # The story's channel, if the message goes to another.
    embed: Embed | None = None  # Shown instead of the text, which says the same.
    ping: str = ""  # The id of the one person whom a notice pings. No text can ping anyone.
    bubbles: int = 1  # The most messages that a short text is to be parted into.
    media: Shown | None = None

    @property
    def picture(self) -> File | None:
        return self.media.file if self.media and self.media.kind == "picture" else None

    @property
    def recording(self) -> File | None:
        """Gives a voice message, as Opus in Ogg."""
        return self.media.file if self.media and self.media.kind == "recording" else None


@dataclass(frozen=True)
class Capabilities:
    draft_interval: float | None = None  # Seconds between streamed updates; None cannot stream.
    actions: bool = False  # It can offer an `Action`, and so ask for a confirmation.
    forms: bool = False
    edits: bool = False
    reactions: bool = False
    file_mib: int | None = 10  # The largest file that it can send. This much is Discord's.
    proxy_hold: float | None = None  # Seconds that a reply waits for a repost; None has no proxies.
    local_files: bool = False  # Its one user is the operator, who may name paths.
    groups: bool = False  # Its places are group chats, and not the channels of servers.
    connected: bool = True  # This process has an adapter for it, and so can send.
    pings: bool = False
    bubble_wait: float = 0  # Seconds that a bare name waits, where people type a line at a time.
    spoilers: bool = False  # It keeps `||text||` covered until a reader opens it.
    looks_up_people: bool = False  # It can say at any time what rights someone has.
    pictures: bool = False  # It can send an `Outgoing.picture`.
    recordings: bool = False  # It can send an `Outgoing.recording`.
    faces: tuple[str, ...] = ()  # It shows `[face: name]` in a persona's text as its own emoticon.


async def _keep_in_memory() -> None:
    """The progress of a message that need not outlive the process."""


@dataclass
class Progress:
    """The parts of one message that are already on the platform.

    An adapter adds each part as it posts it, and calls `save` before it posts another, so that a
    delivery can go on after a failure or a restart without repeating itself.
    """

    ids: list[str] = field(default_factory=list)
    shown: dict[str, str] = field(default_factory=dict)  # Each part's text, where it is known.
    save: Callable[[], Awaitable[None]] = _keep_in_memory
    saved_mark: str | None = None  # What `Platform.mark` gave, until the first try has begun.


class Unreachable(Exception):
    """The platform did not take the message, and may do so later."""


class Undeliverable(Exception):
    """The platform will never take the message."""


class Unconfirmed(Undeliverable):
    """The platform could not say whether it took the message, so it must not be sent again."""


class MediaRefused(Undeliverable):
    """The platform would not take a message's picture or recording. Its text has been sent."""


class Platform(Protocol):
    """An adapter that inherits from it need only write what its platform can do."""

    name: str
    capabilities: Capabilities

    async def deliver(self, message: Outgoing, progress: Progress) -> None:
        """Make the channel show `message`, given the parts that are there already."""

    def mark(self, message: Outgoing) -> str | None:
        """Gives what the adapter would save in `Progress.ids` just before it posts the first part.

        It is then saved with the message, which spares the adapter that transaction.
        """
        return None

    def link(self, place: Place, message_id: str) -> str | None:
        """An address that jumps to the message, where the platform has them."""
        return None

    def sibling(self, place: Place, channel_id: str) -> Place | None:
        """Another channel of the same server, if it has this one."""
        return None

    async def drop_actions(self, place: Place, part_id: str) -> None:
        """Takes the buttons off a message, as far as that can be done."""
        return

    async def open_thread(self, place: Place, title: str) -> Place | None:
        """A new channel beside this one, where the platform has them and the bot may."""
        return None

    async def private_place(self, place: Place, person_id: str) -> Place | None:
        """Where one of the channel's players can be written to alone, if the bot may begin."""
        return place if place.private else None

    async def is_member(self, place: Place, person_id: str) -> bool:
        """Tells whether someone who has played in the channel may still read it."""
        return True

    async def moderates(self, place: Place, person_id: str) -> bool:
        """Tells whether someone who writes from a private chat is a moderator of the channel."""
        return False

    async def look_up(self, places: Sequence[Place], person_id: str) -> dict[str, Person]:
        """Gives someone as they now are in each of a server's channels that they may read.

        Raises Unreachable if the platform does not answer.
        """
        return {}

    def server_name(self, place: Place) -> str:
        """Gives what the channel's server is called, where that is known."""
        return place.name if self.capabilities.groups else ""

    def spelled(self, notice: str, language: Language) -> str:
        """Gives a notice with the commands that it names as they are entered here."""
        return notice

    def typing(self, place: Place) -> AbstractAsyncContextManager[object]:
        """Show that a reply is being written, where the platform can."""
        return nullcontext()


Event = Callable[[], Awaitable[None]]


class Priority(enum.Enum):
    TALK = enum.auto()
    COMMAND = enum.auto()  # It has room in a full line, so that a moderator can stop a flood.
    SILENCING = enum.auto()  # In a flood, it goes to the front.


class Host(Protocol):
    """Is what an adapter may ask of the core, beside the commands that a dispatcher runs."""

    def attach(self, platform: Platform) -> None:
        """Makes an adapter the one that sends for its platform."""

    async def recover(self) -> None:
        """Takes up what the attached platforms' channels left unfinished."""

    async def hear(self, message: Incoming) -> None:
        """Takes a message into the story, in its turn."""

    async def revise(self, place: Place, message_id: str, text: str) -> None:
        """Takes a player's edit of a message or, with no text, its deletion."""

    async def settled(self, place: Place) -> None:
        """Waits until the channel has nothing left to write or send."""

    def enqueue(self, place: Place, event: Event, priority: Priority) -> bool:
        """Keeps the place of an event that is still to be read. Gives False if there is no room."""

    def run_beside(self, place: Place, work: Event) -> None:
        """Starts work that must not hold up the channel's events."""

    def holding_back(self, place: Place) -> AbstractAsyncContextManager[object]:
        """Keeps the channel to the caller. What is to be sent follows the block."""

    def repeat_notices(self, place: Place) -> None:
        """Lets notices that are given only now and then be given again."""

    def may_be_playing(self, place: Place) -> bool:
        """Gives False only where it is known that nobody is, which spares costly look-ups."""

    def language_at(self, place: Place) -> Language:
        """Gives the language of the channel's notices."""
