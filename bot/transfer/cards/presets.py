"""A chat-completion preset as the library's files, and as a file to take out again."""

import re
from collections.abc import Iterator

from bot.i18n import Text, UserError
from bot.library import documents, presets
from bot.library.presets import DATA_FILE, HISTORY, MAIN_FILE, Preset
from bot.text.clean import one_line
from bot.transfer.cards import scripts
from bot.transfer.cards.containers import Json, json_bytes

# Extensions keep their own keys and addresses in a preset too, under names like these.
_CONNECTION = re.compile(
    r"(?:proxy|url|password|secret|key|token|headers|endpoint|authorization)\Z"
    r"|\A(?:custom_(?:in|ex)clude_|azure_|vertexai_express|workers_ai_account)",
    re.IGNORECASE,
)
_MOST_NAMED = 10


class ImportedPreset:
    def __init__(self, data: Json, file_stem: str) -> None:
        dropped: list[str] = []
        self.data = _without_connection(data, dropped)
        self._content = json_bytes(self.data, indent=1)
        if len(self._content) > presets.MAX_MIB * 2**20:
            raise UserError("file.too_large", mib=presets.MAX_MIB)
        self.preset = presets.read_preset(self.data, "", one_line(file_stem, 80) or "preset")
        self.warnings = list(self._remarks(dropped))

    def files(self, folder: str, digest: str) -> dict[str, bytes]:
        head = documents.markdown({"name": self.preset.name, "imported": digest}, "")
        return {f"{folder}/{MAIN_FILE}": head, f"{folder}/{DATA_FILE}": self._content}

    def _remarks(self, dropped: list[str]) -> Iterator[Text]:
        if names := tuple(one_line(name, 40) for name in dict.fromkeys(dropped))[:_MOST_NAMED]:
            yield Text("presets.dropped", names=names)
        order = presets.order_in(self.data)
        if not order:
            yield Text("presets.no_order")
        elif not any(item.get("identifier") == HISTORY and item.get("enabled") for item in order):
            yield Text("presets.no_history")
        if names := presets.unusable_samplers(self.data):
            yield Text("presets.bad_samplers", names=names)
        yield from scripts.in_extensions(presets.extensions_of(self.data))
        yield from scripts.in_texts([prompt.text for prompt in self.preset.prompts])


def preset_data(preset: Preset) -> Json:
    """Gives what was imported, with its prompts switched as they are now."""
    assert preset.file
    data = _without_connection(presets.read_data(preset.file), [])
    enabled = {prompt.id: prompt.enabled for prompt in preset.prompts if prompt.id != HISTORY}
    for item in presets.order_in(data):
        if (key := str(item.get("identifier"))) in enabled:
            item["enabled"] = enabled[key]
    return data


def _without_connection(data: Json, dropped: list[str]) -> Json:
    """A key is someone's secret, and an address could send ours elsewhere."""

    def kept(value: object) -> object:
        if isinstance(value, list):
            return list(map(kept, value))
        return _without_connection(value, dropped) if isinstance(value, dict) else value

    def is_connection(name: str, value: object) -> bool:
        return isinstance(value, str | dict) and bool(_CONNECTION.search(name))

    dropped += [name for name, value in data.items() if value and is_connection(name, value)]
    return {name: kept(value) for name, value in data.items() if not is_connection(name, value)}
