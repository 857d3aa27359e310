"""What earlier versions stored must open, whole."""

import dataclasses
from pathlib import Path

import pytest

from bot.chat import Quote
from bot.storage import cards
from bot.storage.cards import Card
from tests.harness import CELLAR, GM, LIN, TAVERN
from tests.support.simulating import Company

BACKUPS = sorted(Path(__file__).parents[1].glob("data/backups/*.zip"))
MANOR = dataclasses.replace(TAVERN, channel="test:manor", name="manor")


@pytest.mark.parametrize("backup", BACKUPS, ids=lambda path: path.stem)
async def test_a_backup_is_restored_and_played_on(backup, home, engine, game, model):
    home.configure(embedding={"base_url": model.url, "name": "vectors"})
    code, output = await home.cli("restore", backup)
    assert code == 0 and "Damaged stories: 0" in output

    assert "the mill" in await game.rp("state show")
    assert "trust" in await game.rp("review list")
    assert "silver key" in await game.rp("recall silver key", LIN)
    await game.say("Ann, where were we?")
    for kept in ("A baker.", "the story so far", "Keep it brief.", "a green coat", "the mill"):
        assert kept in model.prompt
    assert "dreadful secret" not in model.prompt and "Bob's own words" not in model.prompt
    await game.say("Bea, and you?")
    assert "dreadful secret" in model.prompt

    await game.say("Cole, the lighthouse?", at=CELLAR)
    for kept in ("An imported sailor.", "The lamp is out.", "An imported line."):
        assert kept in model.prompt

    company = Company(model)
    assert "Prose 1." in await game.say("I knock again.", at=MANOR)
    assert "soul0ann" in company.asked("act")[0] and "Someone knocks." in company.asked("act")[0]


async def test_a_card_that_format_1_posted_still_decides_its_item(home, game):
    assert (await home.cli("restore", BACKUPS[0]))[0] == 0
    await game.start()
    async with game.stage.at(TAVERN) as table:
        (review_id,) = table.current.view.books.reviews
    await game.stage.services.database.run(
        cards.add, TAVERN.channel, ["old"], Card(TAVERN, {1: review_id})
    )
    assert "已同意" in (await game.say("通过", GM, quote=Quote("Bot", "", True, "old")))[0]
    assert "trust" in await game.rp("state show")
