"""The regex scripts that are in force in a channel, and those that it has switched."""

import asyncio
from collections.abc import Iterator, Mapping
from typing import Literal, NamedTuple

from pydantic import JsonValue

from bot.library import script_runner
from bot.library.catalog import Library
from bot.library.persona import Persona
from bot.library.scripts import Script
from bot.options import StoredSettings
from bot.play.presets import ChannelPresets
from bot.story.hashing import digest

ATTACHED = "scripts"  # The channel's setting that lists its sets.
SWITCHES = "script_switches"

Kind = Literal["set", "preset", "card"]


class Origin(NamedTuple):
    kind: Kind
    id: str
    scripts: tuple[Script, ...]


class Placed(NamedTuple):
    origin: Origin
    script: Script  # As its file has it.
    key: str  # Its switch is stored under this, so that it outlasts a change of order.
    enabled: bool


class ChannelScripts:
    def __init__(self, library: Library, channel: StoredSettings, presets: ChannelPresets) -> None:
        self._library, self._channel, self._presets = library, channel, presets
        self.stopped: set[Script] = set()  # Those that have been skipped for passing a limit.
        # These two are by persona, with what each was made from.
        self._running: dict[str, tuple[object, tuple[Script, ...]]] = {}
        self._read: dict[str, object] = {}

    @property
    def attached(self) -> list[str]:
        stored = self._channel.values.get(ATTACHED)
        return list(map(str, stored)) if isinstance(stored, list) else []

    @property
    def switches(self) -> Mapping[str, JsonValue]:
        stored = self._channel.values.get(SWITCHES)
        return stored if isinstance(stored, dict) else {}

    def of(self, persona: Persona) -> tuple[Script, ...]:
        """Gives those that are on, in the order in which they run."""
        if not (self.may_have(persona) and (origins := list(self._origins(persona)))):
            return ()
        made_from, kept = (self._channel.version, origins), self._running.get(persona.id)
        if not kept or kept[0] != made_from:
            on = (each.script.switched_on() for each in self.placed(persona) if each.enabled)
            kept = self._running[persona.id] = made_from, tuple(on)
        return kept[1]

    def placed(self, persona: Persona | None) -> Iterator[Placed]:
        for origin in self._origins(persona):
            for script in origin.scripts:
                parts = (origin.kind, origin.id, script.name, script.find, *script.passes)
                key = digest("\n".join((*parts, script.replace)))[:12]
                yield Placed(origin, script, key, bool(self.switches.get(key, script.enabled)))

    async def read(self, persona: Persona) -> None:
        """Reads and compiles them on a thread, the first time."""
        made_from = self._channel.version, id(persona)
        if self.may_have(persona) and self._read.get(persona.id) != made_from:
            await asyncio.to_thread(lambda: script_runner.prepare(self.of(persona)))
            self._read[persona.id] = made_from

    def may_have(self, persona: Persona) -> bool:
        """Gives False, without reading a file, for most personas that have none."""
        return bool(
            persona.macros or persona.script_sets or self.attached or self._presets.chosen_id
        )

    def _origins(self, persona: Persona | None) -> Iterator[Origin]:
        yield from self._sets(self.attached)
        if (preset := self._presets.chosen) and preset.scripts:
            yield Origin("preset", preset.id, preset.scripts)
        if persona and persona.scripts:
            yield Origin("card", persona.id, persona.scripts)
        if persona:
            yield from self._sets([key for key in persona.script_sets if key not in self.attached])

    def _sets(self, ids: list[str]) -> Iterator[Origin]:
        found = filter(None, map(self._library.script_set, ids))
        return (Origin("set", each.id, each.scripts) for each in found)
