"""The time of day. Durations within one process use `time.monotonic` instead."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime

Source = Callable[[], int]

_sources: list[Source] = [lambda: time.time_ns() // 10**6]


def now() -> int:
    """Gives the milliseconds since 1970, which is how every stored time is written."""
    return _sources[-1]()


def moment() -> datetime:
    return datetime.fromtimestamp(now() / 1000, UTC)


@contextmanager
def read_from(source: Source) -> Iterator[None]:
    """Makes the whole process take the time from `source`, on every thread."""
    _sources.append(source)
    try:
        yield
    finally:
        _sources.remove(source)
