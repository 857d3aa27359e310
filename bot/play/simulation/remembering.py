"""What a subject recalls: from its own events and memory, and from nothing else."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from bot.metering.account import Account
from bot.story.simulation.records import Belief, Subject
from bot.text import rarity, tokens
from bot.text.words import Words

if TYPE_CHECKING:
    from bot.recall.embedder import Embedder

_LATEST, _EVENTS, _BELIEFS = 2, 6, 4
_CHUNK = 1200  # Characters of a long view.


@dataclass(frozen=True)
class Remembering:
    embedder: "Embedder | None"  # None only where the operator has chosen keywords.
    story_id: str
    account: Account
    budget: int

    async def recall(self, subject: Subject, cue: str) -> list[str]:
        """Beliefs, then events in their order. Raises EmbeddingError."""
        events = [f"({e.time}) {e.text}" if e.time else e.text for e in subject.events if e.text]
        chunks = [
            (belief, f"{belief.topic}: {belief.view[start : start + _CHUNK]}")
            for belief in subject.memory
            for start in range(0, len(belief.view), _CHUNK)
        ]
        texts = [*(text for _, text in chunks), *events]
        if not texts:
            return []
        scores = await self._scores(texts, cue)
        named = await asyncio.to_thread(_named, subject.memory, cue)
        for n, (belief, _) in enumerate(chunks):  # What is named is remembered.
            scores[n] += 100 * (belief.topic in named)
        ranked = sorted(range(len(texts)), key=lambda n: (-scores[n], -n))
        # The last things that happened are the thread of the scene, whatever they are about.
        latest = list(range(len(chunks), len(texts)))[-_LATEST:]
        beliefs = [n for n in ranked if n < len(chunks)][:_BELIEFS]
        earlier = [n for n in ranked if n >= len(chunks) and n not in latest][:_EVENTS]
        # They are served first, since an event that is cut short loses its outcome.
        thread = tokens.within([texts[n] for n in latest], self.budget * 2 // 3)
        left = self.budget - sum(map(tokens.estimate, thread))
        return [*tokens.within([texts[n] for n in sorted(beliefs + earlier)], left), *thread]

    async def _scores(self, texts: Sequence[str], cue: str) -> list[float]:
        if self.embedder is None:
            return await asyncio.to_thread(rarity.matches, cue, texts)
        question = await self.embedder.embed_question(cue, self.account)
        rows = await self.embedder.embed(texts, self.story_id, self.account)
        return [float(score) for score in rows @ question]


def _named(memory: Sequence[Belief], cue: str) -> set[str]:
    return {b.topic for b in memory if Words((b.topic, *b.aliases)).find(cue)}
