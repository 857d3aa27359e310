"""Sharing the sandbox's processes among servers."""

import asyncio
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar
from weakref import WeakValueDictionary

from cachetools import TTLCache

from bot.i18n import Text
from bot.sandbox.process import Process

T = TypeVar("T")
REST_MINUTES = 10
_PROCESSES = 2
_MOST_RESTING = 4096  # Each is a hash and a short reason.


class Resting:
    """Remembers the scripts that had to be stopped, so that no turn soon waits for them again."""

    def __init__(self) -> None:
        self._reasons: TTLCache[int, Text] = TTLCache(_MOST_RESTING, REST_MINUTES * 60)
        self._lock = threading.Lock()

    def add(self, server: str, source: str, reason: Text) -> None:
        with self._lock:
            self._reasons[hash((server, source))] = reason

    def reason(self, server: str, source: str) -> Text | None:
        with self._lock:
            return self._reasons.get(hash((server, source)))


class Sandbox:
    """A server has one process at a time, so that it cannot keep the others waiting.

    Each process has a thread of its own, since the shared threads are few and turns need them.
    """

    def __init__(self) -> None:
        self.resting = Resting()
        self._workers = [(Process(), ThreadPoolExecutor(1, "sandbox")) for _ in range(_PROCESSES)]
        # The last to be used is used next, so a second process starts only when it is needed.
        self._free: asyncio.LifoQueue[tuple[Process, ThreadPoolExecutor]] = asyncio.LifoQueue()
        for worker in self._workers:
            self._free.put_nowait(worker)
        self._turns: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    async def run(self, server: str, work: Callable[[Process], T]) -> T:
        """Calls `work` on a thread, with a process that nothing else is using."""
        async with self._turns.setdefault(server, asyncio.Lock()):
            process, thread = worker = await self._free.get()
            try:
                return await asyncio.wrap_future(thread.submit(work, process))
            finally:
                self._free.put_nowait(worker)

    async def aclose(self) -> None:
        for process, thread in self._workers:
            await asyncio.wrap_future(thread.submit(process.close))  # After any work in hand.
            thread.shutdown()
