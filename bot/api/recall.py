"""Searching the story, and the state of its index. None of this holds up play."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass, replace

from bot.api.operations import Operations, check_choice
from bot.i18n import Text, UserError
from bot.play import showing
from bot.play.read_only import ReadOnlyTable
from bot.recall import query
from bot.recall.query import CHANNEL, LONGEST_QUESTION, OPERATOR, Hit, Query
from bot.storage import recall_sources
from bot.storage.recall_sources import Scope
from bot.story.entries import Replied

_AROUND = 3  # Messages on either side.


@dataclass(frozen=True)
class Passage:
    text: str
    kind: str  # Such as `message`, `event` or `memory`.
    speaker: str
    day: str
    other_story: str | None  # Its name, unless the passage is from the channel's own story.
    link: str | None


@dataclass(frozen=True)
class Recalled:
    passages: list[Passage]  # The best comes first.
    related: list[Passage]  # From the stories that the question names.
    dropped: int  # By the relevance filter.
    notes: list[Text]  # These say what did not work.
    is_secret: bool  # The asker knows something here that the whole channel does not.
    duplicates: int = 0  # Those that `related` would have had too.


@dataclass(frozen=True)
class Surroundings:
    passages: list[Passage]  # In the order in which they happened.
    place: int  # That of the one which was asked about.
    is_secret: bool


@dataclass(frozen=True)
class IndexStats:
    scope: Scope
    stories: int
    documents: dict[str, int]  # By kind.
    unembedded: int | None  # None without an embedding model.
    embedding_failed: bool


class Recall(Operations):
    async def search(self, question: str) -> Recalled:
        """Finds only what the asker witnessed."""
        if len(question) > LONGEST_QUESTION:
            raise UserError("recall.question_too_long", limit=LONGEST_QUESTION)
        async with self._as_anyone() as table:
            recall, story_id = table.services.recall, table.current.id
        limit = recall.settings.recall.limit
        own = Query(story_id, query.player(self._person.id), question, limit=limit)
        # Some platforms show a quiet answer to the whole channel. So it is either sent in secret,
        # or comes of a search that never saw the asker's secrets.
        glance = await (await recall.engine()).search(own, wait=0)
        audiences = (hit.document.audience for hit in glance.hits + glance.related)
        is_secret = not all(map(CHANNEL.may_read, audiences))
        found = await recall.search(own if is_secret else replace(own, reader=CHANNEL))
        references = [hit.reference for hit in found.hits + found.related]
        recall.last_found[story_id, self._person.id] = references
        passages = await self._passages(story_id, found.hits)
        related = await self._passages(story_id, found.related)
        return Recalled(
            passages, related, len(found.dropped), found.notes, is_secret, found.duplicates
        )

    async def around(self, number: int) -> Surroundings:
        """Gives a passage of the asker's last search, with what they witnessed on either side.

        `number` counts from 1, through the passages and then the related ones.
        """
        async with self._as_anyone() as table:
            recall, story_id = table.services.recall, table.current.id
        references = recall.last_found.get((story_id, self._person.id), [])
        if not 1 <= number <= len(references):
            raise UserError("recall.no_such_hit", number=number)
        own, engine = Query(story_id, query.player(self._person.id)), await recall.engine()
        nearest_first = await engine.around(own, references[number - 1], _AROUND)
        if not nearest_first or nearest_first[0].reference != references[number - 1]:
            raise UserError("recall.hit_is_gone")
        hits = sorted(nearest_first, key=lambda hit: hit.seq)
        return Surroundings(
            await self._passages(story_id, hits),
            hits.index(nearest_first[0]),
            is_secret=not all(CHANNEL.may_read(hit.document.audience) for hit in hits),
        )

    async def stats(self) -> IndexStats:
        table = await self._for_slow_work()
        recall, story_id = table.services.recall, table.current.id
        engine = await recall.engine()
        totals, meanings = await engine.totals(Query(story_id, OPERATOR)), engine.meanings
        return IndexStats(
            await recall.scope(story_id),
            totals.stories,
            {str(kind): count for kind, count in totals.documents.items()},
            totals.unembedded if meanings else None,
            bool(meanings and story_id in meanings.failures),
        )

    async def dropped(self) -> list[tuple[Passage, float]]:
        """Gives what the filter took from the story's last search, with the scores."""
        table = await self._for_slow_work()
        scored = await table.services.recall.last_dropped(table.current.id)
        passages = await self._passages(table.current.id, [hit for hit, _ in scored])
        return list(zip(passages, (score for _, score in scored), strict=True))

    async def set_scope(self, scope: Scope) -> None:
        async with self._as_moderator() as table:
            check_choice(scope, Scope)
            await table.services.recall.set_scope(table.current.id, scope)
            table.publish("settings")

    async def _passages(self, story_id: str, hits: Sequence[Hit]) -> list[Passage]:
        services, table = self._stage.services, self._stage.table(self._place)
        platform = table.platform
        places = await services.database.run(
            lambda reading: [recall_sources.said_in(reading, h.source.id, h.seq) for h in hits]
        )
        texts = await asyncio.to_thread(lambda: [_shown(table, hit) for hit in hits])
        passages = []
        for hit, place, text in zip(hits, places, texts, strict=True):
            found, link = hit.document, None
            if hit.message_id and place and place.platform == platform.name:
                link = platform.link(place, hit.message_id)
            other, day = (
                None if hit.source.id == story_id else hit.story_name,
                hit.day(services.recall.zone),
            )
            passages.append(Passage(text, found.kind, found.speaker, day, other, link))
        return passages


def _shown(table: ReadOnlyTable, hit: Hit) -> str:
    """Gives a persona's words as the channel saw them, without what its card keeps from view."""
    found = hit.document
    if found.kind == "message" and (card := table.library.persona(found.subject, table.language)):
        reply = Replied(persona=card.id, name=found.speaker, text=found.text)
        return showing.displayed(table, reply, card, fold=lambda summary, _: f"▸ {summary}")
    return found.text
