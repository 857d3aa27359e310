"""One channel's heavy work, and what it must leave to the others."""

import asyncio
import dataclasses
import os
import signal
import sys
import threading
from pathlib import Path

import psutil
import pytest

from bot.apart import apart
from bot.i18n import UserError
from bot.library.store import Folder
from bot.play import uploads
from bot.recall import indexer
from bot.storage import assets
from bot.storage.database import StorageError
from bot.storage.queries import Query
from bot.storage.schema import entries
from tests.harness import LIN, TAVERN, until
from tests.support.recalling import SMALL_TALK, texts, write
from tests.support.story_files import chat, replied

CELLAR = dataclasses.replace(TAVERN, channel="test:cellar")


@pytest.fixture
def forked_work():
    """Processes apart are the subject here, so they start as they do in a real bot."""


async def refuse():
    raise UserError("file.too_large", mib=7)


async def vanish():
    os._exit(9)


async def interrupted():
    signal.raise_signal(signal.SIGINT)
    await asyncio.sleep(0.01)
    return "went on"


async def linger(note):
    Path(note).write_text(str(os.getpid()))
    await asyncio.Event().wait()


def is_apart(process):
    try:
        return "spawn_main" in str(process.cmdline())
    except psutil.NoSuchProcess:  # An earlier test's.
        return False


def has_ended(pid):
    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


async def test_a_process_apart_gives_back_its_error_or_says_that_it_died():
    with pytest.raises(UserError, match="7 MiB"):
        await apart(refuse)
    with pytest.raises(UserError, match="ended early"):
        await apart(vanish)


@pytest.mark.parametrize("ending", ["cancelled", "killed"])
async def test_a_process_apart_ends_with_its_caller(tmp_path, ending):
    note = tmp_path / "pid"
    if ending == "cancelled":
        end = asyncio.create_task(apart(linger, note)).cancel
    else:
        script = f"from {__name__} import *; asyncio.run(apart(linger, sys.argv[1]))"
        caller = await asyncio.create_subprocess_exec(
            sys.executable, "-c", script, note, cwd=Path(__file__).parents[2]
        )
        end = caller.kill
    await until(lambda: note.exists() and note.read_text())
    end()
    await until(lambda: has_ended(int(note.read_text())))
    assert ending == "cancelled" or await caller.wait()


async def test_a_process_apart_runs_neither_the_callers_script_nor_files_of_the_home(tmp_path):
    (home := tmp_path / "home").mkdir()
    (home / "multiprocessing.py").write_text("raise SystemExit")
    (script := tmp_path / "mine.py").write_text(
        "import asyncio, bot.apart\n"
        "open('runs', 'a').write('once')\n"
        "print(asyncio.run(bot.apart.apart(asyncio.sleep, 0, 'slept')))\n"
    )
    root = {"PYTHONPATH": str(Path(__file__).parents[2])}
    caller = await asyncio.create_subprocess_exec(
        sys.executable, script, cwd=home, env=os.environ | root, stdout=asyncio.subprocess.PIPE
    )
    assert (await caller.communicate())[0].strip() == b"slept"
    assert (home / "runs").read_text() == "once"


async def test_ctrl_c_is_left_to_the_caller_of_a_process_apart():
    assert await apart(interrupted) == "went on"


async def test_play_goes_on_during_a_long_read(engine, game):
    await game.rp("use mira")
    begun, over = threading.Event(), threading.Event()

    def parse(rows):
        begun.set()
        return over.wait(30) and rows

    reading = asyncio.create_task(
        game.stage.services.database.fetch(Query(entries.select(), parse))
    )
    await until(begun.is_set)
    assert await game.say("Mira?") == ["Reply 1."]
    over.set()
    assert await reading


