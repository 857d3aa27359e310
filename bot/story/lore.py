"""The lore that has grown from play on one branch. The library's own is in `bot.library`."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from bot.story.audience import Audience, Witness, is_open, narrowed
from bot.story.records import Lore
from bot.text.clean import one_line
from bot.text.words import fold

MAX_ENTRIES = 500  # Kept at hand. The oldest makes room, and stays in the ledger.
MAX_KEYS = 8
_LONGEST_KEY = 60
_BRACES = re.compile("[{}]")


@dataclass(frozen=True, slots=True)
class Learnt:
    keys: tuple[str, ...]  # The first is its name.
    text: str
    audience: Audience

    @property
    def topic(self) -> str:
        return fold(self.keys[0])


def plain_keys(words: Iterable[str]) -> tuple[str, ...]:
    """Gives them without what would make one a macro or a regular expression."""
    keys: dict[str, str] = {}
    for word in words:
        key = one_line(_BRACES.sub("", word), _LONGEST_KEY).lstrip("/ ")
        keys.setdefault(fold(key), key)
    return tuple(filter(None, keys.values()))[:MAX_KEYS]


def with_entry(learnt: Sequence[Learnt], item: Lore, audience: Audience) -> list[Learnt]:
    """A newer entry replaces one of its name and audience. One with no text removes them all.

    One that gives only its name keeps the other keys of the entry that it replaces.
    """
    new = Learnt(item.keys, item.summary, narrowed(audience, item.observed_by))
    if not new.text:
        return [each for each in learnt if each.topic != new.topic]
    same = (each for each in learnt if each.topic == new.topic)
    outdated = [e for e in same if e.audience == new.audience or _are_open(e, new)]
    if outdated and not new.keys[1:]:
        new = replace(new, keys=(*new.keys, *outdated[-1].keys[1:]))
    kept = [each for each in learnt if each not in outdated]
    return [*kept, new][-MAX_ENTRIES:]


def known_to(learnt: Iterable[Learnt], witness: Witness) -> list[Learnt]:
    """Gives, for each name, the newest entry that the witness knows. The oldest is first."""
    return list({each.topic: each for each in learnt if witness.knows(each.audience)}.values())


def _are_open(*entries: Learnt) -> bool:
    return all(is_open(each.audience) for each in entries)
