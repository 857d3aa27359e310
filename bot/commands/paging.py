"""Pages of a list whose newest rows matter most."""

import math
from typing import NamedTuple


class Page(NamedTuple):
    number: int
    of: int
    start: int
    end: int


def from_the_end(rows: int, wanted: int, size: int) -> Page:
    """The first page has the last rows. A number out of range gives the nearest page."""
    pages = max(math.ceil(rows / size), 1)
    number = min(max(wanted, 1), pages)
    end = rows - (number - 1) * size
    return Page(number, pages, max(0, end - size), end)
