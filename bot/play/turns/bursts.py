"""A bare name and the bubbles that its writer sends after it, which are to get one reply."""

import asyncio
import contextlib
import time
from dataclasses import dataclass

from bot.story.view import View

_MOST_BUBBLES = 10
_MOST_WAITS = 5  # A reply is put off by no more than so many times the wait for one bubble.
_LIFE_SECONDS = 120.0  # For a bubble that comes late, while the reply is being written.


@dataclass
class _Burst:
    call: str  # The entry of the bare name.
    personas: tuple[str, ...]
    wait: float
    last_at: float
    bubbles: int = 1

    @property
    def seconds_left(self) -> float:
        return self.last_at + self.wait - time.monotonic() if self.bubbles < _MOST_BUBBLES else 0


class Bursts:
    """Is a part of a channel's scheduler. A restart forgets it, and answers what has come."""

    def __init__(self) -> None:
        self._by_account: dict[str, _Burst] = {}
        self._change: asyncio.Event | None = None

    def begin(self, account: str, call: str, personas: tuple[str, ...], wait: float) -> None:
        now, known = time.monotonic(), self._by_account.items()
        self._by_account = {key: b for key, b in known if now - b.last_at < _LIFE_SECONDS}
        self._by_account[account] = _Burst(call, personas, wait, now)

    def called_by(self, account: str, view: View) -> tuple[str, ...]:
        """Gives the personas whom someone's bare name has called, until it has had an answer."""
        if not (burst := self._by_account.get(account)):
            return ()
        queue, age = view.cast.queues.get(burst.call), time.monotonic() - burst.last_at
        return burst.personas if queue and not queue.answered and age < _LIFE_SECONDS else ()

    def extend(self, account: str, personas: tuple[str, ...]) -> bool:
        """Tells whether a call belongs to a burst that is still waited for, and so waits anew."""
        burst = self._by_account.get(account)
        if not (burst and burst.personas == personas and burst.seconds_left > 0):
            return False
        burst.last_at, burst.bubbles = time.monotonic(), burst.bubbles + 1
        return True

    async def ended(self) -> None:
        """Waits until nobody is in the middle of one, or for as long as a reply may be put off."""
        began = time.monotonic()
        while (seconds := self._seconds_left(time.monotonic() - began)) > 0:
            self._change = asyncio.Event()
            with contextlib.suppress(TimeoutError):
                async with asyncio.timeout(seconds):
                    await self._change.wait()
        for burst in self._by_account.values():
            burst.wait = 0  # What comes from now on is a turn of its own.

    def forget(self) -> None:
        self._by_account.clear()
        if self._change:
            self._change.set()

    def _seconds_left(self, waited: float) -> float:
        bursts = self._by_account.values()
        return max((min(b.seconds_left, b.wait * _MOST_WAITS - waited) for b in bursts), default=0)
