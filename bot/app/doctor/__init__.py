"""`talekeep doctor`: everything that a start needs, tried without changing anything."""

import asyncio
import os
import shutil
from collections.abc import AsyncIterator, Callable, Collection
from functools import partial
from pathlib import Path

import yarl

from bot import web
from bot.app.doctor import media, models
from bot.app.doctor.findings import Finding, Results, findings_of
from bot.app.doctor.routes import routes
from bot.i18n import Text, UserError
from bot.library.catalog import Library
from bot.library.validate import validate
from bot.llm.providers import is_local
from bot.settings.home import Home
from bot.settings.official_qq import OfficialQQSettings
from bot.settings.operation import DiscordSettings, HealthSettings, OneBotSettings
from bot.storage import engines, inspection, migrate
from bot.storage.database import open_engine
from bot.text.clean import one_line

__all__ = ["Finding", "examine"]

_PATIENCE_SECONDS = 60
_LOCAL_PATIENCE_SECONDS = 300  # A local server may have to load its model first.
_LITTLE_ROOM_MB = 200


async def examine(home: Home, parts: Collection[str] = ()) -> AsyncIterator[Finding]:
    """Checks the parts that are named, or else all."""
    addresses = (model.base_url for model in home.settings.all_models.values())
    has_local_server = any(address and is_local(address) for address in addresses)
    for part, check in _checks(home).items():
        if parts and part not in parts:
            continue
        is_slow = has_local_server and part.startswith(("model", "pictures"))
        seconds = _LOCAL_PATIENCE_SECONDS if is_slow else _PATIENCE_SECONDS
        async for finding in findings_of(part, check(home), seconds):
            yield finding


def _checks(home: Home) -> dict[str, Callable[[Home], Results]]:
    settings = home.settings
    checks: dict[str, Callable[[Home], Results]] = {
        "settings": _settings,
        "library": _library,
        "database": _database,
        "plugins": _plugins,
        "proxy": routes,
    }
    for name, model in settings.all_models.items():
        checks[f"models.{name}" if name in settings.models else "model"] = partial(
            models.chat_model, model
        )
    if settings.has_platform:  # The terminal has neither pictures nor voice.
        checks |= {"pictures": media.pictures, "hearing": media.voice_messages}
    if settings.speech:
        checks["speech"] = partial(media.voices, settings.speech)
    if settings.drawing:
        checks["drawing"] = partial(media.painter, settings.drawing)
    if settings.embedding:
        checks["embedding"] = partial(models.embedding, settings.embedding)
    for name, embedding in settings.embeddings.items():
        checks[f"embeddings.{name}"] = partial(models.embedding, embedding)
    if settings.recall.reranker:
        checks["reranker"] = partial(models.local_encoder, settings.recall.reranker)
    if settings.recall.filter:
        checks["filter"] = partial(models.relevance_filter, settings.recall.filter)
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


async def _plugins(home: Home) -> Results:
    from bot.api.loading import load

    for name in dict.fromkeys(home.settings.plugins):
        _, problems = load([name])
        yield ("problem", problems[0]) if problems else ("fine", Text("doctor.loads", name=name))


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
