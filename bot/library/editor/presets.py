"""A preset's samplers and wording as a form, and its prompts as a list of forms."""

import uuid
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import get_args

from bot.i18n import Text, UserError
from bot.library import presets
from bot.library.catalog import Library
from bot.library.editor import json_files
from bot.library.editor.cards import NAME
from bot.library.editor.forms import Address, Editable, Gone, Texts, Written
from bot.library.editor.inputs import Input, Value, short_digest
from bot.library.editor.parts import MOVE, OFF, ON, REMOVE, Parts, Row, has_all, moved
from bot.library.entry import Role
from bot.library.presets import HISTORY, MARKERS, Json, PresetPrompt, Wording
from bot.text import tokens
from bot.text.clean import one_line

_SWITCHED_OFF = {"top_k": 0, "seed": -1}  # Below the range, and how a file says that it has none.
_EFFORTS = ("", "auto", "min", "low", "medium", "high", "max")
_TRIGGERS = ("normal", "continue", "swipe", "regenerate")
_NUMBERS = (
    *(
        Input(
            name,
            "number" if name in presets.WHOLE else "decimal",
            "samplers",
            least=_SWITCHED_OFF.get(name, least),
            most=most,
        )
        for name, (least, most) in presets.RANGES.items()
    ),
    Input("openai_max_tokens", "number", "samplers", most=10_000_000),
    Input("openai_max_context", "number", "samplers", most=10_000_000),
)


class NewPreset(Editable):
    def __init__(self, library: Library, reserved: frozenset[str]) -> None:
        """The `preset` setting already means something by the `reserved` words."""
        self._library, self._reserved = library, reserved
        super().__init__(Address("preset"), "", (NAME, ""), (_TEXT, ""))

    def written(self, changes: Mapping[str, Value]) -> Written:
        main = {"identifier": "main", "name": "Main Prompt", "role": "system"}
        main["content"] = str(changes.get("content") or "")
        last = {"identifier": "jailbreak", "name": "Post-History Instructions", "role": "system"}
        markers: list[Json] = [{"identifier": key, "name": key, "marker": True} for key in MARKERS]
        prompts = [each | {"system_prompt": True} for each in (main, *markers, last)]
        data: Json = {"prompts": prompts}
        presets.set_order(data, [{"identifier": p["identifier"], "enabled": True} for p in prompts])
        name = str(changes["name"])
        return Written(*json_files.created(self._library, self.address, name, data, self._reserved))


class PresetHead(Editable):
    def __init__(self, library: Library, file: Path) -> None:
        self._library, self._file, self._data = library, file, presets.read_data(file)
        preset, body = presets.load_preset(file, []), presets.body_of(self._data)
        effort = body.get("reasoning_effort")
        super().__init__(
            Address("preset", preset.id),
            preset.name,
            (NAME, preset.name),
            *((each, body.get(each.name)) for each in _NUMBERS),
            (
                Input("reasoning_effort", "choice", "samplers", _EFFORTS),
                effort if effort in _EFFORTS else "",
            ),
            *(
                (Input(name, "code", "wording", usual=usual), getattr(preset.wording, name))
                for name, usual in vars(Wording()).items()
            ),
            (Input("continue_prefill", "flag", "wording"), preset.continues_in_place),
        )

    def written(self, changes: Mapping[str, Value]) -> Written:
        fields = {name: value for name, value in changes.items() if name != "name"}
        json_files.update(presets.body_of(self._data), fields)
        address, name = self.address, changes.get("name")
        return Written(
            address, json_files.changed(self._library, address, self._file, self._data, name)
        )


