"""Official QQ's events in the shapes that Tencent describes, and its passing refusals."""

import asyncio

import pytest

from bot.platforms.qq.official import gateway
from tests.harness import until
from tests.platforms.test_official_qq import GROUP, LIN, OWNER, long_reply, received
from tests.rig.model import Stream
from tests.rig.official_qq import face
from tests.support import media
from tests.support.proposals import change, finalized

OVERHEARD = "GROUP_MESSAGE_CREATE"


@pytest.fixture
def play(home, official, serve):
    home.configure(limits={"player_turns_per_minute": 0})

    async def play():
        await serve()
        await official.ready()
        assert "Ann" in (await official.ask(GROUP, OWNER, "/rp use ann")).text

    return play


async def test_no_optional_field_is_needed(play, official, model, caplog):
    await play()
    shapes = [
        {"mentions": [{"member_openid": "BOB", "username": "Bob"}]},
        {"mentions": [{"scope": "all"}, {}]},
        {"message_scene": {"source": "default"}},
        {"timestamp": 1767196800, "attachments": None, "message_type": "new", "mentions": 3},
        {"author": {"member_openid": LIN, "member_role": "guest", "username": None}},
        {"content": None},
    ]
    for number, shape in enumerate(shapes, 1):
        assert (await official.ask(GROUP, LIN, "hello", **shape)).text == f"Reply {number}."
    picture = {"content_type": "image/png", "url": official.image(media.picture())["url"]}
    await official.say(GROUP, LIN, "hello", **official.quoting("unknown", attachments=[picture]))
    notice, reply = await received(official, 2)
    assert "pictures" in notice.text and reply.text == "Reply 7."
    assert "hello@Bob" in model.prompt.replace(" @", "@") and "malformed" not in caplog.text

    you = {"mentions": [{"id": "ME", "is_you": True}]}
    assert (await official.ask(GROUP, LIN, "<@ME> and you?", kind=OVERHEARD, **you)).text
    assert "Lin: and you?" in model.prompt


async def test_whatever_text_qq_supplies_reaches_the_model(play, official, model):
    await play()
    assert "+" in face("续标识")
    voice = official.voice(None, "门后有人")
    card = {
        "prompt": "[分享]灯塔",
        "fields": {"title": "灯塔", "desc": "守塔人失踪", "preview": "x"},
    }
    record = [{"author": {"username": "Bob"}, "content": "第一层", "msg_elements": []}]
    supplied = {
        "[face: 续标识]": {"content": face("续标识")},
        "[face]": {"content": '<faceType=6,faceId="0",ext="not json">'},
        "[voice: 门后有人]": {"attachments": [voice]},
        "[card: [分享]灯塔 / 守塔人失踪]": {"message_type": 3, "ark_data": card},
        "[forwarded: Bob: 第一层]": {"message_type": 102, "msg_elements": record},
        "[a.txt: 钥匙在井里]": {
            "attachments": [official.attachment("a.txt", "钥匙在井里".encode())]
        },
    }
    for fields in supplied.values():
        await official.say(GROUP, LIN, "", kind=OVERHEARD, **fields)
    spoken = voice | {"asr_refer_text": "Ann, look"}
    await official.ask(GROUP, LIN, "", kind=OVERHEARD, attachments=[spoken])
    assert [words for words in supplied if words not in model.prompt] == []
    await official.ask(GROUP, LIN, f"{face('干饭')}/干饭 Ann, dinner?", kind=OVERHEARD)
    assert "[face: 干饭] Ann, dinner?" in model.prompt and "faceType" not in model.prompt


