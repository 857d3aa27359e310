"""A review item as a moderator's amendment leaves it."""

from pydantic import BaseModel, ConfigDict, Field, JsonValue

from bot.story import payments, proposal, targets
from bot.story.records import Change, Durability, Item, Review
from bot.story.state import segments
from bot.story.targets import Refused
from bot.story.validator import parse
from bot.story.view import View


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


def amended(
    view: View, review: Review, fields: dict[str, JsonValue]
) -> tuple[Item, tuple[Change, ...]]:
    """Gives the item, and the other halves of its payment. Raises Refused."""
    if not isinstance(item := review.item, Change):
        return item.model_copy(update={"summary": parse(_Summary, fields).summary}), ()
    change = _amended(view, item, parse(_Change, fields))
    return payments.mirrored(change, review.others, view.books.state)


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
