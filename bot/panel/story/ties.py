"""Laying out who has feelings toward whom, as arrows between people in a ring."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from bot.api.reading.viewpoints import Figure

_WIDTH, _FACE = 440, 24  # The second is a portrait's radius.
_MARGIN = 56  # Above and below, for a portrait and its name.
_RING = complex(160, 122)  # Its two radii.
_MOST_PEOPLE = 10
_BEND = 22  # So that two arrows between one pair lie apart.


@dataclass(frozen=True)
class Spot:
    who: Figure
    x: int
    y: int
    is_above: bool  # Its name goes over it, and so outside the ring.


@dataclass(frozen=True)
class Arrow:
    pair: int  # Its place among the pairs that were given.
    path: str  # As SVG writes one.


@dataclass(frozen=True)
class Web:
    spots: list[Spot]
    arrows: list[Arrow]
    left_out: int  # People.
    box: tuple[int, int, int, int]  # Left, top, width and height.
    radius: int = _FACE


def drawn(pairs: Sequence[tuple[Figure, Figure]]) -> Web:
    """Draws those who have the most ties."""
    counts = Counter(who for pair in pairs for who in pair)
    people = [who for who, _ in counts.most_common(_MOST_PEOPLE)]
    first = math.pi if len(people) == 2 else -math.pi / 2
    angles = (first + math.tau * place / len(people) for place in range(len(people)))
    at = {
        who: complex(_RING.real * math.cos(angle), _RING.imag * math.sin(angle))
        for who, angle in zip(people, angles, strict=True)
    }
    heights = [round(point.imag) for point in at.values()] or [0]
    top, bottom = min(heights) - _MARGIN, max(heights) + _MARGIN
    return Web(
        [Spot(who, round(p.real), round(p.imag), p.imag < -1) for who, p in at.items()],
        [
            Arrow(number, _curve(at[one], at[other]))
            for number, (one, other) in enumerate(pairs)
            if one in at and other in at and one != other
        ],
        len(counts) - len(people),
        (-_WIDTH // 2, top, _WIDTH, bottom - top),
    )


def _curve(start: complex, end: complex) -> str:
    """Runs from the edge of one portrait to the edge of the other."""
    bend = (start + end) / 2 + (end - start) / abs(end - start) * 1j * _BEND
    first, last = (each + (bend - each) / abs(bend - each) * (_FACE + 5) for each in (start, end))
    return "M{} Q{} {}".format(*(f"{p.real:.0f},{p.imag:.0f}" for p in (first, bend, last)))
