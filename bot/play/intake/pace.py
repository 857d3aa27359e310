"""Slowing a flooded channel down, to leave time for the others."""

import asyncio
import math
import time

FLOOD = 20  # Events waiting.
_BETWEEN_EVENTS = 0.005
_BETWEEN_TURNS = 0.25


class Pace:
    def __init__(self) -> None:
        self._flooded_at = -math.inf

    async def slow_down(self) -> None:
        """Waits before one event of a flood."""
        self._flooded_at = time.monotonic()
        await asyncio.sleep(_BETWEEN_EVENTS)

    async def after_turn(self) -> None:
        """Waits during a flood, so that what comes meanwhile is answered together."""
        if time.monotonic() - self._flooded_at < _BETWEEN_TURNS:
            await asyncio.sleep(_BETWEEN_TURNS)