async def test_a_quote_is_shown_and_chooses_its_persona(home, play, official, model, serve):
    home.write("personas/bea.yaml", "name: Bea\nprompt: A beekeeper.\n")
    await play()
    await official.ask(GROUP, OWNER, "/rp cast add bea")
    model.will("The **hives** are empty.", "Bread is ready.")
    hers = await official.ask(GROUP, LIN, "Bea, news?")
    assert hers.text == "【Bea】The hives are empty."
    await official.ask(GROUP, LIN, "Ann, news?")
    await official.ask(GROUP, LIN, "why?", kind=OVERHEARD, **official.quoting(hers.id, hers.text))
    assert "A beekeeper" in model.prompt and "(> Bea: The hives are empty.): why?" in model.prompt

    line = await official.say(GROUP, "BOB", "The king is dead.", kind=OVERHEARD)
    await official.ask(GROUP, LIN, "Ann, true?", **official.quoting(line))
    assert "(> Bob: The king is dead.): Ann, true?" in model.prompt
    await official.ask(GROUP, LIN, "and this?", **official.quoting("unheard", "Wolves came."))
    assert "Wolves came.): and this?" in model.prompt

    await serve()  # A restart forgets QQ's indexes.
    await official.hang_up()
    await official.ready()
    await official.ask(GROUP, LIN, "still?", **official.quoting(hers.id, hers.text))
    assert "A beekeeper" in model.prompt and "(> Bea: The hives are empty.): still?" in model.prompt


async def test_a_notice_is_decided_by_quoting_it(keeping_state, play, official, model):
    await play()
    model.will(finalized(change("questFlags.king", "dead")))
    await official.ask(GROUP, LIN, "the king?")
    notice = await official.next(GROUP)
    decided = await official.ask(GROUP, OWNER, "ok", **official.quoting(notice.id, notice.text))
    assert "Accepted by" in decided.text


async def test_where_it_may_speak_unprompted_nothing_waits(play, official, model):
    await play()
    official.unprompted.add(GROUP)
    thinking = asyncio.Event()
    model.will(Stream([thinking, "Late."]), long_reply(7), long_reply(6))
    await official.say(GROUP, LIN, "slowly")
    await until(lambda: model.requests)
    official.expire_windows()
    thinking.set()
    late = await official.next(GROUP)
    assert late.text == "Late." and "msg_id" not in late.body

    await official.say(GROUP, LIN, "at length")
    parts = await received(official, 7)
    assert [part.text[:6] for part in parts] == [f"Part {n}" for n in range(1, 8)]
    assert "msg_id" in parts[0].body and not any("Parts left" in part.text for part in parts)

    official.unprompted.clear()
    await official.say(GROUP, LIN, "again")
    assert "Parts left: 1" in (await received(official, 5))[-1].text
    assert official.refused.count(40034105) == 1


@pytest.mark.parametrize("refusal", [(11244, 500), (11245, 500)])
async def test_a_dead_token_is_renewed_whatever_the_status(play, official, refusal):
    await play()
    official.token_refusal = refusal
    official.expire_token()
    assert (await official.ask(GROUP, LIN, "hello")).text == "Reply 1."


async def test_the_gateway_s_close_codes_are_obeyed(play, official, monkeypatch):
    monkeypatch.setattr(gateway, "_RATE_LIMIT_SECONDS", 1.5, raising=False)
    await play()
    official.unchecked += ("/gateway/",)
    official.expire_token()
    await official.hang_up()
    await asyncio.wait_for(official.ready(), 15)
    began = asyncio.get_running_loop().time()
    await official.hang_up(4008)
    await official.ready()
    assert asyncio.get_running_loop().time() - began >= 1.5  # A slow machine cannot fail it.


@pytest.mark.parametrize("code", [40034100, 50055001])
async def test_a_passing_refusal_loses_no_reply(play, official, code):
    await play()
    official.failures.append((code, 400))
    assert (await official.ask(GROUP, LIN, "hello")).text == "Reply 1."


async def test_one_faulty_message_costs_only_its_own_buttons(keeping_state, play, official, model):
    await play()
    model.will(finalized(change("questFlags.king", "dead")))
    official.stalls[GROUP] = stall = asyncio.Event()
    await official.ask(GROUP, LIN, "the king?")
    official.failures.append((40034011, 400))
    stall.set()
    assert not (await official.next(GROUP)).buttons
    model.will(finalized(change("questFlags.queen", "dead")))
    await official.ask(GROUP, LIN, "the queen?")
    assert "Accept" in (await official.next(GROUP)).buttons
