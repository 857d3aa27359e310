"""How providers differ, as data. What this gets wrong, a provider's refusal corrects."""

import re
from dataclasses import dataclass, field, replace
from typing import Literal
from urllib.parse import urlsplit

from pydantic import JsonValue

from bot.llm.model import Route
from bot.settings import network
from bot.settings.models import Api, ModelSettings

Fields = dict[str, JsonValue]
# The field that marks where a cached prefix ends. Without one, a provider caches by itself or not.
CacheMark = Literal["cache_control", "prompt_cache_breakpoint"]
_COMMON_SAMPLERS = ("temperature", "top_p", "frequency_penalty", "presence_penalty")


@dataclass(frozen=True)
class Provider:
    label: str
    base_url: str = ""
    suggested_model: str = ""
    needs_key: bool = True
    context_tokens: int = 16000
    concurrency: int = 100
    cap_field: str = "max_tokens"
    separates_reasoning: bool = True
    routes: tuple[Route, ...] = ("tool", "schema", "prompt")  # Tried in order, until one is taken.
    tools_need_reasoning_field: bool = False
    forced_tools_need_no_thinking: bool = False
    # Request fields for `thinking: true` and `thinking: false`.
    thinking: dict[bool, Fields] = field(default_factory=dict)
    # The nearest thing, for a model that refuses those.
    thinking_otherwise: dict[bool, Fields] = field(default_factory=dict)
    tools_need_no_effort: bool = False
    api: Api = "openai"
    other_hosts: tuple[str, ...] = ()
    # By a pattern for the model's name. The first that matches counts.
    cache_marks: tuple[tuple[str, CacheMark], ...] = ()
    hides_schema: bool = False  # It enforces a response's schema, which the model never reads.
    is_self_hosted: bool = False  # `context_tokens` is all that it has, and not only our budget.
    cuts_prompts: bool = False  # It shortens a prompt that is too long, and reports no error.
    # Others refuse a system message that is not the first, or move it to the top.
    takes_later_system: bool = False
    samplers: tuple[str, ...] = _COMMON_SAMPLERS  # Those of an imported preset that it is sent.
    highest_temperature: float = 2
    takes_both_temperature_and_top_p: bool = True

    def cache_mark(self, model: str) -> CacheMark | None:
        marks = (mark for name, mark in self.cache_marks if re.search(name, model, re.IGNORECASE))
        return next(marks, None)


_EFFORT: dict[bool, Fields] = {
    True: {"reasoning_effort": "medium"},
    False: {"reasoning_effort": "none"},
}
_LOW_EFFORT: dict[bool, Fields] = {False: {"reasoning_effort": "low"}}
_THINKING_TYPE: dict[bool, Fields] = {
    True: {"thinking": {"type": "enabled"}},
    False: {"thinking": {"type": "disabled"}},
}
_SWITCH: dict[bool, Fields] = {on: {"enable_thinking": on} for on in (True, False)}
_TEMPLATE_SWITCH: dict[bool, Fields] = {
    on: {"chat_template_kwargs": {"enable_thinking": on}} for on in (True, False)
}

DEEPSEEK = Provider(
    "DeepSeek",
    "https://api.deepseek.com/v1",
    "deepseek-flash",
    routes=("tool", "prompt"),
    tools_need_reasoning_field=True,
    forced_tools_need_no_thinking=True,
    thinking=_THINKING_TYPE,
)
OPENAI = Provider(
    "OpenAI",
    "https://api.openai.com/v1",
    "gpt-6-luna",
    cap_field="max_completion_tokens",
    thinking=_EFFORT,
    thinking_otherwise=_LOW_EFFORT,
    tools_need_no_effort=True,
    takes_later_system=True,
    samplers=(*_COMMON_SAMPLERS, "seed", "reasoning_effort"),
    cache_marks=(("", "prompt_cache_breakpoint"),),
)
OPENROUTER = Provider(
    "OpenRouter",
    "https://openrouter.ai/api/v1",
    "deepseek/deepseek-v4.1-flash",
    thinking={on: {"reasoning": {"enabled": on}} for on in (True, False)},
    thinking_otherwise={False: {"reasoning": {"effort": "low"}}},
    cache_marks=(
        ("anthropic/|qwen/", "cache_control"),
        ("openai/(?!gpt-oss)", "prompt_cache_breakpoint"),
    ),
    takes_later_system=True,
    samplers=(
        *_COMMON_SAMPLERS,
        "top_k",
        "min_p",
        "top_a",
        "repetition_penalty",
        "seed",
        "reasoning_effort",
    ),
)
GEMINI = Provider(
    "Gemini",
    "https://generativelanguage.googleapis.com/v1beta/openai",
    "gemini-flash-latest",
    samplers=("temperature", "top_p", "reasoning_effort"),
    thinking=_EFFORT,
    thinking_otherwise=_LOW_EFFORT,
)
ANTHROPIC = Provider(
    "Anthropic",
    "https://api.anthropic.com/v1",
    "claude-haiku-5-5",
    api="anthropic",
    forced_tools_need_no_thinking=True,
    thinking={True: {"thinking": {"type": "adaptive"}}, False: _THINKING_TYPE[False]},
    thinking_otherwise={
        True: {"thinking": {"type": "enabled", "budget_tokens": 2048}},
        False: {"thinking": {"type": "between_tools"}},
    },
    cache_marks=(("", "cache_control"),),
    samplers=("temperature", "top_p"),
    highest_temperature=1,
    takes_both_temperature_and_top_p=False,
)
DASHSCOPE = Provider(
    "DashScope",
    "https://dashscope.aliyuncs.com/compatible-mode/v1",
    other_hosts=("dashscope-intl.aliyuncs.com", "dashscope-us.aliyuncs.com"),
    forced_tools_need_no_thinking=True,
    thinking=_SWITCH,
)
SILICONFLOW = Provider(
    "SiliconFlow",
    "https://api.siliconflow.cn/v1",
    other_hosts=("api.siliconflow.com",),
    thinking=_SWITCH,
)
GLM = Provider(
    "GLM",
    "https://open.bigmodel.cn/api/paas/v4",
    other_hosts=("api.z.ai",),
    thinking=_THINKING_TYPE,
)
KIMI = Provider(
    "Kimi",
    "https://api.moonshot.cn/v1",
    other_hosts=("api.moonshot.ai",),
    forced_tools_need_no_thinking=True,
    thinking=_THINKING_TYPE,
)

