"""Voice messages that come in, and replies that are read aloud."""

import pytest
from aiohttp import web

from bot.text.dialogue import spoken_lines
from tests.harness import BOB, LIN, until
from tests.media.table import attached
from tests.support.media import opus, seconds_of, tone


@pytest.mark.parametrize(
    "file", [opus(2), tone(2, 44_100), tone(2, 8000, "FLAC"), tone(2, 48_000, "MP3")], ids=range(4)
)
async def test_a_voice_message_becomes_words_that_call(game, hearing, services, model, home, file):
    await game.rp("use ann")
    services.words.append("Ann, is the bread ready?")
    assert await game.speak(file) == ["Reply 1."]
    assert "Lin: [voice: Ann, is the bread ready?]" in model.prompt
    (heard,) = services.heard
    assert (heard["model"], seconds_of(heard["file"])) == ("ears", 2.0)
    assert heard["prompt"] == "Ann and the others are at the table."
    await game.stage.services.meter.flush()
    ((player, money),) = home.query("select player, money from usage where purpose = 'hearing'")
    assert (player, round(money, 2)) == (LIN.id, 0.2)


@pytest.mark.parametrize(
    "echo", ["Ann and the others are at the table", "Ann和其他人都已经在这里了。"]
)
async def test_a_hint_that_comes_back_is_not_the_players_words(
    game, hearing, services, model, echo
):
    await game.rp("use ann")
    services.words += [echo, "Ann, follow that man!"]
    assert await game.speak(opus()) == ["Reply 1."]
    assert "[voice: Ann, follow that man!]" in model.prompt and echo not in model.prompt
    assert [bool(each["prompt"]) for each in services.heard] == [True, False]


async def test_spoken_words_are_talk_and_never_a_command(game, hearing, services, model, home):
    await game.rp("use ann")
    services.words.append("/rp off")
    assert await game.speak(opus()) == []
    assert await game.say("Ann?") == ["Reply 1."] and "[voice: /rp off]" in model.prompt
    await game.rp("me forget yes", by=LIN)
    assert home.query("select count(*) from media") == [(0,)]


@pytest.mark.parametrize(
    ("file", "reason"),
    [
        (b"\x02#!SILK_V3", "cannot read"),
        (tone(121, 8000), "over 120 seconds"),
        (opus(), "No words"),
    ],
    ids=range(3),
)
async def test_a_recording_of_no_use_gets_a_sentence(game, hearing, services, file, reason):
    await game.rp("use ann")
    (told,) = await game.speak(file)
    assert reason in told and len(services.heard) == (reason == "No words")


async def test_a_service_that_fails_or_stalls_does_not_stop_play(game, hearing, services, home):
    home.configure(hearing={"timeout_seconds": 0.2})
    await game.rp("use ann")
    services.failures.append(web.Response(status=500, text="oops"))
    assert "could not be turned into words" in (await game.speak(opus()))[0]
    services.open.clear()
    assert "could not be turned into words" in (await game.speak(opus()))[0]
    assert "hearing" in await game.rp("inspect model") and await game.say("Ann?") == ["Reply 1."]


async def test_hearing_is_capped_and_can_be_turned_off(game, hearing, services, home):
    home.configure(limits={"daily": {"player": {"calls": 1}}})
    await game.rp("use ann")
    services.words.extend(["one", "two"])
    await game.speak(opus())
    assert len(await game.speak(opus())) == 1 and len(services.heard) == 1
    home.configure(hearing={"enabled": False})
    await game.start()
    assert "cannot hear" in (await game.speak(opus()))[0]


@pytest.mark.parametrize(
    ("reply", "spoken"),
    [
        ('*She nods.* "Come **in**," she says. “Sit.”', "Come in, Sit."),
        ("*nods* Come in. (She means it.) [face: 微笑] ||a secret||", "Come in."),
        ("她笑了。「进来吧。」（小声）", "进来吧。"),
        ("*She only nods.*", ""),
        ("One. Two. " + "long " * 20, "One. Two."),
    ],
)
def test_only_what_is_said_aloud_is_read(reply, spoken):
    assert spoken_lines(reply, 40) == spoken


