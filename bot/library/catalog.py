"""The library as it stands: a server's own, over the operator's files, over the examples."""

import asyncio
import threading
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Any
from weakref import WeakValueDictionary

from bot.i18n import Language, Text, UserError
from bot.library import documents
from bot.library.persona import DEFAULT_ID, Persona, default_persona
from bot.library.players import PlayerCharacter
from bot.library.presets import Preset
from bot.library.problems import SEVERITIES, Problem
from bot.library.script_sets import ScriptSet
from bot.library.shelf import Kind, Rack, Shelf
from bot.library.skills import Skill
from bot.library.slots import Asset, Slot, repeated_ids
from bot.library.store import Folder, Store
from bot.library.world import World
from bot.text.clean import one_line
from bot.text.words import fold, slug, suggestion


def bundled_root() -> Path:
    """A wheel carries the examples inside the package; a checkout has them beside it."""
    package = Path(__file__).resolve().parent.parent
    return package / "examples" if (package / "examples").is_dir() else package.parent


class Library:
    """Files are read on first use. Whatever needs all of them belongs on another thread."""

    def __init__(
        self, root: Path, below: "Library | None" = None, store: Store | None = None
    ) -> None:
        """The operator's, in a home; or a server's, on top of that."""
        self.own = Shelf(root, "server" if below else "home")
        self.store = store or Folder(root)
        self.servers: WeakValueDictionary[str, Library] = WeakValueDictionary()
        self._below = below
        self._shelves: list[Shelf] = [self.own, *(below._shelves if below else ())]  # Top first.
        if not below and bundled_root() != root:
            self._shelves.append(Shelf(bundled_root(), "bundled"))
            self._shelves[-1].scan()
        self._reloading = threading.Lock()
        self._changing = asyncio.Lock()
        self._importing = False
        if not below:
            self.own.scan()

    @asynccontextmanager
    async def changing(self, by_import: bool = False) -> AsyncIterator[None]:
        """Hold it from choosing new ids until the reload. Nobody is made to wait for an import."""
        if self._importing:
            raise UserError("transfer.busy")
        self._importing = by_import
        try:
            async with self._changing:
                yield
        finally:
            self._importing &= not by_import

    def reload(self, own_only: bool = False) -> None:
        """Safe to call from another thread: readers see each file's old version or its new."""
        if self._below and not own_only:
            self._below.reload()
        with self._reloading:
            self.own.scan()

    def persona(self, persona_id: str, language: Language) -> Persona | None:
        slot = self._slot(_personas, persona_id)
        found = slot.get() if slot else None
        return default_persona(language) if not found and fold(persona_id) == DEFAULT_ID else found

    def world(self, world_id: str) -> World | None:
        return slot.get() if (slot := self._slot(_worlds, world_id)) else None

    def preset(self, preset_id: str) -> Preset | None:
        return slot.get() if (slot := self._slot(_presets, preset_id)) else None

    def preset_files(self) -> dict[str, Path]:
        """Gives them by folded id, without reading them."""
        return {key: slot.path for key, slot in self._visible(_presets).items()}

    def has_read_preset(self, preset_id: str) -> bool:
        """Tells whether `preset` will answer at once."""
        return not (slot := self._slot(_presets, preset_id)) or slot.loaded

    def player(self, player_id: str) -> PlayerCharacter | None:
        return slot.get() if (slot := self._slot(_players, player_id)) else None

    def players(self) -> list[PlayerCharacter]:
        return [each for slot in self._visible(_players).values() if (each := slot.get())]

    def script_set(self, set_id: str) -> ScriptSet | None:
        return slot.get() if (slot := self._slot(_scripts, set_id)) else None

    def script_files(self) -> dict[str, Path]:
        """Gives them by folded id, without reading them."""
        return {key: slot.path for key, slot in self._visible(_scripts).items()}

    def find_script_set(self, set_id: str) -> ScriptSet:
        if found := self.script_set(set_id):
            return found
        shown, known = one_line(set_id, 60), self.script_files()
        if fold(set_id) in known:
            raise UserError("scripts.broken_set", name=shown)
        raise UserError("scripts.no_such_set", name=shown, hint=suggestion(set_id, known))

    def cards(self) -> list[Persona]:
        """The server's own first, then the operator's."""
        return [card for slot in self._visible(_personas).values() if (card := slot.get())]

    def personas(self, language: Language) -> list[Persona]:
        """With the built-in persona last."""
        built_in = [] if self._slot(_personas, DEFAULT_ID) else [default_persona(language)]
        return self.cards() + built_in

    def world_files(self) -> dict[str, Path]:
        """By folded id, without reading them."""
        return {key: slot.path for key, slot in self._visible(_worlds).items()}

    def names(self, kind: Kind) -> dict[str, str]:
        """Gives them by folded id, without reading the files."""
        racks = (shelf.rack(kind) for shelf in reversed(self._shelves))
        return {key: name for rack in racks for key, name in rack.names.items()}

    def slot(self, kind: Kind, asset_id: str) -> Slot[Any] | None:
        return self._slot(lambda shelf: shelf.rack(kind), asset_id)

    def hides_another(self, kind: Kind, asset_id: str) -> bool:
        """Tells whether one of that id is left if the library's own is removed."""
        return any(fold(asset_id) in shelf.rack(kind).by_id for shelf in self._shelves[1:])

    def skills_of(self, persona: Persona) -> list[Skill]:
        slots = self._visible(lambda shelf: shelf.skills).values()
        skills = [skill for slot in slots if (skill := slot.get())]
        return [skill for skill in skills if persona.skills is None or skill.id in persona.skills]

    def find(self, query: str, language: Language) -> Persona:
        """By id, or by a name or nickname that only one persona has."""
        if persona := self.persona(query, language):
            return persona
        everyone = self.personas(language)
        named = [p for p in everyone if fold(query) in map(fold, (p.name, *p.nicknames))]
        if len(named) == 1:
            return named[0]
        shown = one_line(query, 60)
        if named:
            raise UserError("library.ambiguous", name=shown, ids=tuple(p.id for p in named[:10]))
        if self.problems_named(query):
            raise UserError("library.broken_persona", name=shown)
        hint = suggestion(query, (p.id for p in everyone))
        raise UserError("library.unknown_persona", name=shown, hint=hint)

    def find_world(self, query: str) -> World:
        if world := self.world(query) or self.world(slug(query)):
            return world
        hint = suggestion(query, self.world_files())
        raise UserError("library.no_such_world", name=one_line(query, 60), hint=hint)

    def preferred(self, language: Language) -> Persona:
        """The card marked `default`: from the topmost shelf, and then one in this language."""
        for shelf in self._shelves:
            cards = (self.persona(key, language) for key in sorted(shelf.personas.maybe_default))
            if marked := [card for card in cards if card and card.is_default]:
                return min(marked, key=lambda card: card.language != language)
        return default_persona(language)

    def worlds_of(self, persona: Persona, attached: Sequence[str] = ()) -> list[World]:
        """The story's own first."""
        return [world for slot in self._world_slots(persona, attached) if (world := slot.get())]

    def has_read(self, persona: Persona, attached: Sequence[str]) -> bool:
        """Whether `worlds_of` will answer at once."""
        return all(slot.loaded for slot in self._world_slots(persona, attached))

    def problems(self, every_world: bool = True) -> list[Problem]:
        """Reads every card. Without `every_world`, unused worlds and presets are passed over."""
        found: list[Problem] = []
        for shelf in self._shelves:
            worlds = [slot for slot in shelf.worlds.slots.values() if every_world or slot.loaded]
            found += shelf.problems + _problems_in(worlds)
            found += _problems_in(list(shelf.personas.slots.values()))
            found += _problems_in(list(shelf.skills.slots.values()))
            found += _problems_in(list(shelf.players.slots.values()))
            presets = [slot for slot in shelf.presets.slots.values() if every_world or slot.loaded]
            found += _problems_in(presets)
            scripts = [slot for slot in shelf.scripts.slots.values() if every_world or slot.loaded]
            found += _problems_in(scripts)
        for card in self.cards():
            found += self._lost_worlds(card) + self._lost_scripts(card)
        return found

    def problems_of(self, persona: Persona, attached: Sequence[str] = ()) -> list[Problem]:
        """Those in her own files, and in her worlds'."""
        slots = [self._slot(_personas, persona.id), *self._world_slots(persona, attached)]
        found = [problem for slot in slots if slot for problem in slot.problems]
        return found + self._lost_worlds(persona)

    def problems_named(self, asset_id: str) -> list[Problem]:
        """Those of files that have this id, or would have had it."""
        self.world(asset_id)
        self.preset(asset_id)
        self.script_set(asset_id)
        return [
            problem
            for problem in self.problems(every_world=False)
            if fold(asset_id) == fold(Path(self._relative(problem.file).parts[1]).stem)
        ]

    def origin(self, file: Path | None) -> str:
        return self._shelf_of(file).origin if file else "built_in"

    def location(self, file: Path) -> str:
        """Relative to its shelf: moderators have no business with the machine's own paths."""
        return one_line(self._relative(file).as_posix())

    def describe(self, problems: list[Problem]) -> list[Text]:
        ordered = sorted(problems, key=lambda p: (SEVERITIES.index(p.severity), p.file, p.line))
        return [
            Text(f"library.{p.severity}", file=self.location(p.file), line=p.line, text=p.text)
            for p in ordered
        ]

    def _slot(self, rack: Callable[[Shelf], Rack[Asset]], asset_id: str) -> Slot[Asset] | None:
        """A file that does not load still hides a stranger of the same id below it."""
        key = fold(asset_id)
        return next(filter(None, (rack(shelf).by_id.get(key) for shelf in self._shelves)), None)

    def _visible(self, rack: Callable[[Shelf], Rack[Asset]]) -> dict[str, Slot[Asset]]:
        slots: dict[str, Slot[Asset]] = {}
        for shelf in self._shelves:
            for key in sorted(by_id := rack(shelf).by_id):
                slots.setdefault(key, by_id[key])
        return slots

    def _world_slots(self, persona: Persona, attached: Sequence[str]) -> list[Slot[World]]:
        ids = (*attached, *persona.worlds, persona.linked_world)
        return list(dict.fromkeys(filter(None, (self._slot(_worlds, key) for key in ids if key))))

    def _lost_scripts(self, persona: Persona) -> list[Problem]:
        return [
            Problem("warning", persona.file, documents.line_of(persona.file, "scripts"), text)
            for name in persona.script_sets
            if persona.file and not self._slot(_scripts, name)
            for hint in [suggestion(name, self.script_files())]
            for text in [Text("scripts.no_such_set", name=one_line(name), hint=hint)]
        ]

    def _lost_worlds(self, persona: Persona) -> list[Problem]:
        return [
            Problem("error", persona.file, documents.line_of(persona.file, "worlds"), text)
            for name in persona.worlds
            if persona.file and not self._slot(_worlds, name)
            for hint in [suggestion(name, self.world_files())]
            for text in [Text("library.unknown_world", id=one_line(name), hint=hint)]
        ]

    def _shelf_of(self, file: Path) -> Shelf:
        return next(s for s in self._shelves if any(map(file.is_relative_to, s.folders)))

    def _relative(self, file: Path) -> Path:
        return file.relative_to(self._shelf_of(file).root)


def _personas(shelf: Shelf) -> Rack[Persona]:
    return shelf.personas


def _worlds(shelf: Shelf) -> Rack[World]:
    return shelf.worlds


def _presets(shelf: Shelf) -> Rack[Preset]:
    return shelf.presets


def _players(shelf: Shelf) -> Rack[PlayerCharacter]:
    return shelf.players


def _scripts(shelf: Shelf) -> Rack[ScriptSet]:
    return shelf.scripts


def _problems_in(slots: Sequence[Slot[Asset]]) -> list[Problem]:
    repeated = repeated_ids(slots)  # It also reads them.
    return [problem for slot in slots for problem in slot.problems] + repeated
