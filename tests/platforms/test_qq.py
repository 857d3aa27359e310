"""A real `talekeep run` against the OneBot stand-in."""

import asyncio
import os

import aiohttp
import pytest

from tests.harness import API_KEY, until
from tests.rig import segments
from tests.rig.model import HttpError, Stream
from tests.rig.onebot import OneBot
from tests.rig.world import ActionError

GROUP, OWNER, PLAYER = 700, 1, 2
LONG = "".join(f"第{n}句。" + "字" * 95 for n in range(40))


async def ask(qq, text="小雨你好", user=PLAYER, group=GROUP, **details):
    await qq.group_message(group, user, text, **details)
    return await qq.next_in_group(group)


@pytest.fixture
async def playing(home, qq, server):
    home.write("personas/yu.yaml", "name: 林雨\nnick_name: 小雨\nprompt: 一位店员。\n")
    await server.start()
    await qq.connect()
    await ask(qq, "/rp use yu", OWNER, role="owner")


async def test_an_admin_starts_alice_in_chinese_and_she_answers(qq, playing, model):
    assert "只有管理员" in (await ask(qq, "/rp 使用 alice")).text
    assert "爱丽丝登场" in (await ask(qq, "／角色　使用　小爱", 3, role="admin", at_bot=True)).text
    assert "提灯座" in (await qq.next_in_group(GROUP)).text
    model.will("王都有七层。")
    question = await qq.group_message(GROUP, PLAYER, "小爱，我们去王都吧")
    reply = await qq.next_in_group(GROUP)
    assert reply.segments == [segments.reply(question), segments.text("王都有七层。")]
    assert "蓝罩灯" in model.prompt

    assert (await ask(qq, "/rp inspect world", OWNER)).text == "Sent to you privately."
    assert "蓝罩灯" in (await qq.next_in_private(OWNER)).text


async def test_a_secret_that_cannot_go_privately_goes_nowhere(qq, playing):
    qq.world.failures["send_private_msg"] = [ActionError(1200, "not a friend")] * 2
    assert "Add the bot as a friend" in (await ask(qq, "/rp inspect", OWNER)).text
    assert not any("店员" in sent.text for sent in qq.sent)


async def test_a_stale_role_in_the_event_grants_nothing(qq, playing):
    event = qq.world.post(GROUP, PLAYER, [segments.text("/rp off")])
    await qq.emit(**event | {"sender": event["sender"] | {"role": "admin"}})
    assert "Only a moderator" in (await qq.next_in_group(GROUP)).text


async def test_a_malformed_notice_does_not_cost_the_connection(qq, playing):
    for likes in ([{"emoji_id": "76"}], ["76"]):
        await qq.emit("notice", notice_type="group_msg_emoji_like", user_id=OWNER, likes=likes)
    assert (await ask(qq)).text == "Reply 1."


async def test_a_private_chat_gets_a_hint_and_then_needs_no_name(qq, playing):
    await qq.private_message(PLAYER, "hello")
    assert "/rp use" in (await qq.next_in_private(PLAYER)).text
    await qq.private_message(PLAYER, "/rp use yu")
    await qq.private_message(PLAYER, "anyone there?")
    await qq.next_in_private(PLAYER)
    assert (await qq.next_in_private(PLAYER)).text == "Reply 1."


async def test_only_her_name_a_mention_or_a_quote_calls_her(qq, playing, model):
    qq.world.names[9] = "小雨的粉丝"
    await qq.group_message(GROUP, PLAYER, [segments.at(9), segments.text(" 在吗")])
    await qq.group_message(GROUP, PLAYER, "/grok hi 小雨")
    await qq.group_message(GROUP, qq.self_id, "小雨在这里")
    first = await ask(qq)
    assert first.text == "Reply 1." and "@小雨的粉丝 在吗" in model.prompt
    assert "grok" not in model.prompt and "在这里" not in model.prompt
    assert (await ask(qq, "真的吗", reply_to=first.message_id)).text == "Reply 2."
    assert (await ask(qq, "", at_bot=True)).text == "Reply 3."


async def test_text_never_becomes_a_cq_code(qq, playing, model):
    model.will("[CQ:at,qq=all] hi", "[CQ:at,qq=all]" + LONG)
    assert (await ask(qq)).segments[1:] == [segments.text("[CQ:at,qq=all] hi")]
    nodes = (await ask(qq)).segments
    assert {part["type"] for node in nodes for part in node["data"]["content"]} == {"text"}
    echoed = await ask(qq, "/rp use [CQ:at,qq=all]", OWNER)
    assert [segment["type"] for segment in echoed.segments] == ["text"]


async def test_a_repeated_event_is_answered_once_even_after_a_restart(qq, playing, model, server):
    event = qq.world.post(GROUP, PLAYER, [segments.text("小雨你好")])
    await qq.emit(**event)
    await qq.emit(**event)
    await qq.next_in_group(GROUP)
    await ask(qq, "/rp status")
    await server.kill()
    await server.start()
    await qq.connect()
    await qq.emit(**event)
    assert (await ask(qq)).text == "Reply 2."
    assert model.prompt.count("小雨你好") == 2 and "Reply 1." in model.prompt


async def test_a_long_reply_is_one_forward_under_her_name(qq, playing, model):
    model.will(LONG)
    sent = await ask(qq)
    assert {node["data"]["nickname"] for node in sent.segments} == {"林雨"}
    assert sent.text.replace("\n", "") == LONG


