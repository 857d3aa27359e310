"""The stored blocks of the search index, and stored embeddings."""

from collections.abc import Collection, Mapping
from typing import NamedTuple

from sqlalchemy import Connection, bindparam, select

from bot.storage import races
from bot.storage.queries import Query
from bot.storage.schema import entries, recall_blocks, vectors

BLOCK_ENTRIES = 256
_BLOCKS_A_PAGE = 32
_block = recall_blocks.c
_SOUND_BLOCKS = (
    select(_block.start, _block.last, _block.hash, _block.data)
    .join(entries, (entries.c.story == _block.story) & (entries.c.seq == _block.last))
    .where(_block.story == bindparam("story"), _block.start >= bindparam("start"))
    .where(_block.version == bindparam("version"), _block.hash == entries.c.hash)
    .order_by(_block.start)
    .limit(_BLOCKS_A_PAGE)
)
_READ_VECTORS = select(vectors.c.digest, vectors.c.vector).where(
    vectors.c.story == bindparam("story"),
    vectors.c.model == bindparam("model"),
    vectors.c.digest.in_(bindparam("digests", expanding=True)),
)


class StoredBlock(NamedTuple):
    start: int
    last: int
    hash: str
    data: bytes


def blocks_from(story_id: str, start: int, version: int) -> Query[list[StoredBlock]]:
    """Reads a page of those that this parser made from the entries that the ledger now has."""
    statement = _SOUND_BLOCKS.params(story=story_id, start=start, version=version)
    return Query(statement, lambda rows: [StoredBlock(*row) for row in rows])


def put_block(connection: Connection, story_id: str, block: StoredBlock, version: int) -> None:
    """Replaces whatever covered the same entries."""
    overlapping = _block.start.between(block.start, block.last)
    connection.execute(recall_blocks.delete().where(_block.story == story_id, overlapping))
    row = {"story": story_id, "version": version, **block._asdict()}
    races.upsert(connection, recall_blocks, row)


def read_vectors(
    connection: Connection, story_id: str, model: str, digests: Collection[int]
) -> dict[int, bytes]:
    wanted = {"story": story_id, "model": model, "digests": list(digests)}
    return {row.digest: row.vector for row in connection.execute(_READ_VECTORS, wanted)}


def put_vectors(
    connection: Connection, story_id: str, model: str, by_digest: Mapping[int, bytes]
) -> None:
    for digest in sorted(by_digest):  # In one order, so that two writers cannot deadlock.
        row = {"story": story_id, "model": model, "digest": digest, "vector": by_digest[digest]}
        races.upsert(connection, vectors, row)


def drop_other_models(connection: Connection, story_id: str, kept: Collection[str]) -> None:
    ours = vectors.c.story == story_id
    connection.execute(vectors.delete().where(ours, vectors.c.model.not_in(kept)))


def drop(connection: Connection, story_id: str) -> None:
    for table in (recall_blocks, vectors):
        connection.execute(table.delete().where(table.c.story == story_id))
