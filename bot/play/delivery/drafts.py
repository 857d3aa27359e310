"""Showing a reply while it is written."""

import asyncio
import contextlib
import dataclasses
from collections.abc import Callable, Sequence
from typing import Self

from bot.chat import Platform, Undeliverable, Unreachable
from bot.play.delivery.sending import keep_progress
from bot.storage.database import Database
from bot.storage.outbox import Letter
from bot.story import rolls


class Draft:
    """Shows a reply as it is written, no more often than the platform can take."""

    def __init__(
        self,
        database: Database,
        platform: Platform,
        letter: Letter,
        held: Callable[[], object],
        streamed: bool,
        thrown: Sequence[rolls.Throw] = (),
    ) -> None:
        """Nothing shows while it is `held`, as it is behind the channel's unsent letters.

        What has been `thrown` for the reply by then stands above it.
        """
        self._thrown = thrown
        self._held = held
        self._interval = platform.capabilities.draft_interval if streamed else None
        self._platform = platform
        self._letter = letter
        self._read: Callable[[], str] = str
        self.on_display = False
        self._changed = asyncio.Event()
        self._finished = asyncio.Event()
        self._task: asyncio.Task[None] | None = None
        keep_progress(database, letter)

    def show(self, read: Callable[[], str]) -> None:
        """`read` gives the text, and is called only when an update is due."""
        if self._interval is not None:
            self._read = read
            self._changed.set()
            self._task = self._task or asyncio.create_task(self._follow(self._interval))

    def became_reply(self) -> None:
        self.on_display = False

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        self._finished.set()
        self._changed.set()
        if self._task:
            await self._task  # A send cut short would leave a message that nobody knows of.

    async def _follow(self, interval: float) -> None:
        progress, shown = self._letter.progress, ""
        while await self._changed.wait():
            # Waiting first means that a quick reply is sent once, whole.
            with contextlib.suppress(TimeoutError):
                async with asyncio.timeout(max(interval, 0.01)):
                    await self._finished.wait()
            if self._finished.is_set():
                return
            if self._held():
                continue
            self._changed.clear()
            written = self._read()
            text = rolls.above(written, self._thrown)
            if text in ("", shown) or (shown and not written):
                continue
            self.on_display, shown = True, text
            before = list(progress.ids)
            message = dataclasses.replace(self._letter.message, text=text, draft=True)
            with contextlib.suppress(Unreachable, Undeliverable):  # The final send will report it.
                await self._platform.deliver(message, progress)
            if progress.ids != before:
                await progress.save()
