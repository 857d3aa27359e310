"""A recap, the quests and the timeline hold only what the asker may know."""

import json

import pytest

from bot.api.channel import Channel
from bot.chat import Person
from tests.harness import BOB, GM, LIN, TAVERN
from tests.rig.model import HttpError
from tests.support.proposals import change, event, finalized


@pytest.fixture
async def played(home, fast_players, game, model):
    """Lin has spoken and left. Bob has played on, openly and in a whisper."""
    home.write("personas/ann.yaml", "name: Ann\nprompt: zcard")
    await game.rp("use ann")
    await game.say("zbefore")
    await game.say("I go out for wood.")
    model.will(finalized(events=[event("Ann lets Bob in")]))
    await game.say("Ann, zopen", BOB)
    model.will(finalized(events=[event("Bob shows zletter")]))
    await game.rp("whisper ann zwhispered", BOB)
    await game.rp("narrate The lamp goes out.")


def channel(game, person):
    return Channel(game.stage, TAVERN, person)


async def test_a_recap_is_written_from_what_the_asker_missed_and_may_know(played, game, model):
    before = (await channel(game, GM).story.status()).messages
    model.will("Bob came in, and the lamp went out.")
    assert "Since you last spoke:\nBob came in" in await game.rp("recap", LIN)
    assert all(
        w in model.prompt for w in ("Bob: Ann, zopen", "Ann lets Bob in", "true in the story")
    )
    assert not any(w in model.prompt for w in ("zbefore", "zwhispered", "zletter", "zcard"))
    assert (await channel(game, GM).story.status()).messages == before
    assert not (await channel(game, LIN).catching_up.recap()).is_secret
    assert (await channel(game, BOB).catching_up.recap()).is_secret and "zletter" in model.prompt


async def test_a_recap_leaves_out_what_was_deleted_or_undone(played, game, model):
    await game.rp("undo")
    await game.say("zregret", BOB, id="regret")
    await game.stage.revise(TAVERN, "regret", "")
    await game.rp("recap", LIN)
    assert "zopen" in model.prompt and "lamp" not in model.prompt and "zregret" not in model.prompt


async def test_with_nothing_missed_no_model_is_asked(played, game, model):
    await game.say("I am back.")
    asked = len(model.requests)
    assert "missed nothing" in await game.rp("recap", LIN) and len(model.requests) == asked


@pytest.mark.parametrize("trouble", [HttpError(400), "I'm sorry, I cannot help with that.", None])
async def test_without_a_model_the_record_stands_in(played, game, model, trouble):
    if trouble:
        model.will(trouble)
    else:
        await game.rp("story pause")
    recap = await game.rp("recap", LIN)
    assert "• Ann lets Bob in" in recap and "The lamp goes out." in recap
    assert "zletter" not in recap and "sorry" not in recap


async def test_recaps_count_as_turns(home, game, model):
    home.configure(limits={"player_turns_per_minute": 2})
    await game.rp("use default")
    recaps = [await game.rp("前情提要", LIN) for _ in range(3)]
    assert len(model.requests) == 2 and "最近的发言" in recaps[-1] and "用中文" in model.prompt


async def test_a_long_absence_fits_the_request(played, game, model):
    for number in range(12):
        await game.say(f"z{number}z " + "many words " * 1400, BOB)
    await game.rp("recap", LIN)
    assert "z11z" in model.prompt and "z0z" not in model.prompt and "lets Bob in" in model.prompt


async def test_the_timeline_keeps_secrets_rewinds_and_has_pages(played, game, model):
    asked = len(model.requests)
    assert "🤫 Bob shows zletter" in await game.rp("timeline", BOB)
    for person in (LIN, GM):
        assert (await game.rp("timeline", person)).splitlines()[2:] == ["• Ann lets Bob in"]
    await game.rp("undo", BOB)
    assert "zletter" not in await game.rp("timeline", BOB)
    for number in (*range(12), 11):
        await game.rp(f"event add {json.dumps({'kind': 'k', 'summary': f'Bell {number}'})}")
    first, second = await game.rp("timeline", LIN), await game.rp("timeline 2", LIN)
    assert first.count("Bell") == 12 and first.endswith("/rp scene timeline 2")
    assert second.endswith("• Ann lets Bob in") and second == await game.rp("timeline 99", LIN)
    assert len(model.requests) == asked


async def test_quests_are_those_that_the_asker_knows(played, game, model):
    assert "no quests" in await game.rp("quests", LIN)
    await game.rp("settings set reviewPolicy relaxed")
    model.will(finalized(change("questFlags.find_tobin", "begun"), change("goals.own", "zflee")))
    await game.say("Ann?")
    model.will(finalized(change("questFlags.find_tobin", "zfound")))
    await game.rp("whisper ann psst", BOB)
    for review in await channel(game, GM).reviews.pending():
        await channel(game, GM).reviews.decide([review.id], accept=True)
    assert (await game.rp("quests", LIN)).splitlines()[1:] == [
        "• Ann's progress: find tobin — begun"
    ]
    assert "🤫 Ann's progress: find tobin — zfound" in await game.rp("quests", BOB)
    await game.rp("settings set openMinds true")
    assert "zflee" in await game.rp("quests", LIN)


async def test_a_recap_is_told_whom_the_asker_plays(played, game, model):
    await game.rp("recap", Person("test:9", "Carol"))
    assert "They are Carol, and have no character" in model.prompt
    await game.rp("me name Finch", Person("test:9", "Carol"))
    await game.rp("recap", Person("test:9", "Carol"))
    assert "They play Finch" in model.prompt
