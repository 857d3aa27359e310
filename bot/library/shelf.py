"""One folder of personas, worlds, skills, presets, players' characters and regex scripts.

A scan learns only each file's id and marks. The rest is read on first use.
"""

import os
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any, Generic, Literal

from bot.i18n import Text
from bot.library import documents, players, presets, script_sets
from bot.library.cards import load_card
from bot.library.labels import Labels
from bot.library.persona import Persona
from bot.library.players import PlayerCharacter
from bot.library.presets import Preset
from bot.library.problems import Problem
from bot.library.scenario import has_scenario
from bot.library.script_sets import ScriptSet
from bot.library.skills import Skill, load_skill
from bot.library.slots import Asset, Slot, WorldSlot
from bot.library.world import World
from bot.text.words import fold

PERSONA_FOLDERS = ("characters", "personas")
WORLD_FOLDER = "worlds"
SKILL_FOLDER = "skills"
PRESET_FOLDER = "presets"
PLAYER_FOLDER = "players"
SCRIPT_FOLDER = "regex"
FOLDERS = (
    *PERSONA_FOLDERS,
    WORLD_FOLDER,
    SKILL_FOLDER,
    PRESET_FOLDER,
    PLAYER_FOLDER,
    SCRIPT_FOLDER,
)
Origin = Literal["bundled", "home", "server"]
Kind = Literal["persona", "world", "preset", "player", "regex"]


@dataclass
class Rack(Generic[Asset]):
    slots: dict[Path, Slot[Asset]] = field(default_factory=dict)
    by_id: dict[str, Slot[Asset]] = field(default_factory=dict)  # Folded. The last file wins.
    maybe_default: list[str] = field(default_factory=list)
    imported: dict[str, str] = field(default_factory=dict)  # Ids, by the digest of their source.
    names: dict[str, str] = field(default_factory=dict)  # By folded id.


class Shelf:
    def __init__(self, root: Path, origin: Origin) -> None:
        self.root = root
        self.origin = origin
        self.folders = [root / name for name in FOLDERS]
        self.personas: Rack[Persona] = Rack()
        self.worlds: Rack[World] = Rack()
        self.skills: Rack[Skill] = Rack()
        self.presets: Rack[Preset] = Rack()
        self.players: Rack[PlayerCharacter] = Rack()
        self.scripts: Rack[ScriptSet] = Rack()
        self.problems: list[Problem] = []  # With the folders' layout.

    def rack(self, kind: Kind) -> Rack[Any]:
        racks: dict[Kind, Rack[Any]] = {
            "persona": self.personas,
            "world": self.worlds,
            "preset": self.presets,
            "player": self.players,
            "regex": self.scripts,
        }
        return racks[kind]

    def scan(self) -> None:
        """What has been read before is brought up to date now; the rest waits for its first use."""
        problems: list[Problem] = []
        labels = Labels(self.root)
        cards, skills = partial(Slot, load=load_card), partial(Slot, load=load_skill)
        self.worlds = _restock(self.worlds, self._world_files(problems), WorldSlot, labels)
        self.personas = _restock(self.personas, self._card_files(problems), cards, labels)
        folders = filter(Path.is_dir, documents.children(self.root / SKILL_FOLDER))
        skill_files = [file for at in folders for file in _main_file(at, "SKILL.md", problems)]
        self.skills = _restock(self.skills, skill_files, skills, labels, lazily=False)
        files = self._imported_files(PRESET_FOLDER, presets.MAIN_FILE, problems)
        self.presets = _restock(
            self.presets, files, partial(Slot, load=presets.load_preset), labels
        )
        files = self._imported_files(PLAYER_FOLDER, players.MAIN_FILE, problems)
        self.players = _restock(
            self.players, files, partial(Slot, load=players.load_player), labels
        )
        files = self._imported_files(SCRIPT_FOLDER, script_sets.MAIN_FILE, problems)
        self.scripts = _restock(
            self.scripts, files, partial(Slot, load=script_sets.load_set), labels
        )
        labels.save()
        self.problems = problems

    def _imported_files(self, folder: str, main: str, problems: list[Problem]) -> Iterator[Path]:
        for path in documents.children(self.root / folder):
            if path.is_dir():
                yield from _main_file(path, main, problems)
            elif path.suffix.lower() == ".json":
                problems.append(Problem("warning", path, 1, Text("presets.loose_file")))

    def _card_files(self, problems: list[Problem]) -> Iterator[Path]:
        for folder in PERSONA_FOLDERS:
            for path in documents.children(self.root / folder):
                if path.is_dir():
                    yield from _main_file(path, "CHARACTER.md", problems)
                elif path.suffix.lower() in (".yaml", ".yml"):
                    yield path
                elif _looks_like_a_card(path):
                    problems.append(Problem("warning", path, 1, Text("library.not_a_card")))

    def _world_files(self, problems: list[Problem]) -> Iterator[Path]:
        for path in documents.children(self.root / WORLD_FOLDER):
            if path.is_dir():
                if has_scenario(path):  # A NeuroBook project has no WORLD.md, and needs none.
                    yield from _main_file(path, "WORLD.md", []) or [path / "WORLD.md"]
                else:
                    yield from _main_file(path, "WORLD.md", problems)
            elif path.suffix.lower() in (".md", ".yaml", ".yml", ".json"):
                problems.append(Problem("warning", path, 1, Text("library.not_a_world")))


def _restock(
    old: Rack[Asset],
    paths: Iterable[Path],
    new: Callable[[Path], Slot[Asset]],
    labels: Labels,
    lazily: bool = True,
) -> Rack[Asset]:
    rack: Rack[Asset] = Rack()
    for path in paths:
        rack.slots[path] = slot = old.slots.get(path) or new(path)
        asset_id, is_default, digest, name = labels.of(path)
        if slot.loaded or not lazily:
            slot.refresh()
            if asset := slot.get():  # The last good version, if the file is broken.
                asset_id, is_default = asset.id, getattr(asset, "is_default", False)
        rack.by_id[fold(asset_id)] = slot
        rack.names[fold(asset_id)] = name
        rack.maybe_default += [fold(asset_id)] * is_default
        rack.imported[digest] = asset_id
    return rack


def _main_file(folder: Path, name: str, problems: list[Problem]) -> list[Path]:
    if os.access(usual := folder / name, os.F_OK):
        return [usual]
    found = [path for path in documents.children(folder) if path.name.lower() == name.lower()]
    if not found and (
        documents.files_below(folder, ".md", ".yaml", ".yml") or (folder / f"{name}.txt").exists()
    ):
        problems.append(Problem("error", folder, 1, Text("library.no_main_file", name=name)))
    return found[:1]


def _looks_like_a_card(path: Path) -> bool:
    if path.suffix.lower() == ".md":  # Without frontmatter, it is some card's examples.
        return documents.line_of(path, "name") > 1
    return path.name.lower().endswith((".yaml.txt", ".yml.txt", ".json"))
