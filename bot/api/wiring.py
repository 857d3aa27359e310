"""Opening what every table shares."""

from collections.abc import AsyncIterator
from contextlib import AbstractAsyncContextManager, AsyncExitStack, aclosing, asynccontextmanager
from pathlib import Path

from bot.api.loading import with_plugins
from bot.library.catalog import Library
from bot.llm.embedded.runner import embedded_model
from bot.llm.runner import ModelRunner
from bot.metering.media import MediaModels
from bot.metering.meter import Meter
from bot.play.services import Services
from bot.recall.service import open_recall
from bot.sandbox.pool import Sandbox
from bot.settings.home import Home
from bot.settings.models import ModelSettings
from bot.storage.database import Database, open_database


@asynccontextmanager
async def open_services(
    home: Home, library: Library, weights: Path | None = None
) -> AsyncIterator[Services]:
    settings = home.settings
    async with (
        open_database(settings.database, home.folder) as database,
        _open_meter(home, database, weights) as meter,
        open_recall(settings, database, home.secret, home.folder, meter) as recall,
        aclosing(Sandbox()) as sandbox,
        aclosing(MediaModels(home, meter)) as media,
    ):
        yield with_plugins(
            Services(settings, database, library, meter, recall, sandbox=sandbox, media=media)
        )


@asynccontextmanager
async def _open_meter(home: Home, database: Database, weights: Path | None) -> AsyncIterator[Meter]:
    async with AsyncExitStack() as stack:
        clients = {
            name: await stack.enter_async_context(_client(home, settings, weights))
            for name, settings in home.settings.all_models.items()
        }
        yield await stack.enter_async_context(aclosing(Meter(home.settings, database, clients)))


def _client(
    home: Home, settings: ModelSettings, weights: Path | None
) -> AbstractAsyncContextManager[ModelRunner]:
    if weights and not settings.base_url:
        return embedded_model(settings, weights, home.data / "embedded.log")
    key = home.secret(settings.api_key_env) if settings.api_key_env else ""
    return aclosing(ModelRunner(settings, key))
