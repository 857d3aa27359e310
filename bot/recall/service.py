"""Recall as the rest of the bot uses it.

NumPy and the models are imported when first needed: a short story never loads them.
"""

import asyncio
import importlib
import logging
from collections.abc import AsyncIterator, Callable
from contextlib import AsyncExitStack, aclosing, asynccontextmanager
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING
from zoneinfo import ZoneInfo

from cachetools import LRUCache

from bot.i18n import Text, UserError
from bot.llm import encoders
from bot.metering.meter import Meter
from bot.recall import obsidian
from bot.recall.background import Background
from bot.recall.errors import EmbeddingError
from bot.recall.query import LONGEST_QUESTION, OPERATOR, Found, Hit, Query
from bot.settings import Settings
from bot.settings.recall import EmbeddingSettings
from bot.storage import recall_cache, recall_sources
from bot.storage.database import Database
from bot.storage.recall_sources import Scope
from bot.text.clean import clean, one_line

if TYPE_CHECKING:
    from bot.recall.embedder import Embedder
    from bot.recall.engine import Engine
    from bot.recall.indexer import Progress

log = logging.getLogger(__name__)

WAIT_SECONDS = 10.0  # For each model, when someone in a channel is waiting.
_SETTLE_SECONDS = 0.5  # So that a turn's entries are indexed together, after its reply is out.
_REMEMBERED_STORIES = 4096
_REMEMBERED_SEARCHES = 512


