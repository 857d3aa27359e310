"""A world: a core text and its lore entries."""

import hashlib
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from bot.library.entry import LoreEntry, LoreSettings
from bot.library.key_index import KeyIndex
from bot.text.words import fold


@dataclass(frozen=True, eq=False)
class World:
    id: str
    name: str
    file: Path
    description: str = ""
    core: str = ""
    entry_root: Path | None = None
    entries: tuple[LoreEntry, ...] = field(default=(), repr=False)
    settings: LoreSettings = field(default_factory=LoreSettings)

    @cached_property
    def index(self) -> KeyIndex:
        return KeyIndex(self.entries, self.settings)

    @cached_property
    def by_id(self) -> dict[str, LoreEntry]:
        return {fold(entry.id): entry for entry in self.entries}

    @cached_property
    def initial_entries(self) -> tuple[LoreEntry, ...]:
        """Gives those that hold a card's first MVU values. They count even while switched off."""
        return tuple(entry for entry in self.entries if holds_initial_values(entry.name))

    @cached_property
    def digest(self) -> str:
        """Of the core and the entries' frontmatter. Their bodies are read only on a hit."""
        return hashlib.sha256(repr((self.core, self.settings, self.entries)).encode()).hexdigest()


def holds_initial_values(title: str) -> bool:
    return "[initvar]" in title.lower()


def holds_update_rules(title: str) -> bool:
    return any(words in title.lower() for words in ("[mvu_update]", "变量更新", "变量规则"))
