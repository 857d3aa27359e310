"""A server's own library, and editing it from the chat."""

import shutil

import pytest

from bot.chat import Place, Upload
from tests.harness import CELLAR, GM, LIN, TAVERN, until
from tests.support.tavern import add, book, card, entry, png

ELSEWHERE = Place("test", "test:other", "test:other")


async def prompt(game, model, text="hello", at=TAVERN):
    await game.say(text, at=at, mentions_bot=True)
    return model.prompt


@pytest.mark.usefixtures("engine")
async def test_an_upload_is_one_servers_and_lives_in_the_database(home, game, model):
    home.write("personas/ann.yaml", "name: Ann\nprompt: the operator's")
    await game.rp("list")
    await add(game.stage.table(TAVERN).library, png(chara=card(description="the server's")))
    await game.stop()
    shutil.rmtree(home.folder / "data/cache")
    for place, whose in ((CELLAR, "the server's"), (ELSEWHERE, "the operator's")):
        await game.rp("use ann", at=place)
        assert whose in await prompt(game, model, at=place)
    assert "Only the operator" in await game.rp("library remove ann", at=ELSEWHERE)
    await game.rp("library remove ann")
    assert "the operator's" in await prompt(game, model, at=CELLAR)
    assert home.query("SELECT path FROM assets") == []


async def test_an_edit_holds_at_once_and_leaves_the_operators_files_alone(home, game, model):
    path = home.write(
        "personas/Ann Lee.yaml", "name: Ann\nnick_name: [A1]\nprompt: old\nexamples: e.md"
    )
    home.write("personas/e.md", "sample talk")
    await game.rp("use Ann Lee")
    assert "moderator" in await game.rp("library edit Ann 昵称 x", LIN)
    await game.rp("library edit Ann 昵称 Crumb，小安")
    await game.rp("library edit Ann prompt new\n<!-- notes -->")
    assert await game.say("小安你好") and not await game.say("A1?")
    assert "new\n<!-- notes -->" in model.prompt and "sample talk" in model.prompt
    assert "old" not in model.prompt.split() and "old" in path.read_text()
    assert "Crumb" not in await game.rp("list", at=ELSEWHERE) + await game.rp("validate")


async def test_entries_are_edited_and_added(home, game, model):
    await add(home, card(character_book=book(entry("Rye", "rye", sticky=9))))
    await game.rp("use ann")
    assert "[[Rye]]" in await prompt(game, model, "rye")
    assert "[[Rye]]" in await game.rp("library edit ann-lore rye")
    await game.rp('library edit ann-lore Rye {"keys": "/o{1,2}t/, oats", "text": "[[Oat]]"}')
    assert "[[" not in await prompt(game, model)
    assert "needs keys" in await game.rp("library edit ann-lore new just text")
    await game.rp(
        'library edit ann-lore new {"name": "../Mill", "keys": "mill", "text": "[[Mill]]"}'
    )
    assert "[[Mill]]\n\n[[Oat]]" in await prompt(game, model, "oot mill")


async def test_a_long_list_has_pages(home, game):
    for number in range(60):
        home.write(f"personas/p{number:02}.yaml", f"name: N{number}\ntags: [elf]")
    assert "/rp list elf p2" in await game.rp("list elf")
    assert "p59" in await game.rp("list elf p3") and "p00" not in await game.rp("list elf p3")
    assert "p42" in await game.rp("list elf n42")


async def test_forms_and_greeting_buttons_on_discord(home, discord, server, model):
    long = "\n".join(f"Line {n} of the card." for n in range(400))
    greetings = {"first_mes": "One", "alternate_greetings": ["Two {{user}}"]}
    lore = book(entry("Rye", "rye"))
    await add(home, png(chara=card(description=long, character_book=lore, **greetings)))
    await server.start()
    await discord.ready()
    channel, gm = discord.channels[1], discord.moderator
    await discord.slash(channel, gm, "rp use", "ann")
    greeting = await discord.next_message(channel)
    await discord.click(greeting, gm, "▶")
    await until(lambda: greeting.content == f"Two {gm.name}")

    choices = (await discord.autocomplete(channel, gm, "rp library edit", "ann-lore", "ry")).choices
    assert len(choices) == 1
    for target, values in (
        (("ann", "prompt"), {"text2": "The end."}),
        (("ann",), {"text0": "Crumb"}),
        (("ann-lore", "1-rye"), {"keys": "loaf"}),
    ):
        form = await discord.slash(channel, gm, "rp library edit", *target)
        assert "Saved" in (await discord.submit(form.modal, values)).text
    await discord.say(channel, discord.players[0], "Crumb, a loaf")
    await discord.next_message(channel)
    assert long[:7000] in model.prompt and "card.\nThe end." in model.prompt
    assert "[[Rye]]" in model.prompt


async def test_edits_find_the_right_thing(home, game, model):
    lore = book(entry("Old", "a,b"), entry("Old Mill", "mill"))
    await game.rp("list")
    greetings = {"first_mes": "One", "alternate_greetings": ["Two"]}
    library = game.stage.table(TAVERN).library
    await add(library, card(description="was", character_book=lore, **greetings))
    assert "[[Old Mill]]" in await game.rp("library edit ann-lore Old Mill")
    await game.rp('library edit ann-lore "Old Mill" {"enabled": false}')
    await game.rp('library edit ann-lore Old {"keys": ["a,b", "d"]}')
    assert "nothing was saved" in await game.rp('library edit ann prompt --form#0 {"text0": "x"}')
    assert "no world" in await game.rp("library edit ann worlds nosuch")
    for change in ("描述 is", "greeting2 Second", "greeting3 Third"):
        await game.rp(f"library edit ann {change}")
    ann, entries = library.persona("ann", "en"), library.world("ann-lore").entries
    assert (ann.prompt, ann.greetings) == ("is", ("One", "Second", "Third"))
    assert [(e.keys, e.enabled) for e in entries] == [(("a,b", "d"), True), (("mill",), False)]
    await game.rp("library remove ann")
    assert home.query("SELECT path FROM assets") == []


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("grimble.yaml", "name: Grimble\nprompt: A goblin.\navatar: ../../talekeep.yaml\n"),
        ("CHARACTER.md", "\ufeff---\r\nname: Grimble\r\n---\r\nA goblin.\r\n"),
    ],
)
async def test_a_card_in_our_own_format_can_be_uploaded(game, model, name, text):
    async def fetch(_):
        return text.encode()

    said = await game.say("/rp library import", GM, upload=Upload(name, 0, fetch))
    assert "Grimble" in said[0]
    await game.rp("use grimble")
    await game.say("Grimble?")
    assert "A goblin." in model.prompt
