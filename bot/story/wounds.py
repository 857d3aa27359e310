"""Telling a wound from a condition that wears off. Models call both `temporary`."""

import json
import re

from bot.story.records import Change
from bot.story.state import segments
from bot.text.words import spaced_out

_WOUND = re.compile(
    r"\b(?:wound|injur|broken|fractur|bleed|bloodied|stab|slash|gash|lacerat|burn|scald|sprain"
    r"|dislocat|maim|crippl|sever(?:ed|$)|scar(?:s|red)?\b|bruis|concuss|bitten|bite|crack|crush"
    r"|pierc|torn|splint|mangl|hurt|cuts?\b|shot\b|arrow|bullet|hp\b|health\b|hit points)"
    r"|伤|傷|骨折|骨裂|断|斷|流血|出血|脱臼|烫|残|瘸|中箭|中弹|生命值|血量",
    re.IGNORECASE,
)
_FEELINGS = re.compile("伤心|悲伤|伤感|忧伤|感伤|heartbroken", re.IGNORECASE)


def lasting_if_a_wound(change: Change) -> Change:
    """Makes a wound, or its healing, last until a later change says otherwise."""
    domain, *names = segments(change.path)
    if change.durability != "temporary" or domain not in ("conditions", "appearance"):
        return change
    words = " ".join([*map(spaced_out, names), json.dumps(change.value, ensure_ascii=False)])
    if not _WOUND.search(_FEELINGS.sub("", words)):
        return change
    return change.model_copy(update={"durability": "persistent", "table_turns": False})
