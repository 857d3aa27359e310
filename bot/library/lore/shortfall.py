"""Telling a moderator why entries are left out, and how to make room for them."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from bot.i18n import Text
from bot.library.lore.records import Hit, Limit
from bot.text.clean import one_line

_MOST_NAMED = 8
_MOST_KEYS = 12


class Dropped(NamedTuple):
    world_id: str
    name: str  # Empty for an entry that the reader may not know of.
    size: int  # In tokens.
    limit: Limit


def warnings(dropped: Iterable[Dropped], context_tokens: int) -> list[Text]:
    """Gives a warning for each remedy."""
    alike: dict[tuple[Limit, str], list[Dropped]] = defaultdict(list)
    for each in dropped:
        alike[each.limit, each.world_id if each.limit == "share" else ""].append(each)
    return [
        Text(
            f"lore.dropped_by_{limit}",
            names=listed([each.name for each in entries]),
            size=(size := sum(each.size for each in entries)),
            context=context_tokens,
            remedy=remedy(limit, world_id, _rounded_up(context_tokens + size * 5 // 4)),
        )
        for (limit, world_id), entries in alike.items()
    ]


def reasons_for(hit: Hit) -> tuple[Text | None, Text]:
    """Gives what called for an entry, if anything did, and what became of it."""
    outcome = "empty" if hit.outcome == "included" and not hit.text else hit.outcome
    entry, unmatched = hit.entry, hit.outcome in ("disabled", "no_key", "slow_pattern")
    shown = (entry.keys or entry.secondary_keys) if unmatched else hit.keys
    keys = tuple(one_line(key, 60) for key in shown[:_MOST_KEYS]) or "—"
    detail = remedy(hit.limit, hit.world.id) if hit.limit else hit.detail
    cause = None if unmatched else Text(f"lore.by_{hit.cause}", keys=keys)
    return cause, Text(f"lore.{outcome}", detail=detail, keys=keys)


def remedy(limit: Limit, world_id: str, enough_context: int = 0) -> Text:
    if limit == "context" and enough_context:
        return Text("lore.raise_context_to", tokens=enough_context)
    return Text(f"lore.raise_{limit}", id=world_id)


def listed(names: list[str]) -> tuple[object, ...]:
    """Names the first few, and counts the others with those that have no name."""
    shown = [one_line(name, 40) for name in names if name][:_MOST_NAMED]
    others = len(names) - len(shown)
    return (
        *shown,
        *[Text("lore.others" if shown else "lore.unnamed", count=others)] * (others > 0),
    )


def _rounded_up(tokens: int) -> int:
    """Leaves a few thousand over, so that the conversation is not squeezed."""
    return (tokens // 4000 + 2) * 4000
