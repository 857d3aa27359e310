"""Reading a moderator's amendment of a review item, from a form, JSON or plain words."""

from dataclasses import replace

from pydantic import JsonValue

from bot.commands.command import Answer, Context
from bot.commands.json_argument import (
    ask_for,
    form_text,
    from_form,
    read_object,
)
from bot.i18n import Text
from bot.story import amendments, amounts, payments
from bot.story.records import Change, Review, Update
from bot.story.view import View
from bot.text.words import fold


def form(context: Context, review: Review, number: int) -> Answer:
    editable = amendments.editable(context.table.current.view, review)
    fields = {name: form_value(name, value) for name, value in editable.items()}
    asking = ask_for(context, f"review amend {review.id}", "", 0, fields)
    return replace(asking, text=Text("review.how_to_amend", number=number))


def form_value(name: str, value: JsonValue) -> str:
    """Gives what `from_form` reads back as this field's value."""
    return form_text(value) if name in ("value", "from") else str(value)


def fields_in(view: View, review: Review, source: str) -> dict[str, JsonValue]:
    if source.lstrip().startswith(("{", "｛")):
        return read_object(source)
    if isinstance(review.item, Change):
        return _from_words(view, review.item, source.strip())
    if isinstance(review.item, Update):
        return read_object(from_form({"value": source.strip()}))
    return {"summary": source.strip()}


def _from_words(view: View, change: Change, words: str) -> dict[str, JsonValue]:
    """`+3` and `-3` are amounts, and `=3` is a total. The value that it replaces is today's."""
    data = read_object(from_form({"value": words.lstrip("=＝")}))
    number, sign = amounts.number_in(words), fold(words)[:1]
    if sign == "=":
        data["op"] = "replace"
    elif sign in ("+", "-", "−") and (change.relative or payments.is_a_belonging(change)):
        data["op"] = "add"
    if number is not None:
        data["value"] = number
    if view.books.state.conflict(change):
        data["from"] = None
    return data
