"""Letting the other channels go first, for one whose events come back to back."""

import asyncio
import time

_BACK_TO_BACK_SECONDS = 0.005
_FREE_IN_A_ROW = 10
_QUIET_PASS_SECONDS = 0.0001  # A round of the event loop that is this short has done no work.
_QUIET_PASSES = 3
_LONGEST_WAIT_SECONDS = 0.02


class Pace:
    def __init__(self) -> None:
        self._last, self._in_a_row = 0.0, 0

    async def step(self) -> None:
        """Call it before each event."""
        is_hurried = time.perf_counter() - self._last < _BACK_TO_BACK_SECONDS
        self._in_a_row = self._in_a_row + 1 if is_hurried else 0
        if self._in_a_row > _FREE_IN_A_ROW:
            await _lull()
        self._last = time.perf_counter()


async def _lull() -> None:
    """Waits until the event loop has nothing else to do, or long enough."""
    began = before = time.perf_counter()
    quiet = 0
    while quiet < _QUIET_PASSES and before - began < _LONGEST_WAIT_SECONDS:
        await asyncio.sleep(0)
        now = time.perf_counter()
        quiet, before = quiet + 1 if now - before < _QUIET_PASS_SECONDS else 0, now
