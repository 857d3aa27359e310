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
from bot.library import reply_macros
from bot.library.mvu import blocks
from bot.library.persona import Persona
from bot.llm import written_calls
from bot.llm.model import Tool
from bot.prompt import picture_tags
from bot.prompt.impersonation import ImpersonationFilter
from bot.story import proposal, rolls
from bot.story.view import View
from bot.text.asides import in_character
from bot.text.html.layout import Fold
from bot.text.markup import as_spoiler, without_html

Point = Literal["input", "output", "prompt", "display"]

_NOTES = re.compile(r"<notes>.*?(?:</notes>|\Z)", re.DOTALL)
_AT_TAG = re.compile(r"<at\b[^<>]{0,80}>([^<>]{0,80})</at>")
_FINALIZE = Tool(proposal.TOOL_NAME, proposal.DESCRIPTION, proposal.schema_for(True, True))


@dataclass(frozen=True)
class FilterContext:
    place: Place | None = None
    persona: Persona | None = None  # Who speaks or reads. A player's message has none.
    view: View | None = None
    is_draft: bool = False
    fields: Mapping[str, JsonValue] | None = None  # A reply's, where the channel renders JSON.
    scripted: Callable[[str], str] | None = None  # Runs the persona's display scripts, if any.
    fold: Fold = as_spoiler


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


def _without_written_call(text: str, context: FilterContext) -> str:
    """A model may write its proposal out even when the tool was not offered."""
    prose = written_calls.split(text, [_FINALIZE])[0]
    return written_calls.without_unfinished(prose, [_FINALIZE]) if context.is_draft else prose


def _without_notes(text: str, _: FilterContext) -> str:
    """A weak model copies out the notes that it was given, and they may hold secrets."""
    return _NOTES.sub("", text)


def _without_own_name(text: str, context: FilterContext) -> str:
    """Models copy the `Name:` that stands before players' lines, and often dress it up."""
    if not (context.persona and (name := context.persona.name)):
        return text
    start = text.strip("#*_[]【】:： \n").casefold()
    if context.is_draft and (name.casefold().startswith(start) or "assistant".startswith(start)):
        return ""
    speaker = rf"[\[【]?(?:{re.escape(name)}|assistant)[\]】]?"
    closed = rf"([*_]{{1,3}}){speaker}(?:\1[:：]|[:：]\1|[:：] \1(?!\1))"
    still_open = (
        rf"([*_]{{0,3}}){speaker}[:：] ?"  # That emphasis belongs to the words that follow.
    )
    label = rf"\A\s*+(?:#{{1,6}} )?(?:{closed}|{still_open})"
    return re.sub(label, r"\2", text, flags=re.IGNORECASE)


def _without_picture_tags(text: str, context: FilterContext) -> str:
    return picture_tags.without_tags(text, context.persona, context.is_draft)


def _by_scripts(text: str, context: FilterContext) -> str:
    return context.scripted(text) if context.scripted else text


def _without_html(text: str, context: FilterContext) -> str:
    """Imported cards and their scripts are written for a browser."""
    if context.scripted or (context.persona and context.persona.macros):
        return without_html(text, context.fold, context.is_draft).strip()
    return text


def _without_others_lines(text: str, context: FilterContext) -> str:
    if not (context.view and context.persona):
        return text
    others = ImpersonationFilter(context.view, context.persona)
    cut = others.cut_draft if context.is_draft else others.cut
    prose, data = blocks.split(text, context.is_draft)
    if not data:
        return cut(text)
    # A block's own lines may begin with a player's name, and it stands when the prose is cut.
    return text if (kept := cut(prose.strip())) == prose.strip() else "\n\n".join([kept, *data])


def _without_variables(text: str, context: FilterContext) -> str:
    prose = blocks.prose_of(text, context.is_draft)
    has_macros = context.persona and context.persona.macros
    return reply_macros.without(prose, context.is_draft) if has_macros else prose


def _as_json(text: str, context: FilterContext) -> str:
    return json.dumps(context.fields, ensure_ascii=False) if text and context.fields else text


BUILT_IN = Filters(
    (
        Filter("out_of_character", "input", lambda text, _: in_character(text)),
        Filter("written_call", "output", _without_written_call),
        Filter("notes", "output", _without_notes),
        Filter("own_name", "output", _without_own_name),
        Filter("pictures", "output", _without_picture_tags),
        Filter("made_up_rolls", "output", lambda text, _: rolls.without_imitations(text)),
        Filter("markup", "output", lambda text, _: _AT_TAG.sub(r"@\1", text).strip()),
        Filter("impersonation", "output", _without_others_lines),
        Filter("status_bar", "prompt", lambda text, _: blocks.without_placeholder(text)),
        Filter("variables", "display", _without_variables),
        Filter("scripts", "display", _by_scripts),
        Filter("html", "display", _without_html),
        Filter("client_side_json", "display", _as_json),
    )
)
