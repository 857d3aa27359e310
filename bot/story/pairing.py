"""Sorting a proposal's changes into payments, so that each has both halves, and has them once."""

import re
from collections.abc import Sequence
from dataclasses import replace

from bot.story import amounts, payments, things
from bot.story.audience import is_player
from bot.story.claims import Claim, Reader
from bot.story.payments import Flow
from bot.text.words import fold

# These only choose what a moderator is offered. Nothing is applied on their word.
_PAYING = re.compile(
    r"\b(?:pa(?:ys?|id|ying)(?! attention)|buys?|tips?|bribes?)\b|付[了给钱账款]|[买赏]|结账"
)
_GIVING = re.compile(
    r"\b(?:give|gave|hand|pass|offer|lend|toss|flip|slide|push|drop|put|count)|[给递塞交推扔抛放掏数付]"
)
_COINS = re.compile(r"\b(?:coin|gold|silver|copper|money)|[钱币银两]")


def grouped(claims: Sequence[Claim], reader: Reader) -> list[list[Claim]]:
    """Gives the halves of each payment together and every other claim alone, in their order."""
    places = {claim.where: index for index, claim in enumerate(claims)}
    claims = _without_restated_losses(claims)
    named = [[claim, claim.gain] for claim in claims if claim.gain]
    rest = [claim for claim in claims if not claim.gain]
    even = [pair for pair in _pairs(rest) if payments.is_even([c.flow for c in pair if c.flow])]
    rest = [claim for claim in _outside(even, rest) if not _is_paid_already(claim, named)]
    uneven = _pairs(rest)
    groups = [*named, *even, *uneven]
    for claim in _outside(uneven, rest):
        if not (claim.flow and claim.flow.amount > 0):
            groups.append([claim])
        elif left := _beside_named_payments(claim, named):
            groups.append(_with_its_payer(left, claims, reader))
    groups.sort(key=lambda group: min(places.get(claim.where, len(places)) for claim in group))
    return [_in_agreement(group, reader) for group in groups]


def _without_restated_losses(claims: Sequence[Claim]) -> list[Claim]:
    """One payment may be told twice. On other words, it may also have been made twice."""
    kept: list[Claim] = []
    for claim in claims:
        earlier = (*(c for c in kept if c.gain), *(c for c in claims if c.gain and not claim.gain))
        same = [
            other
            for other in earlier
            if _is_same(other.flow, claim.flow)
            and not (claim.gain and other.gain and not _is_same(other.gain.flow, claim.gain.flow))
        ]
        if not same:
            kept.append(claim)
        elif claim.fields.op != "replace" and all(_words(c) != _words(claim) for c in same):
            kept.append(replace(claim, doubt="twice"))
    return kept


def _pairs(claims: Sequence[Claim]) -> list[list[Claim]]:
    flows = {index: claim.flow for index, claim in enumerate(claims) if claim.flow}
    return [[claims[index] for index in group] for group in payments.paired(flows)]


def _outside(groups: list[list[Claim]], claims: Sequence[Claim]) -> list[Claim]:
    taken = {claim for group in groups for claim in group}
    return [claim for claim in claims if claim not in taken]


def _received(gain: Flow, named: list[list[Claim]]) -> list[tuple[list[Claim], Flow]]:
    """Gives the payments `to` the gain's subject, each with what it brings them."""
    return [(p, p[1].flow) for p in named if p[1].flow and p[1].flow.subject == gain.subject]


def _is_paid_already(gain: Claim, named: list[list[Claim]]) -> bool:
    """Tells whether a loss `to` the receiver stands for it. That then keeps its secret too."""
    if not (flow := gain.flow):
        return False
    alike = [each for each in _received(flow, named) if things.is_same(each[1].thing, flow.thing)]
    sums = [paid.amount for _, paid in alike]
    if not alike or flow.amount not in (*sums, amounts.total(*sums)):
        return False
    for pair, _ in alike:
        if gain.fields.observed_by and not pair[1].fields.observed_by:
            hidden = pair[1].fields.model_copy(update={"observed_by": gain.fields.observed_by})
            pair[1] = replace(pair[1], fields=hidden)
    return True


def _beside_named_payments(gain: Claim, named: list[list[Claim]]) -> Claim | None:
    """Gives None for a gain that becomes the half of a payment, whose amounts then differ."""
    flow = gain.flow
    assert flow
    theirs = _received(flow, named)
    alike = [pair for pair, paid in theirs if things.is_same(paid.thing, flow.thing)]
    if len(alike) == 1:
        alike[0][1] = gain
        return None
    is_renamed = flow.counted and any(p.counted and p.amount == flow.amount for _, p in theirs)
    return replace(gain, doubt="twice") if alike or is_renamed else gain


def _with_its_payer(gain: Claim, claims: Sequence[Claim], reader: Reader) -> list[Claim]:
    """A gain that nobody is recorded as paying waits, if someone in the turn may have."""
    flow = gain.flow
    assert flow
    turn, state = reader.turn, reader.state
    counted = [*(c.flow for c in claims), *(payments.flow_of(c, state) for c in turn.counted)]
    moved = {f.subject: f.amount for f in counted if f and things.is_same(f.thing, flow.thing)}
    if gain.doubt or gain.from_a_stranger or -flow.amount in moved.values():
        return [gain]
    spoken = {turn.persona: _words(gain)}
    for said in (*turn.overheard, *turn.asked):
        spoken[said.speaker] = f"{spoken.get(said.speaker, '')} {fold(said.text)}"
    others = [who for who in spoken if who not in moved and who not in turn.narrators]
    holders = [who for who in others if payments.holds(state, who, flow.thing)]
    is_money = things.is_money(flow.thing)
    able = [who for who in others if who in holders or (is_money and is_player(who))]
    payers = [who for who in able if _tells_of_paying(spoken[who], flow.thing)]
    payers = list(filter(is_player, payers)) or payers  # The persona's words may tell of theirs.
    if len(payers) == 1:
        return [replace(reader.other_half(gain, payers[0]), doubt="half"), gain]
    is_doubtful = payers or (is_money and any(map(is_player, holders)))
    return [replace(gain, doubt="unpaid") if is_doubtful else gain]


def _tells_of_paying(words: str, thing: str) -> bool:
    if things.is_money(thing):
        return bool(_PAYING.search(words) or (_GIVING.search(words) and _COINS.search(words)))
    return bool(_GIVING.search(words)) and things.name_key(thing) in words.replace(" ", "")


def _in_agreement(group: list[Claim], reader: Reader) -> list[Claim]:
    """Of two halves, one may supply the amount that the other lacks, or the name of the money."""
    if len(group) != 2:
        return group
    loss, gain = sorted(group, key=lambda claim: claim.flow.amount if claim.flow else 0)
    if not (loss.flow and gain.flow and things.is_same(loss.flow.thing, gain.flow.thing)):
        return group
    is_vague = loss.doubt == "whole" or reader.change(loss.fields).unclear
    if is_vague and gain.flow.counted and gain.flow.amount != -loss.flow.amount:
        return [replace(reader.restated(loss, -gain.flow.amount), doubt="half"), gain]
    is_new = not payments.holds(reader.state, gain.flow.subject, gain.flow.thing)
    if is_new and gain.flow.counted and things.coin_of(gain.flow.thing) == "":
        return [loss, reader.restated(gain, gain.flow.amount, loss.flow.thing)]
    return group


def _is_same(one: Flow | None, other: Flow | None) -> bool:
    return bool(one and other and one.is_like(other))


def _words(claim: Claim) -> str:
    return fold(" ".join(each.quote for each in claim.fields.quotes))
