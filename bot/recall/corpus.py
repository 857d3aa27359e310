"""The wall: the documents that one reader may search, in the order in which they happened.

Ranking sees nothing else, so no other text can be a hit, a neighbour or part of a statistic.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from bot.recall.block import Field, Numbers
from bot.recall.index import Index
from bot.recall.query import Query
from bot.storage.recall_sources import Source


@dataclass(frozen=True)
class Indexed:
    source: Source
    index: Index


class Corpus:
    """A position counts through its stories' visible documents, one story after another."""

    def __init__(self, stories: Sequence[Indexed], query: Query) -> None:
        self.stories = stories
        visible = [_visible(story, query) for story in stories]
        if len(stories) > 1:
            visible = self._without_copies(visible)
        if query.before is not None and stories[0].source.id == query.story:
            visible[0] = visible[0][stories[0].index.column(Field.AT)[visible[0]] < query.before]
        self.visible = visible
        self.starts = np.cumsum([0, *map(len, visible)])
        self._columns: dict[Field, Numbers] = {}

    def __len__(self) -> int:
        return int(self.starts[-1])

    def __getitem__(self, field: Field) -> Numbers:
        if field not in self._columns:
            self._columns[field] = self._column(field, self.visible)
        return self._columns[field]

    @property
    def known_speakers(self) -> dict[int, str]:
        """Some of them may have said nothing that is visible."""
        return {key: name for story in self.stories for key, name in story.index.speakers.items()}

    def locate(self, position: int) -> tuple[int, int]:
        """Which of the stories, and which of its documents."""
        story = int(self.starts.searchsorted(position, "right")) - 1
        return story, int(self.visible[story][position - self.starts[story]])

    def occurrences(self, terms: Sequence[int]) -> tuple[Numbers, Numbers]:
        """For each time that a document has a term: its place in `terms`, and the position."""
        wanted = np.array(terms, np.uint64)
        found = [story.index.occurrences(wanted) for story in self.stories]
        which = np.concatenate([each for each, _ in found])
        by_story = zip(self._positions, found, strict=True)
        positions = np.concatenate([known[documents] for known, (_, documents) in by_story])
        is_visible = positions >= 0
        return which[is_visible], positions[is_visible]

    @cached_property
    def _positions(self) -> list[Numbers]:
        """By story and document; -1 for what is behind the wall."""
        found = [np.full(len(story.index), -1) for story in self.stories]
        for positions, visible, start in zip(found, self.visible, self.starts, strict=False):
            positions[visible] = np.arange(start, start + len(visible))
        return found

    def _column(self, field: Field, visible: Sequence[Numbers]) -> Numbers:
        pairs = zip(self.stories, visible, strict=True)
        return np.concatenate([story.index.column(field)[chosen] for story, chosen in pairs])

    def _without_copies(self, visible: list[Numbers]) -> list[Numbers]:
        """A fork has its parent's entries. Each counts once, in the first story that has it."""
        identities = self._column(Field.IDENTITY, visible)
        is_first = np.zeros(len(identities), bool)
        is_first[np.unique(identities, return_index=True)[1]] = True
        masks = np.split(is_first, np.cumsum([len(each) for each in visible])[:-1])
        return [each[mask] for each, mask in zip(visible, masks, strict=True)]


def _visible(story: Indexed, query: Query) -> Numbers:
    index, reader = story.index, query.reader
    if story.source.id != query.story:  # Of one that she was in, she has what she witnessed.
        reader = replace(reader, from_the_start=reader.subjects.isdisjoint(story.source.latecomers))
    shown = index.standing
    allowed = [key for key, audience in index.audiences.items() if reader.may_read(audience)]
    if len(allowed) < len(index.audiences):
        shown &= np.isin(index.column(Field.AUDIENCE), np.array(allowed, np.int64))
    return np.flatnonzero(shown)
