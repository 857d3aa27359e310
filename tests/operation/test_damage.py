"""Damage stays in its story, and a moderator can carry on from the last sound entry."""

import contextlib
import sqlite3

import pytest

from tests.harness import BOB, CELLAR, LIN, TAVERN, Home
from tests.support import flipping
from tests.support.flipping import talekeep

SPOIL_A_LETTER = (
    "UPDATE entries SET body = replace(body, 'QUINCE', 'QU' || CAST(x'c9' AS TEXT) || 'NCE')"
)


@pytest.fixture
def on_sqlite(home):
    home.configure(database="sqlite:///data/talekeep.db")
    home.configure(limits={"player_turns_per_minute": 0})


@pytest.fixture
async def two_stories(game):
    for place, words in ((TAVERN, "I live in QUINCE street"), (CELLAR, "I keep a parrot")):
        await game.rp("use mira", at=place)
        await game.say("Mira, good evening", BOB, place)
        await game.rp('state set {"path": "/location", "value": "the mill"}', at=place)
        await game.say(f"Mira, {words}", LIN, place)
        await game.say("Mira, a room please", LIN, place)
    await game.stop()


@pytest.fixture
def elsewhere(tmp_path):
    return Home(tmp_path / "elsewhere")


def story_in(home, place):
    return home.query(f"SELECT story FROM channels WHERE id = '{place.channel}'")[0][0]


def entries_of(home, story):
    return home.query(f"SELECT seq, hash FROM entries WHERE story = '{story}' ORDER BY seq")


async def test_a_spoilt_letter_is_named_and_never_quoted(
    on_sqlite, home, two_stories, game, caplog
):
    home.query(SPOIL_A_LETTER)
    code, output = await home.cli("verify")
    assert code == 1 and "in test:tavern is damaged" in output and "Damaged stories: 1" in output
    assert "/rp story recover" in (await game.say("Mira?"))[0]
    assert (await game.say("Mira?", at=CELLAR))[0].startswith("Reply")
    assert "street" not in output + caplog.text and "Traceback" not in output


@pytest.mark.parametrize("target", ["sqlite", "postgresql"])
@pytest.mark.parametrize(
    "damage",
    [
        SPOIL_A_LETTER,
        "UPDATE entries SET body = '{' || char(0) WHERE body LIKE '%QUINCE%'",
        "UPDATE entries SET at = 'noon' WHERE body LIKE '%QUINCE%'",
        "UPDATE entries SET story = 'nobody' WHERE body LIKE '%QUINCE%'",
    ],
)
async def test_the_sound_story_is_backed_up_and_restored(
    on_sqlite, home, two_stories, elsewhere, tmp_path, request, damage, target
):
    if target == "postgresql":
        elsewhere.configure(database=request.getfixturevalue("cluster").new_database())
    home.query(damage)
    assert talekeep(home, "backup", tmp_path / "b.zip")[0] == 0
    code, output = talekeep(elsewhere, "restore", tmp_path / "b.zip")
    assert code == 0 and "in test:tavern is damaged" in output and "Damaged stories: 1" in output
    sound = story_in(home, CELLAR)
    assert entries_of(elsewhere, sound) == entries_of(home, sound)


@pytest.mark.parametrize(
    "damage",
    [
        "UPDATE entries SET at = at + 1 WHERE CAST(body AS TEXT) LIKE '%QUINCE%'",
        "UPDATE entries SET kind = 'sail' WHERE CAST(body AS TEXT) LIKE '%QUINCE%'",
        "DELETE FROM entries WHERE CAST(body AS TEXT) LIKE '%QUINCE%'",
    ],
)
async def test_a_moderator_carries_on_from_the_last_sound_entry(
    home, engine, two_stories, game, model, damage
):
    assert "nothing to recover" in await game.rp("story recover")
    await game.stop()
    home.query(damage)
    damaged = story_in(home, TAVERN)
    before = entries_of(home, damaged)
    assert "moderator" in await game.rp("story recover", LIN)
    assert "Messages kept: 3" in await game.rp("story recover")
    assert (await game.say("Mira, where were we?"))[0].startswith("Reply")
    assert "good evening" in model.prompt and "a room please" not in model.prompt
    assert "the mill" in await game.rp("state show")
    assert entries_of(home, damaged) == before
    output = talekeep(home, "verify")[1]
    assert "Stories: 3" in output and "Damaged stories: 1" in output and damaged in output


async def test_a_story_that_was_left_is_recovered_by_its_number(on_sqlite, home, two_stories, game):
    home.query(SPOIL_A_LETTER)
    await game.rp("story new")
    await game.rp("settings set language zh")
    assert "保留消息：3 条；略去：4 条" in await game.rp("故事 挽救 1")


async def test_damage_at_the_root_leaves_a_new_story(home, two_stories, game):
    home.query("UPDATE entries SET at = 1 WHERE seq = 0")
    assert "/rp story new" in await game.rp("story recover")


@pytest.mark.parametrize(
    "damage",
    [
        "UPDATE entries SET body = replace(body, 'QUINCE', 'QUINCY')",
        "UPDATE entries SET body = substr(body, 2) WHERE body LIKE '%QUINCE%'",
        "UPDATE entries SET body = replace(body, '\"text', '\"tent') WHERE body LIKE '%QUINCE%'",
    ],
)
async def test_an_erasure_reaches_every_story_and_names_the_damaged_one(
    on_sqlite, home, two_stories, game, damage
):
    home.query(damage)
    answer = await game.rp("me forget yes", LIN, CELLAR)
    assert "stories: 2" in answer and "damaged record" in answer
    stored = repr(home.query("SELECT body FROM entries"))
    assert not any(words in stored for words in ("parrot", "street", "a room please"))
    assert (await game.say("Mira?", BOB, CELLAR))[0].startswith("Reply")
    code, output = await home.cli("erase", BOB.id, "--yes")
    assert code == 1 and story_in(home, TAVERN) in output and "Traceback" not in output
    assert "good evening" not in repr(home.query("SELECT body FROM entries"))


