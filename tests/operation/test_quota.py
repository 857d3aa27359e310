"""What a server may store, and what still works once it has."""

import asyncio
import dataclasses

import pytest

from bot.api.channel import Channel
from bot.chat import Upload
from bot.i18n import UserError
from bot.play import uploads
from bot.storage import sizes
from bot.transfer.stories import LONGEST_MESSAGE
from tests.harness import BOB, CELLAR, GM, LIN, PRIVATE, TAVERN, until
from tests.rig.model import Stream
from tests.support.story_files import chat, replied, said, zipped

MIB = 2**20
FULL, NO_ROOM = "have filled their 1 MiB", "past their 1 MiB"
LONG = "海" * 16_000  # 48 kB.


@pytest.fixture(autouse=True)
def small(home):
    home.write("personas/ann.yaml", "name: Ann\nprompt: A baker.\n")
    home.configure(model={"state": "off", "summaries": False})
    home.configure(limits={"stories_mib": 1, "player_turns_per_minute": 0})


def stored(home):
    return home.query("SELECT count(*) FROM entries")[0][0]


async def fill(game, by=BOB):
    """Gives how many long messages were kept."""
    for count in range(40):
        if FULL in "".join(await game.say(LONG, by)):
            return count
    raise AssertionError("nothing was refused")


@pytest.fixture
async def full(game):
    await game.rp("use ann")
    await game.say("Ann, a loaf", id="loaf")
    await fill(game)


async def upload(game, data, at=TAVERN, name="ferry.jsonl"):
    async def fetch(_):
        return data

    return "\n".join(await game.say("/rp import", GM, at, upload=Upload(name, len(data), fetch)))


async def test_a_server_stops_at_its_quota_and_others_play_on(engine, home, game, model):
    await game.rp("use ann")
    await game.rp("use ann", at=CELLAR)
    assert await fill(game) == 22
    before = stored(home)
    assert FULL in (await game.say("Ann?", at=CELLAR))[0] and not model.requests
    assert await game.say("Ann?", at=CELLAR) == []
    await game.start()
    assert FULL in (await game.say("Ann?"))[0] and stored(home) == before
    elsewhere = dataclasses.replace(TAVERN, server="test:other", channel="test:inn")
    await game.rp("use ann", at=elsewhere)
    assert await game.say("Ann?", at=elsewhere) == ["Reply 1."]


async def test_no_command_adds_to_a_full_story(full, home, game, model):
    before = stored(home)
    for command in (
        "story new",
        "story clone",
        "story fork",
        "retry",
        "whisper ann psst",
        "story note Keep it short.",
        "turn edit Other words.",
    ):
        assert FULL in await game.rp(command), command
    assert FULL in await upload(game, chat(said("Hello")))
    assert stored(home) == before and len(model.requests) == 1
    assert home.query("SELECT count(*) FROM stories") == [(1,)]


async def test_a_full_story_is_read_exported_and_erased(full, home, game, model):
    await game.start()
    assert "Ann" in await game.rp("status") and "1 of 1 MiB" in await game.rp("story list")
    await game.stage.revise(TAVERN, "loaf", "")
    assert home.query("SELECT text FROM edits") == [("",)]
    exported = await Channel(game.stage, TAVERN, GM).story.export("markdown")
    assert exported.file.data.decode().count(LONG) == 22
    assert "Messages: 22" in await game.rp("me forget yes", BOB)
    assert await game.say("Ann?") == ["Reply 2."]


async def test_a_turn_that_is_paid_for_is_saved(home, game, model):
    await game.rp("use ann")
    model.will(Stream([go := asyncio.Event(), "Fresh."]))
    await game.post("Ann, a loaf")
    await until(lambda: model.requests)
    for _ in range(23):
        await game.post(LONG, BOB)
    go.set()
    await game.stage.settled(TAVERN)
    assert game.shown[-1] == "Fresh." and FULL in game.shown[-2]


