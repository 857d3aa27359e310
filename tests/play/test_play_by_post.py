"""A channel that waits for its players before a reply or a tick."""

import gc
import weakref

import pytest

from bot.chat import Person
from bot.clock import now, read_from
from tests.harness import BOB, GM, LIN, TAVERN, until
from tests.rig.model import HttpError

EVE = Person("test:4", "Eve")
DICE = Person("test:9", "Dice", bot=True)


@pytest.fixture
def skip(monkeypatch):
    """Moves the clock on by so many hours."""
    monkeypatch.setattr("bot.play.turns.alarm._NAP_SECONDS", 0.02)
    time = [now()]

    def skip(hours):
        time[0] += round(hours * 3_600_000) + 1000  # Entries are a millisecond apart at least.

    with read_from(lambda: time[0]):
        yield skip


@pytest.fixture
async def party(home, game, skip, fast_players):
    home.write("personas/ann.yaml", "name: Ann\nprompt: A baker.\n")
    home.write("personas/cole.yaml", "name: Cole\nprompt: A smith.\n")
    await game.rp("use ann")
    await game.rp("me name Wren", LIN)
    await game.rp("me name Rook", BOB)
    await game.rp("settings set waitFor 12h")


async def test_one_reply_comes_when_everyone_has_posted(party, game, model):
    (notice,) = await game.say("Ann, a loaf")
    assert notice.startswith("Waiting up to 12 h for Rook.")
    for who in (LIN, EVE, DICE, GM):
        assert await game.say("Hm.", who) == []
    assert "Yet to post: Rook" in await game.rp("status", LIN)
    assert await game.say("((back soon))", BOB) == []
    assert await game.say("I guard the door.", BOB) == ["Reply 1."]
    assert "a loaf" in model.prompt and "guard the door" in model.prompt
    assert "for Wren." in (await game.say("Ann, and me", BOB))[0]  # Not for Eve, Dice or Gwen.


async def test_the_wait_runs_out_across_restarts(party, game, model, skip):
    await game.say("Ann, a loaf")
    shown = len(game.shown)
    skip(11)
    await game.start()
    await game.stage.settled(TAVERN)
    assert game.shown[shown:] == [] and not model.requests
    skip(1)
    await until(lambda: "Reply 1." in game.shown)

    await game.stage.settled(TAVERN)
    await game.say("Ann, another")
    await game.stop()
    skip(30)
    await game.start()
    await until(lambda: "Reply 2." in game.shown)
    await game.stage.settled(TAVERN)
    assert await game.say("Ann, a third") == ["Reply 3."]  # Rook has missed two rounds.


async def test_a_waiting_story_may_leave_memory(party, game, skip):
    await game.say("Ann, a loaf")
    table = weakref.ref(game.stage.table(TAVERN))
    game.stage._recent.drop(TAVERN.channel)
    await until(lambda: gc.collect() is None or table() is None)
    skip(12)
    await until(lambda: "Reply 1." in game.shown)


async def test_a_wait_for_everyone_ends_only_by_a_moderator(party, game, model, skip):
    assert "所有人" in await game.rp("设置 修改 等待玩家 所有人")
    assert (await game.say("Ann, a loaf"))[0].startswith("Waiting for Rook.")
    skip(24 * 40)
    await game.start()
    await game.rp("retry", LIN)
    assert not model.requests
    assert "Reply 1." in await game.rp("scene cue ann") and "a loaf" in model.prompt
    await game.say("Ann, more")
    assert "Reply 2." in await game.rp("settings set waitFor off")


async def test_all_who_are_called_answer_in_the_same_round(party, game):
    await game.rp("cast add cole")
    await game.say("Ann, a loaf")
    assert await game.say("Cole, a nail", BOB) == ["Reply 1.", "Reply 2."]


async def test_cues_cost_no_player_their_place(party, game):
    await game.say("Ann, a loaf")
    await game.say("I nod.", BOB)
    for _ in range(3):
        await game.rp("scene cue ann")
    assert "for Rook." in (await game.say("Ann, more"))[0]


async def test_a_whisper_does_not_wait_or_end_the_wait(party, game, model):
    await game.say("Ann, a loaf")
    assert "Reply 1." in await game.rp("whisper ann zsecret", BOB)
    assert len(model.requests) == 1
    assert await game.say("I nod.", BOB) == ["Reply 2."]


async def test_a_wait_follows_undo_and_deletion(party, game, model, skip):
    await game.say("Ann, a loaf")
    await game.rp("undo", LIN)
    skip(13)
    await game.say("Ann, a bun", BOB, id="bun")
    await game.stage.revise(TAVERN, "bun", "")
    assert "up to 12 h for Rook" in (await game.say("Ann, a cake"))[-1]
    assert not model.requests


async def test_a_pause_puts_the_reply_off_until_it_ends(party, game, model, skip):
    await game.say("Ann, a loaf")
    await game.rp("story pause 1d")
    skip(13)
    assert await game.say("Hm.") == [] and not model.requests
    skip(11)
    await until(lambda: "Reply 1." in game.shown)


async def test_a_failed_round_is_not_waited_for_again(party, game, model):
    model.will(HttpError(401))
    await game.say("Ann, a loaf")
    await game.say("I nod.", BOB)
    assert await game.say("Hm.") == [] and len(model.requests) == 1
    assert "Reply 2." in await game.rp("retry", BOB)


async def test_a_tick_waits_for_hours_and_through_a_restart(skip, begun, game, model):
    await game.rp("me name Rook", BOB)
    await game.rp("sim join", BOB)
    await game.rp("settings set waitFor 2天")
    assert "up to 2 days for Rook" in (await game.say("I wait."))[0]
    skip(47)
    await game.start()
    await game.stage.settled(TAVERN)
    assert not model.requests
    skip(1)
    await until(lambda: "Prose 1." in game.shown)


async def test_a_whisper_does_not_wait_for_a_tick(home, begun, game):
    home.write("personas/cole.yaml", "name: Cole\nprompt: A smith.\n")
    await game.rp("cast add cole")
    await game.rp("sim join", BOB)
    await game.rp("settings set waitFor everyone")
    await game.say("I wait.")
    assert "Good evening." in await game.rp("whisper cole psst", BOB)
    assert "Yet to post" in await game.rp("status")
    assert (await game.say("I pace.", BOB))[-1].startswith("Prose")


async def test_stopping_a_simulation_ends_its_wait(begun, game, model):
    await game.rp("sim join", BOB)
    await game.say("I wait.")
    await game.rp("sim stop")
    assert not model.requests


@pytest.mark.parametrize("value", ["soon", "-2h", "2 years", "0m"])
async def test_a_bad_wait_is_refused(party, game, value):
    assert "everyone, off, or a length" in await game.rp(f"settings set waitFor {value}")