async def test_a_flood_keeps_its_order_and_another_channel_is_answered_before_it_ends(game):
    for place in (TAVERN, CELLAR):
        await game.rp("use mira", at=place)
    lines = [f"Line {number}." for number in range(400)]
    flood = asyncio.gather(*(game.post(line, LIN) for line in lines))
    assert await game.say("Mira?", at=CELLAR) == ["Reply 1."] and not flood.done()
    await flood
    assert [line.body.text for line in game.stage.table(TAVERN).story.view.history[1:]] == lines


async def test_a_book_whose_saving_is_cut_short_leaves_nothing(engine, home, game, monkeypatch):
    await game.rp("use mira")
    store = game.stage.table(TAVERN).library.store
    await store.save({"worlds/old/WORLD.md": b"Old."})
    book = {f"worlds/atlas/entries/{n}.md": b"Tar." for n in range(450)}

    def fail(*_):
        raise StorageError("setup.database_failed", reason="full")

    with monkeypatch.context() as patch, pytest.raises(StorageError):
        patch.setattr(assets, "finish", fail)
        await store.save(book)
    await game.start()
    await game.rp("status")
    assert home.query("SELECT path FROM assets") == [("worlds/old/WORLD.md",)]
    await game.stage.table(TAVERN).library.store.save(book)
    await game.start()
    await uploads.fetch(game.stage.table(TAVERN).library)
    assert home.query("SELECT count(*) FROM assets") == [(451,)]


async def test_a_long_backlog_is_indexed_apart(engine, game, monkeypatch):
    await game.rp("use mira")
    await write(game, "The silver key is under the stair.", *SMALL_TALK * 6)
    monkeypatch.setattr(indexer, "_LONG_BACKLOG", 300)
    monkeypatch.setattr(indexer.Indexer, "_seal", None)  # Only the other process can store blocks.
    assert await texts(game, "silver", limit=1) == ["The silver key is under the stair."]


async def test_a_pause_goes_before_a_flood(home, game, model):
    await game.rp("use mira")
    flood = asyncio.gather(*(game.post(f"Mira, {number}!") for number in range(300)))
    await until(lambda: home.query("SELECT 1 FROM entries WHERE kind = 'said'"))
    await game.rp("story pause")
    calls = len(model.requests)
    assert not flood.done()
    await flood
    await game.stage.settled(TAVERN)
    assert len(model.requests) <= calls + 1  # One may have been on its way.


async def test_a_pause_goes_before_a_flood_on_qq(home, server, qq):
    said = "SELECT count(*) FROM entries WHERE kind = 'said'"
    await server.start()
    await qq.connect()
    await qq.group_message(1, 10, "/rp use mira", role="owner")
    await qq.next_in_group(1)
    for number in range(900):
        await qq.group_message(1, 11, f"Noise {number}.")
    await qq.group_message(1, 10, "/rp story pause", role="owner")
    await until(lambda: any("aused" in text for text in qq.texts(1)))
    assert home.query(said) < [(900,)]


async def test_a_book_that_was_saved_and_not_copied_is_found(home, game, monkeypatch):
    await game.rp("use mira")
    library = game.stage.table(TAVERN).library
    await library.store.save({"worlds/old/WORLD.md": b"Old."})
    for name in ("atlas", "almanac"):
        with monkeypatch.context() as patch, pytest.raises(TypeError):
            patch.setattr(Folder, "write", None)
            await library.store.save({f"worlds/{name}/WORLD.md": b"Tar."})
        if name == "atlas":
            await uploads.changed_elsewhere(library)
        else:
            await game.rp("library edit mira prompt A miller.")
        assert library.world(name)


async def test_ctrl_c_stops_a_slow_command_and_not_the_chat(home, terminal):
    home.write("long.jsonl", chat(*(replied(f"Line {number}.") for number in range(100_000))))
    async with terminal("mira") as typing:
        await typing("/rp library import long.jsonl\r", "long.jsonl")
        await until(lambda: any(map(is_apart, psutil.Process().children(True))))
        await typing("\x03", "Stopped. What was already finished")
