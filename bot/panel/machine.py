"""What the operator's pages need from the layers above: doctor, the platforms, the log, backups."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, Protocol

from bot.i18n import Text
from bot.settings.home import Home


@dataclass(frozen=True)
class Check:
    part: str  # As the settings name it.
    level: Literal["fine", "note", "problem"]
    text: Text  # It holds no key.


@dataclass(frozen=True)
class Connection:
    name: str  # Of its section in the settings.
    state: Literal["connected", "waiting", "stopped"]
    problem: Text | None = None


@dataclass(frozen=True)
class Failure:
    """Is a line of the log, which has no key in it."""

    line: str
    is_error: bool
    at: int
    count: int


@dataclass(frozen=True)
class Load:
    writing: int
    queued: int
    unsent: int


@dataclass(frozen=True)
class Backup:
    file: Path
    kind: str
    at: int
    size: int


class Machine(Protocol):
    async def connections(self) -> list[Connection]:
        """Gives the database and each platform that is being served."""

    def load(self) -> Load | None: ...

    def failures(self) -> list[Failure]:
        """Gives the newest first."""

    async def examine(self, parts: Collection[str], hear: Callable[[Check], object]) -> None:
        """Runs doctor's checks on the saved settings: those of some parts, or else all."""

    async def try_out(self, hear: Callable[[Check], object]) -> None:
        """Plays doctor's scene on the saved default model."""

    def invite_link(self, home: Home) -> str | None:
        """Gives the link that adds the bot to a Discord server."""

    async def backups(self) -> list[Backup]:
        """Gives the newest first."""

    async def back_up(self) -> bool:
        """Gives False if the database is damaged, and only a part of it could be saved."""