class Recall:
    def __init__(
        self,
        settings: Settings,
        database: Database,
        secret: Callable[[str], str],
        home: Path,
        meter: Meter,
    ) -> None:
        """Raises UserError for settings that cannot work."""
        self.settings, self._database, self._home, self._meter = settings, database, home, meter
        self.zone = ZoneInfo(settings.time_zone) if settings.time_zone else None
        self._keys = {name: secret(name) for name in settings.recall_secrets()}
        self._models = {"": settings.embedding} if settings.embedding else {}
        self._models |= settings.embeddings
        self._embedders: dict[str, Embedder] = {}
        self._resources = AsyncExitStack()
        self._background = Background()
        self._blocks: LRUCache[str, int] = LRUCache(_REMEMBERED_STORIES)
        self._scopes: LRUCache[str, Scope] = LRUCache(_REMEMBERED_STORIES)
        self._dropped: LRUCache[str, dict[int, float]] = LRUCache(_REMEMBERED_STORIES)
        # By story and person: the references of what they last found, in the order shown.
        self.last_found: LRUCache[tuple[str, str], list[str]] = LRUCache(_REMEMBERED_SEARCHES)
        vault = settings.recall.obsidian_vault
        self._vault = home / Path(vault).expanduser() if vault else None
        if self._vault and not self._vault.is_dir():
            raise UserError("recall_setup.no_vault", path=one_line(vault))
        local = settings.recall.reranker or not all(m.base_url for m in self._models.values())
        if local and not encoders.is_installed():
            raise UserError("recall_setup.needs_local_extra")

    async def aclose(self) -> None:
        await self._background.stop()
        await self._resources.aclose()

    def embedder(self, name: str = "") -> "Embedder":
        """One of `embeddings`, or without a name `embedding`. Raises EmbeddingError."""
        if (model := self._models.get(name)) is None:
            key = "unknown_embedding" if name else "no_embedding"
            known = tuple(self.settings.embeddings) or "—"
            raise EmbeddingError(f"recall_setup.{key}", name=one_line(name, 60), known=known)
        return self._embedder(name, model)

    def local_embedder(self, model_name: str) -> "Embedder":
        """Gives a model that runs in this process, whether or not the settings list it."""
        return self._embedder(f"local {model_name}", EmbeddingSettings(name=model_name))

    def _embedder(self, name: str, model: EmbeddingSettings) -> "Embedder":
        if name not in self._embedders:
            from bot.recall.embedder import Embedder

            key = self._keys.get(model.api_key_env or "", "")
            self._embedders[name] = Embedder(model, key, self._database, self._meter, self._home)
            self._resources.push_async_callback(self._embedders[name].aclose)
        return self._embedders[name]

    async def scope(self, story_id: str) -> Scope:
        """Read once. It only says whether to search: a search reads the scope for itself."""
        if story_id not in self._scopes:
            self._scopes[story_id] = await self._database.run(recall_sources.scope, story_id)
        return self._scopes[story_id]

    def was_open(self, story_id: str) -> bool:
        """To its server, when `scope` was last asked."""
        return self._scopes.get(story_id) == "server"

    async def set_scope(self, story_id: str, scope: Scope) -> None:
        await self._database.run(recall_sources.set_scope, story_id, scope)
        self._scopes[story_id] = scope

    async def search(self, query: Query, wait: float | None = WAIT_SECONDS) -> Found:
        """One that somebody asked for: it is filtered, and exported."""
        if len(query.words) > LONGEST_QUESTION:
            raise UserError("recall.question_too_long", limit=LONGEST_QUESTION)
        entities = tuple(map(clean, query.entities))
        query = replace(query, question=clean(query.question), entities=entities)
        engine = await self.engine()
        found = await engine.search(query, wait)
        self._dropped[query.story] = {hit.identity: score for hit, score in found.dropped}
        if self._vault:
            note = (self._vault, query, found, self.settings.language, self.zone)
            try:
                await asyncio.to_thread(obsidian.write_note, *note)
            except OSError as error:
                log.warning("recall.obsidian_vault: no note was written: %s", error)
                found.notes.append(Text("recall.note_not_written"))
        return found

    async def last_dropped(self, story_id: str) -> list[tuple[Hit, float]]:
        """What the filter took from the story's last search, as far as that is still in scope."""
        if not (scores := self._dropped.get(story_id)):
            return []
        engine = await self.engine()
        hits = await engine.still_there(Query(story_id, OPERATOR), scores)
        return [(hit, scores[hit.identity]) for hit in hits]

    def written(self, story_id: str, length: int) -> None:
        """A search catches up by itself, so this only does early what would take it long."""
        blocks = length // recall_cache.BLOCK_ENTRIES
        if self.settings.embedding or blocks != self._blocks.get(story_id, 0):
            self._blocks[story_id] = blocks
            self._background.start(story_id, partial(self._update_soon, story_id))

    async def engine(self) -> "Engine":
        """Importing NumPy on the event loop would hold up every channel."""
        if "_engine" not in vars(self):
            await asyncio.to_thread(importlib.import_module, "bot.recall.engine")
        return self._engine

    def catch_up(self, story_id: str) -> None:
        """Indexes all that is in its scope, for a caller who could not wait for that."""
        self._background.start(f"{story_id} and its scope", partial(self._index, story_id))

    async def drop(self, story_id: str) -> None:
        """Removes a story's index and all its vectors, from the database and from memory.

        Call it after erasing text. What the ledger still has is indexed again when it is needed.
        """
        await self._background.stop(story_id)
        self._blocks.pop(story_id, None)
        self._dropped.pop(story_id, None)
        engine = await self.engine()
        if engine.meanings:
            await engine.meanings.drop(story_id)
        await engine.indexer.drop(story_id)

    async def build(
        self, story_id: str, indexing: "Progress", embedding: "Progress", alone: bool = False
    ) -> None:
        """Indexes and embeds all that is in its scope, or the story `alone`."""
        engine = await self.engine()
        for story in await engine.stories(story_id, "story" if alone else None, indexing):
            if engine.meanings:
                await engine.meanings.complete(story, embedding)

    @cached_property
    def _engine(self) -> "Engine":
        from bot.llm.encoders.local import LocalEncoder
        from bot.recall.embedder import model_key
        from bot.recall.engine import Engine
        from bot.recall.indexer import Indexer
        from bot.recall.meanings import Meanings
        from bot.recall.relevance import RelevanceFilter

        indexer = Indexer(self._database, self.settings.story_cache_mib * 2**20 // 2)
        engine = Engine(self._database, self.zone, indexer)
        chosen, closing = self.settings.recall, self._resources.push_async_callback
        if self.settings.embedding:
            in_use = [model_key(model) for model in self._models.values()]
            engine.meanings = Meanings(self.embedder(), self._database, in_use)
            closing(engine.meanings.drop)
        if chosen.reranker:
            engine.reranker = LocalEncoder(chosen.reranker, self._home)
            closing(engine.reranker.aclose)
        if chosen.filter:
            key = self._keys.get(chosen.filter.api_key_env or "", "")
            engine.relevance = RelevanceFilter(chosen.filter, key, self._meter)
            closing(engine.relevance.aclose)
        return engine

    async def _update_soon(self, story_id: str) -> None:
        await asyncio.sleep(_SETTLE_SECONDS)
        engine = await self.engine()
        (story,) = await engine.stories(story_id, "story")
        if engine.meanings:
            engine.meanings.complete(story)

    async def _index(self, story_id: str) -> None:
        engine = await self.engine()
        await engine.stories(story_id, None)


@asynccontextmanager
async def open_recall(
    settings: Settings,
    database: Database,
    secret: Callable[[str], str],
    home: Path,
    meter: Meter | None = None,
) -> AsyncIterator[Recall]:
    """A caller that has no chat models need bring no meter."""
    async with AsyncExitStack() as stack:
        meter = meter or await stack.enter_async_context(aclosing(Meter(settings, database, {})))
        recall = Recall(settings, database, secret, home, meter)
        yield await stack.enter_async_context(aclosing(recall))
