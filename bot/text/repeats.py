"""Finding the phrases that several texts share, in scripts with and without spaces."""

import re
from array import array
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain, compress
from typing import NamedTuple

from bot.caching import cached, flat_size

_UNSPACED = "\u3041-\u30fa\u3400-\u9fff"
_UNIT = re.compile(rf"[^\W_{_UNSPACED}]+(?:['’][a-z]{{1,2}})?|[^ ]")  # A word, or one character.
_IS_UNSPACED = re.compile(f"[{_UNSPACED}]")
# Tables, headings, tags and `Label: value` lines are layout, which is meant to repeat.
_LAYOUT = re.compile(
    r"^[^\n:：\"“「，。,.]{1,20}[:：](?! ?[\"“「]).*|^[|#].*|<[^<>\n]{1,200}>", re.M
)
_SEED = 3  # Units. Phrases are found as chains of such runs.
_LONGEST = 16
_LEAST_CHARACTERS = 4  # In a script without spaces. Many idioms have just so many.
_COMMON_WORDS = """a about all am an and any are as at back be been but by can can't could did
didn't do does don't down for from had has have he her here him his how i i'll i'm if in into is it
it's its just me my no not of off on one or our out over said says she so some than that that's the
their them then there they this to too up us was we were what when who will with would you you're
your"""
_COMMON_CHARACTERS = "的了是在我你他她它们这那不一个有也就都和着吗呢吧啊么什没说道要会到来去"
_COMMON = frozenset((*_COMMON_WORDS.split(), *_COMMON_CHARACTERS))


class _Read(NamedTuple):
    units: str  # With a space between each two.
    seeds: "array[int]"  # The hash of the run of units that starts at each place.
    unbroken: "array[int]"  # Those without punctuation, once each.


def shared_phrases(texts: Sequence[str], least: int) -> list[str]:
    """Gives those that `least` texts have: first the most widespread, and then the longest.

    A phrase lies within a clause, and has at least two words that are neither common nor names.
    """
    read = list(map(_read, texts))
    counts = Counter(chain.from_iterable(each.unbroken for each in read))
    unused = {seed for seed, count in counts.items() if count >= least}
    holders = [unused.intersection(each.unbroken) for each in read] if unused else []
    found: dict[str, int] = {}
    for (units, seeds, _), held in zip(read, holders, strict=False):
        if unused.isdisjoint(held):
            continue
        words = units.split(" ")
        for start in [place for place, seed in enumerate(seeds) if seed in unused]:
            end, sharing = start, holders
            while end < min(len(seeds), start + _LONGEST) and seeds[end] in unused:
                if len(fewer := [each for each in sharing if seeds[end] in each]) < least:
                    break
                end, sharing = end + 1, fewer
            unused.difference_update(seeds[start:end])
            if end > start and _is_telling(phrase := words[start : end + _SEED - 1]):
                found[_joined(phrase)] = len(sharing)
    return sorted(found, key=lambda phrase: (-found[phrase], -len(phrase)))


@cached(2, lambda read, text: flat_size(text, *read))  # Each reply is compared on several turns.
def _read(text: str) -> _Read:
    units = " ".join(_UNIT.findall(_LAYOUT.sub("\n", text)))
    folded = units.lower().replace("’", "").replace("'", "").split(" ")
    seeds = array("q", map(hash, _runs(folded)))
    is_unbroken = map(all, _runs(list(map(str.isalpha, folded))))
    return _Read(units, seeds, array("q", set(compress(seeds, is_unbroken))))


def _runs(items: Sequence[object]) -> Iterator[tuple[object, ...]]:
    return zip(*(items[skipped:] for skipped in range(_SEED)), strict=False)


def _is_telling(phrase: list[str]) -> bool:
    if len(phrase) < _LEAST_CHARACTERS and any(map(_IS_UNSPACED.match, phrase)):
        return False
    plain = (unit for unit in phrase if not unit[0].isupper())
    return sum(unit.replace("’", "'") not in _COMMON for unit in plain) >= 2


def _joined(phrase: list[str]) -> str:
    return ("" if any(map(_IS_UNSPACED.match, phrase)) else " ").join(phrase)
