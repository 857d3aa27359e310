"""The ranges that a card states for its numbers, in the rules that it gives the model.

Its schema script would hold numbers to them, and cannot run. The rules are indented like YAML, but
are written for a model and seldom parse:

    Ann:
      stats.${strength|wits}:
        range: 0~100
"""

import re
from collections.abc import Iterable, Iterator
from itertools import islice

from pydantic import JsonValue

from bot.library.mvu.rules import KEY
from bot.text import trees
from bot.text.trees import Path, Tree

_MOST_RANGES, _MOST_LINES = 200, 5000
_LINE = re.compile(r"( *+)([^\s:#-][^:]{0,160}+):(.{0,80})")
_RANGE = re.compile(r"[ '\"]*+(-?[0-9.]{1,16}) ?[~～] ?(-?[0-9.]{1,16})[ '\"]*+(?:#.*)?")
_CHOICE = re.compile(r"\$\{([^{}]*+)\}")
ANY = "*"
CLAMPS = "clamps"  # Those that the schema script itself declares. They come first.


def stated_in(texts: Iterable[str]) -> list[JsonValue]:
    """Gives each as its path, its least and its most. A step lists the keys that it stands for."""
    return list(islice((found for text in texts for found in _stated(text)), _MOST_RANGES))


def of(tree: Tree, path: Path) -> tuple[float, float] | None:
    """Gives the range of the number at this path, if the card has stated one."""
    lists = (trees.at(tree, (KEY, name)) for name in (CLAMPS, "ranges"))
    for each in (n for found in lists if isinstance(found, list) for n in found[:_MOST_RANGES]):
        match each:
            case [list(steps), int(least) | float(least), int(most) | float(most)]:
                # The rules stand under a title of their own, or none.
                if _fits(steps, path) or _fits(steps[1:], path):
                    return least, most
    return None


def _fits(steps: list[JsonValue], path: Path) -> bool:
    return len(steps) == len(path) and all(
        isinstance(keys, list) and (key in keys or ANY in keys)
        for keys, key in zip(steps, path, strict=True)
    )


def _stated(text: str) -> Iterator[JsonValue]:
    above: list[tuple[int, str]] = []
    for line in filter(None, map(_LINE.match, text.split("\n", _MOST_LINES))):
        indent, key, rest = len(line[1]), line[2].strip(" '\""), line[3]
        above = [each for each in above if each[0] < indent]
        if key == "range" and (found := _RANGE.fullmatch(rest)):
            least, most = map(trees.number, found.groups())
            steps = [_keys(step) for _, name in above for step in name.split(".")]
            if least is not None and most is not None and least < most:
                yield [steps[: trees.MAX_DEPTH], least, most]
        elif not rest.strip() and len(above) < trees.MAX_DEPTH:
            above.append((indent, key))


def _keys(step: str) -> JsonValue:
    """`${a|b}` is one of two keys. `${name}` is any, as is the player's name."""
    choice = _CHOICE.fullmatch(step)
    if choice and "|" in choice[1]:
        return [key.strip() for key in choice[1].split("|")]
    return [ANY] if choice or step.lower() in ("{{user}}", "<user>") else [step]
