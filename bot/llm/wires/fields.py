"""The parts of a request that both wires work out alike."""

import json
from collections.abc import Sequence
from dataclasses import replace

from bot.llm.lessons import Learnt, Lesson
from bot.llm.model import Message, ModelInfo
from bot.llm.providers import Fields, Provider
from bot.llm.remedies import refused_field
from bot.llm.request import Request
from bot.llm.wires import shaping
from bot.settings.models import ModelSettings

_LEAST_ROOM_FOR_A_TOOL = 500  # Tokens. A short cap on replies must not cut its arguments off.
_ROOMY_CAP = 8000  # Reasoning counts toward a cap, and nearly every model takes this much.


def model_info(settings: ModelSettings, provider: Provider, demo: bool = False) -> ModelInfo:
    context = settings.context_tokens or provider.context_tokens
    reply = min(settings.reply_tokens or min(2000, context // 4), context // 2)
    return ModelInfo(
        settings.name, context, reply, demo, provider.api == "anthropic", settings.vision
    )


def length_cap(
    request: Request, settings: ModelSettings, provider: Provider, learnt: Learnt
) -> int:
    """An imported preset may lower the operator's cap, and never raise it."""
    cap = _operators_cap(request, settings, provider, learnt)
    if wanted := (request.terms.samplers or {}).get("max_tokens"):
        return min(cap, int(wanted) + _LEAST_ROOM_FOR_A_TOOL * bool(request.tools))
    return cap


def _operators_cap(
    request: Request, settings: ModelSettings, provider: Provider, learnt: Learnt
) -> int:
    info = model_info(settings, provider)
    if settings.reply_tokens:
        return settings.reply_tokens + _LEAST_ROOM_FOR_A_TOOL * bool(request.tools)
    if Lesson("smaller_cap") in learnt:
        return info.reply_tokens
    roomy = min(_ROOMY_CAP, info.context_tokens // 2)
    if provider.is_self_hosted:  # Some make room for the cap by cutting the prompt.
        roomy = min(roomy, info.context_tokens - request.estimated_tokens)
    return max(roomy, info.reply_tokens)


def within_stated_limit(cap: int, learnt: Learnt) -> int:
    return min([cap, *(int(each.value) for each in learnt if each.kind == "stated_cap")])


def sampling(
    request: Request, settings: ModelSettings, provider: Provider, learnt: Learnt
) -> Fields:
    """Gives the fields for temperature and thinking, and the operator's own."""
    thinking = settings.thinking
    if request.route == "tool" and provider.forced_tools_need_no_thinking:
        thinking = False
    fields: Fields = {"temperature": settings.temperature, "top_p": settings.top_p}
    fields = {name: value for name, value in fields.items() if value is not None}
    if request.terms.samplers:
        fields = _with_samplers(fields, request, settings, provider, learnt)
    if thinking is not None:
        spellings = (provider.thinking.get(thinking), provider.thinking_otherwise.get(thinking))
        fields |= next((each for each in spellings if each and taken(each, learnt) == each), {})
    return taken(fields | settings.extra_body, learnt)


def _with_samplers(
    fields: Fields, request: Request, settings: ModelSettings, provider: Provider, learnt: Learnt
) -> Fields:
    """Adds those of an imported preset that the provider takes. Thinking is the operator's."""
    wanted = request.terms.samplers or {}
    added: Fields = {name: wanted[name] for name in provider.samplers if name in wanted}
    needs_no_effort = provider.tools_need_no_effort or Lesson("no_effort") in learnt
    if settings.thinking is not None or (request.tools and needs_no_effort):
        added.pop("reasoning_effort", None)
    if "temperature" in added:
        added["temperature"] = min(float(wanted["temperature"]), provider.highest_temperature)
    fields = fields | added
    if not provider.takes_both_temperature_and_top_p and {"temperature", "top_p"} <= fields.keys():
        is_top_p_chosen = fields["temperature"] == 1 and fields["top_p"] != 1
        del fields["temperature" if is_top_p_chosen else "top_p"]
    return fields


def taken(fields: Fields, learnt: Learnt) -> Fields:
    """Leaves out the fields that the provider has refused."""
    if not learnt:
        return fields
    return {k: value for k, value in fields.items() if refused_field(k, value) not in learnt}


def messages_of(
    request: Request, provider: Provider, learnt: Learnt = frozenset()
) -> Sequence[Message]:
    """Adds the answer's schema to the first message, where the model would not see it otherwise."""
    if not (request.route == "prompt" or (request.route == "schema" and provider.hides_schema)):
        return shaping.shaped(request.messages, provider, learnt)
    first, *rest = request.messages
    stated = f"{first.content}\n\nJSON Schema: {json.dumps(request.tools[0].schema)}"
    return [replace(first, content=stated), *rest]
