"""Doing work that may meet a template: whose may run, and waiting for the sandbox only then."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TypeVar

from bot.i18n import Text
from bot.library.catalog import Library
from bot.library.editing import is_own
from bot.library.entry import LoreEntry
from bot.library.world import World
from bot.play.read_only import ReadOnlyTable
from bot.play.services import Services
from bot.prompt.scene import Scene
from bot.prompt.templates.access import Access, NeedsProcess
from bot.sandbox import policy
from bot.text.words import fold

T = TypeVar("T")


async def run(table: ReadOnlyTable, scene: Scene, work: Callable[[Scene], T], is_slow: bool) -> T:
    """`work` must change nothing, since it starts again on meeting its first template.

    Lore is read only when it fires, so whether a turn has templates cannot be known beforehand.
    """
    sandbox = table.services.sandbox
    rules = _Rules(table.services, table.library, table.may_read_operators_library, scene)
    access = Access(rules, sandbox.resting)
    try:
        asking = replace(scene, sandbox=access)
        return await asyncio.to_thread(work, asking) if is_slow else work(asking)
    except NeedsProcess:
        return await sandbox.run(
            table.place.server,
            lambda process: work(replace(scene, sandbox=replace(access, process=process))),
        )


@dataclass(frozen=True)
class _Rules:
    """An edit copies a file to a server. The texts that it left alone are still the operator's."""

    services: Services
    library: Library
    may_read_operators_library: bool
    scene: Scene

    def against_entry(self, world: World, entry: LoreEntry) -> Text | None:
        original = self._is_uploaded(world.file) and self.services.library.world(world.id)
        twin = original.by_id.get(fold(entry.id)) if original else None
        is_same = twin and (twin.marks, twin.body()) == (entry.marks, entry.body())
        return self._refusal(self._is_uploaded(world.file) and not is_same)

    def against_text(self, file: Path | None, text: str) -> Text | None:
        operators, preset = self.services.library, self.scene.preset
        original = operators.persona(self.scene.persona.id, "en")
        is_same = bool(original and text in original.texts)
        if preset and self._is_uploaded(preset.file) and (twin := operators.preset(preset.id)):
            is_same |= any(prompt.text == text for prompt in twin.prompts)
        return self._refusal(self._is_uploaded(file) and not is_same)

    def _is_uploaded(self, file: Path | None) -> bool:
        return self.library.origin(file) == "server"

    def _refusal(self, is_uploaded: bool) -> Text | None:
        if reason := policy.refusal(self.services.settings, is_uploaded):
            return reason
        if is_uploaded and not self.may_read_operators_library:
            # It could print the operator's lore for someone who may only play with it.
            files = (self.scene.persona.file, *(world.file for world in self.scene.worlds))
            if not all(file is None or is_own(self.library, file) for file in files):
                return Text("templates.beside_operators")
        return None
