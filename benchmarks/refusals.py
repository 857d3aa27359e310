"""What it costs to refuse an upload that is past a limit. It needs Linux.

python -m benchmarks.refusals

The figures are those of the importing process, and include its start-up.
"""

import asyncio
import multiprocessing
import os
import re
import tempfile
from contextlib import suppress
from pathlib import Path

from bot.chat import Upload
from tests.harness import GM, Game, Home, ScriptedModel
from tests.support.bombs import BOMBS


def peak_mib(process):
    with suppress(OSError, TypeError):  # It may have just ended.
        status = Path(f"/proc/{process.pid}/status").read_text()
        return int(re.search(r"VmHWM:\s*(\d+)", status)[1]) // 1024
    return 0


async def measure(game, label, data, expected):
    async def fetch(_):
        return data

    used, peak = sum(os.times()[2:4]), 0
    answer = asyncio.create_task(game.say("/rp library import", GM, upload=Upload("x", 0, fetch)))
    while not answer.done():
        await asyncio.sleep(0.005)
        peak = max([peak, *map(peak_mib, multiprocessing.active_children())])
    seconds = sum(os.times()[2:4]) - used
    print(f"{label:34} {len(data) // 1000:7,} kB {seconds:5.2f} s of CPU {peak:4} MiB", flush=True)
    assert expected in answer.result()[0], answer.result()


async def main():
    with tempfile.TemporaryDirectory() as folder:
        async with ScriptedModel() as model:
            home = Home(Path(folder))
            home.configure(model={"base_url": model.url, "name": "scripted"})
            game = Game(home)
            await measure(game, "an empty file", b"", "")
            for label, (make, expected) in BOMBS.items():
                await measure(game, label, make(), expected)
            await game.stop()


if __name__ == "__main__":
    asyncio.run(main())
