"""Fetching and storing what came with a message, in its turn in the queue and without the lock."""

import asyncio
import logging
from dataclasses import replace

from bot.chat import Attached, Incoming, Upload
from bot.i18n import Text, UserError
from bot.media import pictures, sound
from bot.media.pictures import Content
from bot.play.facts import describe
from bot.play.intake import quotes, understanding
from bot.play.read_only import ReadOnlyTable
from bot.storage import media as stored
from bot.storage.database import StorageError

log = logging.getLogger(__name__)

MOST_A_MESSAGE = 4
FETCH_SECONDS = 20
_PASSING = ("media.not_fetched", "media.no_room")  # These would follow every picture for a while.


async def received(table: ReadOnlyTable, message: Incoming) -> Incoming:
    """Gives the message with a digest for each file that was kept."""
    async with table.open():
        if not (table.playing and understanding.cleaned(table, message)):
            return message
    if len(message.attached) > MOST_A_MESSAGE and _is_told(message):
        table.tell_once(Text("media.too_many", most=MOST_A_MESSAGE))
    attached = []
    for each in message.attached[:MOST_A_MESSAGE]:
        # A proxy posts the same file again, which need not be fetched twice.
        known = table.reposts.received(each.file) if message.relayed else None
        table.reposts.note_received(
            each.file, digest := known or await _taken(table, message, each)
        )
        is_unheard = each.kind == "recording" and not each.transcribed and _is_told(message)
        awaits_words = bool(digest) and is_unheard and _can_hear(table)
        attached.append(replace(each, digest=digest, awaits_words=awaits_words))
    if (quote := message.quote) and quote.attached and await quotes.is_news(table, quote):
        quoted = [each for each in quote.attached if each.kind == "picture"][:MOST_A_MESSAGE]
        kept = [replace(each, digest=await _taken(table, message, each)) for each in quoted]
        message = replace(message, quote=replace(quote, attached=tuple(kept)))
    return replace(message, attached=tuple(attached))


async def picture(table: ReadOnlyTable, file: Upload) -> str:
    """Stores a picture, and gives its digest. Raises UserError."""
    data = await _fetched(file, pictures.MAX_MIB)
    async with table.services.decoding:
        content = await asyncio.to_thread(pictures.for_viewing, data)
    return await _keep(table, content)


async def _recording(table: ReadOnlyTable, file: Upload) -> str:
    data = await _fetched(file, sound.MAX_MIB)
    async with table.services.decoding:
        content = await asyncio.to_thread(lambda: sound.decoded(data, sound.HEARING_RATE).opus())
    return await _keep(table, content)


async def _keep(table: ReadOnlyTable, content: Content) -> str:
    await table.services.meter.quota.require_for_media(table.place, len(content.data))
    return await table.services.database.run(stored.put, table.place.server, content)


async def _taken(table: ReadOnlyTable, message: Incoming, attached: Attached) -> str:
    """Gives its digest, or else tells the table why there is none."""
    try:
        return await (picture if attached.kind == "picture" else _recording)(table, attached.file)
    except StorageError:
        raise
    except UserError as error:
        key, name = error.text.key, describe.safe(message.author.name, 60)
        is_a_loss = _is_told(message) and not attached.transcribed
        if is_a_loss and (key not in _PASSING or table.letters.claim_notice(key)):
            table.tell(Text(f"media.{attached.kind}_left_out", name=name, reason=error.text))
        return ""


def _is_told(message: Incoming) -> bool:
    """Another bot's files, and those of long ago, are only context."""
    return not (message.author.bot or message.missed)


def _can_hear(table: ReadOnlyTable) -> bool:
    if not (hears := bool(table.services.media and table.services.media.hears)):
        table.tell_once(Text("media.cannot_hear"))
    return hears


async def _fetched(file: Upload, most_mib: int) -> bytes:
    too_large = UserError("media.too_large", mib=most_mib)
    if file.size > most_mib * 2**20:
        raise too_large
    try:
        async with asyncio.timeout(FETCH_SECONDS):
            return await file.fetch(most_mib)
    except (UserError, TimeoutError) as error:
        if isinstance(error, UserError) and error.text.key == "file.too_large":
            raise too_large from None
        log.warning("A file could not be fetched: %s", str(error) or "it took too long")
        raise UserError("media.not_fetched") from None