async def test_a_move_that_stores_nothing_is_allowed(home, game, model):
    await game.rp("use ann")
    for _ in range(21):
        await game.say(LONG, BOB)
    await game.say("Ann, a loaf")
    model.will(LONG)
    await game.rp("retry")
    assert FULL in await game.rp("retry")
    assert "Reply 1." in await game.rp("swipe 1")
    assert FULL not in await game.rp("undo") and not game.stage.table(TAVERN).current.view.turns


async def test_deleting_a_story_makes_room(engine, home, game):
    await game.rp("use ann")
    for _ in range(8):
        await game.say(LONG, BOB)
    assert "Twin" in await game.rp("story clone Twin")
    assert NO_ROOM in await game.rp("story clone")
    assert "Only a moderator" in await game.rp("story delete 1 yes", LIN)
    before, question = stored(home), await game.rp("story delete 1")
    assert "for good" in question and stored(home) == before
    assert "is deleted" in await game.rp(question.rpartition("/rp ")[2])
    assert await game.say("Ann?") == ["Reply 1."]
    assert "Triplet" in await game.rp("story clone Triplet")
    assert (await home.cli("verify"))[0] == 0


async def test_the_story_that_is_off_can_be_deleted_and_imported_again(engine, home, game):
    file = chat(said("QUINCE"), replied("Hello", "Ann"))
    await upload(game, file)
    await game.rp("story resume 1")
    await game.rp("recall quince")
    await game.rp("off")
    question = await game.rp("story delete ferry")
    assert "is deleted" in await game.rp(question.rpartition("/rp ")[2])
    assert stored(home) == 0 and await game.say("Ann?") == []
    if engine == "sqlite":
        assert not any(b"QUINCE" in path.read_bytes() for path in home.folder.glob("data/*.db*"))
    await game.start()
    await game.rp("use ann")
    assert await game.say("Ann?") == ["Reply 1."]
    await upload(game, file)
    assert home.query("SELECT count(*) FROM stories") == [(2,)]


async def test_an_upload_is_held_to_the_limits_file_by_file(home, game):
    home.configure(limits={"stories_mib": 100, "private_stories_mib": 1})
    files = {f"{n}.jsonl": chat(*[said(f"{n}{LONG}")] * 12) for n in range(3)}
    files["long.jsonl"] = chat(said("Hello"), said("x" * (LONGEST_MESSAGE + 1)))
    answer = await upload(game, zipped(files), PRIVATE, "chats.zip")
    assert answer.count(NO_ROOM) == 2 and "Message 2 of this file" in answer
    assert home.query("SELECT count(*) FROM stories") == [(1,)]


async def test_what_was_stored_before_the_quota_opens_and_is_counted(home, game, monkeypatch):
    home.configure(limits={"stories_mib": 0})
    await game.rp("use ann")
    for _ in range(30):
        await game.say(LONG, BOB)
    home.configure(limits={"stories_mib": 1})
    monkeypatch.setattr(sizes, "_ENTRIES_AT_ONCE", 7)
    await game.start()
    assert FULL in (await game.say("Ann?"))[0]
    assert "1.4 of 1 MiB" in await game.rp("story list")
    assert game.stage.table(TAVERN).current.view.messages == 30


async def test_a_private_chat_has_a_smaller_library(game, monkeypatch):
    monkeypatch.setattr(uploads, "MAX_MIB", 4)
    await game.start()
    book = {"worlds/atlas/WORLD.md": b"Tar. " * (MIB // 4)}
    await game.stage.table(TAVERN).library.store.save(book)
    with pytest.raises(UserError, match="1 MiB"):
        await game.stage.table(PRIVATE).library.store.save(book)


async def test_a_server_whose_only_story_fills_the_quota_can_start_again(home, game):
    await game.rp("use ann")
    for _ in range(24):
        await game.say(LONG, BOB)
    assert FULL in await game.rp("story new") and "/rp off" in await game.rp("story delete 1")
    await game.rp("off")
    await game.rp((await game.rp("story delete 1")).rpartition("/rp ")[2])
    await game.rp("use ann")
    assert await game.say("Ann?") == ["Reply 1."]
