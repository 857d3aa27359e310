"""What an imported card's lore may take of the context, and what is said when some is left out."""

import json
import re

import pytest

from bot.library.first_names import first_name
from bot.text import tokens
from tests.harness import LIN, PRIVATE
from tests.support.tavern import add, book, card, entry


def constants(count, size):
    text = "字" * size
    return [entry(f"c{n}", constant=True, content=text, order=100 - n) for n in range(count)]


@pytest.fixture(autouse=True)
def usual_context(home):
    home.configure(model={"context_tokens": 16000})


@pytest.fixture
def fired(game, model):
    async def say(text):
        await game.say(text, mentions_bot=True)
        return sorted(re.findall(r"\[\[(\w+)\]\]", model.prompt))

    return say


async def test_a_cards_constants_leave_the_share_to_keyed_entries(home, game, fired):
    await add(home, card(character_book=book(*constants(8, 1050), entry("inn", "inn"))))
    assert "lore" not in await game.rp("use ann")
    assert await fired("To the inn.") == [*(f"c{n}" for n in range(8)), "inn"]


async def test_what_finds_no_room_is_named_and_the_advice_works(home, game, model, fired):
    lore = book(*constants(6, 3000), entry("small", constant=True, order=1))
    home.write("ann.json", json.dumps(card(character_book=lore)))
    for answer in ((await home.cli("import", "ann.json"))[1], await game.rp("use ann")):
        assert "no room for this lore" in answer and ": c3, c4, c5. " in answer
    assert await fired("Hello.") == ["c0", "c1", "c2", "small"]
    assert tokens.estimate(model.prompt) < 14000 and "Hello." in model.prompt
    assert "raise model.context_tokens" in await game.rp("inspect world c4")

    home.configure(model={"context_tokens": int(re.search(r"yaml to (\d+)", answer)[1])})
    await game.start()
    assert "no room" not in await game.rp("use ann")
    assert len(await fired("Hello again.")) == 7


async def test_constants_that_fill_the_context_leave_room_for_the_talk(home, game, model):
    keyed = [entry(f"k{n}", "inn", content="字" * 40) for n in range(40)]
    await add(home, card(character_book=book(*constants(130, 100), *keyed)))
    await game.rp("use ann")
    await game.rp("story note " + "字" * 3000)
    for number in range(3):
        await game.say(f"Ann, to the inn for time {number}. " + "And on we go. " * 30)
    assert "time 1." in model.prompt and "time 2." in model.prompt
    assert tokens.estimate(model.prompt + json.dumps(model.requests[-1].body["tools"])) < 14000


async def test_a_newcomer_to_the_cast_is_weighed_too(home, game):
    await add(home, card(character_book=book(*constants(4, 3000))))
    await game.rp("use default")
    assert ": c3. " in await game.rp("cast add ann")


async def test_a_private_chat_is_not_told_the_names_of_the_operators_entries(home, game):
    await add(home, card(character_book=book(*constants(5, 3000))))
    assert ": 2 of its entries. " in await game.rp("use ann", LIN, PRIVATE)


async def test_a_moderator_raises_an_attached_books_share(home, game, fired):
    home.write("atlas.json", json.dumps(book(*constants(3, 1500))))
    fix = "/rp library edit atlas budgetPercent 100"
    assert f": c2. To give the book more: {fix}" in (await home.cli("import", "atlas.json"))[1]
    await game.rp("use default")
    assert fix in await game.rp("story world atlas")
    assert await fired("Hello.") == ["c0", "c1"]
    assert "budgetPercent: 100" in await game.rp(fix.removeprefix("/rp "))
    assert await fired("Hello.") == ["c0", "c1", "c2"]
    assert "budgetPercent: 25" in await game.rp("library edit atlas 预算 -")


async def test_a_worlds_settings_are_listed_and_checked(home, game):
    await add(home, book(entry("a", "a")), "atlas.json")
    assert "scanDepth: 6" in await game.rp("library edit atlas settings scan_depth: ６")
    assert "wholeWords: false" in await game.rp("library edit atlas wholeWords=no")
    assert "from 1 to 100" in await game.rp("library edit atlas budgetPercent 400")
    assert "yes or no" in await game.rp("library edit atlas includeNames perhaps")
    assert "no such setting" in await game.rp("library edit atlas settings colour red")
    assert "imported books" in await game.rp("library edit astra budgetPercent 50")
    listed = await game.rp("library edit atlas settings")
    assert "budgetPercent: 25\n• scanDepth: 6" in listed and "wholeWords: false" in listed
    assert "Saved" not in await game.rp("library edit atlas budgetPercent 50", LIN)


@pytest.mark.parametrize(
    ("name", "first"),
    [
        ("Oswin Marsh", "oswin"),
        ("Dr. Elena Voss", "elena"),
        ("Seraphina, the Guardian", "seraphina"),
        ("奥斯温·马什", "奥斯温"),
        ("Will Turner", ""),
        ("The Lighthouse", ""),
        ("Lighthouse Keeper", ""),
        ("Mira's Tavern", ""),
    ],
)
def test_first_names(name, first):
    assert first_name(name, "奥斯温 keeps the lighthouse on the point.") == first


async def test_a_first_name_calls_a_card_unless_two_of_the_cast_have_it(home, game):
    await add(home, card("Oswin Marsh"))
    await add(home, card("Oswin Reed"))
    await game.rp("use oswin-marsh")
    assert await game.say("Oswin, hello") == ["Reply 1."]
    assert await game.say("The marsh is wet.") == []
    await game.rp("cast add oswin-reed")
    assert await game.say("Oswin, hello") == []
    assert len(await game.say("Oswin Reed, hello")) == 1
