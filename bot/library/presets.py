"""Chat-completion presets: a prompt's order, roles and depths, and the samplers that go with it."""

import json
import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from bot.library import documents
from bot.library.entry import Role
from bot.library.problems import Problem
from bot.library.scripts import Script, read_scripts
from bot.text.clean import clean, one_line
from bot.text.files import UnreadableFile, decode
from bot.text.words import parse_flag

MAIN_FILE, DATA_FILE = "PRESET.md", "preset.json"
MAX_PROMPTS = 1000
MAX_MIB = 8

HISTORY = "chatHistory"
MARKERS = (  # The prompts that stand for a part of the story, in their usual order.
    "worldInfoBefore",
    "personaDescription",
    "charDescription",
    "charPersonality",
    "scenario",
    "worldInfoAfter",
    "dialogueExamples",
    HISTORY,
)
USUAL_RANK = 100  # Of a prompt among the others at its depth.
_USUAL_ORDER = ("main", *MARKERS[:5], "nsfw", *MARKERS[5:], "jailbreak")
_ORDER_IN_USE = 100001  # A file's other order is a leftover.
USUAL_DEPTH = 4
MAX_NAME = 80
# Every file has these two numbers until its author changes them, so they are no choice.
_UNTOUCHED = {"openai_max_context": 4095, "openai_max_tokens": 300}
_LEAST_REPLY_TOKENS, _LEAST_PROMPT_TOKENS = 16, 2000
RANGES = {  # Of the samplers. A value outside its range is not used.
    "temperature": (0, 2),
    "top_p": (0.001, 1),
    "frequency_penalty": (-2, 2),
    "presence_penalty": (-2, 2),
    "repetition_penalty": (0.001, 2),
    "top_k": (1, 10**6),
    "min_p": (0, 1),
    "top_a": (0, 1),
    "seed": (0, 2**53),
}
WHOLE = ("top_k", "seed")
_WITHOUT_EFFECT = {"frequency_penalty": 0, "presence_penalty": 0, "repetition_penalty": 1}
_WITHOUT_EFFECT |= {"min_p": 0, "top_a": 0}
_ROLES: dict[str, Role] = {"user": "user", "assistant": "assistant", "model": "assistant"}
_EFFORTS = {"min": "low", "low": "low", "medium": "medium", "high": "high", "max": "high"}

Json = dict[str, Any]
Samplers = Mapping[str, float | str]  # By their names in a request, `max_tokens` among them.


@dataclass(frozen=True)
class PresetPrompt:
    id: str
    name: str
    text: str = ""  # A marker has none.
    role: Role = "system"
    enabled: bool = True
    depth: int | None = None  # Without one, it stands at its place in the list.
    rank: int = USUAL_RANK
    triggers: tuple[str, ...] = ()  # The kinds of request that it is limited to.
    is_final: bool = False  # No card may replace it.

    @property
    def is_marker(self) -> bool:
        return self.id in MARKERS


@dataclass(frozen=True)
class Wording:
    """Holds the short texts that frame the markers. They have the names that the file uses."""

    wi_format: str = "{0}"
    personality_format: str = "{{personality}}"
    scenario_format: str = "{{scenario}}"
    new_chat_prompt: str = ""
    new_group_chat_prompt: str = ""
    new_example_chat_prompt: str = ""
    group_nudge_prompt: str = ""
    continue_nudge_prompt: str = ""
    assistant_prefill: str = ""
    send_if_empty: str = ""


@dataclass(frozen=True, eq=False)
class Preset:
    id: str
    name: str
    prompts: tuple[PresetPrompt, ...]  # In order. The history is always among them, and on.
    wording: Wording = Wording()
    samplers: Samplers = field(default_factory=dict)
    prompt_tokens: int | None = None  # The most that it wants a prompt to have.
    continues_in_place: bool = False  # An unfinished reply goes last, with no request after it.
    scripts: tuple[Script, ...] = ()
    file: Path | None = None

    @property
    def sources(self) -> tuple[Path, ...]:
        return (self.file.with_name(DATA_FILE),) if self.file else ()

    def switched(self, switches: Mapping[str, object]) -> "Preset":
        """Gives it with some prompts, named by their ids, turned on or off."""
        prompts = tuple(
            replace(prompt, enabled=bool(switches[prompt.id]))
            if prompt.id in switches and prompt.id != HISTORY
            else prompt
            for prompt in self.prompts
        )
        return replace(self, prompts=prompts)


def is_preset(data: Json) -> bool:
    prompts = body_of(data).get("prompts")
    return isinstance(prompts, list) and any("identifier" in each for each in objects_in(prompts))


def load_preset(path: Path, problems: list[Problem]) -> Preset:
    fields, _ = documents.read_markdown(path, problems)
    preset_id = one_line(fields.text("id") or path.parent.name, MAX_NAME)
    name = one_line(fields.text("name"), MAX_NAME) or preset_id
    fields.report_unknown("imported")
    return replace(read_preset(read_data(path), preset_id, name), file=path)


def read_data(main_file: Path) -> Json:
    """Gives the JSON beside a preset's main file, which its owner may have edited."""
    try:
        with main_file.with_name(DATA_FILE).open("rb") as file:
            content = file.read(MAX_MIB * 2**20 + 1)
    except OSError as error:
        raise UnreadableFile("presets.no_data", reason=error.strerror) from error
    if len(content) > MAX_MIB * 2**20:
        raise UnreadableFile("file.too_large", mib=MAX_MIB)
    try:
        data = json.loads(decode(content, preserve=True).text, strict=False)
    except (ValueError, RecursionError) as error:
        raise UnreadableFile("presets.bad_data", reason=one_line(str(error), 100)) from None
    if not (isinstance(data, dict) and is_preset(data)):
        raise UnreadableFile("presets.bad_data", reason="prompts")
    return data


