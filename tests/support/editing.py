"""A library with one imported thing of each kind, each with fields that no editor shows."""

import json

from bot.chat import Upload
from tests.support.presets import preset, prompt
from tests.support.tavern import add, book, card, constant, entry

SCRIPT = {"scriptName": "Hide", "findRegex": "/<x>.*?<\\/x>/g", "replaceString": "", "odd": [1]}
SCRIPT |= {"placement": [2, 6], "markdownOnly": True}
FILES = {
    "ann.json": card(
        description="A baker.",
        first_mes="Hello, {{user}}.",
        alternate_greetings=["Evening.", "Morning."],
        creator="Someone",
        extensions={"fav": True, "regex_scripts": [SCRIPT]},
    ),
    "fen.json": book(
        entry(
            "Mill",
            "mill",
            content="Near the ferry.",
            automationId="m1",
            triggers=["normal", "quiet"],
        ),
        entry("Ferry", "ferry", content="It sank.", displayIndex=7),
        entry("Bell", "bell", keysecondary=["night"], selectiveLogic=0),
        constant("Tide", "It turns at dawn."),
        token_budget=777,
    ),
    "night.json": preset(
        prompt("main", odd="kept"),
        "charDescription",
        "style",
        "chatHistory",
        temperature=0.8,
        bias_preset_selected="Anti",
        extensions={"other": {"a": 1}, "regex_scripts": [SCRIPT]},
    ),
    "hud.json": [SCRIPT, SCRIPT | {"scriptName": "Second"}],
}


async def stock(library):
    for name, data in FILES.items():
        outcome = await add(library, json.dumps(data).encode(), name)
        assert not outcome.error


def upload(data, name="face.png"):
    async def fetch(_):
        return data

    return Upload(name, len(data), fetch)
