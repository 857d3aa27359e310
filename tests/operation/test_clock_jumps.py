"""A clock that jumps stops no backup and revives no deleted word."""

import pytest

from bot import clock
from bot.app import backups
from bot.settings.home import load_home
from bot.storage import scheduler
from bot.story.entries import Summarised
from tests.harness import BOB, LIN, TAVERN, until

HOUR, DAY = 3600_000, 24 * 3600_000


def ahead(by):
    true_time = clock._sources[-1]
    return clock.read_from(lambda: true_time() + by)


async def test_backups_go_on_after_the_clock_was_a_year_ahead(home, engine, game):
    home.configure(backup={"every_hours": 24, "keep": 1})
    await game.start()
    with ahead(365 * DAY):
        assert await game.stage.services.database.run(scheduler.claim, "backup", clock.now())
        early = home.write(f"data/backups/{backups.new_name('scheduled')}", "")
    backups.schedule(load_home(home.folder), game.stage)
    await until(lambda: not early.exists())
    (made,) = early.parent.glob("scheduled-*")
    assert made.stat().st_size


async def test_a_running_bot_sets_its_jobs_anew_when_the_clock_is_put_back(game, monkeypatch):
    monkeypatch.setattr(scheduler, "_WATCH_SECONDS", 0.02)
    await game.start()
    fired = set()

    async def note(name):
        fired.add(name)

    with ahead(365 * DAY):
        game.stage.scheduler.every("often", 0.05, lambda: note("often"))
        game.stage.scheduler.once("soon", clock.now() + 50, lambda: note("soon"))
    await until(lambda: fired == {"often", "soon"})


async def test_a_backup_of_a_damaged_file_replaces_no_sound_one(home, game, caplog):
    home.configure(database="sqlite:///data/talekeep.db", backup={"every_hours": 24, "keep": 1})
    await game.rp("use mira")
    await game.stop()
    ((page,),) = home.query("SELECT rootpage FROM sqlite_master WHERE name = 'vectors'")
    with (home.folder / "data/talekeep.db").open("r+b") as file:
        file.seek((page - 1) * 4096)
        file.write(bytes(4096))
    sound = home.write("data/backups/scheduled-2020.zip", "")
    await game.start()
    backups.schedule(load_home(home.folder), game.stage)
    await until(lambda: "file is damaged" in caplog.text)
    assert sound.exists() and list(sound.parent.glob("salvaged-*.zip"))


@pytest.mark.parametrize("restart", [False, True])
@pytest.mark.parametrize("how", ["deleted", "erased"])
async def test_a_summary_of_words_taken_back_is_set_aside(home, game, model, how, restart):
    await game.rp("use mira")
    await game.say("Mira, the password is QUINCE", LIN, id="secret")
    await game.say("Mira, never mind", BOB, id="other")
    with ahead(8 * HOUR):
        await game.stage.revise(TAVERN, "other", "")
    async with game.stage.at(TAVERN) as table:
        view = table.current.view
        known = max(edit.at for edit in view.edits.values())
        summary = Summarised(persona="mira", text="In short.", until=view.head.at, last_edit=known)
        await table.record(summary, audience=("mira",))
    await game.say("Mira, go on", BOB)
    assert game.stage.table(TAVERN).current.view.story_so_far("mira")

    if how == "deleted":
        await game.stage.revise(TAVERN, "secret", "")
    else:
        await game.rp("me forget yes", LIN)
    if restart:
        await game.start()
    await game.say("Mira, and then?", BOB)
    assert not game.stage.table(TAVERN).current.view.story_so_far("mira")
    assert "In short." not in model.prompt and "QUINCE" not in model.prompt
