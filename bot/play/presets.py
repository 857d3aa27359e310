"""The imported preset that a channel has chosen, with its prompts as they are switched there."""

import asyncio
from collections.abc import Mapping
from dataclasses import replace

from pydantic import JsonValue

from bot.library.catalog import Library
from bot.library.presets import Preset
from bot.llm.model import ModelInfo
from bot.options import StoredSettings
from bot.settings import Settings
from bot.text.words import fold


def switches_key(preset_id: str) -> str:
    """Gives the channel's setting that holds a preset's switches. They outlast the choice of it."""
    return f"prompts:{fold(preset_id)}"


class ChannelPresets:
    def __init__(self, settings: Settings, library: Library, channel: StoredSettings) -> None:
        self._settings, self._library, self._channel = settings, library, channel
        self._switched: tuple[int, Preset, Preset] | None = None  # With what it was made from.

    @property
    def chosen_id(self) -> str:
        """Is empty where the setting names none, or one of the operator's ways of sampling."""
        name = self._channel.values.get("preset")
        return "" if name is None or name in self._settings.presets else str(name)

    @property
    def chosen(self) -> Preset | None:
        if not (self.chosen_id and (preset := self._library.preset(self.chosen_id))):
            return None
        version, kept = self._channel.version, self._switched
        if not (kept and kept[0] == version and kept[1] is preset):
            self._switched = kept = version, preset, preset.switched(self.switches(preset.id))
        return kept[2]

    def narrowed(self, model: ModelInfo) -> ModelInfo:
        """A preset may ask for a shorter prompt than the operator allows, never for a longer."""
        most = (preset := self.chosen) and preset.prompt_tokens
        if not most or most >= model.prompt_tokens:
            return model
        return replace(model, context_tokens=most + model.reply_tokens)

    def switches(self, preset_id: str) -> Mapping[str, JsonValue]:
        stored = self._channel.values.get(switches_key(preset_id))
        return stored if isinstance(stored, dict) else {}

    async def read(self) -> None:
        """Reads a preset for the first time on a thread, since it may be megabytes long."""
        if self.chosen_id and not self._library.has_read_preset(self.chosen_id):
            await asyncio.to_thread(self._library.preset, self.chosen_id)
