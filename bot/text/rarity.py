"""Telling which of a few texts bear most on some talk. Recall's index does so for many."""

import math
from collections import Counter
from collections.abc import Iterable
from itertools import chain

from bot.text.words import terms_in


def matches(talk: str, texts_terms: Iterable[Iterable[str]]) -> list[float]:
    """Scores each text by the terms that it shares with the talk. A rare one counts for more."""
    return matches_of_terms(terms_in(talk), texts_terms)


def matches_of_terms(wanted: set[str], texts_terms: Iterable[Iterable[str]]) -> list[float]:
    """Does as `matches`, for talk whose terms are known already."""
    shared = list(map(wanted.intersection, texts_terms))
    counts = Counter(chain.from_iterable(shared))
    rarity = {term: math.log((len(shared) + 1) / count) for term, count in counts.items()}
    return [sum(map(rarity.__getitem__, terms)) if terms else 0.0 for terms in shared]
