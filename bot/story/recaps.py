"""Events and memories as they are kept at hand: what prompts and reports read of them."""

from dataclasses import dataclass

from bot.story.audience import Audience, narrowed
from bot.story.records import Event, Memory
from bot.text.rarity import spaced_terms
from bot.text.words import fold


@dataclass(frozen=True, slots=True)
class Recap:
    id: str
    revision: int
    topic: str  # An event's kind, or a memory's owner.
    summary: str
    quote: str
    audience: Audience
    terms: str  # As `spaced_terms` gives them.
    keys: tuple[str, ...] = ()  # Folded.
    importance: float = 0.5
    told_at: int = 0  # The time of the turn that tells of it, or 0 if a moderator wrote it.
    event: str = ""  # The one that a memory is of.

    @property
    def gist(self) -> tuple[str, str]:
        """Equal for two events, or two memories, that say the same."""
        return self.topic, fold(self.summary)


def recap(
    item: Event | Memory, revision: int, audience: Audience = None, told_at: int = 0
) -> Recap:
    """`audience` is that of its entry. A memory is its owner's alone."""
    quote = item.evidence[0].quote if item.evidence else ""
    if isinstance(item, Event):
        observers = narrowed(audience, item.observed_by)
        common = (item.id, revision, item.kind, item.summary, quote, observers)
        terms = spaced_terms(item.summary)
        return Recap(*common, terms, importance=item.importance, told_at=told_at)
    terms = spaced_terms(" ".join((item.summary, *item.keys)))
    keys = tuple(filter(None, map(fold, item.keys)))
    common = (item.id, revision, item.owner, item.summary, quote, (item.owner,))
    return Recap(*common, terms, keys, told_at=told_at, event=item.event or "")
