"""A whisper's reply is saved with a letter, which goes only if its command could not answer."""

import contextlib

from bot.chat import Outgoing
from bot.i18n import Text
from bot.play.facts import notices
from bot.play.read_only import ReadOnlyTable
from bot.play.table import Table
from bot.storage import outbox
from bot.storage.database import StorageError
from bot.storage.outbox import Letter
from bot.story.accounts import account_of
from bot.story.audience import Audience
from bot.story.entries import Replied


async def save(table: Table, reply: Replied, player: str, audience: Audience) -> None:
    letter = _letter(table, reply, player)
    await table.record(reply, letters=[letter], audience=audience)
    if table.turns.listened_to.intersection(reply.answers):
        table.letters.remove(letter)


async def answered(table: ReadOnlyTable, reply: Replied, player: str, was_sent: bool) -> None:
    letter = _letter(table, reply, player)
    if was_sent:
        with contextlib.suppress(StorageError):  # Then it comes once more, after a restart.
            await table.services.database.run(outbox.remove, letter)
    elif all(other.id != letter.id for other in table.letters):
        table.send(letter)


def _letter(table: ReadOnlyTable, reply: Replied, player: str) -> Letter:
    heading = Text("cast.whispers", name=reply.name).render(table.language)
    message = Outgoing(table.place, f"{heading}\n{notices.shown_text(table, reply) or '…'}")
    return Letter(message, reader=account_of(player), id=f"whisper-{reply.answers[0]}")
