"""Bounded concurrency toward one provider, with servers taking turns."""

import asyncio
from collections import Counter, deque
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from bot.llm.model import ModelError


class Gate:
    def __init__(self, width: int, queue: int) -> None:
        self._free = width
        self._room = queue
        self._running: Counter[str] = Counter()
        # The server that has waited longest since it was last served comes first.
        self._lines: dict[str, deque[asyncio.Future[bool]]] = {}

    @property
    def waiting(self) -> int:
        return sum(map(len, self._lines.values()))

    @asynccontextmanager
    async def passage(self, server: str) -> AsyncIterator[None]:
        if self._free:
            self._enter(server)
        else:
            await self._wait(server)
        try:
            yield
        finally:
            self._leave(server)

    async def _wait(self, server: str) -> None:
        ticket: asyncio.Future[bool] = asyncio.get_running_loop().create_future()
        self._lines.setdefault(server, deque()).append(ticket)
        if self.waiting > self._room:  # The longest line gives way, so a flood hurts only itself.
            longest = max(self._lines, key=lambda s: (len(self._lines[s]), s == server))
            self._call(longest, self._lines[longest][-1], admitted=False)
        try:
            admitted = await asyncio.shield(ticket)
        except asyncio.CancelledError:
            if not ticket.done():
                self._call(server, ticket, admitted=False)
            elif ticket.result():
                self._leave(server)
            raise
        if not admitted:
            raise ModelError("busy", "the queue is full")

    def _call(self, server: str, ticket: asyncio.Future[bool], admitted: bool) -> None:
        self._lines[server].remove(ticket)
        if not self._lines[server]:
            del self._lines[server]
        ticket.set_result(admitted)

    def _enter(self, server: str) -> None:
        self._free -= 1
        self._running[server] += 1

    def _leave(self, server: str) -> None:
        self._free += 1
        self._running -= Counter([server])
        if self._lines:
            following = min(self._lines, key=self._running.__getitem__)
            self._lines[following] = line = self._lines.pop(following)
            self._enter(following)
            self._call(following, line[0], admitted=True)
