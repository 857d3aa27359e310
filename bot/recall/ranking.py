"""Weighing all that speaks for a document: its words, its meaning, its speaker, date and sort.

The weights are log odds. They were fitted on the tuning parts of the benchmarks, and rounded.
"""

import math
from datetime import date, datetime, time, tzinfo
from itertools import zip_longest

import numpy as np

from bot.caching import cached, flat_size
from bot.recall import dates, question, related, terms, traits
from bot.recall.block import MESSAGE, Field, Numbers
from bot.recall.corpus import Corpus
from bot.recall.index import Mask
from bot.recall.matching import CONTEXT, Match, Matching, Scores, Sought
from bot.recall.query import Query
from bot.recall.traits import Trait

_RELATED = 0.85  # Beside the word that was asked for.
_SPEAKERS_NAME = 0.1  # As a word: it mostly occurs where others address her.
_FRAMING = 0.3
_FROM_OTHERS = 0.65  # A word of someone whom the question does not name.
_SCENE = 0.25
_HAS_A_WORD = 0.4  # Of its own, rather than through a neighbour.
_FOLLOWING = {2: 0.12, 3: 0.1, 4: 0.16}  # Talk stays on a subject for a while.
_ANSWERING = 0.25  # Of the match of the question just before it.
_USUAL_BEST = 5.0  # What the best document gets for its words.
_WORDS, _WORDS_BESIDE_MEANING, _MEANING = 1.25, 0.85, 0.85
_MEANING_OF_A_REMARK = 6.0  # Its words are mostly beside the point.
_NAMED_FIRST, _NAMED_LATER, _BY_PRONOUN = 2.2, 1.1, 1.1
_SUBSTANCE = 0.65  # For the logarithm of its length.
_AFTER_A_QUESTION = 0.3
_NEWS = 0.9 / (1 + np.arange(24, dtype=np.float32) / 3)  # A sitting tends to open with it.
_TRAITS = {Trait.ENDS_ASKING: -0.5, Trait.OF_ONESELF: 0.2, Trait.OF_A_DEED: 0.4, Trait.NAME: 0.3}
_WANTED = {Trait.TIME: 1.6, Trait.NUMBER: 1.0, Trait.NAME: 1.5}
_DATE, _LOOKING_BACK = 1.5, 1.4
_LOOKING_BACK_SLOWER = 6  # For a message that names a time, such as `last month`.
_DAY_MS = 86_400_000
# Things are told after they happen, so a date's weight halves slowly after it and quickly before.
_HALF_LIFE_BEFORE, _HALF_LIFE_AFTER = _DAY_MS / 2, 5 * _DAY_MS
_ON_THE_DATE = 0.25

# For what comes back unasked.
_STRONG = 0.6  # Of the rarity of a word that occurs once.
_NEAR_THE_BEST = 0.4
_BY_SPEAKER, _BY_LENGTH = 0.25, 0.2
_CLOSE_IN_MEANING = 2.5  # Standard deviations.


