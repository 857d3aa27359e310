"""What one channel's excess costs the others: `python -m benchmarks.neighbours`.

A QQ group plays a turn every 50 ms against a model that answers at once, while another group does
something heavy in the same real process. The figures are the first group's waits for a reply.
"""

import asyncio
import json
import statistics
import time

from benchmarks.serving import OWNER, PLAYER, playing
from tests.support.story_files import chat, replied, said

_BYSTANDERS = 1
_SECONDS = 5
_WARM_UP_TURNS = 400  # Until the story has outgrown its prompt, and recall has been loaded.
_MESSAGES = 100_000
_LINE = "The ferry leaves at dawn, and nobody on the quay will say who paid for it. " * 4


async def nothing(bot, group):
    await asyncio.sleep(_SECONDS)


async def flood(bot, group):
    """2,000 messages a second, each of which calls her."""
    for _ in range(_SECONDS * 100):
        for _ in range(20):
            await bot.qq.group_message(group, PLAYER, "Ann, again!")
        await asyncio.sleep(0.01)
    await asyncio.sleep(_SECONDS)
    return f"said it was busy {sum('busy' in text for text in bot.qq.texts(group))} time(s)"


async def _timed(*steps):
    started, answers = time.perf_counter(), [await step for step in steps]
    return f"{time.perf_counter() - started:.0f} s: {answers[0][:40]!r}"


async def _import(bot, group, name, data):
    await bot.qq.group_message(group, OWNER, [await bot.qq.file(name, data)], role="owner")
    started = time.perf_counter()
    answer = await bot.command(group, "import")
    assert "✓" in answer, answer
    return f"{len(data) / 2**20:.0f} MiB in {time.perf_counter() - started:.0f} s"


async def huge_chat(bot, group):
    return await _import(bot, group, "long.jsonl", _CHAT)


async def its_search(bot, group):
    """The first search of that chat, which has to index it."""
    await bot.command(group, "story resume long")
    return await _timed(bot.command(group, "recall ferry"))


async def its_export(bot, group):
    return await _timed(bot.command(group, "story export jsonl"))


async def huge_book(bot, group):
    return await _import(bot, group, "atlas.json", _BOOK)


async def its_reading(bot, group):
    """That book is read when a story first uses it."""
    await bot.command(group, "story new")
    return await _timed(bot.command(group, "story world atlas"), bot.turn(group))


async def slow_regex(bot, group):
    """Twenty keys that each backtrack for ever, on every turn."""
    await bot.command(group, "use slow")
    until, turns = time.perf_counter() + _SECONDS, []
    while time.perf_counter() < until:
        turns.append(await bot.turn(group, "Slow, " + "a" * 60 + "!"))
    return f"its own turns took {statistics.median(turns) * 1000:.0f} ms"


def _book(keys):
    entries = {n: {"uid": n, "key": [key], "content": _LINE} for n, key in enumerate(keys)}
    return json.dumps({"entries": entries}).encode()


def _furnish(home):
    home.write("personas/slow.yaml", "name: Slow\nprompt: A clerk.\nworlds: [tar]\n")
    home.write("worlds/tar/WORLD.md", "A pit.")
    for n in range(20):
        home.write(f"worlds/tar/entries/{n}.md", f"---\nkeys: ['/(a|aa)+[b{n}]/']\n---\nTar.")


_CHAT = chat(*((said, replied)[n % 2](f"{n}. {_LINE}") for n in range(_MESSAGES)))
_BOOK = _book(f"place {n}" for n in range(_MESSAGES // 10))
_EXCESSES = {  # Each with its group.
    nothing: 2,
    slow_regex: 3,
    **dict.fromkeys((huge_chat, its_search, its_export), 4),
    **dict.fromkeys((huge_book, its_reading), 5),
    flood: 6,
}


async def main():
    async with playing(_furnish) as bot:
        await bot.command(_BYSTANDERS, "use ann")
        for _ in range(_WARM_UP_TURNS):
            await bot.turn(_BYSTANDERS)
        for excess, group in _EXCESSES.items():
            await bot.command(group, "use ann")
            going_on, waits = asyncio.create_task(excess(bot, group)), []
            while not going_on.done():
                waits.append(await bot.turn(_BYSTANDERS) * 1000)
                await asyncio.sleep(0.05)
            median, high = statistics.median(waits), sorted(waits)[len(waits) * 95 // 100]
            figures = f"median {median:4.0f} ms, 95% {high:4.0f}, worst {max(waits):5.0f}"
            print(f"{excess.__name__:11} {figures}  {going_on.result() or ''}", flush=True)


if __name__ == "__main__":
    asyncio.run(main())
