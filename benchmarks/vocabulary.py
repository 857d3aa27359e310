"""Generated text, whose words are drawn from 30,000 by Zipf's law."""

import itertools
import random

RANDOM = random.Random(0)
_WORDS = [f"w{rank}" for rank in range(30_000)]
# The commonest fifty words of real text are filler, which is not indexed.
_WEIGHTS = list(itertools.accumulate(1 / (rank + 50) for rank in range(len(_WORDS))))


def words(count: int) -> str:
    return " ".join(RANDOM.choices(_WORDS, cum_weights=_WEIGHTS, k=count))
