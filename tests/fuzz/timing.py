"""Texts that repeat a few pieces, and the CPU time that a reader takes over them.

Repetition is what makes a reader rescan: it tries something at each opening, and fails far away.
"""

import gc
import time
from collections.abc import Callable, Iterable
from typing import NamedTuple


class Shape(NamedTuple):
    """A text of any length. The runs are repeated, and share that length."""

    start: str
    runs: tuple[str, ...]
    end: str

    def text(self, length):
        share = (length - len(self.start) - len(self.end)) // len(self.runs)
        return self.start + "".join(run * (share // len(run)) for run in self.runs) + self.end


class Slowest(NamedTuple):
    seconds: float
    length: int
    shape: Shape

    def __str__(self):
        return f"{self.seconds * 1000:.0f} ms for {self.length:,} characters of {self.shape!a}"


def seconds(read, text):
    gc.disable()  # A collection costs as much as the whole process holds, whatever the text.
    try:
        started = time.thread_time()
        read(text)
        return time.thread_time() - started
    finally:
        gc.enable()


def slowest(read: Callable[[str], object], shapes: Iterable[Shape], length: int, budget: float):
    """Stops at the first text over the budget. Each grows by steps, so that none runs for ever."""
    worst = Slowest(0.0, 0, Shape("", (" ",), ""))
    for shape in shapes:
        for size in (length // 4**step for step in range(5, -1, -1)):
            taken = seconds(read, text := shape.text(size))
            if taken > budget:  # A reader's first use may import or compile something.
                taken = seconds(read, text + shape.end)
            worst = max(worst, Slowest(taken, size, shape))
            if taken > budget:
                return worst
    return worst
