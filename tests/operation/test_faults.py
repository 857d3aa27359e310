"""Crashes, outages and floods. The platforms' own faults are in `test_faults_platforms.py`."""

import asyncio
import contextlib
import dataclasses
import sqlite3

import pytest

from benchmarks.kills.run import run
from bot.play.intake import queue
from tests.harness import BOB, CELLAR, LIN, PRIVATE, TAVERN, until
from tests.rig.model import HttpError, Stream


@pytest.fixture
def locked(home, monkeypatch):
    """Inside its block, the database refuses at once."""
    home.configure(database="sqlite:///data/talekeep.db")

    @contextlib.contextmanager
    def locked():
        monkeypatch.setattr("bot.storage.engines.patiently", lambda *_: contextlib.nullcontext())
        with contextlib.closing(sqlite3.connect(home.folder / "data/talekeep.db")) as other:
            other.execute("BEGIN IMMEDIATE")
            yield

    return locked


def stalled():
    return Stream([asyncio.Event()])


async def test_a_few_kills_under_mixed_play_break_nothing(empty_home):
    report = await run(empty_home, kills=3, seed=1)
    assert report.broken == []
    assert all(report.counts[f"{name}: replies sent"] for name in ("qq", "official_qq", "discord"))


@pytest.mark.parametrize(
    ("command", "asked"), [("retry be brief", "be brief"), ("turn continue", "Reply 1.")]
)
async def test_a_retry_that_was_cut_short_is_resumed_once(home, game, model, command, asked):
    await game.rp("use mira")
    await game.say("Mira?")
    model.will(stalled())
    await game.post(f"/rp {command}")
    await until(lambda: len(model.requests) == 2)
    await game.start()
    await game.stage.settled(TAVERN)
    assert game.shown[-1].endswith("Reply 3.") and asked in model.prompt
    await game.start()
    await game.stage.settled(TAVERN)
    assert len(model.requests) == 3
    assert not home.query("SELECT 1 FROM settings WHERE key = 'redo'")


async def test_a_retry_that_failed_is_not_resumed(game, model):
    await game.rp("use mira")
    await game.say("Mira?")
    model.will(HttpError(401))
    assert "stays as it was" in await game.rp("retry")
    await game.start()
    await game.stage.settled(TAVERN)
    assert len(model.requests) == 2


@pytest.mark.parametrize("reachable", [True, False])
async def test_after_a_restart_a_whisper_is_answered_privately_or_not_at_all(
    game, model, reachable
):
    delivered = []

    async def deliver(message, progress):
        delivered.append((message.place, message.text))

    async def private_place(place, person_id):
        return PRIVATE if reachable and person_id == LIN.id else None

    await game.rp("use mira")
    model.will(stalled(), "Hush.")
    whispering = asyncio.create_task(game.post("/rp whisper mira psst"))
    await until(lambda: model.requests)
    await game.stop()
    await whispering
    game.deliver, game.private_place = deliver, private_place
    await game.start()
    await game.stage.settled(TAVERN)
    assert delivered == [(PRIVATE, "🤫 Mira:\nHush.")] * reachable
    assert "Hush." in await game.rp("whisper mira", by=LIN)


async def test_a_whisper_that_was_answered_leaves_no_letter(home, game):
    await game.rp("use mira")
    assert (await game.rp("whisper mira psst")).count("Reply 1.") == 1
    assert not home.query("SELECT 1 FROM outbox")


async def test_a_reply_that_could_not_be_saved_is_written_again(game, model, locked):
    await game.rp("use mira")
    finish = asyncio.Event()
    model.will(Stream([finish, "Unsaved."]))
    await game.post("Mira?")
    await until(lambda: model.requests)
    with locked():
        finish.set()
        await until(lambda: "being held" in game.shown[-1])
        await asyncio.sleep(0.5)
        assert len(model.requests) == 1
    await until(lambda: "Reply 2." in game.shown)
    assert "Unsaved." not in game.shown


async def test_a_deletion_during_an_outage_follows_its_message(game, model, locked):
    await game.rp("use mira")
    with locked():
        await game.post("the password is swordfish", id="oops")
        await game.stage.revise(TAVERN, "oops", "")
        await game.post("Mira?")
    await until(lambda: "Reply 1." in game.shown)
    assert "swordfish" not in model.prompt


async def test_a_long_outage_ends_in_a_notice_and_idle_channels_hear_nothing(
    game, model, locked, monkeypatch
):
    monkeypatch.setattr(queue, "_HOLD_SECONDS", 0)
    await game.rp("use mira")
    game.shown.clear()
    with locked():
        await game.post("anyone?", at=CELLAR)
        await game.post("Mira, lost")
        await until(lambda: len(game.shown) == 2)
    assert "being held" in game.shown[0] and "are lost" in game.shown[1]
    assert await game.say("Mira, kept") == ["Reply 1."] and "lost" not in model.prompt


async def test_a_flooded_channel_is_told_once_and_another_plays_on(home, game, monkeypatch):
    monkeypatch.setattr(queue, "MOST_IN_LINE", 5)
    for place in (TAVERN, CELLAR):
        await game.rp("use mira", at=place)
    async with game.stage.at(TAVERN):
        flood = asyncio.gather(*(game.post(f"noise {n}") for n in range(50)))
        assert "Reply 1." in await game.say("Mira?", at=CELLAR)
    await flood
    assert sum("busy" in text for text in game.shown) == 1
    assert home.query("SELECT count(*) FROM entries WHERE kind = 'said'") == [(6,)]
    assert await game.say("Mira?") == ["Reply 2."]


async def test_a_full_model_queue_is_called_busy_once(home, game, model):
    home.configure(model={"concurrency": 1, "queue": 0})
    for place in (TAVERN, CELLAR):
        await game.rp("use mira", at=place)
    model.will(stalled())
    await game.post("Mira?")
    await until(lambda: model.requests)
    shown = await game.say("Mira?", at=CELLAR) + await game.say("Mira!", BOB, CELLAR)
    assert len(shown) == 1 and "Mira is busy" in shown[0]


async def test_history_past_any_prompt_leaves_memory_and_no_prompt_changes(home, game, model):
    home.configure(model={"context_tokens": 4000}, time_injection=False)
    await game.rp("use mira")
    for number in range(450):
        await game.post(f"{number} " + "and so on " * 20)
    view = game.stage.table(TAVERN).story.view
    assert len(view.history) < 250 and len(view.history) + len(view.unloaded) == view.messages
    await game.say("Mira?")
    before = model.messages
    await game.start()
    await game.rp("retry")
    assert model.messages[:-1] == before[:-1]


async def test_only_so_many_tables_stay_in_memory(home, game):
    home.configure(story_cache_mib=2)
    places = [dataclasses.replace(TAVERN, channel=f"test:{n}") for n in range(12)]
    for place in places:
        await game.rp("use mira", at=place)
    gone = [place for place in places if not game.stage.table(place).loaded]
    assert len(gone) >= 2 and await game.say("Mira?", at=gone[0]) == ["Reply 1."]
