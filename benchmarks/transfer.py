"""Importing 200 cards and a 100,000-message chat, and what an upload costs other channels."""

import asyncio
import base64
import io
import json
import os
import random
import statistics
import tempfile
import time
from pathlib import Path

from PIL import Image
from PIL.PngImagePlugin import PngInfo

from bot.app.runtime import quiet_the_collector
from bot.chat import Upload
from tests.harness import CELLAR, GM, Game, Home, ScriptedModel
from tests.support.story_files import chat, replied, said

CARDS, MESSAGES = 200, 100_000
PROSE = "The lamps of the harbour come on one by one, and the tide turns. "


def card(number):
    """A portrait of noise, which does not compress: about 720 kB, with 20 lore entries."""
    entries = [{"keys": [f"key{n}"], "content": PROSE * 5, "enabled": True} for n in range(20)]
    data = {"name": f"Keeper {number}", "description": PROSE * 40, "first_mes": PROSE * 5}
    whole = {"spec": "chara_card_v2", "data": data | {"character_book": {"entries": entries}}}
    chunks, output = PngInfo(), io.BytesIO()
    chunks.add_text("chara", base64.b64encode(json.dumps(whole).encode()).decode())
    picture = Image.frombytes("RGB", (400, 600), random.Random(number).randbytes(720_000))
    picture.save(output, "PNG", pnginfo=chunks, compress_level=0)
    return output.getvalue()


async def timed(label, home, *arguments):
    start, used = time.perf_counter(), sum(os.times()[2:4])
    code, output = await home.cli(*arguments)
    assert code == 0, output
    print(f"{label}: {time.perf_counter() - start:.1f} s, CPU {sum(os.times()[2:4]) - used:.1f} s")
    return output


async def beside_an_upload(home, data):
    async def fetch(_):
        return data

    game, waits = Game(home), []
    await game.rp("use mira", at=CELLAR)
    quiet_the_collector()
    importing = asyncio.create_task(game.post("/rp import", GM, upload=Upload("a", 0, fetch)))
    while not importing.done():
        start = time.perf_counter()
        await game.say("Mira, hello", at=CELLAR)
        waits.append((time.perf_counter() - start) * 1000)
        await asyncio.sleep(0.1)
    await game.stop()
    print(f"a turn beside the upload: {statistics.median(waits):.0f} ms, at worst {max(waits):.0f}")


async def main(folder):
    home = Home(folder)
    lines = (
        (said if n % 2 else replied)(f"{n} {PROSE * 3}", send_date=1_700_000_000_000 + n * 1000)
        for n in range(MESSAGES)
    )
    data = home.write("long.jsonl", chat(*lines)).read_bytes()
    for number in range(CARDS):
        home.write(f"cards/{number}.png", card(number))
    (story,) = json.loads(await timed("the chat", home, "import", "long.jsonl", "--json"))
    await timed("the chat again", home, "import", "long.jsonl")
    await timed("the chat as a page", home, "export", story["id"])
    async with ScriptedModel() as model:
        endpoint = {"base_url": model.url, "name": "scripted", "state": "off", "summaries": False}
        home.configure(model=endpoint, limits={"player_turns_per_minute": 0})
        await beside_an_upload(home, data)
    await timed("the cards", home, "import", "cards")
    await timed("the cards again", home, "import", "cards")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        asyncio.run(main(Path(scratch)))
