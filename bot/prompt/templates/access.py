"""What a prompt is given to run templates with."""

from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from bot.i18n import Text
from bot.library.entry import LoreEntry
from bot.library.world import World
from bot.sandbox.pool import Resting
from bot.sandbox.process import Process


class NeedsProcess(Exception):
    """A template has been met. The work must be done again, with a sandbox's process."""


class Rules(Protocol):
    """Each method gives the reason why a template may not run, if there is one."""

    def against_entry(self, world: World, entry: LoreEntry) -> Text | None: ...

    def against_text(self, file: Path | None, text: str) -> Text | None: ...


@dataclass(frozen=True)
class Access:
    rules: Rules
    resting: Resting
    process: Process | None = None  # A turn without templates never waits for one.
