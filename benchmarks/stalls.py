"""The longest that one hostile message, card or reply keeps the event loop, in a whole turn.

python -m benchmarks.stalls [NAME ...]
"""

import asyncio
import dataclasses
import json
import logging
import sys
import tempfile
import time
from pathlib import Path
from unittest.mock import patch

from bot.app.runtime import quiet_the_collector
from bot.story.proposal import TOOL_NAME
from tests.fuzz.parsers import MESSAGE, REPLY
from tests.harness import TAVERN, Game, Home, ScriptedModel
from tests.support.story_files import bring

MARKS = "\u0316\u0301"
LONG = REPLY - 1000


def filled(piece, length):
    return piece * (length // len(piece))


def with_quotes(prose, quote):
    """Has as many quotations as a proposal may, of which none is in the turn."""
    events = [
        {"summary": f"Event {n}.", "quote": [f"{quote} {n} x{m}" for m in range(10)]}
        for n in range(20)
    ]
    call = {"name": TOOL_NAME, "arguments": {"events": events}}
    return f"{prose}\n<tool_call>{json.dumps(call, ensure_ascii=False)}</tool_call>"


# Each has the card's fields, what the player says, and what the model answers.
CASES = {
    "nothing odd": ({}, "Hello.", "Evening."),
    "message: marks": ({}, filled(MARKS, MESSAGE), "Evening."),
    "message: ligatures": ({}, filled("\ufdfa", MESSAGE), "Evening."),
    "reply: fenced blanks": ({}, "", '```json\n{"a": 1' + " " * LONG + "}\n```"),
    "reply: open brackets": ({}, "", '{"a":' + "[{" * 100 + "a" * 19_000),
    "reply: marks": ({}, "", "a" + filled(MARKS, LONG)),
    "reply: tags": ({}, "", filled("<b>a", LONG)),
    "reply: labels": ({}, "", filled("é:\n", LONG)),
    "reply: 200 quotations": ({}, "", with_quotes(filled("a *b* ", 4000), "a b... b a...")),
    "reply: the same, at length": ({}, "", with_quotes(filled("a *b* ", 180_000), "a b... b a...")),
    "reply: long quotations": ({}, "", with_quotes("a *b* c", filled("a*", 900))),
    "card: marks": (
        {"description": filled(MARKS, 500_000), "tags": [filled(MARKS, 10**5)]},
        "",
        "A.",
    ),
    "card: macros": ({"description": filled("{{random:a,b}}{{roll:999d6}}", 2 * 10**6)}, "", "A."),
    "card: a greeting of tags": ({"first_mes": filled("<b>a", 2 * 10**6)}, "", "A."),
    "card: examples": ({"mes_example": filled("<START>\na: b\n", 2 * 10**6)}, "", "A."),
    "card: nested keys": (
        {
            "character_book": {
                "entries": [{"keys": ["a" * n], "content": "B."} for n in range(1, 2000)]
            }
        },
        filled("a", MESSAGE),
        "A.",
    ),
}


async def longest_hold(work):
    """Gives the CPU time of the bot's longest step on the loop, and that of the whole process."""
    run, holds, started = asyncio.Handle._run, [], time.process_time()

    def timed(handle):
        task = getattr(handle._callback, "__self__", None)
        is_the_model = isinstance(task, asyncio.Task) and "RequestHandler" in repr(task.get_coro())
        before = time.thread_time()
        run(handle)
        holds.append(0 if is_the_model else time.thread_time() - before)

    with patch.object(asyncio.Handle, "_run", timed):
        await asyncio.create_task(work)
    return max(holds), time.process_time() - started


async def play(game, persona, said):
    place = dataclasses.replace(TAVERN, channel=f"test:{persona}")
    await game.rp(f"use {persona}", at=place)
    for line in (said, "and then?"):
        await game.say(f"{persona}, {line}", at=place)
    assert game.stage.table(place).story.view.messages >= 2


async def main():
    with tempfile.TemporaryDirectory() as folder:
        async with ScriptedModel() as model:
            home = Home(Path(folder))
            home.configure(model={"base_url": model.url, "name": "scripted", "state": "inline"})
            home.configure(limits={"player_turns_per_minute": 0})
            game = Game(home)
            await play(game, "mira", "hello.")  # The first turn imports what it needs.
            quiet_the_collector()
            for number, (name, (fields, said, reply)) in enumerate(CASES.items()):
                if name in (sys.argv[1:] or CASES):
                    card = {
                        "name": f"Zal{number}",
                        "description": "A.",
                        "first_mes": "Hi.",
                    } | fields
                    outcome = await bring(
                        game, json.dumps(card).encode(), "card.json", resume=False
                    )
                    assert outcome.id, outcome.as_json("en")
                    model.will(reply)
                    hold, total = await longest_hold(play(game, outcome.id, said))
                    print(f"{name:28} {hold * 1000:5.0f} ms at once, {total:5.2f} s in all")
            await game.stop()


if __name__ == "__main__":
    logging.disable(logging.WARNING)  # Most of these turns have no proposal.
    asyncio.run(main())