class Prompts(Parts):
    actions = (ON, OFF, MOVE, REMOVE)

    def __init__(self, library: Library, address: Address, file: Path) -> None:
        self._library, self._address, self._file = library, address._replace(key=""), file
        self._data = presets.read_data(file)
        prompts = presets.read_preset(self._data, "", "").prompts
        self._by_key = {_key_of(prompt.id): prompt for prompt in prompts}
        # The file may leave out prompts that are used all the same, or have no order at all.
        self._order = presets.order_in(self._data)
        listed = {str(item.get("identifier")) for item in self._order}
        self._order += [
            {"identifier": p.id, "enabled": True} for p in prompts if p.id not in listed
        ]

    def matching(self, words: Sequence[str], only: str) -> list[str]:
        return [
            key
            for key, prompt in self._by_key.items()
            if only != ("off" if prompt.enabled else "on")
            and has_all(words, prompt.name, prompt.text)
        ]

    def row(self, key: str) -> Row:
        prompt = self._prompt(key)
        marks = ("marker",) if prompt.is_marker else (prompt.role,) * (prompt.role != "system")
        return Row(
            key,
            list(self._by_key).index(key) + 1,
            prompt.name,
            prompt.enabled,
            None if prompt.is_marker else tokens.estimate(prompt.text),
            standing_for=prompt.id if prompt.is_marker else "",
            excerpt=one_line(prompt.text[:400], 160),
            marks=(*marks, *("in_chat",) * (prompt.depth is not None)),
        )

    def tokens(self) -> Mapping[str, int]:
        sizes = [(each.enabled, tokens.estimate(each.text)) for each in self._by_key.values()]
        return {"on": sum(size for is_on, size in sizes if is_on)}

    def editable(self, key: str) -> Editable:
        return _Prompt(self, self._address._replace(key=key), self._prompt(key) if key else None)

    def changed(self, keys: Collection[str], action: str, value: Value) -> Written:
        ids = {self._prompt(key).id for key in keys}
        chosen = [item for item in self._order if str(item.get("identifier")) in ids]
        if action == "remove":
            if not ids.isdisjoint(MARKERS):
                raise UserError("editor.marker_stays")
            self._order = [item for item in self._order if item not in chosen]
            self._written[:] = [each for each in self._written if _id_of(each) not in ids]
            if not any(map(_id_of, self._written)):  # The file would no longer be a preset.
                self._fields_of(HISTORY)
        elif action == "move" and isinstance(value, int):
            used = {prompt.id for prompt in self._by_key.values()}
            shown = [item for item in self._order if str(item.get("identifier")) in used]
            unused = [item for item in self._order if str(item.get("identifier")) not in used]
            self._order = moved(shown, chosen, value) + unused
        else:
            self._switch(ids, action == "on")
        return self._saved("")

    def edited(self, prompt: PresetPrompt | None, changes: Mapping[str, Value]) -> Written:
        prompt_id, fields = prompt.id if prompt else str(uuid.uuid4()), dict(changes)
        if not prompt:
            if len(self._by_key) >= presets.MAX_PROMPTS:
                raise UserError("presets.too_many_prompts", most=presets.MAX_PROMPTS)
            ids = [item.get("identifier") for item in self._order]
            self._order.insert(ids.index(HISTORY), {"identifier": prompt_id, "enabled": True})
            fields = {"role": "system", "content": "", "system_prompt": False, **fields}
        if "enabled" in fields:
            self._switch({prompt_id}, bool(fields.pop("enabled")))
        if "injection_position" in fields:
            fields["injection_position"] = int(bool(fields["injection_position"]))
        if "content" in fields:
            fields["content"] = fields["content"] or ""
        json_files.update(self._fields_of(prompt_id), fields)
        return self._saved(_key_of(prompt_id))

    def fields_in_file(self, prompt_id: str) -> Json:
        """Of two with one id, the last is used."""
        return next((each for each in reversed(self._written) if _id_of(each) == prompt_id), {})

    @property
    def _written(self) -> list[Json]:
        prompts: list[Json] = presets.body_of(self._data)["prompts"]
        return prompts

    def _fields_of(self, prompt_id: str) -> Json:
        if not (fields := self.fields_in_file(prompt_id)):
            self._written.append(
                fields := {"identifier": prompt_id, "marker": prompt_id in MARKERS}
            )
        return fields

    def _switch(self, ids: set[str], on: bool) -> None:
        if HISTORY in ids and not on:
            raise UserError("presets.history_stays")
        for item in self._order:
            if str(item.get("identifier")) in ids:
                item["enabled"] = on

    def _prompt(self, key: str) -> PresetPrompt:
        if not (prompt := self._by_key.get(key)):
            raise Gone("editor.part_gone")
        return prompt

    def _saved(self, key: str) -> Written:
        presets.set_order(self._data, self._order)
        files = json_files.changed(self._library, self._address, self._file, self._data)
        return Written(self._address._replace(key=key), files)


_TEXT = Input("content", "code", is_counted=True)


class _Prompt(Editable):
    def __init__(self, prompts: Prompts, address: Address, prompt: PresetPrompt | None) -> None:
        self._prompts, self._prompt = prompts, prompt
        shown = prompt or PresetPrompt("", "")
        triggers = tuple(dict.fromkeys((*_TRIGGERS, *shown.triggers)))
        depth = Input("injection_depth", "number", "placing", most=10_000)
        held: list[tuple[Input, object]] = [
            (NAME, shown.name),
            *[(_TEXT, shown.text)] * (not shown.is_marker),
            *[(Input("enabled", "flag"), shown.enabled)] * (shown.id != HISTORY),
        ]
        if shown.id not in MARKERS[-2:]:  # These two have messages of their own.
            held += [
                (Input("role", "choice", "placing", get_args(Role)), shown.role),
                (Input("injection_position", "flag", "placing"), shown.depth is not None),
                (
                    replace(depth, usual=str(presets.USUAL_DEPTH)),
                    prompts.fields_in_file(shown.id).get(depth.name),
                ),
                (
                    Input("injection_order", "number", "placing", least=-(10**6), most=10**6),
                    shown.rank,
                ),
                (Input("injection_trigger", "choices", "placing", triggers), shown.triggers),
            ]
        if shown.id in ("main", "jailbreak"):
            held.append((Input("forbid_overrides", "flag", "placing"), shown.is_final))
        super().__init__(address, shown.name, *held)

    def warnings(self, texts: Texts) -> Iterator[tuple[str, Text]]:
        return self._of_macros(texts)

    def written(self, changes: Mapping[str, Value]) -> Written:
        return self._prompts.edited(self._prompt, changes)


def _key_of(prompt_id: str) -> str:
    return short_digest(prompt_id)


def _id_of(fields: object) -> str:
    return str(fields["identifier"]) if isinstance(fields, dict) and "identifier" in fields else ""
