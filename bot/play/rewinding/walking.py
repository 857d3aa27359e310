"""Reading far back along a branch, without keeping the database from other channels."""

from collections.abc import AsyncIterator, Collection
from itertools import islice

from sqlalchemy import Connection

from bot.storage import replay
from bot.storage.database import Database
from bot.storage.ledger import Story
from bot.story.entries import Entry

_ENTRIES_A_TRANSACTION = 128


async def backwards(
    database: Database, story: Story, kinds: Collection[str]
) -> AsyncIterator[Entry]:
    """Newest first. Entries are only ever appended, so the pages fit together."""

    def read(connection: Connection, start: int) -> list[Entry]:
        found = replay.backwards(connection, story.id, start, kinds)
        return list(islice(found, _ENTRIES_A_TRANSACTION))

    start = story.head
    while start is not None and (page := await database.run(read, start)):
        for entry in page:
            yield entry
        start = page[-1].parent if len(page) == _ENTRIES_A_TRANSACTION else None
