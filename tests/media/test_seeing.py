"""Which pictures are described and shown, what is kept of them, and how they leave."""

import io
import struct
import zlib

import pytest
from PIL import Image

from bot import clock
from bot.api.channel import Channel
from bot.i18n import UserError
from bot.storage import media as stored
from tests.harness import BOB, GM, LIN, TAVERN
from tests.media.table import quote_of, upload
from tests.rig.model import HttpError
from tests.support.media import colour_of, is_description, picture, pictures_in
from tests.support.proposals import change, evidence, finalized

CHART = "A red chart of the harbour."


def descriptions(model):
    return [request for request in model.requests if is_description(request.body)]


def seen(model):
    return [colour_of(each) for each in pictures_in(model.requests[-1].body)]


def files(home):
    return home.query("select count(*) from media")[0][0]


async def test_a_picture_is_shown_once_and_known_by_its_description_after(game, sighted, model):
    await game.rp("use ann")
    assert await game.show("Ann, where are we?", picture()) == ["Reply 2."]
    assert seen(model) == ["red"] and f"where are we? [map.png: {CHART}]" in model.prompt
    await game.rp("retry")
    assert seen(model) == ["red"]
    await game.start()
    await game.say("Ann, thanks")
    assert seen(model) == [] and CHART in model.prompt and len(descriptions(model)) == 1
    assert "harbour" in await game.rp("recall harbour chart")


async def test_what_a_model_gets_is_small_upright_and_bare(game, sighted, model):
    exif = Image.Exif()
    exif[0x0112], exif[0x010F] = 6, "SecretCam"  # Turned on its side, and its maker.
    await game.rp("use ann")
    await game.show("Ann", picture("red", (4000, 2000), "JPEG", exif=exif, comment="at home"))
    (sent,) = pictures_in(model.requests[-1].body)
    assert Image.open(io.BytesIO(sent)).size == (640, 1280)
    assert b"SecretCam" not in sent and b"at home" not in sent


@pytest.mark.parametrize(
    ("mode", "fill", "form", "colour"),
    [
        ("RGBA", (0, 0, 0, 0), "PNG", "white"),
        ("I;16", 2000, "PNG", "black"),
        ("CMYK", (0, 255, 255, 0), "JPEG", "red"),
        ("P", "blue", "GIF", "blue"),
        ("RGB", "yellow", "WEBP", "yellow"),
    ],
)
async def test_any_usual_file_looks_as_it_should(game, sighted, model, mode, fill, form, colour):
    Image.new(mode, (40, 30), fill).save(file := io.BytesIO(), form)
    await game.rp("use ann")
    await game.show("Ann", file.getvalue())
    assert seen(model) == [colour]


async def test_only_pictures_just_before_a_call_cost_anything(game, sighted, model, monkeypatch):
    await game.rp("use ann")
    await game.show("", picture("green"))
    for talk in ("one", "two", "three"):
        await game.say(talk)
    await game.show("", picture("blue"), by=BOB)
    await game.show("", picture("yellow"))
    assert model.requests == []
    await game.say("well")
    await game.say("Ann, look")
    assert seen(model) == ["blue", "yellow"] and len(descriptions(model)) == 2

    await game.show("", picture("black"))
    later = clock.now() + 6 * 60_000
    monkeypatch.setattr(clock, "now", lambda: later)
    monkeypatch.setattr("bot.storage.ledger.now", lambda: later, raising=False)
    await game.say("Ann, good evening")
    assert seen(model) == [] and len(descriptions(model)) == 2


async def test_a_quote_shows_a_picture_again_however_old(game, sighted, model, home):
    home.configure(model={"context_tokens": 4000})
    await game.rp("use ann")
    await game.show("Ann, here", picture(), id="first")
    await game.say("Ann, again?", quote=quote_of("first", UserError("file.too_large", mib=1)))
    assert seen(model) == ["red"] and len(descriptions(model)) == 1
    for number in range(12):
        await game.say(f"Long talk {number}. " * 100)
    await game.start()
    await game.say("Ann, and this?", quote=quote_of("first", b""))
    assert seen(model) == ["red"] and len(descriptions(model)) == 1 and CHART in model.prompt

    await game.say("Ann, from last year", quote=quote_of("before-the-story", picture("blue")))
    assert seen(model) == ["blue"] and "A blue chart" in model.prompt


async def test_a_separate_model_describes_for_one_that_cannot_see(game, sighted, model, home):
    home.configure(model={"vision": False}, models={"eyes": {"name": "looker"}}, describer="eyes")
    await game.rp("use ann")
    await game.show("Ann?", picture())
    assert [request.body["model"] for request in model.requests] == ["looker", "scripted"]
    assert seen(model) == [] and CHART in model.prompt
    await game.stage.services.meter.flush()
    assert home.query("select model, calls from usage where purpose = 'seeing'") == [("looker", 1)]