def read_preset(data: Json, preset_id: str, name: str) -> Preset:
    """Reads fields of the wrong type as they were meant, and skips those that mean nothing."""
    body = body_of(data)
    texts = {key: clean(body[key]) for key in vars(Wording()) if isinstance(body.get(key), str)}
    context, reply = (_chosen_tokens(body, key) for key in _UNTOUCHED)
    samplers = _samplers(body)
    if reply >= _LEAST_REPLY_TOKENS:
        samplers["max_tokens"] = reply
    return Preset(
        preset_id,
        name,
        _prompts(body),
        Wording(**texts),
        samplers,
        context - reply if context - reply >= _LEAST_PROMPT_TOKENS else None,
        _flag(body.get("continue_prefill")),
        read_scripts(extensions_of(data).get("regex_scripts")),
    )


def extensions_of(data: Json) -> Json:
    extensions = body_of(data).get("extensions")
    return extensions if isinstance(extensions, dict) else {}


def order_in(data: Json) -> list[Json]:
    """Gives the file's own list of which prompts are used, if it has one."""
    holder, key = _place_of_order(data)
    return objects_in(holder.get(key))


def set_order(data: Json, order: list[Json]) -> None:
    if not objects_in(body_of(data).get("prompt_order")):
        body_of(data)["prompt_order"] = [{"character_id": _ORDER_IN_USE}]
    holder, key = _place_of_order(data)
    holder[key] = order


def _place_of_order(data: Json) -> tuple[Json, str]:
    orders = objects_in(body_of(data).get("prompt_order"))
    # An export of the prompts alone has one list.
    if not orders or any("identifier" in item for item in orders):
        return body_of(data), "prompt_order"
    in_use = [item for item in orders if _number(item.get("character_id")) == _ORDER_IN_USE]
    return (in_use or orders)[-1], "order"


def unusable_samplers(data: Json) -> tuple[str, ...]:
    """Names those that hold something which no provider takes."""
    body, used = body_of(data), _samplers(body_of(data))
    left_out = (name for name in RANGES if name not in used and body.get(name) not in (None, ""))
    off = _WITHOUT_EFFECT | {"top_k": 0, "seed": -1}
    return tuple(name for name in left_out if _number(body[name]) != off.get(name, math.inf))


def body_of(data: Json) -> Json:
    """An export of the prompts alone has them one level down."""
    inner = data.get("data")
    return inner if "prompts" not in data and isinstance(inner, dict) else data


def _prompts(body: Json) -> tuple[PresetPrompt, ...]:
    written = {str(each.get("identifier")): each for each in objects_in(body.get("prompts"))}
    order = order_in(body) or [{"identifier": key, "enabled": True} for key in _USUAL_ORDER]
    switches = {str(item.get("identifier")): _flag(item.get("enabled")) for item in order}
    switches[HISTORY] = True  # Without it, the model would not hear the players.
    known = [key for key in switches if key in written or key in MARKERS]
    if len(known) > MAX_PROMPTS:
        raise UnreadableFile("presets.too_many_prompts", most=MAX_PROMPTS)
    return tuple(_prompt(key, written.get(key, {}), switches[key]) for key in known)


def _prompt(key: str, fields: Json, enabled: bool) -> PresetPrompt:
    role, text = fields.get("role"), fields.get("content")
    triggers = fields.get("injection_trigger")
    depth, rank = _number(fields.get("injection_depth")), _number(fields.get("injection_order"))
    is_in_chat = _number(fields.get("injection_position")) == 1 and key not in MARKERS[-2:]
    return PresetPrompt(
        key,
        one_line(str(fields.get("name") or key), MAX_NAME),
        clean(text) if isinstance(text, str) and key not in MARKERS else "",
        _ROLES.get(str(role), "system"),
        enabled,
        (USUAL_DEPTH if depth is None else max(round(depth), 0)) if is_in_chat else None,
        USUAL_RANK if rank is None else round(rank),
        tuple(map(str, triggers)) if isinstance(triggers, list) else (),
        _flag(fields.get("forbid_overrides")),
    )


def _samplers(body: Json) -> dict[str, float | str]:
    samplers: dict[str, float | str] = {}
    for name, (least, most) in RANGES.items():
        value = _number(body.get(name))
        if value is not None and least <= value <= most and value != _WITHOUT_EFFECT.get(name):
            samplers[name] = round(value) if name in WHOLE else value
    if effort := _EFFORTS.get(str(body.get("reasoning_effort"))):
        samplers["reasoning_effort"] = effort
    return samplers


def _chosen_tokens(body: Json, key: str) -> int:
    count = round(_number(body.get(key)) or 0)
    return 0 if count == _UNTOUCHED[key] else max(count, 0)


def objects_in(value: object) -> list[Json]:
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


def _flag(value: object) -> bool:
    return bool(parse_flag(value) if isinstance(value, str) else value)


def _number(value: object) -> float | None:
    try:
        number = float(value) if isinstance(value, str | int | float) else math.nan
    except (ValueError, OverflowError):
        return None
    return number if math.isfinite(number) else None
