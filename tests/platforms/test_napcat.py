"""What NapCat sends besides text, and how it fails."""

import asyncio
import json
import time

import pytest

from bot import clock
from bot.platforms.qq import outbound
from bot.platforms.qq.lateness import Lateness
from tests.harness import until
from tests.platforms.test_qq import GROUP, LONG, OWNER, PLAYER, ask
from tests.rig import segments
from tests.rig.model import Stream
from tests.rig.patience import PATIENCE
from tests.rig.segments import segment, text
from tests.rig.world import ActionError
from tests.support.media import picture


@pytest.fixture
async def platforms(home, qq, serve):
    home.configure(limits={"player_turns_per_minute": 0})
    home.write("personas/mira.yaml", "name: 米拉\nprompt: 一位店员。\n")
    platforms = await serve()
    qq.heartbeat = 2 * PATIENCE  # One that no test sent would tell the bot what it had missed.
    await qq.connect()
    await ask(qq, "/rp use mira", OWNER, role="owner")
    return platforms


@pytest.mark.parametrize("signal", ["notice", "heartbeat", "none"])
async def test_a_signed_out_account_waits_and_keeps_its_reply(qq, platforms, model, caplog, signal):
    finish = asyncio.Event()
    model.will(Stream([finish, "久等了。"]))
    await qq.group_message(GROUP, PLAYER, "米拉你好")
    await until(lambda: model.requests)
    await qq.sign_out(signal)
    if signal == "none":  # Only the send shows it.
        finish.set()
    await until(lambda: platforms.states() == {"onebot": "waiting"})
    finish.set()
    await qq.beat()
    await asyncio.sleep(0.2)
    await qq.sign_in()
    assert (await qq.next_in_group(GROUP)).text == "久等了。"
    assert platforms.states() == {"onebot": "connected"}
    assert caplog.text.count("has been signed out") == 1


async def test_a_forward_that_fails_slowly_is_not_sent_again(qq, platforms, model, monkeypatch):
    monkeypatch.setattr(outbound, "_CLIENT_TIMEOUT_SECONDS", 0.2, raising=False)
    failure = ActionError(1200, "发送转发消息（res_id：abc 失败")
    qq.world.failures["send_group_forward_msg"], qq.latency = [failure], 0.3
    model.will(LONG, "第二条。")
    await qq.group_message(GROUP, PLAYER, "米拉，讲个长故事")
    await until(lambda: not qq.world.failures["send_group_forward_msg"])
    qq.latency = 0
    assert (await ask(qq, "米拉？")).text == "第二条。"


async def test_whatever_text_qq_supplies_reaches_the_model(qq, platforms, model):
    news = {"title": "灯塔关闭", "desc": "守塔人失踪", "jumpUrl": "https://example.com/a"}
    card = json.dumps({"prompt": "[分享]灯塔关闭", "meta": {"news": news}})
    inner = qq.world.forward((5, [text("第二层")]))
    supplied = {
        "[dice: 6]": segment("dice", result="6"),
        "[rock-paper-scissors: scissors]": segment("rps", result="2"),
        "[face: 捂脸]": segments.face("/捂脸"),
        "[face]": segments.face(None),
        "[sticker: 生气]": segment("image", summary="[生气]", emoji_id="e", url="x"),
        "[image]": await qq.image(picture()),
        "掷骰 1d20=17": segment("markdown", content="掷骰 1d20=17"),
        "[card: [分享]灯塔关闭 / 守塔人失踪]": segment("json", data=card),
        "[card]": segment("json", data="[" * 5000),
        "[location: 北门 / 城墙下]": segment("location", title="北门", content="城墙下"),
        "[voice: 门后有人]": segment("record", file="门后有人"),
        "[notes.txt: 钥匙在井里]": await qq.file("notes.txt", "钥匙在井里".encode()),
        "[file: card.md]": await qq.file("card.md", b"a secret"),
        "Player4: 第一层": qq.world.forward((4, [text("第一层"), inner])),
    }
    for each in supplied.values():
        await qq.group_message(GROUP, 3, [each])
    await ask(qq, "米拉，你看")
    assert [words for words in (*supplied, "Player5: 第二层") if words not in model.prompt] == []
    assert len(model.requests) == 1


