"""Invented books and chats, with the entries that SillyTavern 1.19.0 activated for them."""

import json
import re
from pathlib import Path

import pytest

from bot.chat import Person
from bot.library.catalog import Library
from bot.library.lore.engine import LoreSelection
from bot.library.lore.records import Chat
from bot.library.persona import default_persona
from tests.support import tavern

LINES = (Path(__file__).parents[1] / "data/lore-cases.jsonl").read_text("utf-8").splitlines()
CASES = {case["id"]: case for case in map(json.loads, LINES)}
PLAYER = Person("test:20001", "Player20001")


def marks(text):
    return sorted(map(int, re.findall(r"\[\[E(\d+)\]\]", text)))


async def test_every_case_agrees(empty_home):
    library, persona, disagreements = Library(empty_home.folder), default_persona("en"), []
    async with tavern.importing_assets(library) as add:
        ids = [(await add(json.dumps(c["book"]).encode(), c["id"])).id for c in CASES.values()]
    for world_id, case in zip(ids, CASES.values(), strict=True):
        messages, timers = [], {}
        for number, turn in enumerate(case["turns"]):
            messages.insert(0, (PLAYER.name, turn["user"]))
            lore = LoreSelection([library.world(world_id)], persona.budgets, 10**6, 10**6)
            hits = lore.trigger(Chat(persona, messages, len(messages), 1, timers), 10**6)
            if (active := marks(" ".join(hit.text for hit in hits))) != turn["active"]:
                disagreements.append((case["id"], number, active, turn["active"]))
            messages.insert(0, ("Mira", turn["reply"]))
            timers = lore.timers
    assert len(ids) == 183 and disagreements == []


@pytest.mark.parametrize("feature", ["sticky", "cooldown", "delay", "key_regex_buffer", "group"])
async def test_a_case_agrees_in_play_across_restarts(home, game, model, feature):
    case = next(case for case in CASES.values() if feature in case["features"])
    await tavern.add(home, case["book"], "book.json")
    home.write("personas/m.yaml", "name: Mira\nworlds: book")
    await game.rp("use m")
    for turn in case["turns"]:
        model.will(turn["reply"])
        await game.say(turn["user"], PLAYER, mentions_bot=True)
        assert marks(model.prompt) == turn["active"]
        await game.start()
