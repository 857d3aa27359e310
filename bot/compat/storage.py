"""Released reads that took a connection, and are now queries."""

import asyncio
from collections.abc import AsyncIterator, Callable, Collection
from typing import Any

from bot.play.simulation.reports import KINDS
from bot.storage import branches, engines, recall_cache, replay, sources
from bot.storage.database import Database, Transaction
from bot.storage.ledger import Story
from bot.story.entries import Entry


async def read(self: Database, work: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Any:
    if not (file := engines.file_of(self.engine)):
        return await self.run(work, *args, **kwargs)
    apart = Database(engines.for_file(file, writable=False))
    try:
        return await apart.run(work, *args, **kwargs)
    finally:
        await asyncio.to_thread(apart.close)


def outline(connection: Transaction, story_id: str) -> dict[int, branches.Node]:
    return branches.outline_of(story_id)(connection)


def blocks(
    connection: Transaction, story_id: str, start: int, version: int
) -> list[recall_cache.StoredBlock]:
    return recall_cache.blocks_from(story_id, start, version)(connection)


def stored_entries(
    connection: Transaction, story_id: str, seqs: range
) -> dict[str, sources.Stored]:
    return sources.entries_at(story_id, seqs)(connection)


def backwards(database: Database, story: Story, kinds: Collection[str]) -> AsyncIterator[Entry]:
    return replay.read_branch(database, story.id, story.head, kinds)


def branch_of(connection: Transaction, story_id: str, head: int | None) -> list[Entry]:
    return list(replay.backwards(connection, story_id, head, KINDS))[::-1]
