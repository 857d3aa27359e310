"""Both engines under strain: overlapping transactions, odd values, and outages."""

import asyncio
import contextlib
import sqlite3

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy.exc import IntegrityError

from bot.i18n import UserError
from bot.storage import channels, races, replay
from bot.storage.database import open_database
from bot.storage.schema import metadata, settings
from tests.harness import Game, free_port, until
from tests.rig.postgres import PASSWORD


@pytest.fixture
async def database(home, engine):
    async with open_database(home.settings["database"], home.folder) as opened:
        yield opened


async def test_the_migrations_build_the_schema(database):
    differences = await database.run(
        lambda connection: compare_metadata(MigrationContext.configure(connection), metadata)
    )
    assert differences == []


async def test_of_many_at_once_one_gets_the_receipt_and_none_fails(database):
    receipts = (database.run(channels.first_receipt, "here", "m1") for _ in range(20))
    assert sum(await asyncio.gather(*receipts)) == 1
    await asyncio.gather(*(database.run(channels.write_setting, "s", "k", n) for n in range(20)))
    assert (await database.run(channels.read_settings, "s"))["k"] in range(20)


async def test_a_lock_makes_reading_and_writing_one_step(database):
    def count(connection):
        races.lock(connection, "count")
        before = channels.read_settings(connection, "s").get("n", 0)
        channels.write_setting(connection, "s", "n", before + 1)

    await asyncio.gather(*(database.run(count) for _ in range(40)))
    assert await database.run(channels.read_settings, "s") == {"n": 40}


async def test_a_savepoint_keeps_the_rest_of_its_transaction(database):
    def write(connection):
        channels.write_setting(connection, "s", "kept", 1)
        with pytest.raises(IntegrityError), connection.begin_nested():
            channels.write_setting(connection, "s", "undone", 2)
            connection.execute(settings.insert(), {"scope": "s", "key": "kept", "value": 3})

    await database.run(write)
    assert await database.run(channels.read_settings, "s") == {"kept": 1}


async def test_nuls_and_huge_numbers_are_no_errors(database):
    await database.run(channels.write_setting, "a\0b", "k", "c\0d")
    assert await database.run(channels.read_settings, "a\0b") == {"k": "c\0d"}
    assert not await database.run(replay.has, "story", 10**30)


async def test_several_may_start_on_an_empty_database(home, engine):
    games = [Game(home) for _ in range(3)]
    await asyncio.gather(*(game.start() for game in games))
    for game in games:
        await game.stop()
    assert len(home.query("SELECT * FROM alembic_version")) == 1


async def test_a_quick_restart_goes_unnoticed(on_postgresql, cluster, game):
    await game.rp("use mira")
    await asyncio.to_thread(cluster.stop)
    _, shown = await asyncio.gather(asyncio.to_thread(cluster.start), game.say("Mira?"))
    assert shown == ["Reply 1."]


async def test_an_outage_is_announced_once_and_play_goes_on(
    on_postgresql, cluster, game, model, monkeypatch
):
    monkeypatch.setattr("bot.storage.postgres._RESTART_SECONDS", 0)
    await game.rp("use mira")
    await asyncio.to_thread(cluster.stop)
    try:
        shown = await game.say("Mira, first") + await game.say("Mira, second")
    finally:
        await asyncio.to_thread(cluster.start)
    assert len(shown) == 1 and "being held" in shown[0]
    await until(lambda: model.requests and "second" in model.prompt and "Reply 1." in game.shown)
    assert model.prompt.index("first") < model.prompt.index("second")


async def test_a_reply_sent_during_an_outage_is_not_sent_again(
    home, on_postgresql, cluster, game, monkeypatch
):
    monkeypatch.setattr("bot.storage.postgres._RESTART_SECONDS", 0)
    await game.rp("use mira")
    deliver = game.deliver

    async def deliver_as_the_database_goes(message, progress):
        await deliver(message, progress)
        if not message.draft:
            await asyncio.to_thread(cluster.stop)

    game.deliver = deliver_as_the_database_goes
    try:
        assert await game.say("Mira?") == ["Reply 1."]
    finally:
        await asyncio.to_thread(cluster.start)
    await until(lambda: not home.query("SELECT 1 FROM outbox"))


@pytest.mark.parametrize("fault", ["locked", "full"])
async def test_a_locked_or_full_sqlite_is_announced_and_play_goes_on(home, game, model, fault):
    home.configure(database="sqlite:///data/talekeep.db")
    await game.rp("use mira")

    def pragma(setting):
        return game.stage.services.database.run(lambda c: c.exec_driver_sql(setting).all())

    await pragma("PRAGMA busy_timeout = 10")
    with contextlib.closing(sqlite3.connect(home.folder / "data/talekeep.db")) as other:
        if fault == "locked":
            other.execute("BEGIN IMMEDIATE")
        else:
            await pragma("PRAGMA max_page_count = 1")
        (notice,) = await game.say("Mira, " + "held " * 3000)
    await pragma("PRAGMA max_page_count = 1000000")
    await until(lambda: "Reply 1." in game.shown)
    assert "being held" in notice and "held held" in model.prompt


async def test_a_refused_row_is_not_quoted_in_the_log(home, on_postgresql, game, caplog):
    await game.rp("use mira")
    home.query("ALTER TABLE entries ADD CONSTRAINT no_room CHECK (kind <> 'said')")
    assert "could not be saved" in (await game.say("Mira, the password is swordfish"))[0]
    assert "no_room" in caplog.text and "swordfish" not in caplog.text


async def test_the_password_may_be_a_secret(home, on_postgresql, game):
    url = home.settings["database"].replace(f":{PASSWORD}", "")
    home.configure(database=url, database_password_env="DB_PASSWORD")
    home.write(".env", "MODEL_API_KEY=k\nDB_PASSWORD=not @ it/%\n")
    with pytest.raises(UserError, match="password authentication failed"):
        await game.start()
    home.write(".env", f"MODEL_API_KEY=k\nDB_PASSWORD={PASSWORD}\n")
    assert "joins" in await game.rp("use mira")


@pytest.mark.parametrize(
    ("url", "expected"),
    [
        ("postgresql://u:hunter22@127.0.0.1:{port}/db", "Check that the server is running"),
        ("postgresql://u:p@hunter22@127.0.0.1:{port}/db", "database_password_env"),
        ("postgresql://u:hunter22/db", "Write the database as"),
        ("mysql://u:hunter22@127.0.0.1/db", "Write the database as"),
    ],
)
async def test_a_database_that_cannot_be_had_is_a_sentence(home, game, url, expected):
    home.configure(database=url.format(port=free_port()))
    with pytest.raises(UserError, match=expected) as error:
        await game.start()
    assert "hunter22" not in str(error.value)
