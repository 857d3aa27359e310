"""What the scheduler, the lock and the outbox promise for every kind of turn."""

import asyncio
import sqlite3

import pytest
from sqlalchemy import event
from sqlalchemy.exc import OperationalError

from bot.storage import posts
from tests.harness import GM, TAVERN, until
from tests.rig.model import Stream
from tests.support.proposals import change, finalized


@pytest.fixture
async def ann(home, game):
    home.write("personas/ann.yaml", "name: Ann\nprompt: A baker.\n")
    await game.rp("use ann")
    await game.say("Ann, good morning")


@pytest.mark.parametrize("target", ["appearance.hair", "goals.current"], ids=["applied", "waiting"])
async def test_a_turn_with_facts_is_at_most_four_transactions(ann, game, model, target):
    commits = []
    event.listen(game.stage.services.database.engine, "commit", commits.append)
    model.will(finalized(change(target, "short")))
    _, _notice = await game.say("Ann, what now?")
    assert 0 < len(commits) <= 4


async def test_a_brief_database_fault_does_not_hide_a_saved_retry(ann, game, monkeypatch):
    def locked_once(*_):
        monkeypatch.undo()
        raise OperationalError("", None, sqlite3.OperationalError("database is locked"))

    monkeypatch.setattr(posts, "parts", locked_once)
    said = await game.rp("retry")
    assert "Reply 2." in said and "could not be saved" not in said
    assert game.stage.services.database.failures == 1


async def test_a_number_with_leading_zeros_is_held_to_its_limit(ann, game):
    assert "10" in await game.rp("settings set speakers 0000000019999")
    assert "19999" not in await game.rp("settings show")


async def test_words_after_a_silence_are_rendered_as_any_reply_is(home, game, model, monkeypatch):
    monkeypatch.setattr("bot.options._SHORTEST_SILENCE_MINUTES", 0)
    await game.rp("use pip")
    await game.rp("settings set clientSideJsonRendering on")
    model.will(*['{"mood": "sly", "patience": 50, "bribed": false, "reply": "Caw."}'] * 2)
    (reply,) = await game.say("Pip, any news?")
    game.shown.clear()
    await game.rp("settings set speakAfter 0.05s")
    await until(lambda: any("Caw." in text for text in game.shown))
    assert reply.startswith("{") and reply in game.shown


async def test_a_cancelled_wait_for_the_lock_frees_nobody_elses(ann, game):
    table, entered = game.stage.table(TAVERN), []

    async def enter():
        async with table.open():
            entered.append(True)

    async with table.open():
        cancelled, patient = asyncio.create_task(enter()), asyncio.create_task(enter())
        await asyncio.sleep(0)
        cancelled.cancel()
        await asyncio.wait([cancelled])
        await asyncio.sleep(0)
        assert entered == []
    await patient
    assert entered == [True]


async def test_the_table_is_free_while_the_model_writes(ann, game, model):
    model.will(Stream([finish := asyncio.Event(), "At last."]))
    await game.post("Ann, take your time")
    await until(lambda: len(model.requests) == 2)
    await game.post("/rp cast list", GM)
    assert "Ann" in game.shown[-1] and "At last." not in game.shown
    finish.set()
    await until(lambda: "At last." in game.shown)


@pytest.mark.parametrize("text", ["<notes>\nA secret.\n</notes>\nSit.", "Sit.\n<notes>\nA secret"])
async def test_notes_that_a_model_copies_out_are_not_shown(ann, game, model, text):
    model.will(Stream([piece for letter in text for piece in (letter, 0.005)]))
    assert await game.say("Ann, hello") == ["Sit."]
    assert all(map("Sit.".startswith, game.drafts))
