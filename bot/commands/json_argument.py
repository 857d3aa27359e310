"""Reading JSON that a person typed, or filled into a form."""

import json
from collections.abc import Mapping
from contextlib import suppress
from typing import NoReturn

from pydantic import Field, JsonValue

from bot.commands.command import Answer, Arguments, Context, Form, FormField
from bot.i18n import Text, UserError
from bot.text.clean import clean_json

_FULL_WIDTH = {"\u3000": "space", "“": "quote", "”": "quote", "＂": "quote", "‘": "quote"}
_FULL_WIDTH |= dict.fromkeys("，：｛｝［］【】", "mark")
_VALUE_FIELDS = ("value", "from")


class JsonArgument(Arguments):
    source: str = Field("", alias="json")


def read_object(source: str) -> dict[str, JsonValue]:
    source = source.strip()
    try:
        data = clean_json(json.loads(source, parse_constant=_refuse))
    except json.JSONDecodeError as error:
        where = {"line": error.lineno, "column": error.colno}
        raise UserError("json.invalid", cause=_cause(source, error), **where) from None
    except (ValueError, RecursionError):
        raise UserError("json.not_object") from None
    if not isinstance(data, dict):
        raise UserError("json.not_object")
    return data


def from_form(values: Mapping[str, str]) -> str:
    """In a form, `3` and `true` are what they spell, and other text needs no quotes."""
    data: dict[str, object] = {name: text for name, text in values.items() if text.strip()}
    for name in data.keys() & _VALUE_FIELDS:
        with suppress(ValueError, RecursionError):
            data[name] = json.loads(values[name], parse_constant=_refuse)
    if "from" in values:
        data.setdefault("from", None)  # Emptying it clears it.
    return json.dumps(data, ensure_ascii=False)


def form_text(value: JsonValue) -> str:
    """What `from_form` reads back as this value."""
    if value is None:
        return ""
    if isinstance(value, str) and json.loads(from_form({"value": value})).get("value") == value:
        return value
    return json.dumps(value, ensure_ascii=False)


def ask_for(
    context: Context, command: str, example: str, required: int, fields: Mapping[str, str]
) -> Answer:
    """A form with these prefilled fields, the first few required; in text, an example instead."""
    language, path = context.language, "_".join(command.split()[:2])
    form = Form(
        Text(f"json.title_{path}").render(language),
        command,
        tuple(
            FormField(name, Text(f"json.field_{name}").render(language), text, index < required)
            for index, (name, text) in enumerate(fields.items())
        ),
    )
    return Answer(Text("json.example", command=command, example=example), form=form)


def _refuse(constant: str) -> NoReturn:
    raise ValueError(constant)


def _cause(source: str, error: json.JSONDecodeError) -> Text:
    character = source[error.pos : error.pos + 1]
    if error.msg.startswith("Unterminated") and (curly := source.find("”", error.pos)) >= 0:
        character = source[curly]
    if kind := _FULL_WIDTH.get(character):
        return Text(f"json.full_width_{kind}", character=character, code=f"U+{ord(character):04X}")
    if error.msg.startswith("Invalid control"):
        return Text("json.line_break")
    return Text("json.single_quote") if character == "'" else Text("json.syntax")
