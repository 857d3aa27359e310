"""Deleting takes only the story that was shown, and lets none of its words back in."""

import pytest

from bot.chat import Quote
from tests.harness import BOB, LIN


async def delete(game, which):
    question = await game.rp(f"story delete {which}")
    return await game.rp(question.rpartition("/rp ")[2])


@pytest.fixture
async def acts(game):
    await game.rp("use mira")
    for title in ("Act", "Act 2", "Act yes", "Finale"):
        await game.rp(f"story new {title}")


async def test_a_confirmation_holds_only_for_the_story_that_was_shown(acts, home, game):
    for _ in range(2):
        question = await game.rp("story delete 1 yes")
        assert "for good" in question and "1. untitled" in question
    confirmation = question.rpartition("/rp ")[2]
    assert "untitled is deleted" in await game.rp(confirmation)
    assert "has no story" in await game.rp(confirmation)
    assert home.query("SELECT count(*) FROM stories") == [(4,)]


async def test_the_story_in_play_is_refused_even_after_it_was_shown(acts, game):
    assert "is being played here" in await game.rp("story delete Finale yes")
    confirmation = (await game.rp("story delete Act")).rpartition("/rp ")[2]
    await game.rp("story resume Act")
    assert "is being played here" in await game.rp(confirmation)


async def test_a_title_may_have_several_words(acts, game):
    meant = {"Act 2": "Act 2", '"Act 2"': "Act 2", "act 2 yes": "Act 2", "Act yes": "Act yes"}
    for typed, title in meant.items():
        assert f"the story {title} for good" in await game.rp(f"story delete {typed}")
    assert "has no story “Act 1”" in await game.rp("story delete Act 1")


async def test_a_quote_brings_back_nothing_from_deleted_stories(engine, game, model):
    await game.rp("use mira")
    await game.say("Mira, I live in QUINCE street", LIN, id="address")
    await game.rp("story clone")
    await game.rp("me forget yes", LIN)
    await game.rp("story new")
    for _ in range(2):
        assert "is deleted" in await delete(game, 1)
    await game.say("Mira, look", BOB, quote=Quote("Lin", "QUINCE street", False, "address"))
    await game.say("Mira, and this", BOB, quote=Quote("Lin", "PLUM lane", False, "unheard"))
    assert "QUINCE" not in model.prompt and "PLUM" in model.prompt
