"""Files that are read on first use, and again only when they have changed."""

import dataclasses
import os
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from typing import Generic, Protocol, TypeVar

from bot.i18n import Text
from bot.library import documents, lorebook, scenario
from bot.library.entry import LoreEntry
from bot.library.problems import Problem
from bot.library.world import World
from bot.library.world_files import load_entry, load_world
from bot.text.files import UnreadableFile
from bot.text.words import fold


class Identified(Protocol):
    @property
    def id(self) -> str: ...


Asset = TypeVar("Asset", bound=Identified)


class Slot(Generic[Asset]):
    """Keeps a file's last good version while it is broken."""

    def __init__(self, path: Path, load: Callable[[Path, list[Problem]], Asset]) -> None:
        self.path = path
        self.problems: list[Problem] = []
        self.loaded = False
        self._load = load
        self._asset: Asset | None = None
        self._signature: object = None

    def get(self) -> Asset | None:
        if not self.loaded:
            self.refresh()
        return self._asset

    def refresh(self) -> None:
        """Taken before reading, the signature can be too old but never too new."""
        if (signature := self._sign()) == self._signature:
            return
        problems: list[Problem] = []
        try:
            self._asset = self._load(self.path, problems)
        except UnreadableFile as error:
            key = "library.last_good_kept" if self._asset else "library.not_loaded"
            problems.append(Problem("error", self.path, error.line, Text(key, reason=error.text)))
        self.problems, self._signature, self.loaded = problems, signature, True

    def _sign(self) -> object:
        return [
            file_signature(p)
            for p in (self.path, self.path.parent, *getattr(self._asset, "sources", ()))
        ]


class WorldSlot(Slot[World]):
    """WORLD.md with its entries, of which only the changed ones are read again."""

    def __init__(self, path: Path) -> None:
        super().__init__(path, self._assemble)
        self._head = Slot(path, load_head)
        self._entries: dict[tuple[Path, bool], Slot[LoreEntry]] = {}

    def _sign(self) -> object:
        return [
            (file, file_signature(file))
            for file in documents.files_below(self.path.parent, ".md", ".txt")
        ]

    def _assemble(self, path: Path, problems: list[Problem]) -> World:
        self._head.refresh()
        if (head := self._head.get()) is None:
            return load_head(path, problems)  # Raises the reason.
        problems += self._head.problems
        load, slots = partial(load_entry, tavern=head.settings.tavern), {}
        for file in _entry_files(head, problems):
            key = file, head.settings.tavern
            slots[key] = slot = self._entries.get(key) or _EntrySlot(
                file, lorebook.load_note if is_note(head, file) else load
            )
            slot.refresh()
            problems += slot.problems
        self._entries = slots
        problems += repeated_ids(slots.values())
        entries = tuple(entry for slot in slots.values() if (entry := slot.get()))
        world = dataclasses.replace(head, entries=entries)
        _ = world.index, world.by_id, world.digest  # Here, rather than on the event loop.
        return world


class _EntrySlot(Slot[LoreEntry]):
    def _sign(self) -> object:
        return file_signature(self.path)


def repeated_ids(slots: Iterable[Slot[Asset]]) -> list[Problem]:
    seen: dict[str, Path] = {}
    problems = []
    for slot in slots:
        if asset := slot.get():
            if earlier := seen.get(fold(asset.id)):
                text = Text("library.same_id", id=asset.id, other="/".join(earlier.parts[-2:]))
                line = documents.line_of(slot.path, "id")
                problems.append(Problem("error", slot.path, line, text))
            seen[fold(asset.id)] = slot.path
    return problems


def file_signature(path: Path) -> tuple[int, ...]:
    """Differs whenever the file may have changed."""
    try:
        found = path.stat()
    except (OSError, ValueError):
        return ()
    return found.st_mtime_ns, found.st_ctime_ns, found.st_size, found.st_ino


def load_head(path: Path, problems: list[Problem]) -> World:
    """A NeuroBook project has no WORLD.md."""
    if path.exists() or not scenario.has_scenario(path.parent):
        return load_world(path, problems)
    return World(path.parent.name, path.parent.name, path, entry_root=path.parent / "entries")


def is_note(world: World, file: Path) -> bool:
    folder = world.file.parent
    return file.is_relative_to(folder / lorebook.FOLDER) and scenario.has_scenario(folder)


def _entry_files(world: World, problems: list[Problem]) -> list[Path]:
    entries, root = [], f"{world.entry_root}{os.sep}"
    folder, is_foreign = world.file.parent, not world.file.exists()
    apart = tuple(f"{folder / name}{os.sep}" for name in (scenario.FOLDER, scenario.CONTEXT))
    for path in documents.files_below(folder, ".md", ".txt"):
        if path == world.file or path.stem.lower() == "readme" or str(path).startswith(apart):
            continue
        if path.suffix.lower() == ".md" and (str(path).startswith(root) or is_note(world, path)):
            entries.append(path)
        elif not is_foreign:
            problems.append(Problem("hint", path, 1, Text("library.not_an_entry")))
    return entries
