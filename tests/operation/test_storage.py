"""The ledger on disk."""

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from bot.i18n import UserError
from bot.storage.schema import metadata
from tests.harness import Game


async def test_the_migrations_build_the_schema(engine, home, game):
    await game.start()
    differences = await game.stage.services.database.run(
        lambda connection: compare_metadata(MigrationContext.configure(connection), metadata)
    )
    assert differences == []
    assert engine != "sqlite" or home.query("PRAGMA journal_mode") == [("wal",)]


async def test_a_newer_database_is_refused(engine, home, game):
    await game.start()
    home.query("UPDATE alembic_version SET version_num = '9999'")
    with pytest.raises(UserError, match="newer Talekeep"):
        await game.start()


async def test_a_reply_is_saved_before_it_is_sent(engine, home, game):
    await game.rp("use mira")
    stored = []

    async def deliver(message, progress):
        if not message.draft:
            replies = "SELECT count(*) FROM entries WHERE CAST(body AS TEXT) LIKE '%Reply 1.%'"
            stored.append(home.query(replies))

    game.deliver = deliver
    await game.say("Mira")
    assert stored == [[(1,)]] and home.query("SELECT * FROM outbox") == []


@pytest.mark.parametrize(
    "damage",
    [
        "UPDATE entries SET body = replace(body, 'copper', 'golden')",
        "UPDATE entries SET body = '{' WHERE seq = 2",
        "UPDATE entries SET audience = '[\"bob\"]' WHERE seq = 2",
        "DELETE FROM entries WHERE seq = 2",
        "UPDATE entries SET parent = 3 WHERE seq = 2",
    ],
)
async def test_damage_stops_the_story_loudly_and_a_new_one_can_start(home, game, model, damage):
    await game.rp("use mira")
    await game.say("Mira, a copper coin")
    home.query(damage)
    await game.start()
    assert "damaged" in (await game.say("Mira?"))[0] and len(model.requests) == 1
    assert "damaged" in await game.rp("use mira")
    await game.rp("story new")
    await game.rp("use mira")
    assert await game.say("Mira") == ["Reply 2."]


async def test_a_failed_write_is_announced_and_leaves_no_trace(home, game, model):
    await game.rp("use mira")
    home.query("CREATE TRIGGER full BEFORE INSERT ON entries BEGIN SELECT RAISE(FAIL, 'full'); END")
    assert "could not be saved" in (await game.say("Mira, lost"))[0]
    home.query("DROP TRIGGER full")
    assert await game.say("Mira, kept") == ["Reply 1."]
    assert "lost" not in model.prompt


async def test_two_writers_do_not_overwrite_each_other(engine, home, game, model):
    await game.rp("use mira")
    other = Game(home)
    await other.say("from the other process", id="other")
    await other.stop()
    await game.say("Mira, from this one")
    assert "Lin: from the other process\nLin: Mira, from this one" in model.prompt
