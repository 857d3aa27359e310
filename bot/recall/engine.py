"""A search from end to end: scope, ranking, the two stages, the reranker and the filter."""

import asyncio
import logging
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field
from datetime import tzinfo
from pathlib import PureWindowsPath

import numpy as np

from bot.i18n import Text, UserError
from bot.llm.encoders.local import LocalEncoder
from bot.llm.model import ModelError
from bot.recall import hits, terms
from bot.recall.block import KINDS, Field
from bot.recall.corpus import Corpus, Indexed
from bot.recall.documents import Kind, passage
from bot.recall.embedder import Vectors
from bot.recall.indexer import Indexer, Progress, sized
from bot.recall.meanings import Meanings, similarity
from bot.recall.query import Found, Hit, Query
from bot.recall.question import is_remark
from bot.recall.ranking import Ranking, standardised
from bot.recall.relevance import THRESHOLD, NotFiltered, RelevanceFilter
from bot.storage import recall_sources
from bot.storage.database import Database
from bot.storage.recall_sources import Scope, Source
from bot.text.clean import one_line

log = logging.getLogger(__name__)

_RERANKED = 30
_RERANKERS_WEIGHT = 0.5
_LEAD_UP_CHARACTERS = 100


@dataclass(frozen=True)
class Totals:
    stories: int
    documents: dict[Kind, int]
    unembedded: int


@dataclass
class Engine:
    """`wait` is how many seconds a search gives each model to be ready; None has no limit."""

    database: Database
    zone: tzinfo | None
    indexer: Indexer
    meanings: Meanings | None = None
    reranker: LocalEncoder | None = None
    relevance: RelevanceFilter | None = None

    async def stories(
        self, story_id: str, scope: Scope | None, progress: Progress | None = None
    ) -> list[Indexed]:
        if not (sources := await self.database.briefly(recall_sources.in_scope, story_id, scope)):
            raise UserError("recall.no_such_story", id=one_line(story_id, 60))
        return [Indexed(source, await self.indexer.current(source, progress)) for source in sources]

    async def search(
        self, query: Query, wait: float | None, suffices: Callable[[Source], bool] | None = None
    ) -> Found:
        """`suffices` says whether the story, as it was last indexed, has all that is searched."""
        if suffices and (held := self.indexer.held(query.story)) and suffices(held[0]):
            stories = [Indexed(*held)]
        else:
            stories = await self.stories(query.story, query.scope)
        for other in query.also:
            stories += await self.stories(other, "story")
        search = _Search(self, query, stories[0].source, wait)
        await search.prepare(stories)
        found = search.found
        found.hits = await search.stage(stories)
        if named := _named_among(stories, query):
            returned = {hit.identity for hit in found.hits}
            second = await search.stage(named)
            found.related = [hit for hit in second if hit.identity not in returned]
            found.duplicates = len(second) - len(found.related)
        found.dropped = list({pair[0].identity: pair for pair in found.dropped}.values())
        found.notes = list({note.key: note for note in found.notes}.values())
        return found

    async def around(self, query: Query, reference: str, radius: int) -> list[Hit]:
        corpus = await self._corpus(query)
        positions = hits.around(corpus, reference, radius)
        return list((await hits.read_hits(self.database, corpus, positions)).values())

    async def still_there(self, query: Query, identities: Collection[int]) -> list[Hit]:
        corpus = await self._corpus(query)
        positions = np.flatnonzero(np.isin(corpus[Field.IDENTITY], list(identities))).tolist()
        return list((await hits.read_hits(self.database, corpus, positions, True)).values())

    async def totals(self, query: Query) -> Totals:
        corpus = await self._corpus(query)
        counts = np.bincount(corpus[Field.KIND], minlength=len(KINDS)).tolist()
        unembedded = 0
        if self.meanings:
            await asyncio.wait([self.meanings.complete(s) for s in corpus.stories], timeout=1)
            unembedded = sum(len(self.meanings.missing(story)) for story in corpus.stories)
        return Totals(len(corpus.stories), dict(zip(KINDS, counts, strict=True)), unembedded)

    async def _corpus(self, query: Query) -> Corpus:
        stories = await self.stories(query.story, query.scope)
        return await sized(_size(stories), lambda: Corpus(stories, query))