async def test_without_a_model_that_sees_the_table_is_told_once(game, model):
    await game.rp("use ann")
    assert await game.show("", picture()) == []
    told, reply = await game.say("Ann, look")
    assert "cannot see pictures" in told and reply == "Reply 1."
    assert seen(model) == [] and "Do not make up what it shows" in model.prompt
    await game.start()
    assert await game.show("Ann, and this", picture("blue")) == ["Reply 2."]


async def test_a_model_that_refuses_pictures_still_answers(game, model, home):
    home.configure(model={"vision": True})
    scripted = model.responder
    model.responder = lambda b: HttpError(400, "no images") if pictures_in(b) else scripted(b)
    await game.rp("use ann")
    told, reply = await game.show("Ann, look", picture())
    assert "could not be made out" in told and reply.startswith("Reply")
    assert "tools" in model.requests[-1].body


async def test_a_fallback_that_cannot_see_neither_describes_nor_is_shown(game, model, home):
    home.configure(
        model={"vision": True, "fallback": "spare", "retries": 0},
        models={"spare": {"name": "blind"}},
    )
    scripted = model.responder
    model.responder = lambda b: scripted(b) if b["model"] == "blind" else HttpError(503, "down")
    await game.rp("use ann")
    assert (await game.show("Ann, look", picture()))[-1].startswith("Reply")
    asked = [request.body for request in model.requests if request.body["model"] == "blind"]
    assert len(asked) == 1 and pictures_in(asked[0]) == []


async def test_a_refusal_is_no_description(game, model, home):
    home.configure(model={"vision": True})
    model.will("I'm sorry, I can't help with identifying people.")
    await game.rp("use ann")
    await game.show("Ann, look", picture())
    assert "sorry" not in model.prompt


async def test_a_description_is_no_evidence(game, sighted, model):
    await game.rp("use ann")
    found = change("location", "harbour", subject="Lin", evidence=evidence(CHART, "user"))
    model.will(finalized(found, text="Hm."))
    await game.show("Ann, look", picture())
    assert "harbour" not in await game.rp("state")


def claiming(width, height):
    header = b"IHDR" + struct.pack(">IIBBBBB", width, height, 8, 2, 0, 0, 0)
    whole = picture()
    return whole[:12] + header + struct.pack(">I", zlib.crc32(header)) + whole[33:]


@pytest.mark.parametrize(
    ("file", "reason"),
    [
        (b"<svg/>", "no PNG, JPEG, GIF or WebP"),
        (picture(size=(900, 900))[:200], "damaged"),
        (claiming(9000, 9000), "over 50 megapixels"),
        (claiming(60_000, 60_000), "over 50 megapixels"),
        (UserError("file.too_large", mib=20), "over 20 MiB"),
        (UserError("transfer.fetch_failed", reason="HTTP 404"), "could not be downloaded"),
    ],
    ids=range(6),
)
async def test_a_bad_file_gets_a_sentence_and_the_turn_goes_on(game, sighted, home, file, reason):
    await game.rp("use ann")
    told, reply = await game.show("Ann, look", file)
    assert "Lin's message was left out" in told and reason in told and reply == "Reply 1."
    assert files(home) == 0


async def test_nothing_is_kept_of_a_message_that_is_not_in_the_story(game, sighted, home):
    await game.show("before play", picture())
    await game.rp("use ann")
    await game.show("!roll", picture())
    assert files(home) == 0


async def test_an_undone_or_deleted_picture_leaves_the_story(game, sighted, model):
    await game.rp("use ann")
    await game.show("Ann, look", picture())
    await game.rp("undo")
    await game.show("Ann, this one", picture("blue"), id="kept")
    assert CHART not in model.prompt
    await game.say("Ann, see?", by=BOB, quote=quote_of("kept", b""))
    await game.stage.revise(TAVERN, "kept", "")
    await game.say("Ann, well?", quote=quote_of("kept", picture("blue")))
    assert "chart" not in model.prompt and seen(model) == []
    assert "chart" not in (await game.rp("recall blue harbour")).replace("blue harbour", "")


async def test_erasure_takes_a_players_pictures_and_what_was_said_of_them(
    game, sighted, model, home, engine
):
    await game.rp("use ann")
    await game.show("Ann, look", picture(), id="hers")
    await game.say("Ann, what of it?", by=BOB, quote=quote_of("hers", b""))
    await game.show("Ann, mine", picture("blue"), by=BOB)
    await game.rp("story clone")
    assert files(home) == 2
    await game.rp("me forget yes", by=LIN)
    assert files(home) == 1
    assert CHART not in str(home.query("select body from entries"))
    await game.say("Ann, hello", by=BOB)
    assert "A blue chart" in model.prompt and CHART not in model.prompt


