"""The imported preset that a channel plays with, and its switches."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass

from pydantic import JsonValue

from bot.api import omissions, reading_rights
from bot.api.operations import Operations
from bot.i18n import Text, UserError
from bot.library.presets import HISTORY, Preset, PresetPrompt
from bot.play.presets import switches_key
from bot.play.table import Table
from bot.text.clean import one_line
from bot.text.words import fold, suggestion


@dataclass(frozen=True)
class ListedPrompt:
    number: int  # Its place in the preset's list, from 1.
    name: str
    enabled: bool
    role: str
    depth: int | None
    is_switched: bool  # It is not as its author left it.


@dataclass(frozen=True)
class ChosenPreset:
    id: str
    name: str
    prompts: tuple[ListedPrompt, ...]
    prompt_tokens: int | None  # The most that it allows, where that is less than the model does.


class Presets(Operations):
    """The `preset` setting chooses one. A prompt is named by its number, its name or its id."""

    async def chosen(self) -> ChosenPreset | None:
        """Gives None where the setting names no imported preset."""
        async with self._as_moderator() as table:
            await table.presets.read()
            if not (preset := table.presets.chosen):
                return None
            most = preset.prompt_tokens
            most = most if most and most < table.traits.info.prompt_tokens else None
            return ChosenPreset(preset.id, preset.name, _listed(table, preset), most)

    async def text(self, prompt: str) -> str:
        async with self._as_moderator() as table:
            preset = await _chosen(table)
            reading_rights.check(table, [preset.file])
            return _find(preset, prompt).text

    async def switch(self, prompts: Sequence[str], enabled: bool) -> list[ListedPrompt]:
        """Switches all of them in this channel, or none, and gives them as they now are."""
        async with self._as_moderator() as table:
            preset = await _chosen(table)
            ids = await asyncio.to_thread(lambda: {_find(preset, each).id for each in prompts})
            if HISTORY in ids and not enabled:
                raise UserError("presets.history_stays")
            written = table.library.preset(preset.id) or preset
            wanted = {**table.presets.switches(preset.id), **dict.fromkeys(ids, enabled)}
            usual = {prompt.id: prompt.enabled for prompt in written.prompts}
            switches = {key: on for key, on in wanted.items() if usual.get(key, on) != on}
            await _keep(table, preset, switches)
            now = await _chosen(table)
            listed = zip(now.prompts, _listed(table, now), strict=True)
            return [each for prompt, each in listed if prompt.id in ids]

    async def reset(self) -> None:
        """Puts every switch back as the preset's author left it."""
        async with self._as_moderator() as table:
            await _keep(table, await _chosen(table), {})

    async def warnings(self) -> tuple[Text, ...]:
        """Says what of the lead's next prompt does not fit, under the preset as it now stands."""
        async with self._as_moderator() as table:
            return await omissions.warnings(table, table.scene().persona) if table.playing else ()


async def _chosen(table: Table) -> Preset:
    await table.presets.read()
    if not (preset := table.presets.chosen):
        raise UserError("presets.none_chosen")
    return preset


async def _keep(table: Table, preset: Preset, switches: dict[str, JsonValue]) -> None:
    await table.keep(table.channel, switches_key(preset.id), switches or None)
    table.prompts.forget_last()
    table.publish("settings")


def _listed(table: Table, preset: Preset) -> tuple[ListedPrompt, ...]:
    switches = table.presets.switches(preset.id)
    return tuple(
        ListedPrompt(number, each.name, each.enabled, each.role, each.depth, each.id in switches)
        for number, each in enumerate(preset.prompts, 1)
    )


def _find(preset: Preset, query: str) -> PresetPrompt:
    """A part of a name will do, since authors dress theirs in signs that nobody can type."""
    prompts, wanted = preset.prompts, fold(query).strip()
    if wanted.isdecimal() and len(wanted) < 9:
        if not 1 <= int(wanted) <= len(prompts):
            raise UserError("presets.no_such_number", number=int(wanted), most=len(prompts))
        return prompts[int(wanted) - 1]
    named = {number: fold(prompt.name) for number, prompt in enumerate(prompts, 1)}
    found = [n for n, name in named.items() if wanted in (name, fold(prompts[n - 1].id))]
    found = found or [n for n, name in named.items() if _letters(name) == wanted]
    found = found or [n for n, name in named.items() if wanted and wanted in name]
    if len(found) == 1:
        return prompts[found[0] - 1]
    shown = one_line(query, 60)
    if found:
        raise UserError("presets.which_prompt", name=shown, numbers=tuple(found[:10]))
    hint = suggestion(query, (prompt.name for prompt in prompts))
    raise UserError("presets.no_such_prompt", name=shown, hint=hint)


def _letters(name: str) -> str:
    return fold("".join(letter if letter.isalpha() else " " for letter in name))
