"""Telling which of a few texts bear most on some talk. Recall's index does so for many."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import chain

from bot.text.words import terms_in


def spaced_terms(text: str) -> str:
    """Gives its terms with spaces between them, which takes a tenth of the memory of a set."""
    return " ".join(sorted(terms_in(text)))


def matches(talk: str, texts: Iterable[str]) -> list[float]:
    """Scores each text by the terms that it shares with the talk. A rare one counts for more."""
    shared = shared_terms(terms_in(talk), map(spaced_terms, texts))
    rarity = of_terms(shared)
    # An exact sum does not depend on a set's order, so equal texts tie in every process.
    return [math.fsum(map(rarity.__getitem__, terms)) for terms in shared]


def shared_terms(talk_terms: set[str], texts_terms: Iterable[str]) -> list[set[str]]:
    """Gives what each text has of the talk. The texts are given by their `spaced_terms`."""
    return list(map(talk_terms.intersection, map(str.split, texts_terms)))


def of_terms(shared: Sequence[set[str]]) -> dict[str, float]:
    """Weighs each term by how few of the texts have it."""
    holders = Counter(chain.from_iterable(shared))
    return {term: math.log((len(shared) + 1) / count) for term, count in holders.items()}
