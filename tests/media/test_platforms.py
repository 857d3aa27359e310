"""Each path through a real `talekeep run`, on each platform's stand-in."""

import asyncio
import base64
import shutil

import pytest

from bot.llm import encoders
from bot.llm.media.hearing import LocalWhisper
from bot.llm.model import ModelError
from bot.media import sound
from bot.platforms.discord.invite import invite_link
from bot.settings.media import LOCAL_WHISPER
from tests.harness import until
from tests.rig import segments
from tests.rig.discord.guild import Permission
from tests.rig.discord.messages import VOICE_MESSAGE, File
from tests.rig.model import Stream
from tests.rig.world import ActionError
from tests.support.media import (
    colour_of,
    is_description,
    opus,
    picture,
    pictures_in,
    seconds_of,
    speech,
    tone,
)

GROUP, OWNER, LIN = 100, 1, 2


@pytest.fixture
def everything(home, sighted, hearing, voiced, painter):
    home.write("personas/ann/pictures/joy.png", picture("yellow"))
    home.write("personas/ann/pictures/cross.png", picture("black"))


def seen(model):
    return [colour_of(each) for each in pictures_in(model.requests[-1].body)]


def described(model):
    return sum(is_description(request.body) for request in model.requests)


async def restart_in_mid_reply(server, model, *then):
    """Call it just after a message whose reply will never come."""
    await until(lambda: model.requests and not is_description(model.requests[-1].body))
    await server.kill()
    model.will(*then)
    await server.start()


async def test_discord(discord, server, everything, model, services):
    tavern, (lin, bob) = discord.channels[1], discord.players[:2]
    await server.start()
    await discord.ready()
    await discord.slash(tavern, discord.moderator, "rp use", "ann")

    model.will(Stream([asyncio.Event()]))
    await discord.say(tavern, lin, "Ann, look", files=[File("map.png", picture())])
    await restart_in_mid_reply(server, model, '"A map!" [picture: joy]', '"No." [picture: cross]')
    reply, aloud = await discord.next_message(tavern), await discord.next_message(tavern)
    assert seen(model) == ["red"] and described(model) == 1
    assert (reply.content, colour_of(reply.files[0].data)) == ('"A map!"', "yellow")
    assert aloud.flags & VOICE_MESSAGE and aloud.author.name == "Ann"
    assert round(aloud.files[0].voice["duration_secs"], 1) == seconds_of(aloud.files[0].data) == 1.1

    await discord.click(reply, lin, "🔄")
    again = await discord.next_message(tavern)
    assert aloud.deleted and seconds_of(again.files[0].data) == 1.2
    assert (reply.content, [colour_of(file.data) for file in reply.files]) == ('"No."', ["black"])
    assert seen(model) == ["red"] and described(model) == 1
    await discord.slash(tavern, lin, "rp undo")
    await until(lambda: reply.deleted and again.deleted)

    await discord.slash(tavern, discord.moderator, "rp settings set", "readAloud", "off")
    services.words.append("Ann, can you hear me?")
    original = await discord.say_aloud(tavern, lin, opus())
    await discord.proxy_say(tavern, "Wren", "", replacing=original)
    await discord.next_message(tavern)
    assert "Wren: [voice: Ann, can you hear me?]" in model.prompt
    assert len(services.heard) == model.prompt.count("can you hear me") == 1
    original = await discord.say(tavern, lin, "Ann, this", files=[File("b.png", picture("blue"))])
    await discord.proxy_say(tavern, "Wren", "Ann, this", replacing=original)
    await discord.next_message(tavern)
    assert seen(model) == ["blue"] and described(model) == 2
    assert "Wren: Ann, this [b.png: A blue chart" in model.prompt

    secret = File("secret.png", picture("green"))
    answer = await discord.slash(tavern, lin, "rp whisper", "ann", "hush", picture=secret)
    assert answer.ephemeral and seen(model) == ["green"]
    await discord.say(tavern, bob, "hello")
    await discord.slash(tavern, discord.moderator, "rp whisper", bob.name, picture=secret)
    assert colour_of((await discord.next_message(discord.open_dm(bob))).files[0].data) == "green"

    await discord.slash(tavern, discord.moderator, "rp scene draw")
    assert colour_of((await discord.next_message(tavern)).files[0].data) == "teal"
    assert "green" not in model.prompt
    public = [file for message in discord.messages(tavern, bob) for file in message.files]
    assert "green" not in [colour_of(f.data) for f in public if not f.name.endswith("ogg")]
    page = await discord.slash(tavern, discord.moderator, "rp story export")
    html = page.messages[0].files[0].data.decode()
    assert (html.count("<img"), html.count("<audio")) == (2, 1) and "green" not in html


