"""A story that its channel is not playing, laid on a table of its own so that it can be read."""

from contextlib import AbstractAsyncContextManager

from bot.i18n import UserError
from bot.play.read_only import ReadOnlyTable
from bot.play.table import Table
from bot.storage import replay


class ShelvedTable(ReadOnlyTable):
    """Has the channel's library and settings, and can never be changed."""

    @classmethod
    async def beside(cls, table: ReadOnlyTable, story_id: str) -> "ShelvedTable":
        shelved = cls(table.services, table.platform, table.place, table.server)
        shelved.channel.load(dict(table.channel.values))
        shelved._story = await table.services.database.run(replay.load, story_id, 0)
        for persona in shelved.current.view.cast.seats:
            await shelved.read_worlds(shelved.persona(persona))
        return shelved

    def open(self) -> AbstractAsyncContextManager[Table]:
        raise UserError("reading.shelved")

    @property
    def is_held(self) -> bool:
        return False