# These ignore or refuse a named `tool_choice`.
LLAMA_CPP = Provider(
    "llama.cpp",
    needs_key=False,
    concurrency=1,
    routes=("schema", "prompt"),
    thinking=_TEMPLATE_SWITCH,
    is_self_hosted=True,
    samplers=(*_COMMON_SAMPLERS, "top_k", "min_p", "seed"),
)
LLAMA_SERVER = replace(
    LLAMA_CPP, base_url="http://127.0.0.1:8080/v1", concurrency=4, hides_schema=True
)
LM_STUDIO = replace(LLAMA_SERVER, label="LM Studio", base_url="http://127.0.0.1:1234/v1")
KOBOLDCPP = replace(
    LLAMA_SERVER,
    label="KoboldCpp",
    base_url="http://127.0.0.1:5001/v1",
    concurrency=1,
    separates_reasoning=False,
    cuts_prompts=True,
)
OLLAMA = replace(
    LLAMA_SERVER,
    label="Ollama",
    base_url="http://127.0.0.1:11434/v1",
    suggested_model="qwen3:8b",
    context_tokens=4096,  # Unless its own settings raise that.
    concurrency=2,
    samplers=(*_COMMON_SAMPLERS, "seed"),
    thinking=_EFFORT,
    cuts_prompts=True,
)
OTHER = Provider(
    "OpenAI-compatible",
    separates_reasoning=False,
    thinking=_TEMPLATE_SWITCH,
    hides_schema=True,
    takes_later_system=True,
)

PRESETS = (DEEPSEEK, OPENAI, OPENROUTER, GEMINI, OLLAMA)
_HOSTED = (DEEPSEEK, OPENAI, OPENROUTER, GEMINI, ANTHROPIC, DASHSCOPE, SILICONFLOW, GLM, KIMI)
_BY_HOST = {
    host: provider
    for provider in _HOSTED
    for host in (urlsplit(provider.base_url).hostname, *provider.other_hosts)
}
_BY_PORT = {
    urlsplit(provider.base_url).port: provider
    for provider in (OLLAMA, LLAMA_SERVER, LM_STUDIO, KOBOLDCPP)
}


def provider_at(base_url: str) -> Provider:
    """Hosted providers are known by their host, and local ones by their port."""
    address = urlsplit(base_url)
    by_port = _BY_PORT.get(address.port)
    if by_port and (by_port is OLLAMA or is_local(base_url)):  # The other ports have many uses.
        return by_port
    return _BY_HOST.get(address.hostname, OTHER)


def provider_for(settings: ModelSettings) -> Provider:
    """Gives the provider at the model's address, as it behaves on the API that is spoken there."""
    address = settings.base_url or ""
    provider = provider_at(address)
    api = settings.api or _api_in(urlsplit(address).path) or provider.api
    if api == provider.api:
        return provider
    if api == "openai":
        return Provider(provider.label, provider.base_url, thinking=_THINKING_TYPE)
    return replace(
        ANTHROPIC,
        label=provider.label,
        base_url=provider.base_url,
        context_tokens=provider.context_tokens,
        concurrency=provider.concurrency,
        is_self_hosted=provider.is_self_hosted,
    )


def as_fingerprinted(provider: Provider, fingerprint: str) -> Provider:
    """Ollama names itself in its answers, at whichever address. Prompts are already sized."""
    may_be_ollama = provider is OTHER or provider.is_self_hosted
    if fingerprint == "fp_ollama" and may_be_ollama and provider.label != OLLAMA.label:
        return replace(OLLAMA, context_tokens=provider.context_tokens)
    return provider


def is_local(base_url: str) -> bool:
    """Tells whether the address is on this machine or its own network."""
    return network.is_local(urlsplit(base_url).hostname or "")


def _api_in(path: str) -> Api | None:
    if path.endswith("/chat/completions"):
        return "openai"
    return "anthropic" if path.endswith(("/messages", "/anthropic", "/anthropic/v1")) else None