async def test_discord_without_the_rights_for_media(discord, serve, everything, model):
    assert int(invite_link(1).rpartition("=")[2]) & (1 << 15 | 1 << 46) == 1 << 15 | 1 << 46
    tavern, lin = discord.channels[1], discord.players[0]
    discord.guild.everyone.permissions &= ~int(Permission.SEND_VOICE_MESSAGES)
    discord.deny(Permission.MANAGE_WEBHOOKS | Permission.SEND_VOICE_MESSAGES)
    await serve()
    await discord.ready()
    await discord.slash(tavern, discord.moderator, "rp use", "ann")
    await discord.say(tavern, lin, "Ann?")
    await discord.next_message(tavern)
    plain = await discord.next_message(tavern)
    assert plain.files[0].name.endswith(".ogg") and not plain.flags & VOICE_MESSAGE

    discord.guild.everyone.permissions &= ~int(Permission.ATTACH_FILES)
    discord.deny(Permission.MANAGE_WEBHOOKS | Permission.ATTACH_FILES)
    model.will("Hello! [picture: joy]")
    await discord.say(tavern, lin, "Ann!")
    texts = [(await discord.next_message(tavern)).content for _ in range(3)]
    assert "Hello!" in texts[0] and sum("could not be posted" in text for text in texts) == 2


async def test_a_voice_message_whose_answer_was_lost_is_not_posted_twice(
    discord, serve, voiced, services
):
    tavern = discord.channels[1]
    await serve()
    await discord.ready()
    await discord.slash(tavern, discord.moderator, "rp use", "ann")
    services.open.clear()
    await discord.say(tavern, discord.players[0], "Ann?")
    await discord.next_message(tavern)
    discord.fail("POST /webhooks", 502, but_do_it=True)
    services.open.set()
    await discord.next_message(tavern)
    await discord.slash(tavern, discord.moderator, "rp scene narrate", "Night falls.")
    assert (await discord.next_message(tavern)).content == "Night falls."


def sent_file(message, kind):
    (segment,) = message.segments
    assert segment["type"] == kind
    return base64.b64decode(segment["data"]["file"].removeprefix("base64://"))


async def test_onebot(qq, server, everything, model, services):
    async def next_three():
        return [await qq.next_in_group(GROUP) for _ in range(3)]

    await server.start()
    await qq.connect()
    for command in ("use ann", "settings set faces on"):
        await qq.group_message(GROUP, OWNER, f"/rp {command}", role="owner")
        await qq.next_in_group(GROUP)

    model.will(Stream([asyncio.Event()]))
    posted = await qq.group_message(GROUP, LIN, [await qq.image(picture())])
    await qq.group_message(GROUP, LIN, "Ann, what is that?")
    await restart_in_mid_reply(server, model, "A map![face: 惊讶][face: 无] [picture: joy]", "No.")
    await qq.connect()
    reply, sticker, aloud = first = await next_three()
    assert seen(model) == ["red"] and described(model) == 1 and "托腮" in model.prompt
    assert reply.segments[1:] == [
        segments.text("A map!"),
        segments.segment("face", id="0"),
        segments.text("[face: 无]"),
    ]
    assert colour_of(sent_file(sticker, "image")) == "yellow"
    assert sent_file(aloud, "record").startswith(b"RIFF")

    await qq.group_message(GROUP, LIN, "/rp retry")
    await until(lambda: qq.sent[-1].text == "[record]" and qq.sent[-1] is not aloud)
    assert not any(message.message_id in qq.world.messages for message in first)
    await qq.group_message(GROUP, OWNER, "/rp settings set readAloud off")

    async def answered(*content, **details):
        model.will(mark := f"Answer {len(model.requests)}.")
        await qq.group_message(GROUP, LIN, content, **details)
        await until(lambda: mark in qq.texts(GROUP))

    await answered(segments.text("Ann, that again"), reply_to=posted)
    assert seen(model) == ["red"] and described(model) == 1
    await answered(qq.record(tone(), "Ann，开门"))
    assert "[voice: Ann，开门]" in model.prompt and services.heard == []
    services.words.append("Ann, once more")
    await answered(qq.record(tone()))
    assert "[voice: Ann, once more]" in model.prompt
    await qq.group_message(GROUP, LIN, [await qq.file("big.png", picture("blue"))])
    await answered(segments.text("Ann, in full size"))
    assert seen(model) == ["blue"]

    secret = await qq.image(picture("green"))
    await qq.private_message(LIN, [segments.text("/rp whisper ann hush"), secret])
    await qq.next_in_private(LIN)
    assert seen(model) == ["green"]
    await qq.group_message(GROUP, OWNER, "/rp 绘图")
    await until(lambda: qq.texts(GROUP).count("[image]") == 2)
    drawn = [message for message in qq.sent if message.text == "[image]"][-1]
    assert colour_of(sent_file(drawn, "image")) == "teal" and "green" not in model.prompt


