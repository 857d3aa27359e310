"""Slowing a flooded channel down, to leave time for the others."""

import asyncio
import math
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

FLOOD = 20  # Events waiting.
_BETWEEN_EVENTS = 0.005
_BETWEEN_TURNS = 0.25


class Pace:
    def __init__(self) -> None:
        self._flooded_at = -math.inf
        self._line, self._in_line = asyncio.Lock(), 0

    async def slow_down(self) -> None:
        """Before each event of a flood."""
        self._flooded_at = time.monotonic()
        await asyncio.sleep(_BETWEEN_EVENTS)

    @asynccontextmanager
    async def event(self, waiting: int) -> AsyncIterator[None]:
        """In order. A flood waits here rather than for the table, so that commands pass it."""
        if waiting <= FLOOD and not self._in_line:
            yield
            return
        self._in_line += 1
        try:
            async with self._line:
                await self.slow_down()
                yield
        finally:
            self._in_line -= 1

    async def after_turn(self) -> None:
        """What comes meanwhile is answered together."""
        if time.monotonic() - self._flooded_at < _BETWEEN_TURNS:
            await asyncio.sleep(_BETWEEN_TURNS)
