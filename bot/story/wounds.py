"""Telling what wears off from a wound. Models call both `temporary`.

There is no end to the ways of being hurt, so it is the passing states that must be shown.
"""

import re

from bot.story.records import Change
from bot.story.state import segments
from bot.text.words import fold, spaced_out

# A model that names one of these has said, in any language, why the change is no wound.
CAUSES = ("drink", "fatigue", "fright", "spell", "disguise", "weather")
_PASSING = re.compile(
    r"(?:\b(?:drunk|drunken(?:ness)?|tipsy|intoxicated|hungover|tired|fatigued?|exhaust(?:ed|ion)"
    r"|weary|sleepy|drowsy|asleep|hungry|thirsty|winded|breathless|dizzy|dazed|stunned|wet|soaked"
    r"|drenched|muddy|dirty|cold|shivering|mood|afraid|scared|frightened|terrified|panicked|shaken"
    r"|nervous|angry|enraged|sad|excited|inspired|confused|charmed|blessed|hasted|invisib(?:le|ility)"
    r"|hidden|disguised?|mask(?:ed)?|wig|make-?up|costume|outfit|clothes|clothing|cloak|hair)"
    r"|醉酒?|醉意|醉醺醺|微醺|[疲劳][惫倦劳累]|累|困倦?|睡着|饥?饿|口?渴|头晕|眩晕|[湿濕](?:透|漉漉)?"
    r"|寒?冷|心情|情绪|害怕|恐惧|惊[慌恐吓]|紧张|愤怒|生气|伤心|悲伤|兴奋|魅惑|祝福|隐[身形]|[伪乔]装"
    r"|易容|面[具纱]|假发|妆容?|衣[着服]|服装|斗篷|头发|发[型色])[了的中着]?[.。!]?$"
)
_PARTS = re.compile(r"[,;、，；且又]|\b(?:and|but)\b")


def lasting_if_a_wound(change: Change, cause: str = "") -> Change:
    """Makes a change to a body last, unless it has a passing cause or names a passing state."""
    domain, *names = segments(change.path)
    if change.durability != "temporary" or domain not in ("conditions", "appearance"):
        return change
    texts = (*map(spaced_out, names), change.value if isinstance(change.value, str) else "")
    if fold(cause) in CAUSES or any(map(_is_passing, texts)):
        return change
    return change.model_copy(update={"durability": "persistent", "table_turns": False})


def _is_passing(text: str) -> bool:
    """In both languages the last word says what a phrase is: `very drunk`, but `drunk, stabbed`."""
    return all(_PASSING.search(part.strip()) for part in _PARTS.split(fold(text)))