async def test_onebot_fetches_nothing_from_a_forward_and_survives_a_refused_picture(
    qq, serve, sighted, home, model
):
    home.write("personas/ann/pictures/joy.png", picture("yellow"))
    await serve()
    await qq.connect()
    await qq.group_message(GROUP, OWNER, "/rp use ann", role="owner")
    await qq.next_in_group(GROUP)
    forged = qq.world.forward((LIN, [await qq.image(picture())]))
    await qq.group_message(GROUP, LIN, [forged])
    qq.world.failures["send_group_msg"] = [None, ActionError(1200, "rich media transfer failed")]
    model.will("Hello! [picture: joy]")
    await qq.group_message(GROUP, LIN, "Ann, see this")
    assert (await qq.next_in_group(GROUP)).text == "Hello!" and seen(model) == []
    assert "could not be posted" in (await qq.next_in_group(GROUP)).text


async def test_official_qq(official, home, server, everything, model, services):
    def file_of(message, kind):
        name = message.body["media"]["file_info"]
        assert message.body["msg_type"] == 7 and name.startswith(f"type{kind}")
        return official.files[name]

    (home.folder / "personas/ann.yaml").unlink()
    await server.start()
    await official.ready()
    await official.ask("G", "OWNER", "/rp use ann")

    model.will(Stream([asyncio.Event()]))
    map_ = official.image(picture())
    posted = await official.say("G", "LIN", "look", attachments=[map_])
    await restart_in_mid_reply(server, model, "A map! [picture: joy]", "No.")
    reply, sticker, aloud = first = [await official.next("G") for _ in range(3)]
    assert reply.text == "A map!" and seen(model) == ["red"] and described(model) == 1
    assert colour_of(file_of(sticker, 1)) == "yellow" and file_of(aloud, 3).startswith(b"RIFF")

    await official.say("G", "LIN", "/rp retry")
    await until(lambda: official.sent[-1].body["msg_type"] == 7 and official.sent[-1] is not aloud)
    assert set(official.recalled) == {message.id for message in first}
    await official.say("G", "OWNER", "/rp settings set readAloud off")

    async def answered(text, **fields):
        model.will(mark := f"Answer {len(model.requests)}.")
        await official.say("G", "LIN", text, **fields)
        await until(lambda: any(mark == message.text for message in official.sent))

    await answered("that again", **official.quoting(posted, attachments=[map_]))
    assert seen(model) == ["red"] and described(model) == 1
    overheard = {"kind": "GROUP_MESSAGE_CREATE"}
    await answered("", attachments=[official.voice(None, "Ann，开门")], **overheard)
    assert "[voice: Ann，开门]" in model.prompt and services.heard == []
    services.words.append("Ann, once more")
    await answered("", attachments=[official.voice(tone())], **overheard)
    assert "[voice: Ann, once more]" in model.prompt

    secret = [official.image(picture("green"))]
    await official.ask(None, "LIN", "/rp whisper ann hush", attachments=secret)
    assert seen(model) == ["green"]
    count = len(official.sent)
    await official.say("G", "OWNER", "/rp draw")
    (drawn,) = await until(lambda: [m for m in official.sent[count:] if "media" in m.body])
    assert colour_of(file_of(drawn, 1)) == "teal" and official.refused == []


@pytest.mark.skipif(not shutil.which("espeak-ng"), reason="espeak-ng is not installed")
@pytest.mark.skipif(not encoders.is_installed(), reason="the local extra is not installed")
async def test_real_speech_is_heard_by_a_real_whisper_and_calls_a_persona(
    discord, server, home, model
):
    try:
        await LocalWhisper(LOCAL_WHISPER, home.folder).folder()
    except ModelError as error:
        pytest.skip(f"Whisper cannot be downloaded: {error}")
    home.configure(hearing={"timeout_seconds": 600})
    tavern = discord.channels[1]
    await server.start()
    await discord.ready()
    await discord.slash(tavern, discord.moderator, "rp use", "mira")
    await discord.next_message(tavern)
    words = sound.decoded(speech("Mira, open the door."), 48_000).opus()
    await discord.say_aloud(tavern, discord.players[0], words.data)
    assert (await discord.next_message(tavern, timeout=600)).content == "Reply 1."
    assert "[voice: Mira, open the door" in model.prompt
