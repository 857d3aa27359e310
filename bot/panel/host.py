"""What the panel needs from the process that it runs in."""

from typing import Protocol

from bot.api import Talekeep
from bot.i18n import Text
from bot.panel.machine import Machine
from bot.settings.home import Home


class Host(Protocol):
    home: Home  # As it was at the last start, which the files may have moved on from.
    machine: Machine
    talekeep: Talekeep | None  # None while it starts, and if it could not.
    problem: Text | None  # Why the last start failed, or the bot has stopped.

    @property
    def is_running(self) -> bool:
        """Tells whether the platforms are served. Stories can be opened either way."""

    async def settled(self) -> None:
        """Waits for a start that is under way."""

    async def restart(self, with_bot: bool) -> None:
        """Starts on the settings as they now are, or raises the UserError that says why not."""
