"""A real `talekeep run` while Discord and the QQ client misbehave."""

import asyncio

import pytest

from tests.harness import until
from tests.rig.discord import Permission
from tests.rig.model import Stream

GROUP, OWNER, PLAYER = 700, 1, 2
POSTS = r"POST /webhooks/\d+/webhook-"


@pytest.fixture
async def tavern(home, discord, server):
    home.write("personas/ann.yaml", "name: Ann\nprompt: A baker.\n")
    await server.start()
    await discord.ready()
    await discord.slash(discord.channels[1], discord.moderator, "rp use", "ann")
    return discord.channels[1]


def replies(discord, channel):
    return [message.content for message in discord.messages(channel) if message.webhook]


async def test_discords_refusals_and_drops_lose_and_repeat_nothing(home, discord, tavern, server):
    async def turn():
        await discord.say(tavern, discord.players[0], "Ann?")
        await discord.next_message(tavern)
        await until(lambda: not home.query("SELECT 1 FROM outbox"))

    discord.rate_limit(POSTS, times=6, retry_after=0.01)  # More than discord.py bears by itself.
    await turn()
    discord.fail("POST /channels/.*/typing", 503)
    discord.fail("POST /webhooks", 503)
    await turn()
    await discord.drop_gateway()
    await turn()
    assert replies(discord, tavern) == ["Reply 1.", "Reply 2.", "Reply 3."]

    discord.deny(Permission.MANAGE_WEBHOOKS)
    discord.fail(r"POST /channels/\d+/messages", 503, but_do_it=True)
    await turn()
    assert sum("Reply 4." in message.content for message in discord.messages(tavern)) == 1
    assert "not sent yet" in server.log


async def test_a_post_in_flight_at_a_kill_is_found_again(home, discord, tavern, model, server):
    async def kill_as_it_lands(outcome):
        model.will(outcome)
        await discord.say(tavern, discord.players[0], "Ann?")
        await until(lambda: discord.webhooks(tavern))
        await discord.next_message(tavern)
        await server.kill()
        await server.start()
        await discord.ready()

    discord.delay_answers(0.5)
    await kill_as_it_lands("Whole.")
    await until(lambda: not home.query("SELECT 1 FROM outbox"))
    await kill_as_it_lands(Stream(["Half a thou", asyncio.Event()]))
    await discord.next_message(tavern)
    assert replies(discord, tavern) == ["Whole.", "Reply 3."]


async def test_replies_queued_for_qq_go_in_order_when_it_is_back(
    home, qq, server, model, monkeypatch
):
    monkeypatch.setenv("API_TIMEOUT", "3")  # NoneBot's wait for an answer.
    home.write("personas/ann.yaml", "name: Ann\nprompt: A baker.\n")
    await server.start()
    await qq.connect()
    await qq.group_message(GROUP, OWNER, "/rp use ann", role="owner")
    await qq.next_in_group(GROUP)
    await qq.group_message(GROUP, OWNER, "/rp cast add mira")
    await qq.next_in_group(GROUP)

    qq.deaf = True  # The first reply is swallowed by a connection that is about to drop.
    await qq.group_message(GROUP, PLAYER, "Ann and Mira, hello")
    await until(lambda: len(home.query("SELECT 1 FROM outbox")) == 2)
    await qq.close()
    qq.deaf = False
    await qq.connect()
    await until(lambda: not home.query("SELECT 1 FROM outbox"))
    assert [text[-8:] for text in qq.texts(GROUP)[2:]] == ["Reply 1.", "Reply 2."]