async def test_a_refused_forward_goes_in_paced_parts_and_none_is_repeated(home, qq, server, model):
    home.configure(onebot={"send_gap_seconds": 0.2})
    await server.start()
    await qq.connect()
    await ask(qq, "/rp use default", OWNER, role="owner")
    await qq.next_in_group(GROUP)
    qq.world.failures["send_group_forward_msg"] = [ActionError(1200, "forward rejected")]
    qq.world.failures["send_group_msg"] = [None, ActionError(1200, "Timeout: NTEvent")]
    model.will(LONG)
    first, last = await ask(qq, at_bot=True), await qq.next_in_group(GROUP)
    attempts = [c for c in qq.calls if c.action == "send_group_msg"][2:]
    assert "".join(call.params["message"][-1]["data"]["text"] for call in attempts) == LONG
    assert [call.retcode for call in attempts] == [0, 1200, 0]
    assert last.at - first.at > 0.2  # A lower bound: a slow machine cannot fail it.
    await until(lambda: "not sent again" in server.log)


async def test_a_refused_part_is_announced_and_the_rest_still_goes(qq, playing, model):
    qq.world.failures["send_group_forward_msg"] = [ActionError(100, "no")]
    qq.world.failures["send_group_msg"] = [ActionError(100, "no")] * 2
    model.will(LONG)
    texts = [(await ask(qq)).text] + [(await qq.next_in_group(GROUP)).text for _ in range(2)]
    assert LONG.endswith(texts[0] + texts[1]) and "refused some" in texts[2]


async def test_a_forward_that_timed_out_is_not_sent_again(qq, playing, model):
    qq.world.failures["send_group_forward_msg"] = [ActionError(1200, "Timeout: NTEvent")]
    model.will(LONG)
    await qq.group_message(GROUP, PLAYER, "小雨，讲个长故事")
    await until(lambda: not qq.world.failures["send_group_forward_msg"])
    assert (await ask(qq)).text == "Reply 2."


async def test_a_reply_saved_while_the_client_is_away_outlives_a_kill(
    home, qq, playing, model, server
):
    finish = asyncio.Event()
    model.will(Stream([finish, "Saved first."]))
    await qq.group_message(GROUP, PLAYER, "小雨你好")
    await until(lambda: model.requests)
    await qq.close()
    await until(lambda: "disconnected" in server.log)
    finish.set()
    await until(lambda: home.query("SELECT 1 FROM outbox"))
    await server.kill()
    await server.start()
    await qq.connect()
    assert (await qq.next_in_group(GROUP)).text == "Saved first."
    assert len(model.requests) == 1


async def test_the_log_holds_no_key_and_no_story(qq, playing, model, server):
    model.will(HttpError(401, f"bad key {API_KEY}"))
    assert "cannot answer" in (await ask(qq, "小雨，秘密是紫色")).text
    assert "HTTP 401" in server.log
    assert API_KEY not in server.log and "紫色" not in server.log


async def test_a_token_is_needed_and_there_are_no_http_routes(qq, playing):
    for token in ("", "wrong"):
        with pytest.raises(aiohttp.WSServerHandshakeError):
            await OneBot(qq.url, token, self_id=5).connect()
    root = qq.url.replace("ws://", "http://").removesuffix("ws")
    async with aiohttp.ClientSession() as session:
        for path in ("", "http", "http/"):
            async with session.post(root + path, json={}, headers={"X-Self-ID": "1"}) as response:
                assert response.status in (404, 405)


async def test_it_will_not_listen_without_a_token(home, qq):
    home.write(".env", "MODEL_API_KEY=k\n")
    code, output = await home.cli("run")
    assert code == 1 and "ONEBOT_TOKEN is not set" in output


async def test_of_two_accounts_in_one_group_only_one_answers(qq, playing, model):
    async with OneBot(qq.url, qq.token, self_id=10001) as second:
        await second.group_message(GROUP, PLAYER, "小雨你好")
        await qq.group_message(GROUP, second.self_id, "小雨你好")
        await ask(second, "/rp status", group=GROUP + 1)
        assert (await ask(qq)).text == "Reply 1."
        assert second.texts(GROUP) == [] and model.prompt.count("小雨你好") == 1


@pytest.mark.skipif(os.name == "nt", reason="Windows has no SIGTERM")
async def test_both_platforms_share_a_process_that_sigterm_ends(
    qq, discord, playing, server, model
):
    await discord.ready()
    await discord.slash(discord.channels[0], discord.moderator, "rp use", "yu")
    model.will(Stream(["A draft", asyncio.Event()]))
    await discord.say(discord.channels[0], discord.players[0], "小雨你好")
    draft = await discord.next_message(discord.channels[0])
    assert (await ask(qq)).text == "Reply 2."
    assert await server.stop() == 0
    assert draft.deleted and "ERROR" not in server.log


async def test_a_reply_outlasts_a_sign_out_and_comes_as_plain_text(qq, playing, model, server):
    finish = asyncio.Event()
    model.will(Stream([finish, "**六点**，好运气。"]))
    await qq.group_message(GROUP, PLAYER, [segments.segment("dice", result="6")])
    await qq.group_message(GROUP, PLAYER, "小雨，几点？")
    await until(lambda: model.requests)
    await qq.sign_out()
    await until(lambda: "has been signed out" in server.log)
    finish.set()
    await qq.sign_in()
    assert (await qq.next_in_group(GROUP)).text == "六点，好运气。" and "[dice: 6]" in model.prompt
