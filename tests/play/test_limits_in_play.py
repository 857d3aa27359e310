"""Counting, limits, allow-lists and the choice of model, as a channel meets them."""

import dataclasses

import pytest

from bot.commands.command import Invocation
from bot.commands.dispatcher import Caller, Dispatcher
from bot.commands.registry import BY_PATH
from bot.i18n import Text
from tests.harness import BOB, CELLAR, GM, LIN, PRIVATE, TAVERN, ScriptedModel, until
from tests.support.proposals import finalized


@pytest.fixture
def start(home, game):
    async def start(**settings):
        home.write("personas/ann.yaml", "name: Ann\nprompt: A baker.\n")
        home.configure(**settings)
        await game.rp("use ann")
        await game.rp("use ann", at=CELLAR)

    return start


async def usage(home, game):
    await game.stop()
    rows = home.query("select server, channel, player, purpose, calls from usage")
    assert {row[0] for row in rows} == {TAVERN.server}
    return {row[1:4]: row[4] for row in rows}


async def test_turns_whispers_and_sidecars_are_counted(start, home, game, model):
    model.responder = lambda body: finalized(text="") if body.get("tools") else "Yes."
    await start(model={"state": "sidecar"})
    await game.say("Ann")
    await game.rp("retry")
    await game.rp("whisper ann psst", BOB, CELLAR)
    assert await usage(home, game) == {
        (TAVERN.channel, LIN.id, "reply"): 1,
        (TAVERN.channel, GM.id, "reply"): 1,
        (TAVERN.channel, LIN.id, "sidecar"): 2,
        (CELLAR.channel, BOB.id, "reply"): 1,
        (CELLAR.channel, BOB.id, "sidecar"): 1,
    }


async def test_summaries_are_counted_as_the_channels(fast_players, start, home, game, model):
    await start(model={"context_tokens": 2048, "state": "off"})
    for _ in range(20):
        await game.say("Ann, " + "and so on " * 40)
    await until(lambda: game.stage.table(TAVERN).current.view.summaries)
    counted = await usage(home, game)
    assert counted.pop((TAVERN.channel, LIN.id, "reply")) == 20
    assert list(counted) == [(TAVERN.channel, "", "summary")]


@pytest.mark.parametrize(
    "limits", [{"player_turns_per_minute": 2}, {"daily": {"player": {"turns": 2}}}]
)
async def test_a_players_limit_is_announced_once(start, game, model, limits):
    await start(limits=limits)
    answers = [await game.say(f"Ann {n}") for n in range(5)]
    assert list(map(len, answers)) == [1, 1, 1, 0, 0] and len(model.requests) == 2
    await game.start()
    assert await game.say("Ann", at=CELLAR) == []
    for command in ("retry", "whisper ann psst"):
        assert "Reply" not in await game.rp(command, LIN)
    assert await game.say("Ann", BOB) == ["Reply 3."] and "Ann 4" in model.prompt


async def test_a_servers_cap_is_announced_once_in_each_channel(start, game, model):
    await start(limits={"daily": {"server": {"calls": 1}}})
    await game.say("Ann")
    answers = [await game.say("Ann", by, at) for at in (TAVERN, CELLAR) for by in (LIN, BOB)]
    assert list(map(len, answers)) == [1, 0, 1, 0] and len(model.requests) == 1


@pytest.mark.parametrize("place", [TAVERN, PRIVATE])
async def test_an_allow_list_holds_at_every_door(start, home, game, model, place):
    await start()
    await game.rp("use ann", at=place)
    await game.say("Ann", at=place)
    home.configure(limits={"allowed_servers": ["other"]})
    await game.start()
    dispatcher, caller, answers = Dispatcher(game.stage), Caller(place, GM), []

    async def respond(response):
        answers.append(response.text)

    before = home.query("select count(*) from entries")
    assert await game.say("Ann", at=place) == [] and await game.rp("undo", at=place) == ""
    await dispatcher.press(caller, "undo", respond)
    await dispatcher.invoke(caller, Invocation(BY_PATH["undo"], {}), respond)
    assert answers == [Text("cast.not_served").render("en")] * 2
    assert await dispatcher.suggest(caller, BY_PATH["use"], "persona", {}) == []
    assert home.query("select count(*) from entries") == before and len(model.requests) == 1
    allowed = dataclasses.replace(TAVERN, server="test:other", channel="test:hall")
    assert "Ann joins" in await game.rp("use ann", at=allowed)


async def test_a_channel_chooses_among_the_operators_models_and_presets(start, game, model):
    async with ScriptedModel() as big:
        models = {"big": {"base_url": big.url, "name": "large", "state": "off"}}
        await start(models=models, presets={"wild": {"temperature": 1.4}})
        assert "big" in await game.rp("settings set model huge")
        assert "wild" in await game.rp("settings set preset tame")
        await game.rp("settings set model big")
        await game.rp("settings set preset wild")
        await game.start()
        await game.say("Ann")
        await game.say("Ann", at=CELLAR)
        assert [(r.body["model"], r.body["temperature"]) for r in big.requests] == [("large", 1.4)]
        assert "temperature" not in model.requests[0].body and "large" in await game.rp("status")
        await game.rp("settings set model default")
        await game.say("Ann")
        assert len(model.requests) == 2
