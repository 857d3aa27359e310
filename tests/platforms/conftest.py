import asyncio
import contextlib

import pytest

from bot.app.platforms import Platforms
from bot.commands.dispatcher import Dispatcher
from bot.settings.home import load_home
from tests.rig.official_qq import SECRET, OfficialQQ


@pytest.fixture
async def official(home):
    home.write("personas/ann.yaml", "name: Ann\nprompt: A baker with shoulder-length hair.\n")
    home.write(".env", (home.folder / ".env").read_text() + f"QQ_APP_SECRET={SECRET}\n")
    async with OfficialQQ() as standin:
        home.configure(official_qq=standin.settings)
        yield standin


@pytest.fixture
async def serve(home, game):
    """Runs the configured adapters in this process, which is quicker than starting another."""
    async with contextlib.AsyncExitStack() as running:

        async def stop(task):
            task.cancel()
            await asyncio.wait([task])

        async def serve():
            await running.aclose()
            await game.start()
            platforms = Platforms(load_home(home.folder), Dispatcher(game.stage))
            running.push_async_callback(stop, asyncio.create_task(platforms.serve()))
            await game.stage.recover()
            return platforms

        yield serve
