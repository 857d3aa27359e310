"""BM25 for conversations, where an answer often lacks the words that the talk around it has."""

from collections.abc import Collection, Sequence
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bot.recall.block import Field, Numbers
from bot.recall.corpus import Corpus
from bot.recall.index import Mask
from bot.recall.query import Query

Scores = NDArray[np.float32]

_K1, _B = 1.2, 0.75
CONTEXT = {1: 0.5, 2: 0.3, -1: 0.3, -2: 0.15}  # What a word counts for, so many messages later.
_OFFSETS = np.array([0, *CONTEXT])[:, None]
_SHARES = np.array([1, *CONTEXT.values()], np.float32)[:, None]
_SCENE_GAP_MS = 30 * 60_000
_LONGEST_SCENE = 48
_MOST_TERMS = 24
_EVERYDAY = 0.1  # The share of documents past which a word is one.


class Sought(NamedTuple):
    """Terms that count as one word."""

    terms: Collection[int]
    weight: float


class Match(NamedTuple):
    """Each has a number for every document."""

    own: Scores  # By its own words alone.
    in_context: Scores  # With those of its neighbours.
    in_scene: Scores
    rarity: Scores  # The total of the words that it or its neighbours have.


class Matching:
    """Every step is arithmetic on whole arrays, and the same on any database."""

    def __init__(self, corpus: Corpus, query: Query) -> None:
        self._corpus, self._query, self._size = corpus, query, len(corpus)
        self.lengths = corpus[Field.LENGTH].astype(np.float32)

    def match(self, sought: Sequence[Sought], heed: Scores | None = None) -> Match:
        """`heed` is what a word counts for in each document, if that is not one everywhere."""
        size, weight = self._size, np.array([each.weight for each in sought], np.float64)
        which, positions = self._corpus.occurrences([t for each in sought for t in each.terms])
        which = np.arange(len(sought)).repeat([len(each.terms) for each in sought])[which]
        # A cell is a word in a document, so that all words are scored at once.
        cells, counts = _totals(which * size + positions, np.ones(len(positions), np.float32))
        having = np.bincount(which := cells // size, minlength=len(weight))
        weight *= np.log1p((size - having + 0.5) / (having + 0.5))
        if not (is_telling := self._telling(weight, having)[which]).any():
            return Match(*np.zeros((4, size), np.float32))
        cells, counts = cells[is_telling], counts[is_telling]
        which, positions = np.divmod(cells, size)
        if heed is not None:
            counts *= heed[positions]
        alone = weight[which] * counts / (counts + _damping(self.lengths)[positions])

        inside = self._within_story(positions + _OFFSETS)
        cells, heard = _totals((cells + _OFFSETS)[inside], (counts * _SHARES)[inside])
        heard_term, near = np.divmod(cells, size)
        lengths = self.lengths + self.passed_on(self.lengths, CONTEXT)
        worth, damping = weight[heard_term], _damping(lengths)
        return Match(
            np.bincount(positions, alone, size).astype(np.float32),
            np.bincount(near, worth * heard / (heard + damping[near]), size).astype(np.float32),
            self._by_scene(weight, which, positions, counts),
            np.bincount(near, worth * np.minimum(heard, 1), size).astype(np.float32),
        )

    def passed_on(self, values: Scores, shares: dict[int, float]) -> Scores:
        """Gives what each document gets from those so many places before it in its story."""
        spread = np.zeros_like(values)
        for start, end in pairwise(self._corpus.starts):
            own, story = values[start:end], spread[start:end]
            for later, share in shares.items():
                if later > 0:
                    story[later:] += share * own[:-later]
                else:
                    story[:later] += share * own[-later:]
        return spread

    @cached_property
    def sittings(self) -> Numbers:
        """Gives where talk resumes after a pause that is long for this story."""
        gaps = np.diff(self._corpus[Field.AT], prepend=0)
        sample, starts = np.sort(gaps[-200:]), self._corpus.starts
        resumes = gaps > max(_SCENE_GAP_MS, 20 * sample[(len(sample) - 1) // 2])
        resumes[starts[starts < self._size]] = True
        return np.flatnonzero(resumes)

    def _telling(self, weight: NDArray[np.float64], having: Numbers) -> Mask:
        """By term, whether it is searched for."""
        is_telling = having > 0
        if self._query.unasked:
            # Enough of a story's everyday words would add up to a strong match with anything.
            is_telling &= having <= max(_EVERYDAY * self._size, 2 * self._query.limit)
        is_telling[np.argsort(-weight * is_telling, kind="stable")[_MOST_TERMS:]] = False
        return is_telling

    def _by_scene(
        self, weight: NDArray[np.float64], which: Numbers, positions: Numbers, counts: Scores
    ) -> Scores:
        starts = self._scene_starts()
        sizes = np.append(starts[1:], self._size) - starts
        cells = which * len(starts) + np.arange(len(starts)).repeat(sizes)[positions]
        heard = np.bincount(cells, counts, len(weight) * len(starts)).reshape(len(weight), -1)
        shares = heard / (heard + _damping(np.add.reduceat(self.lengths, starts)))
        scores: Scores = (weight[:, None] * shares).sum(0).astype(np.float32).repeat(sizes)
        return scores

    def _within_story(self, near: Numbers) -> Mask:
        """Whether each neighbour is of the same story as the document at the top of its column."""
        starts = self._corpus.starts
        story = starts.searchsorted(near[0], "right")
        return np.asarray((near >= starts[story - 1]) & (near < starts[story]))

    def _scene_starts(self) -> Numbers:
        """A scene is a sitting, up to a certain length."""
        sittings = self.sittings
        scenes = -(np.diff(sittings, append=self._size) // -_LONGEST_SCENE)
        earlier = (scenes.cumsum() - scenes).repeat(scenes)
        return np.asarray(
            sittings.repeat(scenes) + _LONGEST_SCENE * (np.arange(len(earlier)) - earlier)
        )


def _totals(keys: Numbers, amounts: Scores) -> tuple[Numbers, Scores]:
    """Each key once, in order, with the sum of its amounts."""
    order = keys.argsort(kind="stable")  # Which is quick on runs that are already sorted.
    keys = keys[order]
    (firsts,) = np.append(len(keys) > 0, keys[1:] != keys[:-1]).nonzero()
    return keys[firsts], np.add.reduceat(amounts[order], firsts)


def _damping(lengths: Scores) -> Scores:
    return lengths * np.float32(_K1 * _B / (lengths.mean() or 1)) + np.float32(_K1 * (1 - _B))
