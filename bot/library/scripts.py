"""Regex scripts, as cards, presets and files of their own carry them."""

import dataclasses
import math
import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from bot.text.clean import clean, one_line
from bot.text.words import parse_flag

MAX_SCRIPTS = 200  # Of one card, preset or file.
MAX_NAME = 80
# In a replacement, it stands for a group or for the whole match.
REFERENCE = re.compile(r"\$(?:([0-9]+)|<([^<>]{1,60})>)|\{\{match\}\}", re.IGNORECASE)

Source = Literal["player", "reply", "lore"]  # Whose text a script sees.
Pass = Literal["store", "display", "prompt"]
Substitution = Literal["none", "raw", "escaped"]  # What becomes of the macros in a pattern.

# The other placements are slash commands and reasoning, which no story here keeps.
_SOURCES: dict[int | None, Source] = {1: "player", 2: "reply", 5: "lore"}
_SUBSTITUTIONS: dict[int | None, Substitution] = {1: "raw", 2: "escaped"}


@dataclass(frozen=True)
class Script:
    name: str
    find: str  # `/pattern/flags`, or a bare pattern.
    replace: str = ""
    trim: tuple[str, ...] = ()  # Taken out of each group that is inserted.
    sources: tuple[Source, ...] = ("reply",)
    passes: tuple[Pass, ...] = ("store",)
    enabled: bool = True
    on_edit: bool = False  # It also changes a stored text that someone has edited.
    substitution: Substitution = "none"
    min_depth: int = 0
    max_depth: int | None = None

    def switched_on(self) -> "Script":
        return self if self.enabled else dataclasses.replace(self, enabled=True)

    def reaches(self, depth: int | None) -> bool:
        """The newest message has depth 0. A text that has no depth is always reached."""
        if depth is None:
            return True
        return self.min_depth <= depth and (self.max_depth is None or depth <= self.max_depth)


def is_scripts(data: object) -> bool:
    """Says whether this JSON is a file of scripts, which holds one or a list of them."""
    return bool(_objects(data))


def count_scripts(data: object) -> int:
    """Counts those past the limit too."""
    return len(_objects(data))


def read_scripts(data: object) -> tuple[Script, ...]:
    """Reads one script, or a list such as `extensions.regex_scripts`. It skips anything else."""
    found = _objects(data)[:MAX_SCRIPTS]
    return tuple(_script(fields, number) for number, fields in enumerate(found, 1))


def _objects(data: object) -> list[Mapping[str, object]]:
    items = data if isinstance(data, list) else [data]
    return [item for item in items if isinstance(item, dict) and "findRegex" in item]


def _script(fields: Mapping[str, object], number: int) -> Script:
    copies: dict[Pass, str] = {"display": "markdownOnly", "prompt": "promptOnly"}
    passes = tuple(name for name, flag in copies.items() if _flag(fields.get(flag)))
    placements = map(_number, _listed(fields.get("placement")))
    deepest = _number(fields.get("maxDepth"))
    return Script(
        name=one_line(_text(fields.get("scriptName")), MAX_NAME) or str(number),
        find=_text(fields.get("findRegex")),
        replace=clean(_text(fields.get("replaceString"))),
        trim=tuple(filter(None, (clean(_text(t)) for t in _listed(fields.get("trimStrings"))))),
        sources=tuple(dict.fromkeys(_SOURCES[n] for n in placements if n in _SOURCES)),
        passes=passes or ("store",),
        enabled=not _flag(fields.get("disabled")),
        on_edit=_flag(fields.get("runOnEdit")),
        substitution=_SUBSTITUTIONS.get(_number(fields.get("substituteRegex")), "none"),
        min_depth=max(_number(fields.get("minDepth")) or 0, 0),
        max_depth=None if deepest is None or deepest < 0 else deepest,
    )


def _listed(value: object) -> list[object]:
    return value if isinstance(value, list) else [value]


def _text(value: object) -> str:
    return str(value) if type(value) in (str, int, float) else ""


def _flag(value: object) -> bool:
    return bool(parse_flag(value) if isinstance(value, str) else value)


def _number(value: object) -> int | None:
    try:
        number = float(value) if isinstance(value, str | int | float) else math.nan
    except (ValueError, OverflowError):
        return None
    return round(number) if math.isfinite(number) else None
