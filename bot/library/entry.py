"""A lore entry, and the settings that its world reads it with."""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Literal

from bot.library.template_marks import Marks, marks_of

Role = Literal["system", "user", "assistant"]
# With `alone`, a secondary key fires the entry by itself; with `off`, it is not looked for.
Logic = Literal["andAny", "notAll", "notAny", "andAll", "alone", "off"]
Position = Literal[
    "beforeCharacter",
    "afterCharacter",
    "noteTop",
    "noteBottom",
    "depth",
    "beforeExamples",
    "afterExamples",
    "outlet",
    "auto",  # Where it costs the provider's cache least.
]


@dataclass(frozen=True)
class LoreSettings:
    """None leaves a limit to the persona's budgets."""

    tavern: bool = False  # SillyTavern's word boundaries, budget, defaults and macros.
    scan_depth: int | None = None
    recursive_depth: int | None = None
    case_sensitive: bool = False
    whole_words: bool = True
    include_names: bool = False
    group_scoring: bool = False
    budget_percent: int = 25


MAX_RECURSIVE_DEPTH = 100
TAVERN = LoreSettings(True, scan_depth=2, recursive_depth=MAX_RECURSIVE_DEPTH, include_names=True)


@dataclass(frozen=True)
class CharacterFilter:
    names: tuple[str, ...] = ()
    tags: tuple[str, ...] = ()
    exclude: bool = False


@dataclass(frozen=True, eq=False)
class LoreEntry:
    """None inherits the world's setting. Timers count messages."""

    id: str
    name: str
    file: Path = field(repr=False)
    body: Callable[[], str] = field(repr=False)  # Called only on a hit.
    keys: tuple[str, ...] = ()  # Aliases included.
    secondary_keys: tuple[str, ...] = ()
    secondary_logic: Logic = "alone"
    tags: tuple[str, ...] = ()
    parents: tuple[str, ...] = ()
    priority: int = 0
    constant: bool = False
    enabled: bool = True
    position: Position = "auto"
    depth: int = 4
    role: Role = "system"
    outlet: str = ""
    probability: int = 100
    sticky: int = 0
    cooldown: int = 0
    delay: int = 0
    group: str = ""
    group_weight: int = 100
    group_override: bool = False
    group_scoring: bool | None = None
    scan_depth: int | None = None
    case_sensitive: bool | None = None
    whole_words: bool | None = None
    exclude_recursion: bool = False
    prevent_recursion: bool = False
    delay_until_recursion: int = 0
    ignore_budget: bool = False
    triggers: tuple[str, ...] = ()
    characters: CharacterFilter = CharacterFilter()
    also_scan: tuple[str, ...] = ()
    decorators: tuple[str, ...] = ()
    secret: bool = field(default=False, repr=False)  # Not in `stamp`, which stored timers hold.

    @property
    def forced(self) -> bool | None:
        """By `@@activate` or `@@dont_activate`. `@@@` stands in for an unknown one before it."""
        known, fallback = [], False
        for line in self.decorators:
            if fallback or not line.startswith("@@@"):
                name = line.lstrip("@").partition(" ")[0]
                fallback = name not in ("activate", "dont_activate")
                known += [] if fallback else [name]
        return "activate" in known if known else None

    @property
    def is_constant(self) -> bool:
        """Tells whether it needs no key and no other entry, and has no rival in a group."""
        is_called = self.constant if self.forced is None else self.forced
        return self.enabled and is_called and not (self.group or self.delay_until_recursion)

    @property
    def is_standing(self) -> bool:
        """Sent on every turn, whatever happens, so it can be part of the cached prefix."""
        conditions = (self.group, self.cooldown, self.delay, self.delay_until_recursion)
        limits = (self.triggers, self.characters.names, self.characters.tags, self.decorators)
        certain = self.probability >= 100 and not any(conditions + limits)
        return self.enabled and self.constant and self.position == "auto" and certain

    @cached_property
    def marks(self) -> Marks:
        """They count only in an imported book."""
        return marks_of(self.name, self.decorators)

    @cached_property
    def stamp(self) -> str:
        """Changes with any edit."""
        return hashlib.sha256(f"{self!r}{self.body()}".encode()).hexdigest()[:8]
