"""Getting saved replies and streamed drafts onto a platform."""

import asyncio
import contextlib
import dataclasses
import logging
import weakref
from collections.abc import Callable
from functools import partial
from typing import Self

from sqlalchemy import Connection

from bot.chat import Outgoing, Platform, Progress, Undeliverable, Unreachable
from bot.storage import cards, outbox, posts
from bot.storage.cards import Card
from bot.storage.database import Database, StorageError
from bot.storage.ledger import now
from bot.storage.outbox import Letter

log = logging.getLogger(__name__)

_GIVE_UP_MS = 24 * 3600 * 1000
_LONGEST_PAUSE = 30.0


class Unrecorded(Exception):
    """The letter is done with, and the database could not be told."""


async def send(database: Database, platform: Platform, letter: Letter) -> None:
    """Keeps trying while the platform is away. Raises Undeliverable once the letter is dropped."""
    if not letter.fleeting:
        _keep_progress(database, letter)
    if letter.replaces and letter.slot:
        posted = await database.run(posts.parts, letter.message.place.channel, letter.slot)
        await _take_the_place_of(platform, letter, posted)
    elif letter.replaces and not await _find_card(database, platform, letter):
        await database.run(outbox.remove, letter)
        return
    pause, refusal = 0.5, None
    while refusal is None:
        try:
            await platform.deliver(await _addressed(platform, letter), letter.progress)
            break
        except Undeliverable as error:
            refusal = error
        except Unreachable as error:
            log.warning("%s: not sent yet: %s", letter.message.place.channel, error)
            await letter.progress.save()
            if now() - letter.created_at > _GIVE_UP_MS:
                refusal = Undeliverable(error)
            await asyncio.sleep(pause := min(pause * 2, _LONGEST_PAUSE))
    try:
        superseded = [] if letter.fleeting else await database.briefly(_finish, letter)
    except StorageError as error:
        raise Unrecorded from error
    if superseded and letter.message.actions:
        await platform.drop_actions(letter.message.place, superseded[-1])
    if refusal:
        raise refusal


async def record_later(database: Database, letter: Letter) -> None:
    """Until it works: a letter left in the outbox would be sent again after a restart."""
    pause = 0.1
    while True:
        await asyncio.sleep(pause := min(pause * 2, _LONGEST_PAUSE))
        with contextlib.suppress(StorageError):
            await database.run(_finish, letter)
            return


async def _addressed(platform: Platform, letter: Letter) -> Outgoing:
    message = letter.message
    if letter.reader is None:
        return message
    if (private := await platform.private_place(message.place, letter.reader)) is None:
        raise Undeliverable("there is no private way to its reader")
    return dataclasses.replace(message, place=private, about=message.place)


async def _find_card(database: Database, platform: Platform, letter: Letter) -> bool:
    """Tells whether there is anything to do. Only a turn's notice is posted if it is not there.

    It is looked up now, as it may not have been sent when one of its items was decided.
    """
    if not (found := await database.run(cards.showing, letter.replaces or "")):
        return bool(letter.reviews and letter.message.text)
    channel, posted = found
    place = dataclasses.replace(letter.message.place, channel=channel)
    letter.message = dataclasses.replace(letter.message, place=place)
    await _take_the_place_of(platform, letter, posted)
    return True


async def _take_the_place_of(platform: Platform, letter: Letter, posted: list[str]) -> None:
    """The earlier message is edited in place or, where that cannot be, taken down."""
    if platform.capabilities.edits:
        letter.progress.ids = letter.progress.ids or posted
    elif posted:
        with contextlib.suppress(Unreachable, Undeliverable):
            await platform.deliver(Outgoing(letter.message.place, ""), Progress(posted))


def _finish(connection: Connection, letter: Letter) -> list[str]:
    """Returns the parts of the reply that was the newest until this one."""
    outbox.remove(connection, letter)
    if letter.reviews:
        message = letter.message
        card = Card(message.about or message.place, letter.reviews)
        cards.add(connection, message.place.channel, letter.progress.ids, card)
    elif letter.replaces and not letter.slot:
        cards.moved(connection, letter.replaces, letter.progress.ids)
    if letter.slot:
        return posts.note(
            connection, letter.message.place.channel, letter.slot, letter.progress.ids
        )
    return []


class Draft:
    """Shows a reply as it is written, no more often than the platform can take."""

    def __init__(
        self,
        database: Database,
        platform: Platform,
        letter: Letter,
        held: Callable[[], object],
        streamed: bool,
    ) -> None:
        """Nothing shows while it is `held`, as it is behind the channel's unsent letters."""
        self._held = held
        self._interval = platform.capabilities.draft_interval if streamed else None
        self._platform = platform
        self._letter = letter
        self._read: Callable[[], str] = str
        self.on_display = False
        self._changed = asyncio.Event()
        self._finished = asyncio.Event()
        self._task: asyncio.Task[None] | None = None
        _keep_progress(database, letter)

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
            if (text := self._read()) in ("", shown):
                continue
            self.on_display, shown = True, text
            before = list(progress.ids)
            message = dataclasses.replace(self._letter.message, text=text, draft=True)
            with contextlib.suppress(Unreachable, Undeliverable):  # The final send will report it.
                await self._platform.deliver(message, progress)
            if progress.ids != before:
                await progress.save()


def _keep_progress(database: Database, letter: Letter) -> None:
    # Weakly, or every letter would be a cycle, and wait for the garbage collector.
    letter.progress.save = partial(_save, database, weakref.proxy(letter))


async def _save(database: Database, letter: Letter) -> None:
    try:
        await database.run(outbox.put, letter)
    except StorageError as error:  # Stopping halfway through a reply would be worse.
        log.error("%s", error)
