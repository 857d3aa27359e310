"""The one simulated guild: its people, roles and channels."""

import enum
import itertools
import time
from dataclasses import dataclass, field
from typing import Any

Json = dict[str, Any]

EPOCH_MS = 1420070400000
_increment = itertools.count()


def snowflake() -> int:
    """A rising id that encodes the present time, as clients expect."""
    return (time.time_ns() // 10**6 - EPOCH_MS) << 22 | next(_increment) % 2**22


class Permission(enum.IntFlag):
    ADMINISTRATOR = 1 << 3
    MANAGE_CHANNELS = 1 << 4
    MANAGE_GUILD = 1 << 5
    ADD_REACTIONS = 1 << 6
    VIEW_CHANNEL = 1 << 10
    SEND_MESSAGES = 1 << 11
    MANAGE_MESSAGES = 1 << 13
    EMBED_LINKS = 1 << 14
    ATTACH_FILES = 1 << 15
    READ_MESSAGE_HISTORY = 1 << 16
    MENTION_EVERYONE = 1 << 17
    MANAGE_WEBHOOKS = 1 << 29
    USE_APPLICATION_COMMANDS = 1 << 31
    CREATE_PUBLIC_THREADS = 1 << 35
    CREATE_PRIVATE_THREADS = 1 << 36
    SEND_MESSAGES_IN_THREADS = 1 << 38
    SEND_VOICE_MESSAGES = 1 << 46


_ALL = (1 << 53) - 1
_MODERATING = Permission.MANAGE_MESSAGES
_MANAGING = Permission.ADMINISTRATOR | Permission.MANAGE_CHANNELS | Permission.MANAGE_GUILD
_ORDINARY = ~(_MODERATING | _MANAGING | Permission.MANAGE_WEBHOOKS)


@dataclass(eq=False)
class Role:
    name: str
    permissions: int = field(repr=False)
    id: int = field(default_factory=snowflake, repr=False)

    @property
    def mention(self) -> str:
        return f"<@&{self.id}>"


@dataclass(eq=False)
class User:
    """A member, or the name and avatar that one webhook message was sent under."""

    name: str
    roles: list[Role] = field(default_factory=list, repr=False)
    bot: bool = field(default=False, repr=False)
    avatar_url: str | None = field(default=None, repr=False)
    locale: str = field(default="en-US", repr=False)
    id: int = field(default_factory=snowflake, repr=False)

    @property
    def mention(self) -> str:
        return f"<@{self.id}>"


@dataclass(eq=False)
class Channel:
    """A text channel, a forum, a DM with a ``recipient`` or, with a ``parent``, a thread."""

    name: str
    parent: "Channel | None" = None
    creator: User | None = field(default=None, repr=False)
    private: bool = field(default=False, repr=False)
    archived: bool = field(default=False, repr=False)
    id: int = field(default_factory=snowflake, repr=False)
    forum: bool = field(default=False, repr=False)
    recipient: User | None = field(default=None, repr=False)
    denied: int = field(default=0, repr=False)  # To @everyone. It is shown, and not enforced.
    tags: dict[int, str] = field(default_factory=dict, repr=False)  # A forum's or a post's.

    @property
    def type(self) -> int:
        if self.recipient or self.forum:
            return 15 if self.forum else 1
        return 0 if self.parent is None else 12 if self.private else 11


class Guild:
    def __init__(self) -> None:
        self.id = snowflake() | 1 << 22  # Of two shards, it is on the second.
        self.content_intent = True
        self.everyone = Role("@everyone", _ORDINARY, self.id)
        self.moderators = Role("Moderators", _MODERATING)
        self.bot_role = Role("Bot", _MODERATING | Permission.MANAGE_WEBHOOKS)
        self.roles = {role.id: role for role in (self.everyone, self.moderators, self.bot_role)}
        self.members: dict[int, User] = {}
        self.channels: dict[int, Channel] = {}
        self.bot = self.join(User("Bot", [self.bot_role], bot=True))
        self.owner = self.join(User("owner"))
        self.moderator = self.join(User("moderator", [self.moderators]))

    def join(self, user: User) -> User:
        self.members[user.id] = user
        return user

    def permissions(self, user: User) -> int:
        granted = int(self.everyone.permissions)
        for role in user.roles:
            granted |= int(role.permissions)
        return _ALL if user is self.owner or granted & Permission.ADMINISTRATOR else granted

    def allows(self, user: User, needed: int) -> bool:
        return self.permissions(user) & int(needed) == int(needed)
