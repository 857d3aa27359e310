"""BM25 for conversations, where an answer often lacks the words that the talk around it has."""

import math
from datetime import date, datetime, time, tzinfo
from functools import cached_property
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from bot.caching import cached, flat_size
from bot.recall import dates, terms
from bot.recall.block import Field, Numbers
from bot.recall.corpus import Corpus
from bot.recall.index import Mask
from bot.recall.query import Query

Scores = NDArray[np.float32]

_K1, _B = 1.2, 0.75
_CONTEXT = {1: 0.5, 2: 0.3, -1: 0.3, -2: 0.15}  # What a word counts for, so many messages later.
_OFFSETS = np.array([0, *_CONTEXT])[:, None]
_SHARES = np.array([1, *_CONTEXT.values()], np.float32)[:, None]
_SCENE = 0.3
_SCENE_GAP_MS = 30 * 60_000
_LONGEST_SCENE = 48
_NAMED_SPEAKER = 1.5
_SPEAKERS_NAME = 0.1  # As a word: it mostly occurs where others address her.
_SUBSTANCE = 0.2  # The power of its length that a message is favoured by.
_MOST_TERMS = 24
_DAY_MS = 86_400_000
# Things are told after they happen, so a date's weight halves slowly after it and quickly before.
_HALF_LIFE_BEFORE, _HALF_LIFE_AFTER = _DAY_MS / 2, 5 * _DAY_MS
_ON_THE_DATE = 0.25
_STRONG = 0.6  # Of the rarity of a word that occurs once.
_EVERYDAY = 0.1  # The share of documents past which a word is one.
_NEAR_THE_BEST = 0.4


