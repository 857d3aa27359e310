"""Which parts of a world reach the model."""

import re

import pytest

from bot.library import documents
from bot.text.words import Words

ENTRIES = {
    "law": ("constant: true", "<law>"),
    "capital": ("keys: [王都]\naliases: [首都]\nsecondaryKeys: [皇宫]", "<capital> by the river"),
    "river": ("keywords: [river]\npriority: 5", "<river> feeds the marsh"),
    "marsh": ("keys: [marsh]\npriority: 9", "<marsh> drains the river"),
    "ruin": ("keys: [ruin]\nenabled: false", "<ruin>"),
    "tome": ("keys: [tome]\npriority: 99", "<tome> " + "word " * 200),
}


@pytest.fixture
def sent(home, game, model):
    async def play(*lines, budgets=""):
        home.write("worlds/w/WORLD.md", "<core>")
        for name, (fields, body) in ENTRIES.items():
            home.write(f"worlds/w/entries/deep/{name}.md", f"---\n{fields}\n---\n{body}")
        home.write("personas/g.yaml", f"name: Guide\nworlds: w\nbudgets: {{{budgets}}}")
        await game.rp("use g")
        for line in lines:
            await game.say(line, mentions_bot=True)
        return " ".join(re.findall(rf"<(core|{'|'.join(ENTRIES)})>", model.prompt))

    return play


@pytest.mark.parametrize(
    ("line", "budgets", "expected"),
    [
        ("hello", "", "core law"),
        ("我们去王都吧", "", "core law capital river"),
        ("首都在哪", "recursiveDepth: 0", "core law capital"),
        ("王都", "recursiveDepth: 9", "core law capital river marsh"),
        ("皇宫 and the RIVER", "recursiveDepth: 0", "core law river capital"),
        ("the ruin by the riverside", "", "core law"),
        ("river, marsh", "", "core law marsh river"),
        ("river, marsh", "maxEntries: '2'", "core law marsh"),
        ("a tome in the marsh", "worldEntries: 50, recursiveDepth: 0", "core law marsh"),
        ("marsh", "worldCore: 0, recursiveDepth: 0", "law marsh"),
        ("marsh", "worldEntries: 0", "core"),
        ("marsh", "maxEntries: 0", "core"),
        ("marsh", "contextTotal: 5", "core law"),
        ("marsh", "contextTotal: 0", ""),
    ],
)
async def test_entries_are_chosen_within_the_budgets(sent, line, budgets, expected):
    assert await sent(line, budgets=budgets) == expected


@pytest.mark.parametrize(("recent", "expected"), [(3, "core law tome"), (2, "core law")])
async def test_only_recent_messages_are_scanned(sent, recent, expected):
    assert await sent("a tome", "and?", budgets=f"recentMessages: {recent}") == expected


async def test_constants_are_in_the_cached_prefix_and_hits_are_not(sent, model, game):
    await sent("a tome in the marsh", budgets="worldEntries: 50")
    assert "<law>" in model.messages[0]["content"] and "<marsh>" in model.messages[-1]["content"]
    report = await game.rp("inspect world")
    assert "marsh (marsh): the talk mentions marsh; sent" in report
    assert "river (river): another entry mentions river; sent" in report
    assert "tome (tome): the talk mentions tome; left out, as it does not fit" in report


async def test_bodies_are_read_only_on_a_hit(sent, monkeypatch):
    read, original = [], documents.read_text
    monkeypatch.setattr(documents, "read_text", lambda path: read.append(path) or original(path))
    await sent("a tome")
    assert sorted(path.stem for path in read if "entries" in path.parts) == ["law", "tome"]


@pytest.mark.parametrize(
    ("key", "text", "found"),
    [
        ("王都", "我们去王都吧", True),
        ("AI", "Maine", False),
        ("#hello", "say #hello", True),
        ("AI", "这个AI很强", True),
        ("C++", "I like c++.", True),
        ("tide road", "the Tide\nRoad", True),
        ("кот", "который", False),
        ("ミラ", "ミラさん", True),
        ("O'Neil", "ask o’neil", True),
        (" ", "any thing", False),
    ],
)
def test_word_boundaries(key, text, found):
    assert bool(Words([key]).find(text)) is found


async def test_entries_past_the_budget_are_not_read(home, game, model, monkeypatch):
    home.write("worlds/w/WORLD.md", "---\nstyle: tavern\nbudgetPercent: 1\n---\n")
    for n in range(50):
        home.write(f"worlds/w/entries/{n}.md", "---\nkeys: [tide]\n---\n" + "word " * 500)
    home.write("personas/g.yaml", "name: Guide\nworlds: w")
    await game.rp("use g")
    read, read_body = [], documents.read_body
    monkeypatch.setattr(documents, "read_body", lambda path: read.append(path) or read_body(path))
    await game.say("Guide, the tide?")
    assert len(read) == 1 and "word" not in model.prompt.split()
