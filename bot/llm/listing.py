"""Asking a provider which models it has, and how long a context each one takes."""

import contextlib
import math
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Literal

from bot.llm.model import ModelError
from bot.llm.posting import JsonService
from bot.llm.providers import GEMINI, OPENROUTER, Provider, is_local, provider_for
from bot.llm.wires.anthropic import AnthropicWire
from bot.llm.wires.openai import OpenAIWire
from bot.settings.models import ModelSettings, Price

# Each local server has its own way to be given a longer context.
Server = Literal["llama_cpp", "ollama", "lm_studio", "other"]

_SECONDS = 15
_LOADING_SECONDS = 120
# As OpenRouter and Kimi, Anthropic, Groq, vLLM, Mistral and LM Studio spell it.
_CONTEXT_FIELDS = (
    "context_length",
    "max_input_tokens",
    "context_window",
    "max_model_len",
    "loaded_context_length",
    "max_context_length",
)
_PRICE_FIELDS = {
    "input": "prompt",
    "output": "completion",
    "cached_input": "input_cache_read",
    "cache_write": "input_cache_write",
}
_DOES_NOT_CHAT = re.compile(
    r"embed|rerank|\bbge\b|moderation|whisper|\btts\b|transcribe|realtime|audio|image|dall-e|\bsora",
    re.IGNORECASE,
)
_LEAST_CONTEXT = 512


@dataclass(frozen=True)
class Context:
    tokens: int
    server: Server = "other"


@dataclass(frozen=True)
class ListedModel:
    name: str
    context: Context | None = None
    price: Price | None = None

    @property
    def chats(self) -> bool:
        """Is a guess from the name, since most lists say nothing more."""
        return not _DOES_NOT_CHAT.search(self.name)

    def answers_to(self, name: str) -> bool:
        return self.name in (name, f"{name}:latest")  # Ollama adds that tag to a bare name.


async def list_models(settings: ModelSettings, api_key: str) -> list[ListedModel]:
    """Gives the newest first, where the provider dates them. Raises ModelError."""
    root, service = _service(settings, api_key)
    provider = provider_for(settings)
    page = "?limit=1000" if provider.api == "anthropic" else ""  # It would give 20.
    async with contextlib.aclosing(service):
        entries = list(_entries(await service.ask(f"{root}/models{page}"), "data", "id"))
    entries.sort(key=lambda entry: -_whole(entry.get("created")))
    return [
        ListedModel(
            entry["id"].removeprefix("models/") if provider is GEMINI else entry["id"],
            _stated_context(entry),
            price_in(entry) if provider is OPENROUTER else None,
        )
        for entry in entries
    ]


async def context_of(
    settings: ModelSettings,
    api_key: str,
    listed: list[ListedModel],
    provider: Provider | None = None,
) -> Context | None:
    """Gives the context that the model is served with, if its server will say.

    A local server may run a model with far less than the model could take, so it is asked first.
    `provider` is what its answers have shown it to be.
    """
    if (provider or provider_for(settings)).is_self_hosted or is_local(settings.base_url or ""):
        root, service = _service(settings, api_key)
        async with contextlib.aclosing(service):
            for ask in (_llama_cpp, _ollama, _lm_studio):
                with contextlib.suppress(ModelError):
                    if context := await ask(service, root.removesuffix("/v1"), settings.name):
                        return context
    return next((model.context for model in listed if model.answers_to(settings.name)), None)


def price_in(entry: dict[str, Any]) -> Price | None:
    """Reads OpenRouter's dollars for one token. A router, whose price varies, states -1."""
    try:
        stated = entry["pricing"]
        known = {ours: float(stated[its]) for ours, its in _PRICE_FIELDS.items() if its in stated}
        return Price.model_validate({key: round(each * 1e6, 6) for key, each in known.items()})
    except (KeyError, TypeError, ValueError):
        return None


async def _llama_cpp(service: JsonService, root: str, _: str) -> Context | None:
    match await service.ask(f"{root}/props"):
        case {"default_generation_settings": {"n_ctx": tokens}}:
            return _context(tokens, "llama_cpp")
    return None


async def _ollama(service: JsonService, root: str, name: str) -> Context | None:
    """Ollama sizes a context as it loads the model, which a request without a prompt has it do."""
    await service.ask(f"{root}/api/ps")  # Only an Ollama is sent more.
    await service.ask(f"{root}/api/generate", {"model": name, "stream": False}, _LOADING_SECONDS)
    for entry in _entries(await service.ask(f"{root}/api/ps"), "models", "name"):
        if ListedModel(entry["name"]).answers_to(name):
            return _context(entry.get("context_length"), "ollama")
    return None


async def _lm_studio(service: JsonService, root: str, name: str) -> Context | None:
    for entry in _entries(await service.ask(f"{root}/api/v0/models"), "data", "id"):
        if entry["id"] == name:
            return _context(entry.get("loaded_context_length"), "lm_studio")
    return None


def _service(settings: ModelSettings, api_key: str) -> tuple[str, JsonService]:
    """Gives the root of the API, and a service that takes whole addresses."""
    provider = provider_for(settings)
    wire = (AnthropicWire if provider.api == "anthropic" else OpenAIWire)(
        settings, provider, api_key
    )
    root = wire.url.removesuffix("/messages").removesuffix("/chat/completions")
    return root, JsonService("", api_key, _SECONDS, wire.headers, settings.proxy)


def _entries(answer: object, key: str, name: str) -> Iterator[dict[str, Any]]:
    """Gives those that have a name which is safe to print. Some servers answer with a bare list."""
    entries = answer.get(key) if isinstance(answer, dict) else answer
    for entry in entries if isinstance(entries, list) else ():
        match entry.get(name) if isinstance(entry, dict) else None:
            case str(text) if text and text.isprintable():
                yield entry


def _stated_context(entry: dict[str, Any]) -> Context | None:
    match entry:
        case {"meta": {"n_ctx": tokens}}:
            return _context(tokens, "llama_cpp")
    return next(filter(None, (_context(entry.get(field)) for field in _CONTEXT_FIELDS)), None)


def _context(tokens: object, server: Server = "other") -> Context | None:
    return Context(_whole(tokens), server) if _whole(tokens) >= _LEAST_CONTEXT else None


def _whole(value: object) -> int:
    return int(value) if isinstance(value, int | float) and math.isfinite(value) else 0
