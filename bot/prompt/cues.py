"""Telling which events and memories the talk of a turn bears on."""

import math
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from bot.story.recaps import Recap
from bot.text import rarity
from bot.text.words import fold, terms_in

_LEAST_SCORE, _KEY_SCORE = 0.5, 2
_ASKED_FACTOR = 3  # For a word of the messages to be answered, beside one of the talk before them.
_ENOUGH = 5  # Matches, so that some are left beside the newest items, which are sent anyway.


class Matched(NamedTuple):
    scores: dict[int, float]  # By place, for the items that match at all.
    close: list[int]  # Those that have over half of what the messages to be answered match.


class Cue:
    """The talk before a post counts only for a question, or where the post matches too little."""

    def __init__(self, asked: str, talk: str, is_question: bool) -> None:
        self._asked, self._asked_terms = fold(asked), terms_in(asked)
        self._talk, self._is_question = talk, is_question

    def matches(self, items: Sequence[Recap]) -> Matched:
        """Scores the items by their keys, and by the rare words that they share."""
        if not self._is_question:
            found = self._matched(items, self._asked, self._asked_terms)
            if len(found.scores) >= min(_ENOUGH, len(items)):
                return found
        return self._matched(items, *self._whole_talk)

    @cached_property
    def _whole_talk(self) -> tuple[str, set[str]]:
        return fold(self._talk), terms_in(self._talk)

    def _matched(self, items: Sequence[Recap], text: str, terms: set[str]) -> Matched:
        shared = rarity.shared_terms(terms, (item.terms for item in items))
        weights = rarity.of_terms(shared)
        asked = {term: weights[term] * _ASKED_FACTOR for term in self._asked_terms & weights.keys()}
        weights |= asked
        scores = {
            n: math.fsum(map(weights.__getitem__, own)) for n, own in enumerate(shared) if own
        }
        # A key may be a single character, which is no term.
        keys = [(n, key) for n, item in enumerate(items) for key in item.keys if key in text]
        for n, key in keys:
            scores[n] = scores.get(n, 0) + _KEY_SCORE * (_ASKED_FACTOR if key in self._asked else 1)
        scores = {n: score for n, score in scores.items() if score > _LEAST_SCORE}
        half = math.fsum(asked.values()) / 2
        likely = (n for n, score in scores.items() if score > half)
        close = [n for n in likely if math.fsum(asked.get(term, 0) for term in shared[n]) > half]
        return Matched(scores, close)
