"""Reading what each of a model's changes means, before any of them is judged."""

from dataclasses import dataclass, replace

from pydantic import JsonValue

from bot.story import amounts, payments, targets, things
from bot.story.amounts import Number
from bot.story.payments import Flow
from bot.story.proposal import MAX_ITEMS, ProposedChange, Target
from bot.story.records import Change, Doubt
from bot.story.roster import Roster
from bot.story.state import State, join, segments
from bot.story.targets import Refused
from bot.story.turn import Turn
from bot.story.wounds import lasting_if_a_wound
from bot.text.words import fold, is_part_of_name, spaced_out


@dataclass(frozen=True, eq=False)
class Claim:
    """Is one change. It stays in the model's fields, as those before it may alter what it means."""

    where: str  # Its place in the proposal.
    fields: ProposedChange
    flow: Flow | None
    doubt: Doubt = ""
    gain: "Claim | None" = None  # The other half of a loss that says `to` whom.
    from_a_stranger: bool = False


class _Found(Target):
    """Is a path of the state itself, where a name may hold a dot."""

    names: list[str]

    @property
    def path(self) -> list[str]:
        return [self.domain, *self.names]


@dataclass
class Reader:
    turn: Turn
    roster: Roster
    state: State

    def claims(self, where: str, fields: ProposedChange, room: int) -> list[Claim]:
        """Gives one for each thing that the fields name, if there is room. Raises Refused."""
        fields = self._as_a_loss(fields)
        if fields.to and not self._identified(fields.subject) and self._identified(fields.to):
            gain = {"subject": fields.to, "op": "add", "before": None, "to": ""}
            found = self.claims(where, fields.model_copy(update=gain), room)
            return [replace(claim, from_a_stranger=True) for claim in found]
        if len(parts := self._one_by_one(fields)) > room:
            raise Refused("schema", "too_many", str(MAX_ITEMS))
        places = [f"{where}.{n}" for n in range(len(parts))] if len(parts) > 1 else [where]
        return [self._claim(place, part) for place, part in zip(places, parts, strict=True)]

    def change(self, fields: ProposedChange) -> Change:
        """Gives the change that the fields mean, still without its evidence."""
        turn, roster = self.turn, self.roster
        subject = self._subject(fields)
        named = turn.observers(fields.observed_by, roster)
        seen_by = list(targets.observers(named, roster, turn.persona))
        fields = fields.model_copy(update=_as_meant(fields) | {"observed_by": seen_by})
        change = targets.change_to(fields.target.path, fields, subject, roster, self.state)
        if change.op != "replace" and (purse := payments.purse_meant(change, self.state)):
            change = targets.change_to(segments(purse), fields, subject, roster, self.state)
        return lasting_if_a_wound(self._by_its_full_name(change), fields.wears_off)

    def restated(self, claim: Claim, amount: Number, thing: str = "") -> Claim:
        """Gives the claim as a gain or a loss of this amount, and under another name if given."""
        change = amounts.by_amount(self.change(claim.fields), amount)
        return self._as(claim, change, join("inventory", thing) if thing else change.path)

    def other_half(self, claim: Claim, subject: str) -> Claim:
        """Gives the gain that answers a loss, or the loss that answers a gain."""
        half = payments.other_half(self.change(claim.fields), subject, self.state)
        return self._as(Claim(f"{claim.where}.to", claim.fields, None), half, half.path)

    def _as(self, claim: Claim, change: Change, path: str) -> Claim:
        domain, *names = segments(path)
        target = _Found.model_construct(domain=domain, field=" ".join(names), names=names)
        update = change.model_dump(include={"subject", "op", "value", "before"})
        fields = claim.fields.model_copy(update=update | {"target": target})
        return replace(claim, fields=fields, flow=payments.flow_of(self.change(fields), self.state))

    def _claim(self, where: str, fields: ProposedChange) -> Claim:
        change = self.change(fields)
        held = self.state.value(change.subject, change.path)
        claim = Claim(where, fields, payments.flow_of(change, self.state))
        if _takes_a_whole_stock(change, held):
            claim = replace(claim, doubt="whole")
            if claim.flow and claim.flow.counted:
                claim = self.restated(claim, claim.flow.amount)
        elif fields.to and change.op == "replace" and change.before is None:
            claim = replace(claim, doubt="total")
        receiver = fields.to and self._identified(fields.to)
        if receiver and receiver != change.subject and claim.flow and claim.flow.amount < 0:
            return replace(claim, gain=self.other_half(claim, receiver))
        return claim

    def _by_its_full_name(self, change: Change) -> Change:
        """The `key` that the sheet calls a `brass key` is lost under that name."""
        held, thing = self.state.value(change.subject, change.path), segments(change.path)[-1]
        if change.op != "remove" or change.value is not None or self.state.hides(change):
            return change
        is_fuller = isinstance(held, str) and is_part_of_name(spaced_out(thing), held)
        is_a_thing = payments.is_a_belonging(change) and not things.is_money(thing)
        return change.model_copy(update={"value": held}) if is_fuller and is_a_thing else change

    def _as_a_loss(self, fields: ProposedChange) -> ProposedChange:
        """Reads each way of naming both parties as the giver's `remove`, `to` the receiver."""
        if targets.domain_named(fields.target.domain) != "inventory":
            return fields
        giver, receiver = fields.before, fields.to or fields.subject or self.turn.persona
        if fields.op == "add" and isinstance(giver, str) and giver and self._identified(giver):
            swapped = {"subject": giver, "to": receiver, "op": "remove", "before": None}
            return fields.model_copy(update=swapped)
        is_a_total = fields.op == "replace" and (
            "op" in fields.model_fields_set or giver is not None
        )
        is_own = self._identified(fields.to) == (self._identified(fields.subject) or "")
        is_a_loss = fields.to and not (is_a_total or is_own)
        return fields.model_copy(update={"op": "remove"}) if is_a_loss else fields

    def _one_by_one(self, fields: ProposedChange) -> list[ProposedChange]:
        """Splits `add {"gold": 3}` and `remove ["rope", "3 gold"]`, which must not set totals."""
        target, value = fields.target, fields.value
        if fields.op == "replace" or targets.domain_named(target.domain) != "inventory":
            return [fields]
        if not (value and isinstance(value, dict | list)):
            return [fields]
        path = self.change(fields.model_copy(update={"op": "remove", "value": None})).path
        held = self.state.value(self._subject(fields), path)
        if not (isinstance(held, dict) or (held is None and not target.field)):
            return [fields]
        if isinstance(value, list):
            return [fields.model_copy(update={"value": each}) for each in value]
        below = {name: f"{target.field}.{name}".lstrip(".") for name in value}
        return [
            fields.model_copy(
                update={"value": each, "target": target.model_copy(update={"field": below[name]})}
            )
            for name, each in value.items()
        ]

    def _subject(self, fields: ProposedChange) -> str:
        name = self.turn.spelled_out(fields.subject, self.roster)
        return targets.subject_named(name, self.turn.persona, self.roster)

    def _identified(self, name: str) -> str | None:
        if not name.strip():
            return self.turn.persona
        return self.roster.identify(self.turn.spelled_out(name, self.roster))


