"""A world's entries as a list, and each of them as a form."""

import os
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import get_args
from weakref import WeakKeyDictionary

from pydantic.alias_generators import to_snake

from bot.i18n import Text
from bot.library import editing, lorebook
from bot.library.catalog import Library
from bot.library.editor.forms import Address, Editable, Gone, Texts, Written
from bot.library.editor.inputs import INHERITED, Input, Value, as_text, short_digest
from bot.library.editor.parts import OFF, ON, REMOVE, Parts, Row, has_all
from bot.library.entry import Logic, LoreEntry, Position, Role
from bot.library.slots import is_note
from bot.library.world import World
from bot.library.world_files import load_entry
from bot.text import patterns, tokens
from bot.text.clean import one_line

_MOST_PATTERNS_CHECKED = 50
_TRIGGERS = ("normal", "continue", "swipe", "regenerate")
_SCANNED = ("description", "personality", "scenario", "depthPrompt", "notes", "persona")
_OF_A_NOTE = ("name", "keys", "text", "enabled")
_INPUTS = (
    Input("name", "line", most=200),
    Input("keys", "words", most=50_000),
    Input("text", "prose", is_counted=True),
    Input("enabled", "flag"),
    Input("constant", "flag"),
    Input("secret", "flag"),
    Input("secondaryKeys", "words", "matching", most=50_000),
    Input("secondaryLogic", "choice", "matching", get_args(Logic)),
    Input("scanDepth", "number", "matching", most=1000),
    Input("caseSensitive", "choice", "matching", INHERITED),
    Input("wholeWords", "choice", "matching", INHERITED),
    Input("alsoScan", "choices", "matching", _SCANNED),
    Input("order", "number", "placing", least=-1_000_000, most=1_000_000),
    Input("position", "choice", "placing", get_args(Position)),
    Input("depth", "number", "placing", most=10_000),
    Input("role", "choice", "placing", get_args(Role)),
    Input("outlet", "line", "placing", most=200),
    Input("ignoreBudget", "flag", "placing"),
    Input("probability", "number", "timing", most=100),
    *(Input(name, "number", "timing", most=10_000) for name in ("sticky", "cooldown", "delay")),
    Input("triggers", "choices", "timing", _TRIGGERS),
    Input("group", "line", "rivals", most=200),
    Input("groupWeight", "number", "rivals", most=1_000_000),
    Input("groupScoring", "choice", "rivals", INHERITED),
    Input("groupOverride", "flag", "rivals"),
    Input("delayUntilRecursion", "number", "recursion", most=100),
    Input("excludeRecursion", "flag", "recursion"),
    Input("preventRecursion", "flag", "recursion"),
    Input("characters.names", "words", "knowers"),
    Input("characters.tags", "words", "knowers"),
    Input("characters.exclude", "flag", "knowers"),
)
_SET_AT_ONCE = ("order", "position", "depth", "probability", "sticky", "cooldown", "group")
_SWITCHES: dict[str, dict[str, Value]] = {
    "on": {"enabled": True},
    "off": {"enabled": False},
    "constant": {"constant": True},
    "keyed": {"constant": None},
    "secret": {"secret": True},
    "open": {"secret": None},
}
_FILTERS: dict[str, Callable[[LoreEntry], bool]] = {
    "on": lambda entry: entry.enabled,
    "off": lambda entry: not entry.enabled,
    "constant": lambda entry: entry.constant,
    "secret": lambda entry: entry.secret,
    "keyless": lambda entry: _is_keyless(entry),
}
_KEYED: WeakKeyDictionary[World, dict[str, LoreEntry]] = WeakKeyDictionary()


def key_of(world: World, file: Path) -> str:
    """Two entries may have one id. A file's place in its world is unique, and outlasts a copy."""
    within = str(file).removeprefix(str(world.file).removesuffix(world.file.name))
    return short_digest(within.replace(os.sep, "/"))


