"""Finding the few entries of a large world that a text may call for."""

import itertools
from collections import defaultdict
from collections.abc import Callable, Sequence
from sys import getsizeof

from ahocorasick_rs import AhoCorasick

from bot.library.entry import LoreEntry, LoreSettings
from bot.library.macros import has_macros
from bot.library.template_syntax import has_template
from bot.text import patterns
from bot.text.words import fold, occurrences

_MOST_PATTERN_BYTES = 64 * 2**20  # A key of twenty characters can compile to five megabytes.
_CLUE = 24  # Characters of a key. No more keys than this can then end at one place in a text.


class KeyIndex:
    def __init__(self, entries: Sequence[LoreEntry], settings: LoreSettings) -> None:
        self._normalise: Callable[[str], str] = _lowered if settings.tavern else fold
        self.place = {entry: number for number, entry in enumerate(entries)}
        self.standing = [entry for entry in entries if _is_standing(entry, settings)]
        self.constants = [e for e in entries if e.is_constant and not _is_standing(e, settings)]
        self.always: list[LoreEntry] = []  # Those that no plain word gives away.
        self.patterns: dict[str, patterns.Pattern | None] = {}
        self.levels = {entry.delay_until_recursion for entry in entries} - {0}
        self.deepest_scan = max((entry.scan_depth or 0 for entry in entries), default=0)
        self.scans_card = any(entry.also_scan for entry in entries)
        by_key, room = defaultdict(list), _MOST_PATTERN_BYTES
        for entry in entries:
            if not entry.enabled or _is_standing(entry, settings):
                continue
            for key in entry.keys + entry.secondary_keys:
                if key.startswith("/") and key not in self.patterns:
                    self.patterns[key] = patterns.from_literal(key) if room > 0 else None
                    room -= getsizeof(self.patterns[key])
            keys = entry.keys + (entry.secondary_keys if entry.secondary_logic == "alone" else ())
            clues = [patterns.clues(key) if self.patterns.get(key) else [key] for key in keys]
            if entry.constant or entry.forced or any(map(has_macros, keys)) or not all(clues):
                self.always.append(entry)
            else:
                for word in itertools.chain(*clues):
                    by_key[self._normalise(word)[:_CLUE]].append(entry)
        by_key.pop("", None)
        self._entries = list(by_key.values())
        self._automaton = AhoCorasick(list(by_key))

    def candidates(self, text: str) -> set[LoreEntry]:
        """Whatever their case and word boundaries, which the caller checks."""
        found = occurrences(self._automaton, self._normalise(text), _CLUE)
        return {entry for index in {match[0] for match in found} for entry in self._entries[index]}


def _is_standing(entry: LoreEntry, settings: LoreSettings) -> bool:
    """A template's text differs from turn to turn."""
    return entry.is_standing and not (settings.tavern and has_template(entry.body()))


def _lowered(text: str) -> str:
    return text.lower().replace("ς", "σ")  # How a sigma is lowered depends on what follows it.
