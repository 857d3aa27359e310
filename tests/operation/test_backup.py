"""Backups, restoring, verifying and upgrading."""

import contextlib
import os
import sqlite3
import zipfile

import pytest
from typer.testing import CliRunner

from bot.cli.main import app
from bot.i18n import UserError
from bot.settings.home import load_home
from bot.storage import migrate
from bot.storage.database import open_engine
from bot.storage.schema import metadata
from tests.harness import API_KEY, Game, Home, until
from tests.rig.postgres import PASSWORD

CARD = "name: Ann\nprompt: A baker.\n"


def talekeep(home, *arguments):
    """In this process, which is quicker."""
    env = {"TALEKEEP_HOME": str(home.folder)}
    result = CliRunner().invoke(app, list(map(str, arguments)), env=env, catch_exceptions=False)
    return result.exit_code, result.output


def contents(home):
    url = home.settings.get("database", "sqlite:///data/talekeep.db")
    with open_engine(url, home.folder) as engine, engine.begin() as connection:
        return {
            name: sorted(map(repr, connection.execute(table.select())))
            for name, table in metadata.tables.items()
        }


@pytest.fixture
async def played(home, game):
    home.write("personas/ann.yaml", CARD)
    await game.rp("use ann")
    await game.say("Ann, a copper coin for 小爱")
    await game.rp("retry")
    await game.rp('state set {"path": "/location", "value": "the mill"}')
    await game.rp("story checkpoint")


@pytest.fixture
async def backup(home, played, game, tmp_path):
    await game.stop()
    assert talekeep(home, "backup", tmp_path / "backup.zip")[0] == 0
    return tmp_path / "backup.zip"


@pytest.fixture
def elsewhere(tmp_path):
    return Home(tmp_path / "elsewhere")


async def test_a_running_bot_is_backed_up_and_plays_on_elsewhere(
    home, engine, played, elsewhere, model
):
    home.write("personas/.env", f"KEY={API_KEY}")
    (home.folder / "personas/loop").symlink_to(home.folder / "personas")
    assert (await home.cli("backup"))[0] == 0
    (path,) = (home.folder / "data/backups").iterdir()
    with zipfile.ZipFile(path) as archive:
        assert archive.namelist() == ["talekeep.db", "talekeep.yaml", "personas/ann.yaml"]
        everything = b"".join(map(archive.read, archive.namelist()))
    assert API_KEY.encode() not in everything and PASSWORD.encode() not in everything

    code, output = await elsewhere.cli("restore", path)
    assert code == 0 and "Damaged stories: 0" in output and contents(elsewhere) == contents(home)
    elsewhere.write(".env", f"MODEL_API_KEY={API_KEY}")
    async with contextlib.AsyncExitStack() as stack:
        stack.push_async_callback((game := Game(elsewhere)).stop)
        assert await game.say("Ann, again", id="new") == ["Reply 3."]
    assert all(text in model.prompt for text in ("A baker.", "copper coin", "Reply 2."))


async def test_a_sqlite_file_moves_into_postgresql(home, backup, elsewhere, cluster):
    if "database" in home.settings:
        pytest.skip("this home has no SQLite file")
    elsewhere.configure(database=cluster.new_database())
    assert talekeep(elsewhere, "restore", home.folder / "data/talekeep.db")[0] == 0
    assert contents(elsewhere) == contents(home) and talekeep(elsewhere, "verify")[0] == 0


async def test_nothing_is_replaced_unasked_and_what_is_replaced_is_kept(home, engine, backup, game):
    assert "already exists" in talekeep(home, "backup", backup)[1]
    backed_up = contents(home)
    await game.say("Ann, later")
    assert "Stop every process" in talekeep(home, "restore", backup, "--replace")[1]
    await game.stop()
    card, later = home.write("personas/ann.yaml", "name: Anne"), contents(home)

    code, output = talekeep(home, "restore", backup)
    assert code == 1 and "personas/ann.yaml" in output and "--replace" in output
    assert contents(home) == later and card.read_text() == "name: Anne"
    assert talekeep(home, "restore", backup, "--replace")[0] == 0
    assert contents(home) == backed_up and card.read_text() == CARD

    (kept,) = (home.folder / "data/backups").glob("before-restore-*")
    assert talekeep(home, "restore", kept, "--replace")[0] == 0
    assert contents(home) == later and card.read_text() == "name: Anne"


async def test_a_ruined_database_is_set_aside(home, backup, elsewhere):
    elsewhere.write("data/talekeep.db", "rubbish" * 1000)
    assert "damaged" in talekeep(elsewhere, "restore", backup)[1]
    assert talekeep(elsewhere, "restore", backup, "--replace")[0] == 0
    assert contents(elsewhere) == contents(home)
    assert next(elsewhere.folder.glob("data/damaged-*.db")).read_text() == "rubbish" * 1000


