"""Text filters, which run at four points.

| Point | Changes |
|---|---|
| `input` | a player's message, before it is stored |
| `output` | a model's reply, before it is stored, and its drafts |
| `prompt` | a stored message, as a later prompt has it |
| `display` | a stored reply, as the channel is shown it, and its drafts |

Evidence is found in the stored text, so only the first two can change what may be quoted.
"""

import json
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Literal

from pydantic import JsonValue

from bot.chat import Place
from bot.library.persona import Persona
from bot.prompt.impersonation import ImpersonationFilter
from bot.story.proposal import TOOL_NAME
from bot.story.view import View
from bot.text.asides import in_character
from bot.text.markup import without_html

Point = Literal["input", "output", "prompt", "display"]

_AT_TAG = re.compile(r"<at\b[^<>]{0,80}>([^<>]{0,80})</at>")
_WRITTEN_CALL = re.compile(rf"<tool_call>|(?:```\w*\s*)?(?:\{{\s*\"name\":\s*\")?{TOOL_NAME}")


@dataclass(frozen=True)
class FilterContext:
    place: Place | None = None
    persona: Persona | None = None  # Who speaks or reads. A player's message has none.
    view: View | None = None
    is_draft: bool = False
    fields: Mapping[str, JsonValue] | None = None  # A reply's, where the channel renders JSON.


@dataclass(frozen=True)
class Filter:
    id: str
    point: Point
    apply: Callable[[str, FilterContext], str]


class Filters:
    """Those of one point run in the order in which they were given."""

    def __init__(self, filters: Iterable[Filter] = ()) -> None:
        self.all = tuple(filters)

    def run(self, point: Point, text: str, context: FilterContext) -> str:
        for each in self.all:
            if each.point == point:
                text = each.apply(text, context)
        return text


def _without_written_call(text: str, _: FilterContext) -> str:
    """A tool call that the model wrote out as text is a miss, and not for players to read."""
    return _WRITTEN_CALL.split(text, 1)[0]


def _without_own_name(text: str, context: FilterContext) -> str:
    """Models copy the `Name:` that stands before players' lines."""
    name = context.persona.name if context.persona else ""
    return re.sub(rf"\A\s*{re.escape(name)}[:：]", "", text) if name else text


def _without_markup(text: str, context: FilterContext) -> str:
    is_imported = context.persona and context.persona.macros
    return _AT_TAG.sub(r"@\1", without_html(text) if is_imported else text).strip()


def _without_others_lines(text: str, context: FilterContext) -> str:
    if not (context.view and context.persona):
        return text
    others = ImpersonationFilter(context.view, context.persona)
    return others.cut_draft(text) if context.is_draft else others.cut(text)


def _as_json(text: str, context: FilterContext) -> str:
    return json.dumps(context.fields, ensure_ascii=False) if text and context.fields else text


BUILT_IN = Filters(
    (
        Filter("out_of_character", "input", lambda text, _: in_character(text)),
        Filter("written_call", "output", _without_written_call),
        Filter("own_name", "output", _without_own_name),
        Filter("markup", "output", _without_markup),
        Filter("impersonation", "output", _without_others_lines),
        Filter("client_side_json", "display", _as_json),
    )
)
