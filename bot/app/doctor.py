"""`talekeep doctor`: everything that a start needs, tried without changing anything."""

import asyncio
import importlib.util
import os
import shutil
from collections.abc import AsyncIterator, Callable
from contextlib import aclosing
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Literal

import yarl

from bot import web
from bot.i18n import Text, UserError
from bot.library.catalog import Library
from bot.library.validate import validate
from bot.llm import system_one
from bot.llm.encoders.endpoint import EmbeddingEndpoint
from bot.llm.model import Message, ModelError, Receipt
from bot.llm.posting import JsonService
from bot.llm.runner import ModelRunner
from bot.settings.home import Home
from bot.settings.models import ModelSettings
from bot.settings.official_qq import OfficialQQSettings
from bot.settings.operation import DiscordSettings, HealthSettings, OneBotSettings
from bot.settings.recall import EmbeddingSettings, FilterSettings
from bot.storage import engines, inspection, migrate
from bot.storage.database import open_engine
from bot.text.clean import one_line

Level = Literal["fine", "note", "problem"]
Results = AsyncIterator[tuple[Level, Text]]

_PATIENCE_SECONDS = 60
_LITTLE_ROOM_MB = 200


@dataclass(frozen=True)
class Finding:
    part: str  # As the settings name it.
    level: Level
    text: Text


async def examine(home: Home) -> AsyncIterator[Finding]:
    for part, check in _checks(home).items():
        try:
            async with asyncio.timeout(_PATIENCE_SECONDS):
                async for level, text in check(home):
                    yield Finding(part, level, text)
        except UserError as error:
            yield Finding(part, "problem", error.text)
        except ModelError as error:
            detail = one_line(error.detail) or error.kind
            yield Finding(part, "problem", Text("doctor.because", text=error.advice, reason=detail))
        except TimeoutError:
            yield Finding(part, "problem", Text("doctor.no_answer", seconds=_PATIENCE_SECONDS))
        except OSError as error:
            yield Finding(part, "problem", Text("setup.os_error", reason=error))


def _checks(home: Home) -> dict[str, Callable[[Home], Results]]:
    settings = home.settings
    checks: dict[str, Callable[[Home], Results]] = {
        "settings": _settings,
        "library": _library,
        "database": _database,
    }
    for name, model in settings.all_models.items():
        checks[f"models.{name}" if name in settings.models else "model"] = partial(_model, model)
    if settings.embedding:
        checks["embedding"] = partial(_embedding, settings.embedding)
    for name, embedding in settings.embeddings.items():
        checks[f"embeddings.{name}"] = partial(_embedding, embedding)
    if settings.recall.reranker:
        checks["reranker"] = partial(_local_encoder, settings.recall.reranker)
    if settings.recall.filter:
        checks["filter"] = partial(_filter, settings.recall.filter)
    if settings.discord:
        checks["discord"] = partial(_discord, settings.discord)
    if settings.onebot:
        checks["onebot"] = partial(_onebot, settings.onebot)
    if settings.official_qq:
        checks["official_qq"] = partial(_official_qq, settings.official_qq)
    if settings.health:
        checks["health"] = partial(_health, settings.health)
    return checks


async def _settings(home: Home) -> Results:
    if home.warnings:
        yield "note", Text("doctor.unknown_keys", count=len(home.warnings))
    else:
        yield "fine", Text("doctor.home", folder=home.folder)
    vault = home.settings.recall.obsidian_vault
    if vault and not (home.folder / Path(vault).expanduser()).is_dir():
        yield "problem", Text("recall_setup.no_vault", path=one_line(vault))
    if not home.settings.has_platform:
        yield "note", Text("setup.no_platform")
    elif not home.settings.backup.every_hours:
        yield "note", Text("doctor.no_backups")


async def _library(home: Home) -> Results:
    library, settings = Library(home.folder), home.settings
    report = validate(library, settings.language)
    if report.failed:
        yield "problem", Text("doctor.run_validate", summary=report.lines[-1])
    else:
        yield "fine", report.lines[-1]
    if settings.persona:
        library.find(settings.persona, settings.language)


