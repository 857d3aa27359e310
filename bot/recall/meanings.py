"""The embeddings of stories' documents, made in the background and held for searching."""

import asyncio
import logging
from collections.abc import Collection
from functools import partial

import numpy as np
from cachetools import LRUCache, TTLCache

from bot.metering.account import Account
from bot.recall.background import Background
from bot.recall.block import Field, Numbers
from bot.recall.corpus import Corpus, Indexed
from bot.recall.documents import documents_of, fingerprint, passage
from bot.recall.embedder import PAGE, Embedder, Vectors
from bot.recall.errors import EmbeddingError, RefusedText
from bot.recall.index import Index, Mask
from bot.recall.indexer import Progress
from bot.storage import recall_cache, recall_sources
from bot.storage.database import Database
from bot.storage.recall_sources import Source

log = logging.getLogger(__name__)

RETRY_SECONDS = 30.0
_CACHE_BYTES = 256 * 2**20
_BATCHES_AT_ONCE = 2
_LEAST_SAMPLE, _SAMPLE = 20, 1024  # Vectors, to take a story's mean from.


class _Matrix:
    """A row for each document of an index. It counts while its digest is the document's."""

    def __init__(self, dimensions: int = 0) -> None:
        self.rows = np.zeros((0, dimensions), np.float32)
        self.digests = np.zeros(0, np.int64)

    def has(self, index: Index, numbers: Numbers) -> Mask:
        held = np.append(self.digests, 0).take(numbers, mode="clip")
        return np.asarray(held == index.column(Field.DIGEST)[numbers])

    def put(self, index: Index, numbers: Numbers, vectors: dict[int, Vectors]) -> None:
        if len(self.digests) < len(index):
            more = len(index) * 9 // 8 + 16 - len(self.digests)
            self.rows = np.pad(self.rows, ((0, more), (0, 0)))
            self.digests = np.pad(self.digests, (0, more))
        for number, digest in zip(numbers, index.column(Field.DIGEST)[numbers], strict=True):
            if digest in vectors:
                self.rows[number], self.digests[number] = vectors[digest], digest


