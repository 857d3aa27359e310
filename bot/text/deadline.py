"""A limit on the CPU time of a library's parser, where the library offers none."""

import sys
import time
from collections.abc import Callable
from typing import TypeVar

T = TypeVar("T")


def within(seconds: float, parse: Callable[[str], T], text: str) -> T:
    """Raises `TimeoutError` inside `parse`, at its first call of Python code after that time."""
    deadline, earliest = time.thread_time() + seconds, time.perf_counter() + seconds

    def on_call(*_: object) -> None:
        # The wall clock is far quicker to read, and CPU time cannot run ahead of it.
        if time.perf_counter() > earliest and time.thread_time() > deadline:
            raise TimeoutError

    debugger = sys.gettrace()
    sys.settrace(on_call)
    try:
        return parse(text)
    finally:
        sys.settrace(debugger)
