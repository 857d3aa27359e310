"""Getting one saved letter onto a platform."""

import asyncio
import contextlib
import dataclasses
import logging
import weakref
from functools import partial

from bot import backoff
from bot.chat import File, Outgoing, Platform, Progress, Undeliverable, Unreachable
from bot.clock import now
from bot.storage import cards, media, outbox, posts
from bot.storage.cards import Card
from bot.storage.database import Database, Outage, StorageError, Transaction
from bot.storage.outbox import Letter

log = logging.getLogger(__name__)

_GIVE_UP_MS = 24 * 3600 * 1000
_LONGEST_PAUSE = 30.0


class Unrecorded(Exception):
    """The letter is done with, and the database could not be told."""


async def send(database: Database, platform: Platform, letter: Letter) -> None:
    """Keeps trying while the platform or the database is away. Raises Undeliverable if it fails."""
    if not letter.fleeting:
        keep_progress(database, letter)
    if letter.replaces and not await _find_earlier(database, platform, letter):
        try:
            await database.run(outbox.remove, letter)
        except StorageError as error:
            raise Unrecorded from error
        return
    pauses, refusal = backoff.pauses(1.0, _LONGEST_PAUSE), None
    while refusal is None:
        try:
            message = await _with_file(database, letter, await _addressed(platform, letter))
            await platform.deliver(message, letter.progress)
            break
        except Undeliverable as error:
            refusal = error
        except Unreachable as error:
            log.warning("%s: not sent yet: %s", letter.message.place.channel, error)
            await letter.progress.save()
            if now() - letter.created_at > _GIVE_UP_MS:
                refusal = Undeliverable(error)
            await asyncio.sleep(next(pauses))
    try:
        superseded = [] if letter.fleeting else await database.briefly(_finish, letter)
    except StorageError as error:
        raise Unrecorded from error
    if superseded and platform.capabilities.edits:
        await platform.drop_actions(letter.message.place, superseded[-1])
    if refusal:
        raise refusal


async def record_later(database: Database, letter: Letter) -> None:
    """Tries until it works, since a restart would send a letter that is left in the outbox."""
    pauses = backoff.pauses(0.2, _LONGEST_PAUSE)
    while True:
        await asyncio.sleep(next(pauses))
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


async def _with_file(database: Database, letter: Letter, message: Outgoing) -> Outgoing:
    """The outbox has only the digest, so a file that has been erased meanwhile is not sent."""
    if not (shown := message.media):
        return message
    try:
        content = await database.run(media.get, letter.message.place.server, shown.digest)
    except Outage as error:
        raise Unreachable(error) from None
    if not content:
        return dataclasses.replace(message, media=None)
    file = File(f"{shown.digest[:12]}.{content.media_type.partition('/')[2]}", content.data)
    return dataclasses.replace(message, media=dataclasses.replace(shown, file=file))


async def _find_earlier(database: Database, platform: Platform, letter: Letter) -> bool:
    """Waits out an outage: the story has changed already, so the channel must come to show it."""
    for pause in backoff.pauses(0.2, _LONGEST_PAUSE):
        try:
            if not letter.slot:
                return await _find_card(database, platform, letter)
            posted = await database.run(posts.parts, letter.message.place.channel, letter.slot)
            break
        except Outage as error:
            log.warning("%s: not sent yet: %s", letter.message.place.channel, error)
            await asyncio.sleep(pause)
    await _take_the_place_of(platform, letter, posted)
    return True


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


def _finish(connection: Transaction, letter: Letter) -> list[str]:
    """Gives the parts of the reply that was the newest until this one."""
    outbox.remove(connection, letter)
    if letter.reviews:
        message = letter.message
        card = Card(message.about or message.place, letter.reviews)
        cards.add(connection, message.place.channel, letter.progress.ids, card)
    elif letter.replaces and not letter.slot:
        cards.moved(connection, letter.replaces, letter.progress.ids)
    if letter.slot and letter.message.media and not letter.message.text:
        posts.note_beside(
            connection, letter.message.place.channel, letter.slot, letter.progress.ids
        )
    elif letter.slot:
        return posts.note(
            connection, letter.message.place.channel, letter.slot, letter.progress.ids
        )
    return []


def keep_progress(database: Database, letter: Letter) -> None:
    # Weakly, or every letter would be a cycle, and wait for the garbage collector.
    letter.progress.save = partial(_save, database, weakref.proxy(letter))


async def _save(database: Database, letter: Letter) -> None:
    try:
        await database.run(outbox.put, letter)
    except StorageError as error:  # Stopping halfway through a reply would be worse.
        log.error("%s", error)
