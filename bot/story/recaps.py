"""Events and memories as they are kept at hand: what prompts and reports read of them."""

from dataclasses import dataclass

from bot.story.audience import Audience, narrowed
from bot.story.records import Event, Memory
from bot.text.words import fold, terms_in


@dataclass(frozen=True, slots=True)
class Recap:
    id: str
    revision: int
    topic: str  # An event's kind, or a memory's owner.
    summary: str
    quote: str
    audience: Audience
    terms: str  # With spaces between them, which takes a tenth of the memory of a set.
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
        return Recap(*common, _terms(item.summary), importance=item.importance, told_at=told_at)
    terms, keys = _terms(item.summary, *item.keys), tuple(filter(None, map(fold, item.keys)))
    common = (item.id, revision, item.owner, item.summary, quote, (item.owner,))
    return Recap(*common, terms, keys, told_at=told_at, event=item.event or "")


def _terms(*texts: str) -> str:
    return " ".join(sorted(terms_in(" ".join(texts))))
