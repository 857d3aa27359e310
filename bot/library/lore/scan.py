"""The text that keys are looked for in."""

import re
import string
from functools import cache
from typing import TypeVar

from bot.library.entry import LoreEntry
from bot.library.lore.records import Chat, Hit, Outcome
from bot.library.macros import has_macros
from bot.library.world import World
from bot.text import patterns
from bot.text.words import fold, is_boundary

_SEPARATOR = "\n\x01"  # Patterns written for SillyTavern anchor on it.
_ASCII_WORD = frozenset(string.ascii_letters + string.digits + "_")
_MACRO = re.compile(r"\{\{\w+\}\}")
T = TypeVar("T")


class Scan:
    """One world's view of the chat, and of the entries that have fired so far."""

    def __init__(self, world: World, chat: Chat, searcher: patterns.Searcher) -> None:
        self.world = world
        self._chat = chat
        self._searcher = searcher
        self._expand = cache(chat.expand)  # A key is looked for again at each step of recursion.
        self._fired: list[str] = []
        self._texts: dict[object, tuple[str, str]] = {}
        self._depth = inherited(world.settings.scan_depth, chat.persona.budgets.recent_messages)
        index, card = world.index, tuple(self._card_texts()) if world.index.scans_card else ()
        widest = self._text(max(self._depth, index.deepest_scan), card)[0]
        self.candidates = index.candidates(widest).union(index.always)

    def add(self, text: str) -> None:
        self._fired.append(text)
        self._texts.clear()
        self.candidates |= self.world.index.candidates(text)

    def depth_of(self, entry: LoreEntry) -> int:
        return inherited(entry.scan_depth, self._depth)

    def match(self, hit: Hit) -> Outcome:
        """Also notes the keys that count in its favour."""
        entry = hit.entry
        hit.keys = self._found(entry, entry.keys)
        logic = entry.secondary_logic if entry.secondary_keys else "off"
        if logic == "off" or not (hit.keys or logic == "alone"):
            return "included" if hit.keys else self._nothing_found(entry)
        others = self._found(entry, entry.secondary_keys)
        complete = len(others) == len(entry.secondary_keys)
        if logic in ("andAny", "alone") or (logic == "andAll" and complete):
            hit.keys += others
        if logic == "alone":
            return "included" if hit.keys else self._nothing_found(entry)
        holds = {"andAny": others, "andAll": complete, "notAny": not others, "notAll": not complete}
        hit.detail = entry.secondary_keys
        return "included" if holds[logic] else "secondary"

    def _nothing_found(self, entry: LoreEntry) -> Outcome:
        slow = self._searcher.timed_out
        return "slow_pattern" if slow and slow & {*map(self._pattern, entry.keys)} else "no_key"

    def _found(self, entry: LoreEntry, keys: tuple[str, ...]) -> list[str]:
        text, normal = self._text(self.depth_of(entry), entry.also_scan)
        return [key for key in keys if text and self._has(entry, key, text, normal)]

    def _has(self, entry: LoreEntry, key: str, text: str, normal: str) -> bool:
        settings = self.world.settings
        if pattern := self._pattern(key):
            return self._searcher.finds(pattern, text)
        if settings.tavern and has_macros(key):
            key = self._expand(key).strip()
        if not inherited(entry.case_sensitive, settings.case_sensitive):
            key, text = self._normal(key), normal
        if not key:
            return False
        is_phrase = settings.tavern and len(key.split()) > 1
        if is_phrase or not inherited(entry.whole_words, settings.whole_words):
            return key in text
        start = -1
        while (start := text.find(key, start + 1)) >= 0:
            end = start + len(key)
            if settings.tavern:
                if _ASCII_WORD.isdisjoint(text[max(start - 1, 0) : start] + text[end : end + 1]):
                    return True
            elif is_boundary(text, start) and is_boundary(text, end):
                return True
        return False

    def _pattern(self, key: str) -> "patterns.Pattern | None":
        if key.startswith("/") and "{{" in key:  # A player's name is text, whatever it holds.
            return patterns.from_literal(_MACRO.sub(self._escaped, key))
        return self.world.index.patterns.get(key)

    def _escaped(self, macro: re.Match[str]) -> str:
        return re.escape(self._expand(macro[0])).replace("/", r"\/")

    def _normal(self, text: str) -> str:
        return text.lower() if self.world.settings.tavern else fold(text)

    def _text(self, depth: int, card: tuple[str, ...]) -> tuple[str, str]:
        if (depth, card) not in self._texts:
            named = self.world.settings.include_names
            messages = self._chat.messages[: max(depth, self._chat.unanswered)]
            parts = [f"{name}: {text}" if named else text for name, text in messages]
            parts += [text for name, text in self._card_texts().items() if name in card and text]
            text = "\x01" + _SEPARATOR.join(parts + self._fired) if depth > 0 else ""
            self._texts[depth, card] = text, self._normal(text)
        return self._texts[depth, card]

    def _card_texts(self) -> dict[str, str]:
        persona = self._chat.persona
        return {
            "persona": self._chat.player,
            "description": persona.prompt,
            "personality": persona.personality,
            "depthPrompt": persona.depth_prompt.text,
            "scenario": persona.scenario,
            "notes": persona.notes,
        }


def inherited(own: T | None, usual: T) -> T:
    return usual if own is None else own
