"""What earlier versions stored must open, whole."""

import base64
import dataclasses
import re
from pathlib import Path

import pytest

from bot.api.channel import Channel
from bot.chat import Quote
from bot.storage import cards
from bot.storage.cards import Card
from tests.harness import CELLAR, GM, LIN, TAVERN
from tests.support.media import colour_of, seconds_of
from tests.support.simulating import Company

BACKUPS = sorted(Path(__file__).parents[1].glob("data/backups/*.zip"))
MANOR, DOCK, MILL, INN = (
    dataclasses.replace(TAVERN, channel=f"test:{name}", name=name)
    for name in ("manor", "dock", "mill", "inn")
)


def embedded(page, kind):
    return map(base64.b64decode, re.findall(rf'"data:{kind}/[^"]+?;base64,([^"]+)"', page))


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


@pytest.mark.parametrize("backup", BACKUPS[1:], ids=lambda path: path.stem)
async def test_what_came_with_format_2_is_restored_too(backup, home, engine, game, model):
    assert (await home.cli("restore", backup))[0] == 0
    await game.say("Ann, where were we?")
    assert "the story so far, as corrected" in model.prompt

    await game.say("Gil, and now?", at=DOCK)
    described = ("A blue chart of the harbour.", "when is the tide?", "A pilot on a foggy quay")
    for kept in (*described, "never sails on Sundays", "Fog rolls in.", "Mind the rope."):
        assert kept in model.prompt
    assert "taken out" not in model.prompt
    page = (await Channel(game.stage, DOCK, GM).story.export("html", False)).file.data.decode()
    assert [colour_of(each) for each in embedded(page, "image")] == ["blue", "yellow", "teal"]
    # A voice message, and three replies that were read aloud.
    assert [seconds_of(each) > 0 for each in embedded(page, "audio")] == [True] * 4

    assert "15 Grik (12/20)" in await game.rp("scene order", at=MILL)
    await game.say("I call the miller.", at=MILL)
    assert "Old Mill: It is haunted." in model.prompt and "for luck" in model.prompt

    model.will("A LOUD laugh.")
    assert await game.say("Hana, a room?", at=INN) == ["A soft laugh."]
    for kept in ("Write by night.", "A nurse.", "trust: 38"):
        assert kept in model.prompt
    assert "It always rains." not in model.prompt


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
