"""When a tick is played: after actions, on a schedule, or when it is called."""

import asyncio

import pytest

from bot.clock import now
from bot.play.simulation import schedule
from bot.play.turns import pending
from tests.harness import BOB, GM, LIN, TAVERN, until
from tests.rig.model import HttpError
from tests.support.simulating import (
    simulation,
)


async def test_a_tick_waits_for_those_in_the_scene(home, begun, company, game, model):
    await game.rp("me name Rook", BOB)
    assert "Bob plays Rook" in await game.rp("sim join", BOB)
    assert await game.say("idle talk", GM) == await game.say("// brb") == []
    assert "for Rook" in (await game.say("I wait."))[0] and not model.requests
    assert (await game.say("I pace.", BOB))[-1] == "Prose 1."
    assert "idle talk" not in company.asked("plan_tick")[0]
    await game.say("One.")
    assert "Prose 2." in await game.rp("sim tick zsteer")
    assert "zsteer" in company.asked("plan_tick")[1] and "zsteer" not in model.prompt
    home.configure(simulation={"wait_seconds": 0.2})
    await game.start()
    await game.say("Two.")
    await until(lambda: "Prose 3." in game.shown)
    assert simulation(game).awaited == [LIN.id]  # Rook has missed two.


async def test_scheduled_ticks_outlast_a_restart_and_pause(begun, company, game, monkeypatch):
    assert "every 5 min" in await game.rp("sim schedule 5")
    jobs = []
    monkeypatch.setattr(
        "bot.storage.scheduler.Scheduler.every", lambda _, __, *job: jobs.append(job)
    )
    await game.start()
    ((seconds, job),) = jobs

    async def fire(times):
        for _ in range(times):
            await job()
            await game.stage.settled(TAVERN)
        return simulation(game).number

    assert seconds == 300 and await fire(4) == 2
    assert "No player acts" in company.asked("plan_tick")[0]
    await game.rp("retry")
    await game.say("I wake.")
    assert await fire(1) == 4
    await game.rp("sim stop")
    assert await fire(1) == 4 and not schedule.minutes_of(game.stage.table(TAVERN))


def promises(home):
    return home.query("SELECT 1 FROM settings WHERE key = 'tick'")


async def held_tick(company, game):
    """Calls a tick, and leaves it being written."""
    company.write = lambda _: asyncio.Event().wait()
    await game.post("/rp sim tick a storm breaks", GM)
    await until(lambda: company.asked("write"))
    company.write = "Thunder."


@pytest.mark.parametrize(("minutes_down", "ticks"), [(0, 1), (11, 0)])
async def test_a_called_tick_outlasts_a_restart_if_it_is_recent(
    engine, home, begun, company, game, monkeypatch, minutes_down, ticks
):
    await held_tick(company, game)
    await game.stop()
    monkeypatch.setattr(pending, "now", lambda: now() + minutes_down * 60_000)
    for _ in range(2):
        await game.start()
        await game.stage.settled(TAVERN)
    written = home.query("SELECT 1 FROM entries WHERE kind = 'ticked'")
    assert len(written) == game.shown.count("Thunder.") == ticks and not promises(home)


async def test_a_tick_that_was_written_is_not_played_again(home, begun, game, monkeypatch):
    with monkeypatch.context() as killed_just_after:
        killed_just_after.setattr(pending, "has_spent_promise", lambda _: False)
        await game.rp("sim tick")
    assert promises(home)
    await game.start()
    await game.stage.settled(TAVERN)
    assert simulation(game).number == 1 and not promises(home)


@pytest.mark.parametrize("command", ["sim stop", "story pause", "off"])
async def test_a_called_tick_that_is_stopped_is_forgotten(home, begun, company, game, command):
    await held_tick(company, game)
    await game.rp(command)
    assert simulation(game).number == 0 and not promises(home)


async def test_a_called_tick_that_fails_says_how_to_try_again(home, begun, company, game):
    company.write = HttpError(400)
    answer = await game.rp("sim tick")
    assert "/rp sim tick tries again" in answer and "retry" not in answer and not promises(home)