class Meanings:
    def __init__(self, embedder: Embedder, database: Database, in_use: Collection[str]) -> None:
        """The stored vectors of models that are not `in_use` are removed as stories are opened."""
        self._embedder, self._database, self._in_use = embedder, database, in_use
        self._matrices: LRUCache[str, _Matrix] = LRUCache(
            _CACHE_BYTES, lambda matrix: min(matrix.rows.nbytes + 1024, _CACHE_BYTES * 3 // 4)
        )
        self._background = Background()
        self._turns = asyncio.Semaphore(_BATCHES_AT_ONCE)
        # By story, which is left alone for as long as it is listed.
        self.failures: TTLCache[str, EmbeddingError] = TTLCache(4096, RETRY_SECONDS)

    async def drop(self, *story_ids: str) -> None:
        """With no ids, only stops all work."""
        await self._background.stop(*story_ids)
        for story_id in story_ids:
            self._matrices.pop(story_id, None)

    def complete(self, story: Indexed, progress: Progress | None = None) -> asyncio.Task[None]:
        """Embeds what the story's branch has gained, newest first."""
        return self._background.start(story.source.id, partial(self._complete, story, progress))

    def missing(self, story: Indexed) -> Numbers:
        standing, matrix = np.flatnonzero(story.index.standing), self._matrix(story.source.id)
        return np.flip(standing.compress(~matrix.has(story.index, standing)))

    async def of_question(self, question: str, asker: Source) -> Vectors | None:
        """None while the model is failing."""
        try:
            if asker.id not in self.failures:
                return await self._embedder.embed_question(question, _account(asker))
        except EmbeddingError as error:
            self._fail(asker, error)
        return None

    def held(self, stories: list[Indexed]) -> list[_Matrix]:
        return [self._matrix(story.source.id) for story in stories]

    def _matrix(self, story_id: str) -> _Matrix:
        matrix, dimensions = self._matrices.get(story_id), self._embedder.dimensions
        return matrix if matrix and dimensions in (0, matrix.rows.shape[1]) else _Matrix(dimensions)

    async def _complete(self, story: Indexed, progress: Progress | None) -> None:
        story_id, digests = story.source.id, story.index.column(Field.DIGEST)
        if story_id not in self._matrices:
            await self._database.run(recall_cache.drop_other_models, story_id, self._in_use)
        missing = self.missing(story)
        for start in range(0, len(missing), PAGE):
            page = missing[start : start + PAGE]
            self._hold(story, page, await self._embedder.stored(digests[page].tolist(), story_id))
        missing, size = self.missing(story), self._embedder.settings.batch_size
        for start in range(0, len(missing), size):
            if story_id in self.failures:
                return
            numbers = missing[start : start + size]
            try:
                async with self._turns:
                    vectors = await self._embed(story.source, await self._texts(story, numbers))
            except EmbeddingError as error:
                self._fail(story.source, error)
                return
            self._hold(story, numbers, vectors)
            if progress:
                progress(start + len(numbers), len(missing))

    async def _texts(self, story: Indexed, numbers: Numbers) -> list[str]:
        seqs = set(story.index.column(Field.SEQ)[numbers].tolist())
        wanted = set(story.index.column(Field.DIGEST)[numbers].tolist())
        rows = await self._database.run(recall_sources.rows_at, {story.source.id: seqs})
        passages = (passage(d.speaker, d.text) for row in rows.values() for d in documents_of(row))
        return [text for text in passages if fingerprint(text) in wanted]

    async def _embed(self, source: Source, texts: list[str]) -> dict[int, Vectors]:
        """A refused batch is halved, so that one text cannot hold up its story."""
        try:
            vectors = await self._embedder.embed(texts, source.id, _account(source))
        except RefusedText:
            if half := len(texts) // 2:
                return await self._embed(source, texts[half:]) | await self._embed(
                    source, texts[:half]
                )
            if not self._embedder.dimensions:  # It has never answered, so the text is not to blame.
                raise
            vectors = np.full((1, self._embedder.dimensions), np.nan, np.float32)
        return dict(zip(map(fingerprint, texts), vectors, strict=True))

    def _hold(self, story: Indexed, numbers: Numbers, vectors: dict[int, Vectors]) -> None:
        if vectors:
            matrix, dimensions = self._matrix(story.source.id), len(next(iter(vectors.values())))
            if matrix.rows.shape[1] != dimensions:
                matrix = _Matrix(dimensions)
            matrix.put(story.index, numbers, vectors)
            self._matrices[story.source.id] = matrix

    def _fail(self, source: Source, error: EmbeddingError) -> None:
        log.warning("story %s: %s (%s)", source.id, error, error.__cause__)
        self.failures[source.id] = error


def _account(source: Source) -> Account:
    return Account(source.server, source.channel, purpose="embedding", private=source.private)


def similarity(corpus: Corpus, matrices: list[_Matrix], question: Vectors) -> Vectors:
    """By position, and NaN for what has no vector yet.

    The mean of the visible vectors is taken from the question's. What all of a story's messages
    have in common, such as names and a style, would otherwise drown what each is about.
    """
    held = [
        matrix.has(story.index, visible) & (matrix.rows.shape[1] == len(question))
        for story, visible, matrix in zip(corpus.stories, corpus.visible, matrices, strict=True)
    ]
    parts = list(zip(matrices, corpus.visible, held, strict=True))
    step = 1 + len(corpus) // _SAMPLE
    sample = [matrix.rows[visible[has][::step]] for matrix, visible, has in parts if has.any()]
    if sum(map(len, sample)) >= _LEAST_SAMPLE:
        question = question - np.nanmean(np.concatenate(sample), 0)  # A refused text has NaN.
    found = np.full(len(corpus), np.nan, np.float32)
    for (matrix, visible, has), start in zip(parts, corpus.starts, strict=False):
        if has.any():
            found[start + np.flatnonzero(has)] = (matrix.rows @ question)[visible[has]]
    return found