class Entries(Parts):
    filters = tuple(_FILTERS)
    actions = (
        ON,
        OFF,
        *(Input(name, "flag") for name in ("constant", "keyed", "secret", "open")),
        Input("addKeys", "words", most=2000, is_required=True),
        *(replace(e, is_required=e.name != "group") for e in _INPUTS if e.name in _SET_AT_ONCE),
        REMOVE,
    )

    def __init__(self, library: Library, world: World) -> None:
        self._library, self._world = library, world
        if world not in _KEYED:
            _KEYED[world] = {key_of(world, entry.file): entry for entry in world.entries}
        self._by_key = _KEYED[world]

    def entry(self, key: str) -> LoreEntry:
        if not (entry := self._by_key.get(key)):
            raise Gone("editor.part_gone")
        return entry

    def matching(self, words: Sequence[str], only: str) -> list[str]:
        """Those that match by name or key come before those that match only in their text."""
        passes, found = _FILTERS.get(only), self._by_key
        found = {key: entry for key, entry in found.items() if passes(entry)} if passes else found
        if not words:
            return list(found)
        named, others = [], []
        for key, entry in found.items():
            head = "\n".join((entry.name, *entry.keys, *entry.secondary_keys))
            if has_all(words, head):
                named.append(key)
            elif has_all(words, head, entry.body()):
                others.append(key)
        return named + others

    def row(self, key: str) -> Row:
        entry = self.entry(key)
        text, number = entry.body(), self._world.index.place[entry] + 1
        marks = tuple(name for name in ("constant", "secret", "keyless") if _FILTERS[name](entry))
        size, excerpt = tokens.estimate(text), one_line(text[:400], 160)
        return Row(key, number, entry.name, entry.enabled, size, entry.keys, excerpt, marks)

    def tokens(self) -> Mapping[str, int]:
        on = [(e, tokens.estimate(e.body())) for e in self._world.entries if e.enabled]
        always = tokens.estimate(self._world.core) + sum(n for e, n in on if e.is_constant)
        return {"always": always, "all": tokens.estimate(self._world.core) + sum(n for _, n in on)}

    def editable(self, key: str) -> Editable:
        return _Entry(self._library, self._world, key, self._as_saved(key) if key else None)

    def changed(self, keys: Collection[str], action: str, value: Value) -> Written:
        library, world = self._library, self._world
        address, entries = Address("world", world.id, "entry"), list(map(self.entry, keys))
        if action == "remove":
            names = {editing.own_name(library, world, entry.file) for entry in entries}
            if editing.is_own(library, world.file):
                return Written(address, {}, tuple(names))
            copy = editing.own_copy(library, world)
            return Written(address, {name: copy[name] for name in copy if name not in names})

        def changes(key: str) -> Mapping[str, object]:
            if action == "addKeys" and isinstance(value, list):
                return {"keys": list(dict.fromkeys((*self._as_saved(key).keys, *value)))}
            return _SWITCHES.get(action) or {action: value}

        pairs = zip(keys, entries, strict=True)
        edits = [(entry, _as_written(world, entry, changes(key))) for key, entry in pairs]
        return Written(address, editing.edit_entries(library, world, edits))

    def _as_saved(self, key: str) -> LoreEntry:
        """Its file may have been edited by hand a moment ago."""
        file, world = self.entry(key).file, self._world
        if not file.exists():
            raise Gone("editor.part_gone")
        if is_note(world, file):
            return lorebook.load_note(file, [])
        return load_entry(file, [], world.settings.tavern)


class _Entry(Editable):
    def __init__(self, library: Library, world: World, key: str, entry: LoreEntry | None) -> None:
        self._library, self._world, self._entry = library, world, entry
        blank, held = _blank(world), []
        shown, is_a_note = entry or blank, entry and is_note(world, entry.file)
        for each in (each for each in _INPUTS if each.name in _OF_A_NOTE or not is_a_note):
            value, choices = _value(shown, each.name), each.choices
            if each.shape == "choices" and isinstance(value, tuple):  # It may have others.
                choices = tuple(dict.fromkeys((*choices, *value)))
            usual = as_text(_value(blank, each.name), each.shape)
            is_required = each.name == "text" and not entry
            held.append(
                (replace(each, choices=choices, usual=usual, is_required=is_required), value)
            )
        super().__init__(Address("world", world.id, "entry", key), shown.name, *held)

    def warnings(self, texts: Texts) -> Iterator[tuple[str, Text]]:
        for name in ("keys", "secondaryKeys"):
            keys = editing.read_keys(texts.get(name, ""))
            written = [key for key in keys if key.startswith("/") and key.count("/") > 1]
            for key in written[:_MOST_PATTERNS_CHECKED]:
                if "{{" not in key and not patterns.from_literal(key):
                    yield name, Text("editor.bad_key", key=one_line(key, 60))
        alone = texts.get("secondaryLogic") == "alone" and texts["secondaryKeys"]
        is_forced = self._entry and self._entry.forced
        if not (texts["keys"] or alone or texts.get("constant") or is_forced):
            yield "keys", Text("editor.no_keys")
        if texts.get("position") == "outlet" and not texts["outlet"]:
            yield "outlet", Text("editor.no_outlet")
        if self._world.settings.tavern:
            yield from self._of_macros(texts)
        elif not texts["text"]:
            yield "text", Text("editor.no_text")

    def written(self, changes: Mapping[str, Value]) -> Written:
        world, entry, address = self._world, self._entry, self.address
        if not entry:
            keys = changes.get("keys")
            name = changes.get("name") or (keys[0] if isinstance(keys, list) else None)
            changes = {"name": name} | {key: changes[key] for key in changes if key != "name"}
            address = address._replace(key=key_of(world, editing.new_file(world, str(name or ""))))
        fields = _as_written(world, entry, changes)
        return Written(address, editing.edit_entry(self._library, world, entry, fields))


def _as_written(
    world: World, entry: LoreEntry | None, changes: Mapping[str, object]
) -> Mapping[str, object]:
    """A NeuroBook note has a status in place of a switch."""
    if not (entry and "enabled" in changes and is_note(world, entry.file)):
        return changes
    others = {name: value for name, value in changes.items() if name != "enabled"}
    return others | {"status": "active" if changes["enabled"] else "archived"}


def _blank(world: World) -> LoreEntry:
    entry = LoreEntry("", "", world.file, str)
    if world.settings.tavern:
        return replace(entry, secondary_logic="andAny", priority=100, position="beforeCharacter")
    return entry


def _value(entry: LoreEntry, name: str) -> object:
    if name == "text":
        return entry.body()
    if name.startswith("characters."):
        return getattr(entry.characters, name.partition(".")[2])
    return getattr(entry, "priority" if name == "order" else to_snake(name))


def _is_keyless(entry: LoreEntry) -> bool:
    return not (entry.constant or entry.forced or entry.keys or entry.secondary_keys)