class Ranking:
    """Every step is arithmetic on whole arrays, and the same on any database."""

    def __init__(self, corpus: Corpus, query: Query, zone: tzinfo | None) -> None:
        self._corpus, self._query, self._zone = corpus, query, zone
        self._size = len(corpus)

    def best(self, count: int, similarity: Scores | None = None) -> list[tuple[int, float]]:
        """Positions and scores. `similarity` is by embeddings, and NaN where there is none yet."""
        if not self._size:
            return []
        weights = terms.of_question(dates.without(self._query.words))
        by_named, names = self._named_speakers(set(terms.of_text(self._query.words)))
        weights |= {term: weights[term] * _SPEAKERS_NAME for term in names & weights.keys()}
        scores, in_scene, rarity = self._by_words(weights)
        if self._query.unasked:
            matches = rarity >= _STRONG * math.log(1 + self._size)
        else:
            matches = scores > 0
            if names >= weights.keys():  # Nothing was asked but a name.
                matches |= by_named
                scores[by_named] += 0.01
            if (closeness := self._closeness_to_dates()) is not None:
                matches |= closeness >= _ON_THE_DATE
                scores += closeness * math.log(1 + self._size / (1 + closeness.sum()))
        if similarity is None and not matches.any():
            return []
        scores += _SCENE * in_scene
        if similarity is not None:
            meaning = standardised(self._with_context(standardised(similarity))).clip(0)
            scores = scores / (scores.std() or 1) + meaning
            matches |= meaning > (3 if self._query.unasked else 0)
        chosen = np.flatnonzero(matches)
        scores[by_named] *= _NAMED_SPEAKER
        ranked = _top(chosen, scores[chosen] * (1 + self._lengths[chosen]) ** _SUBSTANCE, count)
        floor = _NEAR_THE_BEST * ranked[0][1] if ranked and self._query.unasked else 0
        return [pair for pair in ranked if pair[1] >= floor]

    @cached_property
    def _lengths(self) -> Scores:
        return self._corpus[Field.LENGTH].astype(np.float32)

    def _by_words(self, weights: dict[int, float]) -> tuple[Scores, Scores, Scores]:
        """Each document's score with its neighbours, its scene's, and its matches' total rarity."""
        size, weight = self._size, np.array(list(weights.values()), np.float64)
        which, positions = self._corpus.occurrences(list(weights))
        # A cell is a term in a document, so that all terms are scored at once.
        cells, counts = _totals(which * size + positions, np.ones(len(positions), np.float32))
        having = np.bincount(which := cells // size, minlength=len(weight))
        weight *= np.log1p((size - having + 0.5) / (having + 0.5))
        if not (is_telling := self._telling(weight, having)[which]).any():
            nothing = np.zeros(size, np.float32)
            return nothing.copy(), nothing, nothing
        cells, counts = cells[is_telling], counts[is_telling]
        which, positions = np.divmod(cells, size)

        inside = self._within_story(positions + _OFFSETS)
        cells, heard = _totals((cells + _OFFSETS)[inside], (counts * _SHARES)[inside])
        heard_term, near = np.divmod(cells, size)
        worth, damping = weight[heard_term], _damping(self._with_context(self._lengths))
        scores = np.bincount(near, worth * heard / (heard + damping[near]), size)
        rarity = np.bincount(near, worth * np.minimum(heard, 1), size)
        in_scene = self._by_scene(weight, which, positions, counts)
        return scores.astype(np.float32), in_scene, rarity.astype(np.float32)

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
        shares = heard / (heard + _damping(np.add.reduceat(self._lengths, starts)))
        scores: Scores = (weight[:, None] * shares).sum(0).astype(np.float32).repeat(sizes)
        return scores

    def _within_story(self, near: Numbers) -> Mask:
        """Whether each neighbour is of the same story as the document at the top of its column."""
        starts = self._corpus.starts
        story = starts.searchsorted(near[0], "right")
        return np.asarray((near >= starts[story - 1]) & (near < starts[story]))

    def _with_context(self, values: Scores) -> Scores:
        spread, starts = values.copy(), self._corpus.starts
        for start, end in pairwise(starts):
            own, story = values[start:end], spread[start:end]
            for later, share in _CONTEXT.items():
                if later > 0:
                    story[later:] += share * own[:-later]
                else:
                    story[:later] += share * own[-later:]
        return spread

    def _scene_starts(self) -> Numbers:
        """A scene is talk without a pause that is long for this story, up to a certain length."""
        gaps = np.diff(self._corpus[Field.AT], prepend=0)
        sample, starts = np.sort(gaps[-200:]), self._corpus.starts
        resumes = gaps > max(_SCENE_GAP_MS, 20 * sample[(len(sample) - 1) // 2])
        resumes[starts[starts < self._size]] = True
        sittings = np.flatnonzero(resumes)
        scenes = -(np.diff(sittings, append=self._size) // -_LONGEST_SCENE)
        earlier = (scenes.cumsum() - scenes).repeat(scenes)
        return np.asarray(
            sittings.repeat(scenes) + _LONGEST_SCENE * (np.arange(len(earlier)) - earlier)
        )

    def _named_speakers(self, asked: set[int]) -> tuple[Mask, set[int]]:
        """What was said by those whom the question names, and the terms of names given in full."""
        by_named, in_full = np.zeros(self._size, bool), set[int]()
        for key, name in self._corpus.known_speakers.items():
            whole, first = _terms_of_name(name)
            if first and first <= asked and (said := self._corpus[Field.SPEAKER] == key).any():
                by_named |= said
                in_full |= whole if whole <= asked else set()
        return by_named, in_full

    def _closeness_to_dates(self) -> Scores | None:
        at, today = self._corpus[Field.AT], datetime.now(self._zone).date()
        first, last = (1970 + int(end / _DAY_MS / 365.25) for end in (at.min(), at.max()))
        years = range(max(first, last - 10), last + 2)
        if not (spans := dates.named_in(self._query.words, today, years)):
            return None
        halvings = np.full(self._size, 30, np.float32)
        for start, end in (map(self._midnight, span) for span in spans):
            outside = np.maximum((start - at) / _HALF_LIFE_BEFORE, (at - end) / _HALF_LIFE_AFTER)
            np.minimum(halvings, outside.clip(0), out=halvings)
        return np.exp2(-halvings)

    def _midnight(self, day: date) -> float:
        # Windows has no local time for the first days of 1970, or before.
        return datetime.combine(max(day, date(1970, 1, 3)), time(), self._zone).timestamp() * 1000


def standardised(values: Scores) -> Scores:
    """In standard deviations from the mean, which NaN stands for."""
    known = values[~np.isnan(values)]
    if not (len(known) and (spread := float(known.std()))):
        return np.zeros_like(values)
    return np.nan_to_num((values - float(known.mean())) / spread).astype(np.float32)


def _totals(keys: Numbers, amounts: Scores) -> tuple[Numbers, Scores]:
    """Each key once, in order, with the sum of its amounts."""
    order = keys.argsort(kind="stable")  # Which is quick on runs that are already sorted.
    keys = keys[order]
    (firsts,) = np.append(len(keys) > 0, keys[1:] != keys[:-1]).nonzero()
    return keys[firsts], np.add.reduceat(amounts[order], firsts)


def _damping(lengths: Scores) -> Scores:
    return lengths * np.float32(_K1 * _B / (lengths.mean() or 1)) + np.float32(_K1 * (1 - _B))


def _top(positions: Numbers, scores: Scores, count: int) -> list[tuple[int, float]]:
    """Of equals, the later comes first."""
    if len(scores) > count:
        contending = scores >= np.partition(scores, -count)[-count]
        positions, scores = positions[contending], scores[contending]
    order = np.argsort(scores, kind="stable")[::-1][:count]
    return list(zip(positions[order].tolist(), scores[order].tolist(), strict=True))


@cached(2, lambda found, name: flat_size(name) + 2 * flat_size(*found))
def _terms_of_name(name: str) -> tuple[set[int], set[int]]:
    """All of them, and those of its first word."""
    return set(terms.of_text(name)), set(terms.of_text(name.strip().partition(" ")[0]))