class Ranking:
    def __init__(self, corpus: Corpus, query: Query, zone: tzinfo | None) -> None:
        self._corpus, self._query, self._zone = corpus, query, zone
        self._size, self._matching = len(corpus), Matching(corpus, query)

    def best(self, count: int, similarity: Scores | None = None) -> list[tuple[int, float]]:
        """Positions and scores. `similarity` is by embeddings, and NaN where there is none yet."""
        if not self._size:
            return []
        words = self._query.words
        weights = terms.of_question(dates.without(words))
        by_named, names = self._named_speakers(terms.of_text(words))
        lesser = dict.fromkeys(question.FRAMING, _FRAMING) | dict.fromkeys(names, _SPEAKERS_NAME)
        sought = [Sought((term,), weight * lesser.get(term, 1)) for term, weight in weights.items()]
        if self._query.unasked:
            return self._unasked(self._matching.match(sought), by_named, similarity, count)
        groups = related.groups(words, [term for term in weights if term not in names])
        sought += [Sought(group, _RELATED) for group in groups]
        heed = np.where(by_named, 1, np.float32(_FROM_OTHERS)) if by_named.any() else None
        match = self._matching.match(sought, heed)
        matches = match.in_context > 0
        if names >= weights.keys():  # Nothing was asked but a name.
            matches |= by_named > 0
        scores = self._by_sort(is_anyone_named=heed is not None) + by_named
        scores += _HAS_A_WORD * np.tanh(match.own)
        scores += self._by_words(match) * (_WORDS if similarity is None else _WORDS_BESIDE_MEANING)
        if (halvings := self._distance_from_dates()) is not None:
            closeness, names_a_time = np.exp2(-halvings), self._having(Trait.TIME)
            scores += _LOOKING_BACK * names_a_time * np.exp2(-halvings / _LOOKING_BACK_SLOWER)
            matches |= closeness >= _ON_THE_DATE
            scores += _DATE * closeness * math.log(1 + self._size / (1 + closeness.sum()))
        if similarity is not None:
            meaning = standardised(similarity)
            if question.is_remark(self._query.sentence):
                scores += _MEANING_OF_A_REMARK * meaning
            else:
                meaning += self._matching.passed_on(meaning, CONTEXT) / 2
                meaning = standardised(meaning)
                scores += _MEANING * meaning
            matches |= meaning > 0
        return _top(np.flatnonzero(matches), scores, count)

    def _unasked(
        self, match: Match, by_named: Scores, similarity: Scores | None, count: int
    ) -> list[tuple[int, float]]:
        """Gives only strong matches. Up to half of the places go to meaning alone."""
        strong = np.flatnonzero(match.rarity >= _STRONG * math.log(1 + self._size))
        ranked = []
        if len(strong):
            scores = match.in_context + _SCENE * match.in_scene
            scores *= 1 + _BY_SPEAKER * by_named
            scores[strong] *= (1 + self._matching.lengths[strong]) ** _BY_LENGTH
            ranked = _top(strong, scores, count)
            ranked = [pair for pair in ranked if pair[1] >= _NEAR_THE_BEST * ranked[0][1]]
        if similarity is None:
            return ranked
        meaning = standardised(similarity)
        close = _top(np.flatnonzero(meaning > _CLOSE_IN_MEANING), meaning, (count + 1) // 2)
        in_turn = (pair for pairs in zip_longest(ranked, close) for pair in pairs if pair)
        return list(dict(in_turn).items())[:count]

    def _by_words(self, match: Match) -> Scores:
        asking = match.own * self._having(Trait.ASKS)
        scores = match.in_context + self._matching.passed_on(match.own, _FOLLOWING)
        if not question.wants_several(self._query.sentence):  # Those lie in scenes far apart.
            scores += _SCENE * match.in_scene
        scores += self._matching.passed_on(asking, {1: _ANSWERING})
        # A long question's words add up to more, without being that much better evidence.
        return scores * np.float32(math.sqrt(_USUAL_BEST / max(match.in_context.max(), 1)))

    def _by_sort(self, is_anyone_named: bool) -> Scores:
        """Gives how likely each document is to be an answer of the sort that is wanted."""
        asked, of_each = self._query.sentence, self._corpus[Field.TRAITS]
        worths = [*_TRAITS.items(), *((t, _WANTED[t]) for t in traits.wanted_by(asked))]
        if not is_anyone_named and (is_own := question.is_about_the_asker(asked)) is not None:
            is_players = is_own != self._query.reader.is_persona
            worths.append((Trait.BY_PLAYER if is_players else Trait.BY_PERSONA, _BY_PRONOUN))
        every = np.arange(1 << len(Trait))
        table = np.array([worth * (every & trait > 0) for trait, worth in worths], np.float32)
        scores: Scores = table.sum(0)[of_each]
        scores += _SUBSTANCE * np.log1p(self._matching.lengths)
        scores += self._matching.passed_on(self._having(Trait.ASKS), {1: _AFTER_A_QUESTION})
        sittings = self._matching.sittings
        places = np.arange(len(_NEWS))
        inside = places < np.diff(sittings, append=self._size)[:, None]
        scores[(sittings[:, None] + places)[inside]] += np.broadcast_to(_NEWS, inside.shape)[inside]
        return scores

    def _having(self, trait: Trait) -> Scores:
        return (self._corpus[Field.TRAITS] & trait.value > 0).astype(np.float32)

    def _named_speakers(self, asked: list[int]) -> tuple[Scores, set[int]]:
        """Weighs what those whom the question names have said. Also gives whole names' terms."""
        named, in_full, among = [], set[int](), set(asked)
        for key, name in self._corpus.known_speakers.items():
            whole, first = _terms_of_name(name)
            if first and first <= among and (said := self._corpus[Field.SPEAKER] == key).any():
                named.append((max(map(asked.index, first)), said | self._records_with(first)))
                in_full |= whole if whole <= among else set()
        scores = np.zeros(self._size, np.float32)
        for place, theirs in sorted(named, key=lambda pair: -pair[0]):
            scores[theirs] = _NAMED_FIRST if place == min(p for p, _ in named) else _NAMED_LATER
        return scores, in_full

    def _records_with(self, name: set[int]) -> Mask:
        """An event or a memory has no speaker, and counts as the word of whoever it names."""
        having: Mask = self._corpus[Field.KIND] != MESSAGE
        for term in name if having.any() else ():
            having &= np.bincount(self._corpus.occurrences([term])[1], minlength=self._size) > 0
        return having

    def _distance_from_dates(self) -> Scores | None:
        """Gives how often a date's weight has halved, or None if the question names none."""
        at, today = self._corpus[Field.AT], datetime.now(self._zone).date()
        first, last = (1970 + int(end / _DAY_MS / 365.25) for end in (at.min(), at.max()))
        years = range(max(first, last - 10), last + 2)
        if not (spans := dates.named_in(self._query.words, today, years)):
            return None
        halvings = np.full(self._size, 60, np.float32)
        for start, end in (map(self._midnight, span) for span in spans):
            outside = np.maximum((start - at) / _HALF_LIFE_BEFORE, (at - end) / _HALF_LIFE_AFTER)
            np.minimum(halvings, outside.clip(0), out=halvings)
        return halvings

    def _midnight(self, day: date) -> float:
        # Windows has no local time for the first days of 1970, or before.
        return datetime.combine(max(day, date(1970, 1, 3)), time(), self._zone).timestamp() * 1000


def standardised(values: Scores) -> Scores:
    """In standard deviations from the mean, which NaN stands for."""
    known = values[~np.isnan(values)]
    if not (len(known) and (spread := float(known.std()))):
        return np.zeros_like(values)
    return np.nan_to_num((values - float(known.mean())) / spread).astype(np.float32)


def _top(positions: Numbers, scores: Scores, count: int) -> list[tuple[int, float]]:
    """Gives the best at those positions. Of equals, the later comes first."""
    scores = scores[positions]
    if len(scores) > count:
        contending = scores >= np.partition(scores, -count)[-count]
        positions, scores = positions[contending], scores[contending]
    order = np.argsort(scores, kind="stable")[::-1][:count]
    return list(zip(positions[order].tolist(), scores[order].tolist(), strict=True))


@cached(2, lambda found, name: flat_size(name) + 2 * flat_size(*found))
def _terms_of_name(name: str) -> tuple[set[int], set[int]]:
    """All of them, and those of its first word."""
    return set(terms.of_text(name)), set(terms.of_text(name.strip().partition(" ")[0]))
