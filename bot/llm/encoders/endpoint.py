"""Embeddings from an OpenAI-compatible endpoint."""

import asyncio
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from bot.llm.model import ModelError, Receipt, Usage
from bot.llm.posting import JsonService
from bot.llm.wires.usage import reported_usage
from bot.settings.recall import EmbeddingSettings

_LONGEST_RETRY_WAIT = 5.0


class EmbeddingEndpoint:
    def __init__(self, settings: EmbeddingSettings, api_key: str) -> None:
        root = (settings.base_url or "").removesuffix("/embeddings")
        self._service = JsonService(root, api_key, settings.timeout_seconds)
        self._fields = {"model": settings.name, "encoding_format": "float"}
        self._fields |= settings.model_dump(include={"dimensions"}, exclude_none=True)

    async def aclose(self) -> None:
        await self._service.aclose()

    async def embed(self, texts: Sequence[str], receipt: Receipt) -> NDArray[np.float32]:
        """A row for each. Raises ModelError."""
        body = {**self._fields, "input": list(texts)}
        try:
            answer = await self._service.ask("/embeddings", body)
        except ModelError as error:
            if not error.retry or (error.wait or 0) > _LONGEST_RETRY_WAIT:
                raise
            await asyncio.sleep(0.5 if error.wait is None else error.wait)
            answer = await self._service.ask("/embeddings", body)
        receipt.usage = reported_usage(answer) or Usage()
        try:
            items = sorted(answer["data"], key=lambda item: item.get("index") or 0)
            vectors = np.array([item["embedding"] for item in items], np.float32)
        except (AttributeError, KeyError, TypeError, ValueError):
            vectors = np.empty(0, np.float32)
        whole = vectors.ndim == 2 and len(vectors) == len(texts) and vectors.size
        if not (whole and np.isfinite(vectors).all()):
            raise ModelError("garbled", "the answer does not have a vector for each text")
        return vectors