async def test_a_voice_message_calls_by_name_and_is_never_a_command(qq, platforms, model):
    qq.world.unsupported.add("fetch_ptt_text")  # As LLOneBot has it.
    await qq.group_message(GROUP, OWNER, [segment("record", file="/rp off")])
    assert (await ask(qq, [segment("record", file="米拉，开门")])).text == "Reply 1."
    assert "[voice: 米拉，开门]" in model.prompt


async def test_a_quote_that_the_story_never_heard_is_shown(qq, platforms, model):
    def unheard(*content):
        return qq.world.post(GROUP, 3, list(content))["message_id"]

    record = qq.world.forward((4, [text("很久以前。" * 40)]), (5, [text("凶手是管家")]))
    await ask(qq, "米拉，看看这个", reply_to=unheard(record))
    assert "Player5: 凶手是管家" in model.prompt

    recalled = await qq.group_message(GROUP, 3, "暗号是七了")
    await qq.emit(
        "notice", notice_type="group_recall", message_id=recalled, group_id=GROUP, user_id=3,
        operator_id=3,
    )  # fmt: skip
    for kept_out in (unheard(text("((去吃饭))")), unheard(text("/rp whisper 米拉 毒药")), recalled):
        await ask(qq, "米拉，这个呢", reply_to=kept_out)
    assert [words for words in ("去吃饭", "毒药", "暗号是七") if words in model.prompt] == []


async def test_a_face_s_caption_is_no_command_and_a_hash_word_is_one(qq, platforms, model):
    await qq.group_message(GROUP, PLAYER, "#签到 米拉")
    await qq.group_message(GROUP, PLAYER, "／签到 米拉")
    for name in ("/干饭", None):
        await ask(qq, [segments.face(name), text("/干饭 米拉，开饭吗")])
    assert model.prompt.count("[face: 干饭] 米拉，开饭吗") == 2 and "签到" not in model.prompt
    assert (await ask(qq, "#今日话题# 米拉，你说呢")).text == "Reply 3."
    assert "已" in (await ask(qq, [segments.face(None), text("/角色 关闭")], OWNER)).text


async def test_a_message_from_long_ago_is_only_context(qq, platforms, model):
    for user, words in ((PLAYER, "米拉，昨天的事"), (OWNER, "/rp off")):
        event = qq.world.post(GROUP, user, [text(words)])
        await qq.emit(**event | {"time": int(time.time()) - 86400})
    question = await qq.group_message(GROUP, PLAYER, "米拉，今天呢")
    reply = await qq.next_in_group(GROUP)
    assert reply.segments == [segments.reply(question), text("Reply 1.")]
    assert "昨天的事" in model.prompt


def test_a_fast_clock_is_told_from_a_replay(caplog):
    lateness, hour = Lateness(), 3600

    def missed(written_at, now):
        with clock.read_from(lambda: now * 1000):
            return lateness.is_missed(written_at)

    assert all(missed(hour + 20 * n, 30 * hour) for n in range(5)) and "fast" not in caplog.text
    eight_hours_fast = [missed(30 * hour + n, 38 * hour + n) for n in (0, 5, 20, 21)]
    assert eight_hours_fast == [True, True, False, False] and "480 minutes fast" in caplog.text
    assert missed(29 * hour, 38 * hour + 30)
    assert not missed(31 * hour, 31 * hour) and missed(30 * hour, 31 * hour)  # It has been set.


async def test_markdown_is_shown_as_text_and_can_be_quoted(qq, platforms, model):
    written = "# 观星记录\n\n往**北边**看。\n\n| 星 | 亮度 |\n|---|---|\n| 天枢 | 1.8 |"
    model.will(written)
    reply = await ask(qq, "米拉，看哪边")
    assert reply.text == "【观星记录】\n\n往北边看。\n\n星 | 亮度\n天枢 | 1.8"
    await ask(qq, "真的吗", reply_to=reply.message_id)
    assert "(> 米拉: 【观星记录】" in model.prompt
    assert {"role": "assistant", "content": written} in model.messages

    model.will("**别声张**。")
    await ask(qq, "/rp whisper 米拉 有秘密吗")
    assert (await qq.next_in_private(PLAYER)).text.endswith("\n别声张。")
    assert "**x**" in (await ask(qq, "/rp use **x**", OWNER)).text


async def test_a_forward_that_is_cut_says_so(qq, platforms, model):
    record = qq.world.forward(*[(5, [text(f"line{n}")]) for n in range(130)])
    await qq.group_message(GROUP, 3, [record])
    await ask(qq, "米拉，你看")
    assert "line99\n  … (30 more not shown)]" in model.prompt
