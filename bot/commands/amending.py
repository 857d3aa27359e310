"""Reading a moderator's amendment of a review item, from a form, JSON or plain words."""

from dataclasses import replace

from pydantic import BaseModel, ConfigDict, Field, JsonValue

from bot.commands.command import Answer, Context
from bot.commands.json_argument import (
    ask_for,
    form_text,
    from_form,
    read_object,
    refusals_as_errors,
)
from bot.i18n import Text
from bot.story import amounts, payments, proposal, targets
from bot.story.records import Change, Durability, Item, Review
from bot.story.state import segments
from bot.story.targets import Refused
from bot.story.validator import parse
from bot.story.view import View
from bot.text.words import fold


class _Change(BaseModel):
    """The domain stays, since it is what the item was weighed by."""

    model_config = ConfigDict(extra="forbid")

    value: proposal.Value = None
    before: proposal.Value = Field(None, alias="from")
    durability: Durability = "persistent"
    op: proposal.Op = "replace"
    subject: proposal.Name = ""
    field: proposal.Name = ""


class _Summary(BaseModel):
    model_config = ConfigDict(extra="forbid")

    summary: proposal.Summary


def form(context: Context, review: Review, number: int) -> Answer:
    item = review.item
    if isinstance(item, Change):
        fields = {
            "value": form_text(item.value),
            "from": form_text(item.before),
            "durability": item.durability,
            "op": item.op,
            "subject": context.table.current.view.roster.label(item.subject),
        }
    else:
        fields = {"summary": item.summary}
    asking = ask_for(context, f"review amend {review.id}", "", 0, fields)
    return replace(asking, text=Text("review.how_to_amend", number=number))


def amended(view: View, review: Review, source: str) -> tuple[Item, tuple[Change, ...]]:
    """Gives the item as amended, and the other halves of its payment."""
    item, is_json = review.item, source.lstrip().startswith(("{", "｛"))
    with refusals_as_errors():
        if not isinstance(item, Change):
            wanted = parse(
                _Summary, read_object(source) if is_json else {"summary": source.strip()}
            )
            return item.model_copy(update={"summary": wanted.summary}), ()
        data = read_object(source) if is_json else _from_words(view, item, source.strip())
        change = _amended(view, item, parse(_Change, data))
    return payments.mirrored(change, review.others, view.books.state)


def _from_words(view: View, change: Change, words: str) -> dict[str, JsonValue]:
    """`+3` and `-3` are amounts, and `=3` is a total. The value that it replaces is today's."""
    data = read_object(from_form({"value": words.lstrip("=＝")}))
    number, sign = amounts.number_in(words), fold(words)[:1]
    if sign == "=":
        data["op"] = "replace"
    elif number is not None:
        data["value"] = number
        if sign in "+-−" and (change.relative or change.path.startswith("/inventory/")):
            data["op"] = "add"
    if view.books.state.conflict(change):
        data["from"] = None
    return data


def _amended(view: View, change: Change, wanted: _Change) -> Change:
    given, state = wanted.model_dump(exclude_unset=True), view.books.state
    if not given:
        raise Refused("schema", "no_value", change.path)
    subject = targets.subject_named(given.pop("subject", ""), change.subject, view.roster)
    domain, *names = segments(change.path)
    names = field.split(".") if (field := given.pop("field", "")) else names
    kept = change.model_dump(include={"op", "value", "before", "durability", "reason"})
    fields = proposal.ChangeFields.model_construct(**kept | given)
    new = targets.change_to([domain, *names], fields, subject, view.roster, state)
    update = new.model_dump(exclude={"evidence", "confidence", "payment", "observed_by"})
    if (new.subject, new.path) != (change.subject, change.path):
        update["before"] = None  # It told of another fact.
    elif new.before == change.before and (change.before is not None or "before" not in given):
        update |= {"was_unset": change.was_unset, "pinned": change.pinned and not new.relative}
    return change.model_copy(update=update)