def _takes_a_whole_stock(change: Change, held: JsonValue) -> bool:
    """Tells whether a `remove` that names no amount would take more than one thing."""
    if change.op != "remove" or change.value is not None:
        return False
    if isinstance(held, dict | list):
        inner = list(held.values()) if isinstance(held, dict) else held
        is_many = len(inner) > 1 or any(_takes_a_whole_stock(change, each) for each in inner)
        return is_many and payments.is_a_belonging(change)
    if amounts.gauge_at(change.path, held):
        return True
    if isinstance(held, str):
        thing = segments(change.path)[-1]
        return payments.is_a_belonging(change) and things.is_money(thing)
    return amounts.is_number(held) and held > 1


def _as_meant(fields: ProposedChange) -> dict[str, JsonValue]:
    """The tool's `value` is a string, so numbers and flags come in quotes, and `+2` is a gain."""
    meant: dict[str, JsonValue] = {"durability": "temporary"} if fields.wears_off else {}
    number, value = amounts.number_in(fields.value), fields.value
    text = fold(str(value))
    is_a_belonging = targets.domain_named(fields.target.domain) == "inventory"
    is_signed = text[:1] == "+" or (is_a_belonging and text[:1] in ("-", "−"))
    if fields.op == "replace" and is_signed and text[1:2].isdecimal():
        meant["op"] = "add"
    if number is not None or not isinstance(value, str):
        return meant | {"value": value if number is None else number}
    return meant | {"value": {"true": True, "false": False, "": None}.get(text, value)}