@dataclass
class _Search:
    engine: Engine
    query: Query
    asker: Source
    wait: float | None
    vector: Vectors | None = None
    found: Found = field(default_factory=Found)

    async def prepare(self, stories: list[Indexed]) -> None:
        """Embeds the question, and waits until the stories have their vectors or time is up."""
        meanings, question = self.engine.meanings, self.query.sentence
        if not (meanings and self.wait != 0 and question.strip()):
            return
        try:
            async with asyncio.timeout(self.wait):
                self.vector = await meanings.of_question(question, self.asker)
                if behind := [story for story in stories if len(meanings.missing(story))]:
                    await asyncio.wait([meanings.complete(story) for story in behind])
        except TimeoutError:
            self.found.notes.append(Text("recall.embedding_behind"))
        if any(story.source.id in meanings.failures for story in stories):
            self.found.notes.append(Text("recall.embedding_failed"))

    async def stage(self, stories: list[Indexed]) -> list[Hit]:
        engine, query, vector = self.engine, self.query, self.vector
        judged = self.wait != 0 and not query.unasked
        # A reranker judges whether a passage answers, and a remark has no answer.
        reranker = engine.reranker if judged and not is_remark(query.sentence) else None
        count = max(query.limit, _RERANKED) if reranker else query.limit
        matrices = engine.meanings.held(stories) if engine.meanings else []

        def rank() -> tuple[Corpus, dict[int, float]]:
            corpus = Corpus(stories, query)
            meaning = None if vector is None else similarity(corpus, matrices, vector)
            return corpus, dict(Ranking(corpus, query, engine.zone).best(count, meaning))

        corpus, scores = await sized(_size(stories), rank)
        read = await hits.read_hits(engine.database, corpus, list(scores), with_lead_up=judged)
        best = list(read.values())
        if best and reranker:
            best = await self._reranked(reranker, best, [scores[at] for at in read])
        if best and judged and engine.relevance:
            return await self._filtered(engine.relevance, best[: query.limit])
        return best[: query.limit]

    async def _reranked(
        self, reranker: LocalEncoder, best: list[Hit], scores: list[float]
    ) -> list[Hit]:
        try:
            async with asyncio.timeout(self.wait):
                logits = await reranker.score(self.query.sentence, [*map(_in_context, best)])
        except (ModelError, TimeoutError) as error:
            log.warning("recall.reranker: %s", str(error) or "no answer in time")
            self.found.notes.append(Text("recall.reranker_failed"))
            return best
        both = np.array(scores) + _RERANKERS_WEIGHT * standardised(logits)
        return [best[number] for number in np.argsort(-both, kind="stable")]

    async def _filtered(self, relevance: RelevanceFilter, best: list[Hit]) -> list[Hit]:
        passages = [passage(hit.document.speaker, hit.document.text) for hit in best]
        try:
            scores = await relevance.scores(
                self.query.sentence, passages, self.asker, patient=self.wait is None
            )
        except NotFiltered as error:
            self.found.notes.append(error.text)
            return best
        judged = list(zip(best, scores, strict=True))
        self.found.dropped += [(hit, score) for hit, score in judged if score < THRESHOLD]
        return [hit for hit, score in judged if score >= THRESHOLD]


def _size(stories: Sequence[Indexed]) -> int:
    return sum(len(story.index) for story in stories)


def _in_context(hit: Hit) -> str:
    """After the end of the message before it, which is often what it answers."""
    lead_up = hit.lead_up[-1].text[-_LEAD_UP_CHARACTERS:] if hit.lead_up else ""
    return f"{lead_up} {passage(hit.document.speaker, hit.document.text)}".strip()


def _named_among(stories: list[Indexed], query: Query) -> list[Indexed]:
    """Gives the stories that the question names, unless that is all of them."""
    if len(stories) < 2 or query.unasked:
        return []
    entities = query.entities or terms.topics(query.question)
    named = [story for story in stories if _is_named(story.source, entities)]
    return named if len(named) < len(stories) else []


def _is_named(source: Source, entities: Sequence[str]) -> bool:
    """Whether an entity's words stand together in its title, channel or project folder."""
    folder = PureWindowsPath(source.project or "").name  # Which takes either kind of slash.
    names = (source.title, source.place.name if source.place else "", folder)
    wanted = [f" {' '.join(pieces)} " for pieces in map(terms.pieces, entities) if pieces]
    return any(each in f" {' '.join(terms.pieces(name))} " for name in names for each in wanted)
