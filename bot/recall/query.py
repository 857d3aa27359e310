"""What is asked of recall, by whom, and what comes back."""

from dataclasses import dataclass, field
from datetime import datetime, tzinfo

from bot.i18n import Text
from bot.recall.documents import Document
from bot.storage.recall_sources import Scope, Source
from bot.story.audience import OPENLY, Audience

LONGEST_QUESTION = 2000


@dataclass(frozen=True)
class Reader:
    """Whose eyes a search is for."""

    subjects: frozenset[str] = frozenset()
    sees_all: bool = False
    from_the_start: bool = True  # False for a persona who joined later.

    @property
    def is_persona(self) -> bool:
        return not self.sees_all and OPENLY not in self.subjects

    def may_read(self, audience: Audience) -> bool:
        if audience is None:
            return self.from_the_start
        return bool(audience) if self.sees_all else not self.subjects.isdisjoint(audience)


CHANNEL = Reader(frozenset({OPENLY}))
OPERATOR = Reader(sees_all=True)


def persona(persona_id: str, from_the_start: bool = True) -> Reader:
    return Reader(frozenset({persona_id} - {OPENLY}), from_the_start=from_the_start)


def player(player_id: str) -> Reader:
    return Reader(frozenset({player_id, OPENLY}))


@dataclass(frozen=True)
class Query:
    story: str
    reader: Reader
    question: str = ""
    entities: tuple[str, ...] = ()
    limit: int = 10
    before: int | None = None  # Leaves out what the story itself has from this time on.
    scope: Scope | None = None  # Instead of the story's own.
    unasked: bool = False  # The question is only talk: nothing comes back but strong matches.
    also: tuple[str, ...] = ()  # Stories to search with it, whoever's they are. For the operator.

    @property
    def words(self) -> str:
        return " ".join((*self.entities, self.question))

    @property
    def sentence(self) -> str:
        """What a model is asked."""
        return self.question or self.words


@dataclass(frozen=True)
class Hit:
    source: Source
    identity: int
    seq: int
    index: int  # The place on the branch of this message, or of the one that it follows.
    at: int
    document: Document
    lead_up: tuple[Document, ...]  # The visible messages just before it, if they were read.

    @property
    def message_id(self) -> str:
        """Its platform message. A reply has none stored, and gets that of what it answered."""
        ids = (document.message_id for document in (self.document, *reversed(self.lead_up)))
        return next(filter(None, ids), "")

    @property
    def reference(self) -> str:
        """What a model calls it by."""
        return f"{self.identity & 0xFFFFFFFF:08x}"

    @property
    def story_name(self) -> str:
        source = self.source
        return source.title or (source.place and source.place.name) or source.id

    def day(self, zone: tzinfo | None) -> str:
        return datetime.fromtimestamp(self.at / 1000, zone).date().isoformat()


@dataclass
class Found:
    hits: list[Hit] = field(default_factory=list)  # Best first.
    related: list[Hit] = field(default_factory=list)  # From the stories that an entity names.
    dropped: list[tuple[Hit, float]] = field(default_factory=list)  # By the filter, with its score.
    notes: list[Text] = field(default_factory=list)  # What did not work.
    duplicates: int = 0  # Hits of the second stage that the first had already.
