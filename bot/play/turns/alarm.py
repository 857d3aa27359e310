"""A timer for waits that may last days. It goes by the clock, and keeps no story in memory."""

import asyncio
from collections.abc import Callable

from bot import clock

_NAP_SECONDS = 60.0  # The loop's own time stands still while a machine sleeps.


class Alarm:
    def __init__(self, ring: Callable[[], object] = lambda: None) -> None:
        self._ring = ring
        self._timer: asyncio.TimerHandle | None = None

    @property
    def is_set(self) -> bool:
        return self._timer is not None

    def set(self, at: float) -> None:
        """Takes a time in the clock's milliseconds, which may be infinite."""
        self.clear()
        nap = min((at - clock.now()) / 1000, _NAP_SECONDS)
        self._timer = asyncio.get_running_loop().call_later(nap, self._look, at)

    def clear(self) -> None:
        if self._timer:
            self._timer.cancel()
            self._timer = None

    def _look(self, at: float) -> None:
        if clock.now() < at:
            self.set(at)
        else:
            self._timer = None
            self._ring()
