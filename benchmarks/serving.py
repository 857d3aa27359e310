"""A home for benchmarks that play through a real `talekeep run`."""

import contextlib
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

from tests.harness import Home, Server, free_port
from tests.rig.model import ModelServer
from tests.rig.onebot import OneBot
from tests.support.proposals import PROSE, change, finalized

OWNER, PLAYER = 1, 2
_PATIENCE_SECONDS = 600
_TOKEN = "rig-token"


def furnish(home, model):
    """Defaults, but for the rate limit and the send gap. Returns a QQ client, not yet connected."""
    port = free_port()
    home.write(".env", f"ONEBOT_TOKEN={_TOKEN}\nDISCORD_TOKEN={_TOKEN}\n")
    home.write("personas/ann.yaml", "name: Ann\nprompt: A baker.\n")
    home.write("personas/bea.yaml", "name: Bea\nprompt: A sailor.\n")
    home.configure(
        model={"base_url": model.url, "name": "scripted"},
        onebot={"port": port, "send_gap_seconds": 0},
        limits={"player_turns_per_minute": 0},
    )
    return OneBot(f"ws://127.0.0.1:{port}/onebot/v11/ws", _TOKEN)


@dataclass
class Playing:
    server: Server
    model: ModelServer
    qq: OneBot

    async def command(self, group, words):
        await self.qq.group_message(group, OWNER, f"/rp {words}", role="owner")
        return await self._next(group, lambda text: not text.startswith("Ann's time"))

    async def turn(self, group, text="Ann, what is fresh today?"):
        """The seconds until the reply."""
        started = time.perf_counter()
        await self.qq.group_message(group, PLAYER, text)
        await self._next(group, PROSE.__eq__)
        return time.perf_counter() - started

    async def _next(self, group, is_wanted):
        while not is_wanted(text := (await self.qq.next_in_group(group, _PATIENCE_SECONDS)).text):
            pass
        return text


@contextlib.asynccontextmanager
async def playing(furnish_further=lambda home: None):
    """On QQ, with a model that answers at once and changes the state on every turn."""
    with tempfile.TemporaryDirectory() as folder:
        home = Home(Path(folder))
        server = Server(home)
        async with ModelServer(lambda _: finalized(change("inventory.time", time.time()))) as model:
            qq = furnish(home, model)
            furnish_further(home)
            try:
                await server.start()
                async with qq:
                    yield Playing(server, model, qq)
            finally:
                await server.kill()