async def test_text_never_waits_for_its_reading(game, voiced, services, model):
    await game.rp("use ann")
    services.open.clear()
    model.will('*She smiles.* "Fresh bread!"', '"And buns."')
    assert len(await game.say("Ann?")) == len(await game.say("Ann, more?")) == 1
    assert game.recordings == []
    services.open.set()
    await until(lambda: len(game.recordings) == 2)
    said = [(body["input"], body["voice"]) for body in services.spoken]
    assert said == [("Fresh bread!", "alto"), ("And buns.", "alto")]


async def test_a_reply_that_is_rewound_meanwhile_is_not_read(game, voiced, services, model):
    await game.rp("use ann")
    services.open.clear()
    await game.say("Ann?")
    await until(lambda: services.spoken)
    await game.rp("retry")
    services.open.set()
    await until(lambda: game.recordings)
    assert [seconds_of(each) for each in game.recordings] == [1.2]
    await game.rp("retry")
    await until(lambda: len(game.recordings) == 2)
    await game.rp("swipe previous")
    await until(lambda: len(game.recordings) == 3)
    assert game.recordings[2] == game.recordings[0] and len(services.spoken) == 3


async def test_whispers_and_the_voiceless_are_not_read(game, voiced, services, home):
    home.write("personas/bo.yaml", "name: Bo\nprompt: A smith.\n")
    home.write("personas/cy.yaml", "name: Cy\nprompt: A cook.\nvoice: bass\n")
    for command in ("use ann", "cast add bo", "cast add cy", "whisper ann a secret"):
        await game.rp(command)
    await game.say("Bo?")
    await game.rp("settings set readAloud off")
    await game.say("Ann?")
    await game.rp("settings set readAloud on")
    await game.rp("scene say cy Soup is on.")
    await until(lambda: game.recordings)
    assert [(body["input"], body["voice"]) for body in services.spoken] == [("Soup is on.", "bass")]


async def test_gpt_sovits_is_given_the_operators_voice(game, services, home, model):
    voice = {"ref_audio_path": "ann.wav", "prompt_text": "你好", "gpt_weights": "ann.ckpt"}
    home.configure(
        speech={"api": "gpt_sovits", "base_url": services.root, "voices": {"ann": voice}}
    )
    home.write("personas/cy.yaml", "name: Cy\nprompt: A cook.\nvoice: /etc/other.wav\n")
    await game.rp("use ann")
    await game.rp("cast add cy")
    await game.say("Cy?")
    model.will("「面包好了。」")
    await game.say("Ann?")
    await until(lambda: game.recordings)
    (body,) = services.spoken
    assert (body["text"], body["text_lang"], body["ref_audio_path"]) == (
        "面包好了。",
        "zh",
        "ann.wav",
    )
    assert services.weights == [("gpt", "ann.ckpt")]


async def test_a_voice_that_fails_is_mentioned_once(game, voiced, services):
    await game.rp("use ann")
    services.failures.extend([web.Response(text="no audio"), web.Response(status=500)])
    for _ in range(3):
        await game.say("Ann?")
    await until(lambda: game.recordings)
    assert sum("could not be read aloud" in text for text in game.shown) == 1


async def test_a_restart_loses_neither_a_voice_message_nor_those_behind_it(
    game, hearing, services, model
):
    await game.rp("use ann")
    services.open.clear()
    await game.post("[voice]", attached=attached(opus(), kind="recording", label="[voice]"))
    await game.post("Did you hear that?", by=BOB)
    await until(lambda: services.heard)
    await game.stop()
    services.words.append("Ann, who is there?")
    services.open.set()
    await game.start()
    await until(lambda: "Reply 1." in game.shown)
    assert "Lin: [voice: Ann, who is there?]\nBob: Did you hear that?" in model.prompt


async def test_what_is_said_in_a_pause_is_heard_after_it(game, hearing, services, model):
    await game.rp("use ann")
    await game.rp("story pause")
    assert await game.speak(opus()) == [] and services.heard == []
    services.words.append("The key is in the well.")
    await game.rp("story pause off")
    await game.say("Ann?")
    assert "[voice: The key is in the well.]" in model.prompt


async def test_a_pause_drops_a_reading_that_is_under_way(game, voiced, services):
    await game.rp("use ann")
    services.open.clear()
    await game.say("Ann?")
    await until(lambda: services.spoken)
    await game.rp("story pause")
    await game.rp("story pause off")
    services.open.set()
    await game.say("Ann, again?")
    await until(lambda: game.recordings)
    assert [seconds_of(each) for each in game.recordings] == [1.2]
