"""The geometry of the usage charts, in percentages, so that text keeps its size on a phone."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

_MOST_DATES = 4
_BAR_SHARE = 0.72


@dataclass(frozen=True)
class Block:
    series: int
    top: float
    height: float


@dataclass(frozen=True)
class Column:
    name: str
    total: float
    left: float
    middle: float
    blocks: list[Block]
    is_labelled: bool


@dataclass(frozen=True)
class Stacks:
    columns: list[Column]
    width: float  # Of each column.
    rules: list[tuple[float, float]]  # The value and the position of each line across.


def stacks(values: Mapping[str, list[float]], least_step: float = 0) -> Stacks:
    """Takes each column's values, from the bottom up."""
    highest = max(map(sum, values.values()))
    step = max(_round_step(highest / 4), least_step)
    steps = max(1, math.ceil(highest / step))
    slot, scale = 100 / len(values), 100 / (steps * step)
    every = math.ceil(len(values) / _MOST_DATES)
    columns = []
    for number, (name, parts) in enumerate(values.items()):
        blocks, top = [], 100.0
        for series, value in enumerate(parts):
            top -= value * scale
            blocks += [Block(series, round(top, 2), round(value * scale, 2))] if value else []
        middle = (number + 0.5) * slot
        left = middle - slot * _BAR_SHARE / 2
        is_labelled = (len(values) - 1 - number) % every == 0
        columns.append(
            Column(name, sum(parts), round(left, 2), round(middle, 2), blocks, is_labelled)
        )
    rules = [(n * step, round(100 - 100 * n / steps, 2)) for n in range(steps + 1)]
    return Stacks(columns, round(slot * _BAR_SHARE, 2), rules)


def short(value: float) -> str:
    """Writes an axis's value in a few characters, such as `250k`."""
    for size, suffix in ((1e9, "B"), (1e6, "M"), (1e3, "k")):
        if value >= size:
            return f"{value / size:g}{suffix}"
    return f"{value:.6f}".rstrip("0").rstrip(".")


def _round_step(least: float) -> float:
    """Gives the first of 1, 2, 5, 10, 20 and so on, or of their tenths, that is large enough."""
    power = 10.0 ** math.floor(math.log10(least or 1))
    return next(each * power for each in (1, 2, 5, 10) if each * power >= least)
