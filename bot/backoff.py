"""How long to wait between tries of something that keeps failing."""

from collections.abc import Iterator


def pauses(first: float, longest: float) -> Iterator[float]:
    """Gives seconds without end, each twice the last, up to `longest`."""
    pause = first
    while True:
        yield pause
        pause = min(pause * 2, longest)
