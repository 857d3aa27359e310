"""How long each move takes in a story of 10,000 entries: `python -m benchmarks.moves`.

Timed from the command until its answer, its new reply and its writes are done. The model answers
at once.
"""

import asyncio
import statistics
import tempfile
import time
from collections import defaultdict
from contextlib import AsyncExitStack
from pathlib import Path

from benchmarks.long_story import DATABASE, PLACE, build
from bot.api.wiring import open_services
from bot.app.runtime import quiet_the_collector
from bot.chat import Capabilities, Incoming, Person, Platform
from bot.commands.dispatcher import Dispatcher
from bot.library.catalog import Library
from bot.play.stage import Stage
from bot.settings import Settings
from bot.settings.home import Home
from bot.storage.ledger import new_id
from tests.rig.model import ModelServer
from tests.rig.responders import finalized

TURNS = 3330
ROUNDS = 9
GM = Person("gm", "GM", moderator=True)


class Silent(Platform):
    name = PLACE.platform
    capabilities = Capabilities(actions=True, edits=True)

    async def deliver(self, message, progress):
        progress.ids[:] = ["part"] if message.text else []


async def main(folder):
    await build(folder, TURNS)
    times = defaultdict(list)
    async with AsyncExitStack() as stack:
        server = await stack.enter_async_context(ModelServer(lambda body: finalized(body, "Hm.")))
        model = {"base_url": server.url, "name": "instant", "summaries": False}
        settings = {"database": DATABASE, "model": model, "limits": {"player_turns_per_minute": 0}}
        home = Home(folder, Settings.model_validate(settings), {}, [])
        stage = Stage(await stack.enter_async_context(open_services(home, Library(folder))))
        stage.attach(Silent())
        quiet_the_collector()

        async def run(name, command, expected):
            answers = []

            async def respond(response):
                answers.append(response.text)

            started, text = time.perf_counter(), f"/rp {command}"
            await Dispatcher(stage).receive(Incoming(PLACE, new_id(), GM, text, text), respond)
            await stage.settled(PLACE)
            times[name].append((time.perf_counter() - started) * 1000)
            assert expected in answers[0], answers

        async with stage.at(PLACE) as table:
            tip, length = table.story.head, table.story.length
        for number in range(ROUNDS):
            await run("retry", "retry", "again")
            await run("swipe", "swipe 1", "Reply 1")
            await run("turn edit", "turn edit She nods.", "Rewritten")
            await run("undo", "undo", "undone")
            await run("tree (drawing)", "tree", "here")
            await run("tree <n>", f"tree {1000 * (number + 1) + 17 * number}", "now at")
            await run("tree <n>", f"tree {tip}", "now at")
            await run("story clone", "story clone", "copy")
            await run("story resume", "story resume 1", "goes on")
    print(f"{length} entries")
    for name, taken in times.items():
        print(f"{name:16} median {statistics.median(taken):4.0f} ms, worst {max(taken):4.0f} ms")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        asyncio.run(main(Path(temporary).resolve()))
