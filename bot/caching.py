"""Remembering a function's results within a bound in bytes.

A bound by count is none where a player, a card or a model chooses how long the arguments are.
"""

import functools
from collections.abc import Callable
from sys import getsizeof
from typing import Any, TypeVar, cast

F = TypeVar("F", bound=Callable[..., Any])

_BYTES_A_SLOT = 150  # The dictionary's own entry, and the key's tuple.


def cached(mib: float, weigh: Callable[..., int]) -> Callable[[F], F]:
    """Keeps results up to `mib` in all, or the last one alone if that is larger.

    `weigh` takes a result and its arguments, and estimates the bytes that they hold. A full cache
    is emptied whole: that leaves a hit to `functools`, at a tenth of what an ordered cache costs.
    """

    def decorate(function: F) -> F:
        held = 0

        @functools.cache
        @functools.wraps(function)
        def remembering(*arguments: Any, **named: Any) -> Any:
            nonlocal held
            result = function(*arguments, **named)
            weight = _BYTES_A_SLOT + weigh(result, *arguments, *named.values())
            if (held := held + weight) > mib * 2**20:
                remembering.cache_clear()
                held = weight
            return result

        return cast(F, remembering)

    return decorate


def flat_size(*values: object) -> int:
    """Weighs values that hold no others, such as strings and numbers."""
    return sum(map(getsizeof, values))