async def _database(home: Home) -> Results:
    with open_engine(home.settings.database, home.folder) as engine:
        if file := engines.file_of(engine):
            if not os.access(file if file.exists() else file.parent, os.W_OK):
                raise UserError("doctor.read_only", file=file)
            if file.exists() and inspection.is_damaged(file):
                raise UserError("doctor.damaged_database", file=file)
            if (free := shutil.disk_usage(file.parent).free // 2**20) < _LITTLE_ROOM_MB:
                yield "problem", Text("doctor.little_room", megabytes=free)
        elif not inspection.may_create_tables(engine):
            raise UserError("doctor.cannot_create")
        revision = inspection.revision(engine)
    key = "current" if revision == migrate.NEWEST else "old" if revision else "new"
    yield "fine", Text(f"doctor.database_{key}", engine="SQLite" if file else "PostgreSQL")


async def _model(settings: ModelSettings, home: Home) -> Results:
    if not settings.base_url:
        if not importlib.util.find_spec("xllamacpp"):
            raise UserError("model.needs_local_extra")
        yield "note", Text("doctor.embedded")
        return
    once = settings.model_copy(update={"retries": 0})
    async with aclosing(ModelRunner(once, _key(home, settings.api_key_env))) as model:
        await model.complete([Message("user", "Answer with the one word: ready")])
    yield "fine", Text("doctor.answers", name=settings.name)


async def _embedding(settings: EmbeddingSettings, home: Home) -> Results:
    if not settings.base_url:
        async for result in _local_encoder(settings.name, home):
            yield result
        return
    async with aclosing(EmbeddingEndpoint(settings, _key(home, settings.api_key_env))) as model:
        try:
            await model.embed(["ready"], Receipt())
        except ModelError as error:
            key = f"recall_setup.embedding_{'key' if error.kind == 'key' else 'failed'}"
            raise UserError(key, name=settings.name, detail=one_line(error.detail)) from None
    yield "fine", Text("doctor.answers", name=settings.name)


async def _local_encoder(name: str, _: Home) -> Results:
    if not all(map(importlib.util.find_spec, ("onnxruntime", "tokenizers", "huggingface_hub"))):
        raise UserError("recall_setup.needs_local_extra")
    yield "note", Text("doctor.not_tried", name=name)


async def _filter(settings: FilterSettings, home: Home) -> Results:
    service = JsonService(settings.root, _key(home, settings.api_key_env), settings.timeout_seconds)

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


def _key(home: Home, variable: str | None) -> str:
    return home.secret(variable) if variable else ""


async def _discord(settings: DiscordSettings, home: Home) -> Results:
    from bot.platforms.discord.checkup import check

    async for level, text in check(settings, home.secret(settings.token_env)):
        yield level, text


async def _onebot(settings: OneBotSettings, home: Home) -> Results:
    from bot.platforms.qq.connection import listen

    home.secret(settings.token_env)
    try:
        listen(settings).close()
    except UserError as error:
        with open_engine(home.settings.database, home.folder) as engine:
            if not inspection.is_in_use(engine):
                raise
        yield "note", Text("doctor.port_in_use", text=error.text)
    else:
        yield "fine", Text("doctor.onebot", address=settings.address, name=settings.token_env)


async def _official_qq(settings: OfficialQQSettings, home: Home) -> Results:
    from bot.platforms.qq.official.connection import check

    name = await check(settings, home.secret(settings.secret_env))
    yield "fine", Text("doctor.signed_in", name=name)


async def _health(settings: HealthSettings, _: Home) -> Results:
    host = "127.0.0.1" if settings.host == "0.0.0.0" else settings.host
    url = str(yarl.URL.build(scheme="http", host=host, port=settings.port, path="/health"))
    try:
        async with asyncio.timeout(5), web.client() as client:
            states = dict((await client.get(url)).json())
    except (*web.FAULTS, ValueError, TypeError):
        yield "note", Text("doctor.not_running", address=url)
        return
    for part, state in states.items():
        if state == "connected":
            yield "fine", Text("doctor.connected", name=part)
        else:
            key = (
                "stopped" if state == "stopped" else "no_client" if part == "onebot" else "waiting"
            )
            yield "problem", Text(f"doctor.{key}", name=part)
