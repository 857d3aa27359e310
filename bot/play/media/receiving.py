"""Fetching and storing what came with a message, and turning speech into words.

It runs in the message's turn in the channel's queue, and without the table's lock.
"""

import asyncio
import logging
from dataclasses import replace

from bot.chat import SPOKEN, Attached, Incoming, Upload
from bot.i18n import Text, UserError
from bot.llm.model import ModelError
from bot.media import pictures, sound
from bot.media.pictures import Content
from bot.metering.account import Account
from bot.metering.refusal import LimitReached
from bot.play.facts import describe
from bot.play.intake import quotes, understanding
from bot.play.read_only import ReadOnlyTable
from bot.storage import media as stored
from bot.storage.database import StorageError
from bot.story import media
from bot.story.accounts import account_of
from bot.text.clean import one_line

log = logging.getLogger(__name__)

MOST_A_MESSAGE = 4
FETCH_SECONDS = 20
_MOST_WORDS = 4000  # Characters.
_PASSING = ("media.not_fetched", "media.no_room")  # These would follow every picture for a while.


async def received(table: ReadOnlyTable, message: Incoming) -> Incoming:
    """Gives the message with a digest for each file that was kept, and its speech as words."""
    async with table.open():
        if not (table.playing and understanding.cleaned(table, message)):
            return message
        cards = [table.persona(persona) for persona in table.current.view.cast.present]
    names = [name for card in cards for name in (card.name, *card.nicknames)]
    if len(message.attached) > MOST_A_MESSAGE and not message.author.bot:
        table.tell_once(Text("media.too_many", most=MOST_A_MESSAGE))
    attached = []
    for each in message.attached[:MOST_A_MESSAGE]:
        # A proxy posts the same file again, and it is not to be fetched or transcribed twice.
        known = table.reposts.received(each.file) if message.relayed else None
        digest, words = known or await _taken(table, message, each, names)
        table.reposts.note_received(each.file, digest, words)
        attached.append(replace(each, digest=digest))
        if words:
            text = message.text.replace(each.label, media.filled(each.label, words), 1)
            message = replace(message, text=text, typed=f"{message.typed} {SPOKEN} {words}".strip())
    if (quote := message.quote) and quote.attached and await quotes.is_news(table, quote):
        quoted = [each for each in quote.attached if each.kind == "picture"][:MOST_A_MESSAGE]
        kept = [replace(q, digest=(await _taken(table, message, q, names))[0]) for q in quoted]
        message = replace(message, quote=replace(quote, attached=tuple(kept)))
    return replace(message, attached=tuple(attached))


async def picture(table: ReadOnlyTable, file: Upload) -> str:
    """Stores a picture, and gives its digest. Raises UserError."""
    data = await _fetched(file, pictures.MAX_MIB)
    async with table.services.decoding:
        content = await asyncio.to_thread(pictures.for_viewing, data)
    return await keep(table, content)


async def keep(table: ReadOnlyTable, content: Content) -> str:
    await table.services.meter.quota.require_for_media(table.place, len(content.data))
    return await table.services.database.run(stored.put, table.place.server, content)


async def _taken(
    table: ReadOnlyTable, message: Incoming, attached: Attached, names: list[str]
) -> tuple[str, str]:
    """Gives its digest and its words, either of which may be empty. The table is told why."""
    words = ""
    try:
        if attached.kind == "picture":
            return await picture(table, attached.file), ""
        data = await _fetched(attached.file, sound.MAX_MIB)
        async with table.services.decoding:
            heard = await asyncio.to_thread(sound.decoded, data, sound.HEARING_RATE)
        if not (attached.transcribed or message.author.bot or message.missed or table.paused):
            words = await _words(table, message, heard, names)
        return await keep(table, await asyncio.to_thread(heard.opus)), words
    except StorageError:
        raise
    except UserError as error:
        if not (attached.transcribed or words or message.author.bot or message.missed):
            name = describe.safe(message.author.name, 60)
            if error.text.key not in _PASSING or table.letters.claim_notice(error.text.key):
                table.tell(Text(f"media.{attached.kind}_left_out", name=name, reason=error.text))
        return "", words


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


async def _words(
    table: ReadOnlyTable, message: Incoming, heard: sound.Sound, names: list[str]
) -> str:
    models, name = table.services.media, describe.safe(message.author.name, 60)
    if not (models and models.hears):
        table.tell_once(Text("media.cannot_hear"))
        return ""
    account = Account.at(table.place, (account_of(message.author.id),), "hearing")
    try:
        words = one_line(await models.hear(account, heard, names, table.language), _MOST_WORDS)
    except LimitReached as refusal:
        if await refusal.is_news():
            table.tell(refusal.advice)
        return ""
    except ModelError as error:
        log.warning("%s: a voice message was not transcribed: %s", table.place.channel, error)
        table.note_failure(error.advice, error.detail)
        table.tell(Text("media.not_transcribed", name=name))
        return ""
    if not words:
        table.tell(Text("media.no_words", name=name))
    return words
