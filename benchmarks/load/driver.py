"""Plays turns against a bot and keeps the timings."""

import asyncio
import contextlib
import itertools
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from benchmarks.load import markers
from tests.rig.onebot import OneBot

OWNER = 20000
PLAYERS = (20001, 20002, 20003, 20004, 20005)


@dataclass
class Turn:
    group: int
    marker: str
    sent_at: float
    replied_at: float | None = None


class Driver:
    def __init__(
        self, qq: OneBot, line: Callable[[int], str], setup: Sequence[str], timeout: float
    ) -> None:
        self.qq = qq
        self.line = line
        self.timeout = timeout
        self._setup = setup
        self._groups = itertools.count(1000)
        self._numbers = itertools.count(1)

    async def new_groups(self, count: int) -> list[int]:
        """Unused groups, each given the setup commands by its owner."""
        groups = list(itertools.islice(self._groups, count))
        await asyncio.gather(*(self._set_up(group) for group in groups))
        return groups

    async def say(self, group: int, seat: int = 0) -> Turn:
        """Address the bot without waiting for it."""
        number = next(self._numbers)
        turn = Turn(group, markers.make(group, number), time.perf_counter())
        text = f"{self.line(number)} {turn.marker}"
        await self.qq.group_message(group, PLAYERS[seat % len(PLAYERS)], text, at_bot=True)
        return turn

    async def wait(self, turns: Sequence[Turn]) -> None:
        """Wait for replies to turns of one group, giving up after a silent ``timeout``."""
        waiting = {turn.marker: turn for turn in turns}
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(self.timeout) as clock:
                while waiting:
                    sent = await self.qq.next_in_group(turns[0].group, None)
                    for marker in waiting.keys() & markers.find(sent.text):
                        waiting.pop(marker).replied_at = sent.at
                        clock.reschedule(asyncio.get_running_loop().time() + self.timeout)

    async def turn(self, group: int, seat: int = 0) -> Turn:
        turn = await self.say(group, seat)
        await self.wait([turn])
        return turn

    async def _set_up(self, group: int) -> None:
        for command in self._setup:
            text = command.removeprefix("@bot ")
            await self.qq.group_message(group, OWNER, text, at_bot=text != command, role="owner")
            with contextlib.suppress(TimeoutError):  # A command need not be acknowledged.
                await self.qq.next_in_group(group, 10)
