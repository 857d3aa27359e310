"""A card's expressions and stickers."""

import io
import json
import zipfile

import pytest

from tests.harness import GM
from tests.media.table import upload
from tests.rig.model import Stream
from tests.support.media import colour_of, picture


@pytest.fixture
def gallery(home, ann):
    home.write("personas/ann/pictures/Joy.png", picture("yellow"))
    home.write("personas/ann/expressions/生气-2.webp", picture("red", form="WEBP"))
    home.write("personas/ann/pictures/torn.png", b"not a picture")


def shown(game):
    return [colour_of(each) for each in game.pictures]


@pytest.mark.parametrize(
    ("reply", "text", "colours"),
    [
        ("Hello! [picture: joy]", "Hello!", ["yellow"]),
        ("[Sticker: Joy.png] Hello!", "Hello!", ["yellow"]),
        ("哼。【表情：生气】", "哼。", ["red"]),
        ('Hello! <img="joy">', "Hello!", ["yellow"]),
        ("[picture: joy]", "…", ["yellow"]),
        ("Hello! [picture: ../../talekeep]", "Hello!", []),
        ("Hello! [picture: torn]", "Hello!", []),
    ],
)
async def test_a_picture_is_picked_within_the_reply(game, gallery, model, reply, text, colours):
    await game.rp("use ann")
    model.will(reply)
    assert await game.say("Ann?") == [text] and shown(game) == colours
    assert len(model.requests) == 1 and "joy, 生气" in model.messages[0]["content"]


async def test_a_draft_never_shows_the_tag(game, gallery, model):
    await game.rp("use ann")
    model.will(Stream(["Hello there! ", 0.05, "[pict", 0.05, "ure: joy]", 0.05]))
    await game.say("Ann?")
    assert game.drafts and not any("[" in draft for draft in game.drafts)


@pytest.mark.parametrize(
    ("setting", "count"), [("always", 7), ("有时", 3), ("rarely", 1), ("off", 0)]
)
async def test_a_channel_sets_how_often(game, gallery, model, setting, count):
    await game.rp("use ann")
    await game.rp(f"settings set pictures {setting}")
    for _ in range(7):
        model.will("Hello! [picture: joy]")
        assert await game.say("Ann?") == ["Hello!"]
    assert len(game.pictures) == count and ("[picture: joy]" in model.prompt) == bool(count)


async def test_a_swipe_brings_its_own_picture_back(game, gallery, model, home):
    await game.rp("use ann")
    model.will("Hello! [picture: joy]", "Hmph. [picture: 生气]")
    await game.say("Ann?")
    await game.rp("retry")
    (home.folder / "personas/ann/pictures/Joy.png").unlink()
    await game.rp("swipe previous")
    assert shown(game) == ["yellow", "red", "yellow"]


async def test_a_yaml_cards_folder_stays_with_a_servers_copy(game, home, model):
    home.write("personas/bo.yaml", "name: Bo\nprompt: A smith.\n")
    home.write("personas/bo/grin.jpg", picture("blue", form="JPEG"))
    await game.rp("library edit bo description A tall smith.")
    await game.rp("use bo")
    model.will("Ha! [picture: grin]")
    await game.say("Bo?")
    assert shown(game) == ["blue"] and "A tall smith." in model.prompt


async def test_a_charx_brings_its_expressions(game, model):
    def asset(kind, name, number):
        return {"type": kind, "name": name, "uri": f"embeded://assets/{number}.png", "ext": "png"}

    assets = [asset("icon", "main", 0), asset("emotion", "happy", 1), asset("background", "inn", 2)]
    assets += [asset("x-risu-asset", "../con", 3), asset("emotion", "broken", 4)]
    card = {"spec": "chara_card_v3", "data": {"name": "Vee", "description": "A.", "assets": assets}}
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        archive.writestr("card.json", json.dumps(card))
        for number, colour in enumerate(("white", "green", "black", "red")):
            archive.writestr(f"assets/{number}.png", picture(colour))
        archive.writestr("assets/4.png", b"torn")
        archive.writestr("assets/emotions/sad.png", picture("blue"))
    (report,) = await game.say("/rp import", by=GM, upload=upload(file.getvalue(), "vee.charx"))
    assert "skipped (3)" in report
    await game.rp("use vee")
    model.will("Hi. [picture: happy]")
    await game.say("Vee?")
    assert shown(game) == ["green"] and "of your own: happy, sad." in model.prompt


async def test_a_moderator_can_show_one_and_is_warned_of_a_damaged_one(game, gallery):
    await game.rp("use ann")
    assert "Welcome." in await game.say("/rp scene say ann Welcome. [picture: joy]", by=GM)
    assert shown(game) == ["yellow"] and "torn.png" in await game.rp("library validate ann")
