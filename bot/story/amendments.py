"""A review item as a moderator's amendment leaves it."""

from pydantic import BaseModel, ConfigDict, Field, JsonValue

from bot.story import amounts, payments, proposal, targets
from bot.story.records import Change, Durability, Item, Review, Update
from bot.story.state import segments
from bot.story.targets import Refused
from bot.story.validator import parse
from bot.story.view import View
from bot.text import trees


class _Change(BaseModel):
    """The domain stays, since it is what the item was weighed by."""

    model_config = ConfigDict(extra="forbid")

    value: proposal.Value = None
    before: proposal.Value = Field(None, alias="from")
    durability: Durability = "persistent"
    op: proposal.Op = "replace"
    subject: proposal.Name = ""
    field: proposal.Name = ""
    payer: proposal.Name | None = None  # Empty, for these two, is nobody in the story.
    to: proposal.Name | None = None


class _Summary(BaseModel):
    model_config = ConfigDict(extra="forbid")

    summary: proposal.Summary


class _Value(BaseModel):
    model_config = ConfigDict(extra="forbid")

    value: proposal.Value


def editable(view: View, review: Review) -> dict[str, JsonValue]:
    """Gives the fields that a form offers, as they now stand."""
    if isinstance(item := review.item, Update):
        return {"value": item.value}
    if not isinstance(item, Change):
        return {"summary": item.summary}
    label = view.roster.label
    fields: dict[str, JsonValue] = {"value": item.value, "from": item.before}
    if payments.is_a_belonging(item) and (item.relative or item.unclear):
        del fields["from"]  # An amount has none, and Discord's forms have room for five.
        other = label(review.others[0].subject) if len(review.others) == 1 else ""
        fields["to" if item.op == "remove" else "payer"] = other
    return fields | {"durability": item.durability, "op": item.op, "subject": label(item.subject)}


def amended(
    view: View, review: Review, fields: dict[str, JsonValue]
) -> tuple[Item, tuple[Change, ...]]:
    """Gives the item, and the other halves of its payment. Raises Refused."""
    if isinstance(item := review.item, Update):
        return _with_value(item, parse(_Value, fields).value), ()
    if not isinstance(item, Change):
        return item.model_copy(update={"summary": parse(_Summary, fields).summary}), ()
    wanted = parse(_Change, fields)
    change = _amended(view, item, wanted)
    if change.unclear and "value" in fields:
        raise Refused("schema", "no_amount", change.path)
    if wanted.payer is None and wanted.to is None:
        return _mirrored(view, change, review)
    return _between(view, change, review, wanted)


def _with_value(update: Update, value: JsonValue) -> Update:
    """What was a number stays one."""
    if update.op in ("remove", "move"):
        raise Refused("schema", "extra_field", "value")
    if not isinstance(update.value, str) and trees.number(update.value) is not None:
        if (value := trees.number(value)) is None:
            raise Refused("schema", "needs_a_number", "/".join(update.path))
    elif isinstance(update.value, str) and not isinstance(value, dict | list):
        value = trees.as_text(value)
    return update.model_copy(update={"value": value})


def _mirrored(view: View, change: Change, review: Review) -> tuple[Change, tuple[Change, ...]]:
    """Gives the other side of a payment the amount and the name that the first now has."""
    state, others = view.books.state, review.others
    if not (others and (flow := payments.flow_of(change, state)) and flow.counted):
        return change, others
    change = amounts.by_amount(change, flow.amount)
    first = review.item
    assert isinstance(first, Change)
    parties = {each.subject: each for each in others if each.subject != first.subject}
    if len(parties) != 1:
        flows = [each for c in (change, *others) if (each := payments.flow_of(c, state))]
        if change.value != first.value and not payments.is_even(flows):
            raise Refused("conflict", "several_parties")
        return change, others
    [other] = parties.values()
    if change.path != first.path:
        path = payments.other_half(change, other.subject, state).path
        other = other.model_copy(update={"path": path})
    return change, (amounts.by_amount(other, -flow.amount),)


def _between(
    view: View, change: Change, review: Review, wanted: _Change
) -> tuple[Change, tuple[Change, ...]]:
    """Makes the change a payment between two, or takes one side away."""
    state = view.books.state
    if not (flow := payments.flow_of(change, state)):
        raise Refused("schema", "no_payment")
    other = next((each.subject for each in review.others), "")
    payer, receiver = (change.subject, other) if flow.amount < 0 else (other, change.subject)
    payer, receiver = (
        former if name is None else name and targets.subject_named(name, former, view.roster)
        for name, former in ((wanted.payer, payer), (wanted.to, receiver))
    )
    if payer == receiver:
        raise Refused("schema", "no_payment")
    change = amounts.by_amount(change, flow.amount) if flow.counted else change
    own, opposite = (payer, receiver) if flow.amount < 0 else (receiver, payer)
    halves = [change.model_copy(update={"subject": own})] if own else []
    halves += [payments.other_half(change, opposite, state)] if opposite else []
    first, *rest = sorted(halves, key=lambda half: half.op != "remove")
    return first, tuple(rest)


def _amended(view: View, change: Change, wanted: _Change) -> Change:
    given, state = wanted.model_dump(exclude_unset=True), view.books.state
    if not given:
        raise Refused("schema", "no_value", change.path)
    given = {name: value for name, value in given.items() if name not in ("payer", "to")}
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
