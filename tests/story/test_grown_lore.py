"""Lore that grows from play: proposed with a quote, reviewed, and true on one branch."""

import pytest

from bot.api.channel import Channel
from tests.harness import BOB, CELLAR, GM, LIN, TAVERN
from tests.support.proposals import finalized

PROSE = "Nobody grinds at the Old Mill after dark."
TRUTH = "It is haunted by its first owner."


def told(text=TRUTH, **fields):
    entry = {"name": "Old Mill", "keys": ["miller"], "text": text, "quote": "Nobody grinds"}
    return finalized(text=PROSE, lore=[entry | fields])


@pytest.fixture(autouse=True)
async def narrated(home, game, fast_players):
    home.write("personas/ann.yaml", "name: Ann\nprompt: card-of-ann")
    await game.rp("use narrator")


async def notes_after(game, model, post):
    await game.say(post)
    return model.prompt.partition("Background.")[2]


async def test_it_waits_with_its_quote_and_then_comes_up_with_its_keys(game, model):
    await game.rp("settings set reviewPolicy relaxed")
    model.will(told(), told())
    notice = (await game.say("I ask about the village."))[-1]
    assert f"Lore, “Old Mill”: {TRUTH}" in notice and "Nobody grinds" in notice
    assert not await notes_after(game, model, "I look for the miller.")
    assert (await game.rp("review list")).count(TRUTH) == 1
    await game.rp("review amend 1 It is haunted by a cat.")
    await game.rp("review accept 1")
    await game.rp("story checkpoint")
    await game.start()
    assert "Old Mill: It is haunted by a cat." in await notes_after(
        game, model, "I call the miller"
    )
    assert "a cat" in await game.rp("lore mill", BOB)
    exported = await Channel(game.stage, TAVERN, GM).story.export("markdown", False)
    assert "haunted by a cat" in exported.file.data.decode()


async def test_it_holds_on_its_branch_alone(game, model):
    model.will(told())
    await game.say("I ask about the village.")
    await game.rp("review accept 1")
    await game.rp("retry")
    assert "No lore" in await game.rp("lore")
    await game.rp("swipe 1")
    assert TRUTH in await game.rp("lore")
    await game.rp("use narrator", at=CELLAR)
    assert "No lore" in await game.rp("lore", at=CELLAR)


async def test_a_secret_entry_reaches_only_those_who_know(game, model):
    await game.rp("cast add ann")
    await game.rp("lore Old Mill, miller: It stands empty.")
    model.will(told(observedBy=["Lin"]))
    assert TRUTH not in "".join(await game.say("I ask about the village."))
    assert TRUTH not in await game.rp("review accept 1")
    assert TRUTH in await game.rp("lore", LIN) and TRUTH not in await game.rp("lore", BOB)
    assert "stands empty" in await notes_after(game, model, "Ann, the miller?")
    assert TRUTH not in model.prompt
    assert "Secret" in await notes_after(game, model, "I go to the miller.")
    exported = await Channel(game.stage, TAVERN, GM).story.export("markdown", False)
    assert TRUTH not in exported.file.data.decode()


async def test_it_needs_a_quote_and_its_keys_are_only_words(game, model):
    model.will(told(quote="never said"), told(keys="/.*/, {{char}}"))
    await game.say("I ask about the village.")
    assert TRUTH not in await game.rp("review list")
    await game.say("I ask again.")
    await game.rp("review accept 1")
    assert "Old Mill, .*/, char:" in await game.rp("lore")


async def test_a_moderator_writes_replaces_and_removes_it(game):
    assert "moderator" in await game.rp("lore Mill: mine", LIN)
    await game.rp("设定 磨坊，mill：烧毁了。")
    await game.rp("设定 磨坊：重建了。")
    assert await game.rp("设定", LIN) == "• 磨坊、mill：重建了。"
    assert "no lore about" in await game.rp("lore remove well")
    await game.rp("设定 移除 磨坊")
    assert "No lore" in await game.rp("lore")


async def test_the_setting_offers_it_to_every_persona_or_to_none(game, model):
    await game.rp("cast add ann")
    for value, post, is_offered in (("on", "Ann?", True), ("off", "I wait.", False)):
        await game.rp(f"settings set growLore {value}")
        await game.say(post)
        tool = model.requests[-1].body["tools"][0]["function"]["parameters"]
        assert ("lore" in tool["properties"]) == is_offered


async def test_an_entry_that_repeats_a_players_words_is_erased_with_them(home, game, model):
    words = "my grandmother drowned in the millrace"
    model.will(told(f"They say: {words}.", quote=words))
    await game.say(f"I tell them that {words}.")
    await game.rp("review accept 1")
    await game.rp("me forget yes", LIN)
    assert "millrace" not in repr(home.query("SELECT * FROM entries"))
    assert "No lore" in await game.rp("lore")


async def test_a_name_that_is_used_again_replaces_the_text_and_keeps_the_keys(game, model):
    await game.rp("story lore Old Mill, miller: It burned.")
    await game.rp("story lore Old Mill: It is haunted.")
    notes = await notes_after(game, model, "I look for the miller.")
    assert "It is haunted." in notes and "burned" not in notes
    assert "using one again replaces its text" in str(model.requests[-1].body["tools"])
