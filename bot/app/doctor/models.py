"""The checks of chat models, embedding models and the relevance filter."""

import difflib
import shutil
from contextlib import aclosing

from bot.app.doctor.findings import Results, key_in
from bot.i18n import Text, UserError
from bot.llm import encoders, listing, system_one
from bot.llm.embedded import runner as embedded
from bot.llm.model import Message, ModelError, Receipt
from bot.llm.posting import JsonService
from bot.llm.runner import ModelRunner
from bot.settings.home import Home
from bot.settings.models import ModelSettings
from bot.settings.recall import EmbeddingSettings, FilterSettings
from bot.text.clean import one_line

_BRIEF_TOKENS = 64
_SUGGESTED_NAMES = 5


def briefly(settings: ModelSettings) -> ModelSettings:
    """Gives the settings for one try whose words are not read, so a rambling model is stopped."""
    return settings.model_copy(update={"retries": 0, "reply_tokens": _BRIEF_TOKENS})


async def chat_model(settings: ModelSettings, home: Home) -> Results:
    if not settings.base_url:
        if not embedded.is_installed():
            raise UserError("model.needs_local_extra")
        yield "note", Text("doctor.embedded")
        return
    key = key_in(home, settings.api_key_env)
    async with aclosing(ModelRunner(briefly(settings), key)) as model:
        try:
            await model.complete([Message("user", "Answer with the one word: ready")])
        except ModelError as error:
            if error.kind in ("not_found", "refused"):
                if names := _nearest(settings.name, await _listed(settings, key)):
                    yield "note", Text("doctor.not_listed", name=settings.name, names=names)
                raise
            if error.kind != "only_reasoning":  # So brief a cap leaves no room to reason.
                raise
    yield "fine", Text("doctor.answers", name=settings.name)

    ours = model.info.context_tokens
    served = await listing.context_of(settings, key, await _listed(settings, key), model.provider)
    if served and served.tokens < ours:
        effect = Text("doctor.cuts_silently" if served.server == "ollama" else "doctor.overflows")
        sizes = {"served": f"{served.tokens:,}", "ours": f"{ours:,}", "fitting": served.tokens}
        fix = Text(f"doctor.raise_context_{served.server}")
        yield "problem", Text("doctor.context_too_long", effect=effect, fix=fix, **sizes)
    if served and served.server == "ollama" and settings.temperature is None:
        yield "note", Text("doctor.ollama_temperature")


async def _listed(settings: ModelSettings, key: str) -> list[listing.ListedModel]:
    """Many providers have no list, which is no fault."""
    try:
        return await listing.list_models(settings, key)
    except ModelError:
        return []


def _nearest(name: str, listed: list[listing.ListedModel]) -> tuple[str, ...]:
    if any(model.answers_to(name) for model in listed):
        return ()
    names = [model.name for model in listed if model.chats]
    return tuple(difflib.get_close_matches(name, names, _SUGGESTED_NAMES, cutoff=0))


async def embedding(settings: EmbeddingSettings, home: Home) -> Results:
    if not settings.base_url:
        async for result in local_encoder(settings.name, home):
            yield result
        return
    from bot.llm.encoders.endpoint import EmbeddingEndpoint  # NumPy is slow to load.

    async with aclosing(EmbeddingEndpoint(settings, key_in(home, settings.api_key_env))) as model:
        try:
            await model.embed(["ready"], Receipt())
        except ModelError as error:
            key = f"recall_setup.embedding_{'key' if error.kind == 'key' else 'failed'}"
            raise UserError(key, name=settings.name, detail=one_line(error.detail)) from None
    yield "fine", Text("doctor.answers", name=settings.name)


async def local_encoder(name: str, _: Home) -> Results:
    if not encoders.is_installed():
        raise UserError("recall_setup.needs_local_extra")
    yield "note", Text("doctor.not_tried", name=name)


async def relevance_filter(settings: FilterSettings, home: Home) -> Results:
    service = JsonService(
        settings.root, key_in(home, settings.api_key_env), settings.timeout_seconds
    )

    async def ask(request: dict[str, object]) -> object:
        return await service.ask("/v1/systemone", {"model": settings.name, **request})

    try:
        if not settings.managed:
            await system_one.relevance(ask, settings.context_tokens or 0, "Ready?", ["Ready."])
        elif not shutil.which("ollama"):
            await service.ask("/api/tags")
    except ModelError as error:
        key = "doctor.no_ollama" if settings.managed else "doctor.filter_failed"
        raise UserError(key, reason=one_line(error.detail)) from None
    finally:
        await service.aclose()
    if settings.managed:
        yield "note", Text("doctor.not_tried", name=settings.name)
    else:
        yield "fine", Text("doctor.answers", name=settings.name)
