"""Texts as unit vectors, from an endpoint or a local model, each computed once for a story."""

from collections.abc import Collection, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from bot.llm.encoders.endpoint import EmbeddingEndpoint
from bot.llm.encoders.local import LocalEncoder
from bot.llm.model import ModelError
from bot.metering.account import Account
from bot.metering.meter import Meter
from bot.recall.documents import fingerprint
from bot.recall.errors import EmbeddingError, RefusedText
from bot.settings.recall import EmbeddingSettings
from bot.storage import recall_cache
from bot.storage.database import Database
from bot.text import tokens
from bot.text.clean import clean

Vectors = NDArray[np.float32]
PAGE = 500
_STORED = "<f2"
_SHAPING = {"base_url", "name", "dimensions", "passage_prefix", "input_tokens"}


def model_key(settings: EmbeddingSettings) -> str:
    """Vectors are comparable only if this is the same."""
    return f"{fingerprint(settings.model_dump_json(include=_SHAPING)):x}"


class Embedder:
    """Rows have length one, so their dot product is their cosine. Failures are EmbeddingError."""

    def __init__(
        self,
        settings: EmbeddingSettings,
        api_key: str,
        database: Database,
        meter: Meter,
        home: Path,
    ) -> None:
        self.settings, self._database, self._meter = settings, database, meter
        self._key = model_key(settings)
        self._model = (
            EmbeddingEndpoint(settings, api_key)
            if settings.base_url
            else LocalEncoder(settings.name, home)
        )
        self.dimensions = 0  # Of the model's latest answer.

    async def aclose(self) -> None:
        await self._model.aclose()

    async def embed_question(self, text: str, account: Account) -> Vectors:
        """One vector, to compare with those of `embed`. It is not stored."""
        return (await self._compute([text], self.settings.query_prefix, account))[0, :]

    async def embed(self, texts: Sequence[str], story_id: str, account: Account) -> Vectors:
        """A row for each text. They are stored with the story's index, and dropped with it."""
        digests = [fingerprint(text) for text in texts]
        by_digest = dict(zip(digests, texts, strict=True))
        known, size = await self.stored(by_digest, story_id), self.settings.batch_size
        # Only an answer shows that the model behind a name has changed, and its dimensions too.
        for _ in range(2):
            missing = [digest for digest in by_digest if digest not in known]
            for start in range(0, len(missing), size):
                batch = {digest: by_digest[digest] for digest in missing[start : start + size]}
                known |= await self._compute_and_store(batch, story_id, account)
            known = self._current(known)
            if len(known) == len(by_digest):
                return np.array([known[digest] for digest in digests], np.float32)
        raise self._explained(ModelError("garbled", "its dimensions keep changing"))

    async def stored(self, digests: Collection[int], story_id: str) -> dict[int, Vectors]:
        """Those that need no computing, by the fingerprint of their text."""
        wanted, found = list(digests), dict[int, bytes]()
        for start in range(0, len(wanted), PAGE):
            page = wanted[start : start + PAGE]
            found |= await self._database.run(recall_cache.read_vectors, story_id, self._key, page)
        return self._current({digest: _unpacked(data) for digest, data in found.items()})

    def _current(self, vectors: dict[int, Vectors]) -> dict[int, Vectors]:
        size = self.dimensions or max(map(len, vectors.values()), default=0)
        return {digest: vector for digest, vector in vectors.items() if len(vector) == size}

    async def _compute_and_store(
        self, texts: dict[int, str], story_id: str, account: Account
    ) -> dict[int, Vectors]:
        rows = await self._compute(texts.values(), self.settings.passage_prefix, account)
        packed = {d: row.tobytes() for d, row in zip(texts, rows.astype(_STORED), strict=True)}
        await self._database.run(recall_cache.put_vectors, story_id, self._key, packed)
        return {digest: _unpacked(data) for digest, data in packed.items()}

    async def _compute(self, texts: Collection[str], prefix: str, account: Account) -> Vectors:
        settings = self.settings
        # Endpoints refuse an empty text, and one that is too long.
        clipped = (tokens.clip(clean(text), settings.input_tokens) for text in texts)
        inputs = [f"{prefix} {text}".strip() or "…" for text in clipped]
        try:
            if isinstance(self._model, LocalEncoder):
                rows = await self._model.embed(inputs)
            else:
                size = sum(map(tokens.estimate, inputs))
                async with self._meter.call(
                    account, settings.name, size, settings.price
                ) as receipt:
                    rows = await self._model.embed(inputs, receipt)
        except ModelError as error:
            raise self._explained(error) from error
        self.dimensions = rows.shape[1]
        rows /= np.linalg.norm(rows, axis=1, keepdims=True).clip(1e-12)
        return rows

    def _explained(self, error: ModelError) -> EmbeddingError:
        name = self.settings.name
        if not self.settings.base_url:
            return EmbeddingError(
                "recall_setup.embedding_not_loaded", name=name, detail=error.detail
            )
        kind = RefusedText if error.kind in ("refused", "context", "filtered") else EmbeddingError
        cause = error.kind if error.kind in ("key", "garbled", "limit") else "failed"
        # Only the status: a provider's own words may quote the story.
        return kind(
            f"recall_setup.embedding_{cause}", name=name, detail=error.detail.partition(":")[0]
        )


def _unpacked(data: bytes) -> Vectors:
    return np.frombuffer(data, _STORED).astype(np.float32)
