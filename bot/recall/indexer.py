"""Keeping stories' indexes level with the ledger, whoever wrote to it.

Whole blocks are stored. The entries after the last one are read again when a story is opened, so
most turns write nothing.
"""

import asyncio
import contextlib
import logging
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import TypeVar
from weakref import WeakValueDictionary

from cachetools import RRCache

from bot.apart import apart
from bot.i18n import UserError
from bot.recall.block import PARSER_VERSION, Block
from bot.recall.documents import documents_of, identity
from bot.recall.index import Index
from bot.storage import edits, recall_cache, recall_sources
from bot.storage.database import Database, StorageError, Transaction, open_database
from bot.storage.recall_cache import BLOCK_ENTRIES, StoredBlock
from bot.storage.recall_sources import Row, Source

log = logging.getLogger(__name__)

T = TypeVar("T")
Progress = Callable[[int, int], None]  # How much is done, and of how much.
_LEAST_BYTES = 16 * 2**10
_QUICK_DOCUMENTS = 10_000  # Work on fewer is over sooner than a thread would start it.
_QUICK_ROWS = 32
_QUICK_CHARACTERS = 12_000
_LONG_BACKLOG = 10_000  # Entries, as of an import. They take longer than a process does to start.


@dataclass
class _State:
    index: Index = field(default_factory=Index)
    source: Source | None = None  # As it was when the index last caught up.
    last: tuple[int, str] | None = None  # The newest entry that was read, and its hash.
    sealed: int = 0  # Where the stored blocks end.
    loose: int = 0  # How many entries have been read since.


async def sized(documents: int, work: Callable[[], T]) -> T:
    """Runs work on a large index off the event loop."""
    return work() if documents < _QUICK_DOCUMENTS else await asyncio.to_thread(work)


class Indexer:
    def __init__(self, database: Database, most_bytes: int = _LEAST_BYTES) -> None:
        self._database = database
        self._states: RRCache[str, _State] = RRCache(
            most_bytes,
            getsizeof=lambda state: min(state.index.bytes + _LEAST_BYTES, most_bytes * 3 // 4),
        )
        self._parsing = asyncio.Lock()  # Or many stories' rows would wait in memory at once.
        self._locks: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    async def current(self, source: Source, progress: Progress | None = None) -> Index:
        async with self._locks.setdefault(source.id, asyncio.Lock()):
            state = self._states.get(source.id) or _State()
            if state.source != source:
                state = await self._caught_up(replace(state), source, progress)
                self._states[source.id] = state
            return state.index

    def held(self, story_id: str) -> tuple[Source, Index] | None:
        """As it was when it last caught up."""
        state = self._states.get(story_id)
        return (state.source, state.index) if state and state.source else None

    async def drop(self, story_id: str) -> None:
        async with self._locks.setdefault(story_id, asyncio.Lock()):
            self._states.pop(story_id, None)
            await self._database.run(recall_cache.drop, story_id)

    async def _caught_up(self, state: _State, source: Source, progress: Progress | None) -> _State:
        blocks = [] if state.last else await self._stored(state, source.id)
        if not progress and (source.head or 0) - state.sealed > _LONG_BACKLOG:
            with contextlib.suppress(UserError):  # Then it is done here.
                await apart(_store_blocks, self._database.url, source)
            blocks = await self._stored(state := _State(), source.id)
        while True:
            # From the last entry that was read, to see that the story is still the same one.
            start, overlap = (state.last[0], 1) if state.last else (0, 0)
            wanted = BLOCK_ENTRIES - state.loose + overlap
            is_near = state.source and 0 <= (source.head or 0) - start < _QUICK_ROWS
            read = self._read_few if is_near else self._read
            async with contextlib.nullcontext() if is_near else self._parsing:
                rows = await read(source.id, start, wanted)
                block = await _parse(rows[overlap:])
            if state.last and [(row.seq, row.hash) for row in rows[:1]] != [state.last]:
                return await self._caught_up(_State(), source, progress)
            if not (rows := rows[overlap:]):
                break
            blocks.append(block)
            state.last, state.loose = (rows[-1].seq, rows[-1].hash), state.loose + len(rows)
            del rows  # They would be kept through every wait below.
            if state.loose < BLOCK_ENTRIES:
                break
            await self._seal(state, source.id, blocks[-1])
            if progress:
                progress(state.sealed, max(state.sealed, source.head or 0))

        def grown() -> Index:
            return state.index.with_blocks(blocks).with_head(source.head)

        index = await sized(len(state.index) + len(blocks) * BLOCK_ENTRIES, grown)
        if source.edited != (state.source and state.source.edited):
            edited = await self._database.run(_edited_texts, source.id, index)
            if index.edits.keys() - edited.keys():  # Restored from before an edit.
                return await self._caught_up(_State(), source, progress)
            index = await sized(len(index), partial(index.with_edits, edited))
        state.index = index
        state.source = source
        return state

    async def _stored(self, state: _State, story_id: str) -> list[Block]:
        """As far as they run unbroken."""
        blocks: list[Block] = []
        fetch = self._database.fetch
        while page := await fetch(recall_cache.blocks_from(story_id, state.sealed, PARSER_VERSION)):
            for stored in page:
                if stored.start != state.sealed or not (block := Block.unpack(stored.data)):
                    return blocks
                blocks.append(block)
                state.sealed, state.last = stored.last + 1, (stored.last, stored.hash)
        return blocks

    async def _seal(self, state: _State, story_id: str, newest: Block) -> None:
        assert state.last
        if len(newest.links) < BLOCK_ENTRIES:
            async with self._parsing:
                newest = await _parse(await self._read(story_id, state.sealed, BLOCK_ENTRIES))
        stored = StoredBlock(state.sealed, *state.last, newest.pack())
        state.sealed, state.loose = stored.last + 1, 0
        try:
            await self._database.run(recall_cache.put_block, story_id, stored, PARSER_VERSION)
        except StorageError as error:  # Searching goes on; the next start makes the block again.
            log.warning("story %s: a block of the index was not stored: %s", story_id, error)

    async def _read_few(self, story_id: str, start: int, count: int) -> list[Row]:
        return await self._database.briefly(recall_sources.rows_from, story_id, start, count)

    async def _read(self, story_id: str, start: int, count: int) -> list[Row]:
        return await self._database.fetch(recall_sources.many_rows_from(story_id, start, count))


def _edited_texts(connection: Transaction, story_id: str, index: Index) -> dict[int, str]:
    """Gives them by identity, with their rolls and their pictures' descriptions, as in a hit."""
    texts = {identity(entry): edit.text for entry, edit in edits.of(connection, story_id).items()}
    seqs = index.seqs_of([each for each, text in texts.items() if text])
    for start in range(0, len(seqs), BLOCK_ENTRIES):
        wanted = {story_id: seqs[start : start + BLOCK_ENTRIES]}
        for row in recall_sources.rows_at(connection, wanted).values():
            texts |= {identity(row.id): found.text for found in documents_of(row)[:1]}
    return texts


async def _store_blocks(url: str, source: Source) -> None:
    async with open_database(url, Path()) as database:
        await Indexer(database).current(source, progress=lambda *_: None)


async def _parse(rows: list[Row]) -> Block:
    if len(rows) < _QUICK_ROWS and sum(len(row.body) for row in rows) < _QUICK_CHARACTERS:
        return Block.parse(rows)
    return await asyncio.to_thread(Block.parse, rows)