async def test_an_erasure_leaves_no_words_in_a_damaged_story_that_is_open(
    on_sqlite, home, two_stories, game, model
):
    await game.say("Mira, hello again", BOB)
    home.query(SPOIL_A_LETTER)
    await game.rp("me forget yes", LIN, CELLAR)
    asked = len(model.requests)
    assert "damaged" in (await game.say("Mira?", BOB))[0] and len(model.requests) == asked


@pytest.mark.parametrize(
    "damage",
    [
        "UPDATE settings SET value = '{'",
        "UPDATE channels SET place = replace(place, 'server', 'serves')",
        "INSERT INTO outbox VALUES ('1', 'test:tavern', 1, '[1]', '[]')",
    ],
)
async def test_a_damaged_record_beside_the_ledger_stops_no_channel(
    on_sqlite, home, two_stories, game, damage
):
    await game.rp("settings set speak_after 1h")
    await game.stop()
    home.query(damage)
    assert (await game.say("Mira?"))[0].startswith("Reply")


def root_of(home, name):
    return home.query(f"SELECT rootpage FROM sqlite_master WHERE name = '{name}'")[0][0]


@pytest.mark.parametrize("name", ["receipts", "sqlite_autoindex_entries_1", "stories", "entries"])
async def test_a_zeroed_page_is_called_damage_and_the_rest_is_saved(
    on_sqlite, home, two_stories, game, tmp_path, name
):
    sound = {story: entries_of(home, story) for (story,) in home.query("SELECT id FROM stories")}
    page = root_of(home, name)
    with (home.folder / "data/talekeep.db").open("r+b") as file:
        file.seek((page - 1) * 4096)
        file.write(bytes(4096))
    code, output = talekeep(home, "verify")
    assert code == 1 and "database file is damaged" in output and "free" not in output
    assert "could still be read" in talekeep(home, "backup", tmp_path / "b.zip")[1]
    assert talekeep(home, "restore", tmp_path / "b.zip", "--replace")[0] == 0
    assert {story: entries_of(home, story) for story in sound} == sound
    assert (await game.say("Mira?", id="new"))[0].startswith("Reply")


async def test_a_spoilt_schema_loses_no_story(on_sqlite, home, two_stories, elsewhere):
    file = home.folder / "data/talekeep.db"
    with contextlib.closing(sqlite3.connect(file)) as database:
        before = database.execute("SELECT * FROM entries").fetchall()
    file.write_bytes(file.read_bytes().replace(b"CREATE TABLE entries", b"CREATE T\xc1BLE entries"))
    assert talekeep(elsewhere, "restore", file)[0] == 0
    assert elsewhere.query("SELECT * FROM entries") == before


async def test_a_start_that_damage_stops_leaves_the_file_free_to_restore(on_sqlite, home, tmp_path):
    played = await flipping.play(home, stories=1, turns=1)
    data = played.data.replace(b"autoindex_source_files", b"avtoindex_source_files")
    outcome = await flipping.survive(played, data, set(), tmp_path)
    assert outcome.needed_restore and outcome.faults == []


@pytest.mark.parametrize("key", ["speakers", "language", "bubbles", "wait_for"])
async def test_a_setting_whose_type_is_damaged_is_passed_over(
    on_sqlite, home, two_stories, game, key
):
    with contextlib.closing(sqlite3.connect(home.folder / "data/talekeep.db")) as database:
        insert = "INSERT OR REPLACE INTO settings (scope, key, value) VALUES (?, ?, '2.5')"
        database.execute(insert, (f"channel:{TAVERN.channel}", key))
        database.commit()
    assert (await game.say("Mira, what now?"))[0].startswith("Reply")


async def test_seeded_flips_cost_no_sound_story(on_sqlite, home, tmp_path):
    with flipping.seeded(1):
        played = await flipping.play(home, stories=3, turns=6)
        for offset, bit in flipping.seeded_bits(played.data, count=8, seed=1):
            assert (await flipping.flip(played, offset, bit, tmp_path)).faults == [], (offset, bit)


async def test_the_list_tells_a_damaged_story_from_its_copy(on_sqlite, home, two_stories, game):
    home.query(SPOIL_A_LETTER)
    assert "⚠ damaged ← playing" in await game.rp("story list")
    await game.rp("story recover")
    damaged, copy, _ = (await game.rp("story list")).splitlines()
    assert "⚠ damaged" in damaged and "⚠" not in copy and "untitled (recovered)" in copy


async def test_damage_on_a_discarded_branch_is_marked_and_recovered(on_sqlite, home, game, model):
    await game.rp("use mira")
    model.will("QUINCE", "Pear.")
    await game.say("Mira, a fruit")
    await game.rp("retry")
    await game.stop()
    home.query(SPOIL_A_LETTER)
    tree = await game.rp("tree")
    assert "⚠ damaged" in tree and "Pear." in tree
    assert "Messages kept: 3. None was left out" in await game.rp("story recover")
    assert "⚠" not in await game.rp("tree") and "⚠ damaged" in await game.rp("story list")
    assert "nothing to recover" in await game.rp("story recover")