async def test_a_file_lasts_as_long_as_some_story_has_it(game, sighted, home, engine):
    await game.rp("use ann")
    await game.show("Ann, look", picture())
    await game.show("the same again", picture(), by=BOB)
    await game.rp("story clone")
    first, second = (row[0] for row in home.query("select id from stories order by created_at"))
    await game.rp("story new")
    assert "deleted" in await game.rp(f"story delete {first} yes")
    assert files(home) == 1
    assert "deleted" in await game.rp(f"story delete {second} yes")
    assert files(home) == 0


async def test_old_pictures_that_nobody_asked_about_make_room(game, sighted, home, monkeypatch):
    monkeypatch.setattr(stored, "UNASKED_KEPT", 2)
    await game.rp("use ann")
    await game.show("Ann, look", picture("red"))
    for colour in ("green", "blue", "yellow", "black"):
        await game.show("", picture(colour))
    kept = {colour_of(row[0]) for row in home.query("select data from media")}
    assert kept == {"red", "yellow", "black"}


async def test_pictures_count_toward_the_quota_and_leave_room_for_words(game, sighted, home):
    home.configure(limits={"stories_mib": 1})
    await game.rp("use ann")
    told = []
    for seed in range(4):
        Image.effect_noise((800, 800), 90 + seed).save(noise := io.BytesIO(), "PNG")
        told += await game.show("", noise.getvalue())
    assert len(told) == 1 and "nearly full" in told[0] and 0 < files(home) < 4
    assert (await game.say("Ann, hello"))[-1].startswith("Reply")


async def test_a_whispered_picture_reaches_nobody_else(game, sighted, model, home):
    home.write("personas/bo.yaml", "name: Bo\nprompt: A smith.\n")
    await game.rp("use ann")
    await game.rp("cast add bo")
    await game.post("/rp whisper ann", upload=upload(picture()))
    assert seen(model) == ["red"] and CHART in model.prompt
    await game.say("Bo, anything new?", by=BOB)
    assert seen(model) == [] and CHART not in model.prompt
    await game.say("Ann, anything new?", by=BOB)
    assert seen(model) == []
    assert "red chart" not in await game.rp("recall harbour", by=BOB)
    assert "red chart" not in "".join(game.shown) and game.pictures == []
    exports = Channel(game.stage, TAVERN, GM).story
    assert b"image/jpeg" not in (await exports.export()).file.data
    assert b"image/jpeg" in (await exports.export(secrets=True)).file.data


async def test_a_rounds_reply_sees_all_of_its_pictures(game, sighted, model):
    await game.rp("use ann")
    await game.say("Ann, hello", by=BOB)
    await game.say("Ann, hello")
    await game.rp("settings set waitFor everyone")
    await game.show("Ann, mine", picture("red"), picture("green"))
    await game.show("and this", picture("blue"))
    await game.show("I show mine", picture("yellow"), by=BOB)
    assert seen(model) == ["red", "green", "blue", "yellow"] and len(descriptions(model)) == 4


async def test_a_picture_can_be_quoted_after_its_message_is_edited(game, sighted, model):
    await game.rp("use ann")
    await game.show("Ann, look", picture(), id="map")
    await game.stage.revise(TAVERN, "map", "Ann, see [map.png]")
    await game.say("Ann, hello")
    await game.say("Ann, again", quote=quote_of("map", b""))
    assert seen(model) == ["red"] and "(> Lin: Ann, see [map.png])" in model.prompt


@pytest.mark.parametrize(
    ("edited", "is_found"), [("Ann, see [map.png]", True), ("Ann, see", False)]
)
async def test_an_edited_message_is_recalled_by_the_picture_that_it_keeps(
    game, sighted, edited, is_found
):
    await game.rp("use ann")
    await game.show("Ann, look", picture(), id="map")
    assert CHART in await game.rp("recall harbour")
    await game.stage.revise(TAVERN, "map", edited)
    assert (CHART in await game.rp("recall harbour")) is is_found
    await game.start()
    assert (CHART in await game.rp("recall harbour")) is is_found


async def test_a_recap_has_the_handout_that_could_not_be_sent(game):
    await game.rp("use ann")
    await game.say("hello")
    await game.post("/rp whisper Lin the letter", by=GM, upload=upload(picture("blue")))
    missed = await Channel(game.stage, TAVERN, LIN).catching_up.recap()
    assert colour_of(missed.handout.data) == "blue"
    assert (await Channel(game.stage, TAVERN, BOB).catching_up.recap()).handout is None
