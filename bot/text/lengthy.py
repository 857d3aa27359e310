"""Keeping work on an unusually long text off the event loop."""

import asyncio
from collections.abc import Callable
from typing import ParamSpec, TypeVar

P = ParamSpec("P")
T = TypeVar("T")
LONG = 20_000  # Characters. Work on fewer is over sooner than other channels would notice.


async def off_loop_if_long(
    characters: int, work: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs
) -> T:
    """Runs the work on a thread if its text is long, and otherwise at once, which costs less."""
    if characters <= LONG:
        return work(*args, **kwargs)
    return await asyncio.to_thread(work, *args, **kwargs)