async def test_what_is_no_backup_changes_nothing(backup, elsewhere):
    whole = backup.read_bytes()
    flipped = whole[:200] + bytes(byte ^ 255 for byte in whole[200:300]) + whole[300:]
    no_tables = b"SQLite format 3\0" + bytes(4080)
    for data in (b"", b"hello", whole[: len(whole) // 2], flipped, no_tables):
        backup.write_bytes(data)
        code, output = talekeep(elsewhere, "restore", backup)
        assert code == 1 and "not a whole Talekeep backup" in output
    assert "no database yet" in talekeep(elsewhere, "backup")[1]
    assert not [path for path in elsewhere.folder.rglob("*") if path.is_file()]


async def test_only_library_files_come_out_of_a_backup(backup, elsewhere):
    with zipfile.ZipFile(backup, "a") as archive:
        for name in (".env", "personas/../.env", "../outside", "personas\\..\\.env"):
            archive.writestr(name, "KEY=x")
    assert talekeep(elsewhere, "restore", backup)[0] == 0
    assert not [*backup.parent.rglob("outside"), *elsewhere.folder.rglob("*.env")]


@pytest.mark.parametrize(
    "damage",
    [
        "UPDATE entries SET at = 1 WHERE CAST(body AS TEXT) LIKE '%Reply 1.%'",  # Off the branch.
        "DELETE FROM entries WHERE CAST(body AS TEXT) LIKE '%copper%'",
        "DELETE FROM entries WHERE CAST(body AS TEXT) LIKE '%Reply 1.%'",
        "DELETE FROM entries WHERE kind = 'checkpoint'",
        "UPDATE snapshots SET data = 'x'",
    ],
)
async def test_verify_names_a_damaged_story(home, played, game, damage):
    assert talekeep(home, "verify")[0] == 0
    home.query(damage)
    code, output = talekeep(home, "verify")
    assert code == 1 and "in test:tavern is damaged" in output and "copper" not in output


async def test_an_upgrade_is_backed_up_first_and_a_newer_database_is_left_alone(
    home, engine, game, elsewhere
):
    with open_engine(home.settings["database"], home.folder) as old, old.begin() as connection:
        migrate.upgrade(connection, "0002")
    home.query("INSERT INTO settings VALUES ('server:test:server', 'language', '\"zh\"')")
    assert "登场" in await game.rp("use mira")
    (kept,) = (home.folder / "data/backups").iterdir()
    with contextlib.closing(sqlite3.connect(kept)) as copy:
        assert copy.execute("SELECT * FROM alembic_version").fetchall() == [("0002",)]
    assert talekeep(elsewhere, "restore", kept)[0] == 0
    assert elsewhere.query("SELECT value FROM settings") == [('"zh"',)]

    await game.stop()
    home.query("UPDATE alembic_version SET version_num = '9999'")
    before = contents(home)
    with pytest.raises(UserError, match="newer Talekeep"):
        await game.start()
    assert "newer Talekeep" in talekeep(home, "restore", kept, "--replace")[1]
    assert contents(home) == before


async def test_scheduled_backups_are_made_and_thinned(home, qq, server):
    home.configure(backup={"every_hours": 24, "keep": 2})
    names = ("scheduled-2020.zip", "scheduled-2021.zip", "talekeep-2019.zip")
    names += (".scheduled-2020.zip.1.partial",)
    old = [home.write(f"data/backups/{name}", "") for name in names]
    os.utime(old[-1], (0, 0))
    await server.start()
    await until(lambda: "Backed up to" in server.log)
    (new,) = set(old[0].parent.iterdir()) - set(old)
    assert [path.exists() for path in old] == [False, True, True, False]
    assert talekeep(home, "verify", new)[0] == 0


@pytest.mark.parametrize("is_released", [False, True])
async def test_restored_settings_mean_what_they_did(home, backup, elsewhere, is_released):
    written = (
        "presets: {p: {extra_body: {a: 0.5, b: false, c: '7', d: 'null', e: ~}}}\npersona: 1.10"
    )
    meant = {"a": 0.5, "b": False, "c": "7", "d": "null", "e": None}
    home.write("talekeep.yaml", written)
    talekeep(home, "backup", new := backup.with_name("new.zip"))
    if is_released:  # Its backups have every number and flag in quotes.
        with zipfile.ZipFile(backup) as source, zipfile.ZipFile(new, "w") as archive:
            archive.writestr("talekeep.db", source.read("talekeep.db"))
            quoted = "presets: {p: {extra_body: {a: '0.5', b: 'false'}}}\npersona: '1.10'"
            archive.writestr("talekeep.yaml", quoted)
        meant = {"a": 0.5, "b": False}
    assert talekeep(elsewhere, "restore", new)[0] == 0
    settings = load_home(elsewhere.folder).settings
    assert (settings.presets["p"].extra_body, settings.persona) == (meant, "1.10")
