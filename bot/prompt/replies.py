"""Reading a model's output as a reply, with or without an `outputFormat`."""

import json
import math
import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass

import json_repair
from pydantic import JsonValue

from bot.i18n import Text
from bot.library.persona import OutputField, OutputFormat, Persona
from bot.prompt import filters
from bot.prompt.filters import FilterContext
from bot.text.braces import end_of_object
from bot.text.clean import clean, clean_json
from bot.text.deadline import within

OutputFilter = Callable[[str], str]  # Without one, a reply passes the built-in filters.

_ALIASES = ("response", "reply", "content", "answer", "text", "msg")
_FENCE = re.compile(r"```(?:json)?\s*+(?=\{)", re.IGNORECASE)
_OBJECT_START = re.compile(r"\{\s*[\"']")
# Repair holds up every other story, and some short texts would take it minutes.
_MAX_REPAIRED = 20_000
_SECONDS_TO_REPAIR = 0.05


@dataclass(frozen=True)
class Reply:
    text: str
    output: dict[str, JsonValue] | None = None


class BadFormat(Exception):
    def __init__(self, problem: Text) -> None:
        self.problem = problem


def read_plain(text: str, persona: Persona, filtered: OutputFilter | None = None) -> Reply:
    """Unwraps a reply that the model put in JSON unasked."""
    fence = _FENCE.match(text)
    source = text[fence.end() :].removesuffix("```").rstrip() if fence else text
    data, rest = _first_object(source) if _OBJECT_START.match(source) else ({}, "")
    wrapped = (value for key in (*_ALIASES, "message") if isinstance(value := data.get(key), str))
    return Reply(_spoken(next((value + rest for value in wrapped), text), persona, filtered))


def read_draft(text: str, persona: Persona, filtered: OutputFilter | None = None) -> str:
    """Gives nothing while the text may yet turn out to be JSON, or the persona's own label."""
    if text.startswith(("{", "`")) or persona.name.startswith(text):
        return ""
    return _spoken(text, persona, filtered)


def read_formatted(
    text: str, persona: Persona, wanted: OutputFormat, filtered: OutputFilter | None = None
) -> Reply:
    if not (data := json_object(text)):
        raise BadFormat(Text("prompt.not_json"))
    if data.get(wanted.reply_field) is None:
        data[wanted.reply_field] = _misnamed_reply(data, wanted)
    output = {field.name: _typed(data.get(field.name), field) for field in wanted.fields}
    if wrong := tuple(f"{f.name} ({f.type})" for f in wanted.fields if output[f.name] is None):
        raise BadFormat(Text("prompt.wrong_fields", fields=wrong))
    spoken = _spoken(str(output[wanted.reply_field]), persona, filtered)
    return Reply(spoken, output | {wanted.reply_field: spoken})


def json_object(text: str) -> dict[str, JsonValue]:
    """The first object in the text, repaired if need be; empty if there is none."""
    start = found.start() if (found := _OBJECT_START.search(text)) else text.find("{")
    return _first_object(text[start:])[0] if start >= 0 else {}


def whole_object(text: str) -> dict[str, JsonValue] | None:
    """Gives the first object in the text, unless there is none or it breaks off."""
    if text.lstrip().startswith('"'):  # It has been encoded twice.
        with suppress(ValueError):
            text = str(json.loads(text))
    start = found.start() if (found := _OBJECT_START.search(text)) else text.find("{")
    return json_object(text[start:]) if start >= 0 and end_of_object(text, start) else None


def _first_object(text: str) -> tuple[dict[str, JsonValue], str]:
    """The object that the text starts with, and what follows it."""
    try:
        try:
            data, end = json.JSONDecoder(strict=False).raw_decode(text)
        except json.JSONDecodeError:
            data, end = _repaired(text.rstrip("` \n")), len(text)
        data = clean_json(data)
    except (ValueError, RecursionError, TimeoutError):
        return {}, ""
    return (data if isinstance(data, dict) else {}), text[end:]


def _repaired(text: str) -> object:
    return within(_SECONDS_TO_REPAIR, json_repair.loads, text) if len(text) <= _MAX_REPAIRED else {}


def _misnamed_reply(data: dict[str, JsonValue], wanted: OutputFormat) -> JsonValue:
    """An alias, or else the lone string. Another declared field is never the reply."""
    declared = {field.name for field in wanted.fields}
    strings = [key for key, value in data.items() if isinstance(value, str)]
    candidates = [key for key in _ALIASES if key in strings] + (
        strings if len(strings) == 1 else []
    )
    return next((data[key] for key in candidates if key not in declared), None)


def _typed(value: JsonValue, field: OutputField) -> JsonValue:
    """The value as its field's type, or None."""
    if field.type == "string":
        return clean(value) if isinstance(value, str) else None
    if isinstance(value, str):
        try:
            value = json.loads(value.lower()[:40])
        except ValueError:
            return None
    if field.type == "boolean":
        return value if isinstance(value, bool) else None
    is_number = type(value) is int or (isinstance(value, float) and math.isfinite(value))
    return value if is_number else None


def _spoken(text: str, persona: Persona, filtered: OutputFilter | None) -> str:
    if filtered:
        return filtered(clean(text)).strip()
    return filters.BUILT_IN.run("output", clean(text), FilterContext(persona=persona))
