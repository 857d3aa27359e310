"""Telling which of a few texts bear most on some talk. Recall's index does so for many."""

import math
from bisect import bisect
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import accumulate

from ahocorasick_rs import AhoCorasick, Implementation

from bot.text.words import terms_in


def spaced_terms(text: str) -> str:
    """Gives its terms with spaces between them, which takes a tenth of the memory of a set."""
    return " ".join(sorted(terms_in(text)))


def matches(talk: str, texts: Iterable[str]) -> list[float]:
    """Scores each text by the terms that it shares with the talk. A rare one counts for more."""
    return Talk(talk).matches(list(map(spaced_terms, texts)))


class Talk:
    """Is searched for in all the texts' terms at once, which saves splitting each of them."""

    def __init__(self, text: str) -> None:
        whole_terms = [f" {term} " for term in terms_in(text)]
        self._terms = AhoCorasick(whole_terms, implementation=Implementation.NoncontiguousNFA)

    def matches(self, texts_terms: Sequence[str]) -> list[float]:
        """Does as the function `matches`, for texts that are given by their `spaced_terms`."""
        ends = list(accumulate(len(terms) + 1 for terms in texts_terms))
        found = self._terms.find_matches_as_indexes(f" {' '.join(texts_terms)} ", overlapping=True)
        holders = defaultdict(list)
        for term, start, _ in found:
            holders[term].append(bisect(ends, start))
        scores = [0.0] * len(texts_terms)
        for texts in holders.values():
            rarity = math.log((len(scores) + 1) / len(texts))
            for text in texts:
                scores[text] += rarity
        return scores
