"""The one message beside a reply, on Discord and QQ."""

import pytest

from tests.harness import GM, LIN, until
from tests.rig.discord.guild import Permission
from tests.support.proposals import PROSE, change, event, finalized, trust

GROUP, OWNER, PLAYER = 700, 1, 2
BUSY = finalized(change("location", "cellar"), trust(), change("goals.flee", "zsecret"))


@pytest.fixture
async def tavern(keeping_state, discord, server):
    await server.start()
    await discord.ready()
    await discord.slash(discord.channels[1], discord.moderator, "rp use", "ann")
    return discord.channels[1]


@pytest.fixture
def turn(discord, tavern, model):
    async def turn(outcome):
        model.will(outcome)
        await discord.say(tavern, discord.players[0], "Ann?")
        return await discord.next_message(tavern), await discord.next_message(tavern)

    return turn


def labels(message):
    return [button.label for button in message.buttons]


async def test_one_embed_carries_the_turn_and_shrinks_once_decided(discord, tavern, turn):
    _, notice = await turn(BUSY)
    assert not notice.content and "Ann → cellar" in notice.text and "zsecret" not in notice.text
    assert labels(notice) == ["Accept all", "Reject all", "Item 1", "🔒 Open 2", "Details"]
    assert "Only a moderator" in (await discord.click(notice, discord.players[0], "🔒 Open 2")).text
    opened = await discord.click(notice, discord.moderator, "🔒 Open 2")
    assert opened.ephemeral and "zsecret" in opened.text
    await discord.click(opened.message, discord.moderator, "Reject")
    await until(lambda: labels(notice) == ["Accept", "Reject", "Amend", "Details"])

    assert not (await discord.click(notice, discord.moderator, "Accept")).messages
    await until(lambda: labels(notice) == ["Details"])
    assert notice.text.splitlines() == [
        "Ann → cellar",
        "✅ Accepted by moderator: Ann's trust toward bob: none → 0.3",
        "❌ Rejected by moderator: 🔒 a secret",
    ]
    assert len([m for m in discord.messages(tavern) if m.embeds]) == 1


async def test_it_follows_a_retry_a_swipe_and_an_undo(discord, tavern, turn, model):
    reply, notice = await turn(BUSY)
    model.will(finalized(change("location", "roof")))
    await discord.click(reply, discord.players[0], "🔄")
    await until(lambda: notice.text == "Ann → roof")
    await discord.click(reply, discord.players[0], "◀")
    await until(lambda: "cellar" in notice.text and "Accept all" in labels(notice))
    assert labels(reply) == ["◀", "1/2", "▶", "🔄"] and reply.buttons[1].disabled
    await discord.slash(tavern, discord.players[0], "rp undo")
    await until(lambda: notice.deleted)


async def test_it_is_text_where_an_embed_would_cut_an_item(discord, tavern, turn):
    long = [change(f"questFlags.n{n}", "word " * 190) for n in range(7)]
    _, notice = await turn(finalized(*long))
    assert not notice.embeds and notice.content.count("word") >= 190
    await until(lambda: "Accept all" in labels(discord.messages(tavern)[-1]))


async def test_a_server_without_embed_links_gets_text(keeping_state, discord, server, model):
    discord.channels[1].denied = Permission.EMBED_LINKS
    await server.start()
    await discord.ready()
    await discord.slash(tavern := discord.channels[1], discord.moderator, "rp use", "ann")
    model.will(finalized(change("location", "cellar")))
    await discord.say(tavern, discord.players[0], "Ann?")
    await until(lambda: discord.messages(tavern)[-1].content == "-# Ann → cellar")


@pytest.mark.parametrize(
    ("words", "verdict"),
    [
        ("通过", "同意"),
        ("批准 1", "同意"),
        ("好", "同意"),
        ("同意了", "同意"),
        ("驳回", "拒绝"),
        ("不同意", "拒绝"),
    ],
)
async def test_a_qq_moderator_decides_in_their_own_words(
    home, keeping_state, qq, server, model, words, verdict
):
    home.configure(language="zh")
    await server.start()
    await qq.connect()
    await qq.group_message(GROUP, OWNER, "/rp use ann", role="owner")
    model.will(finalized(change("relationship.Player2", {"trust": 0.8}, op="add")))
    await qq.group_message(GROUP, PLAYER, "Ann")
    notice = (await until(lambda: qq.sent[2:]))[0]
    assert (
        "1.【重要】Ann 对Player2的关系：无 → 信任 0.8" in notice.text
        and "/rp 审批 修改" in notice.text
    )
    await qq.group_message(
        GROUP, OWNER, words, reply_to=None if words == "通过" else notice.message_id
    )
    assert f"已{verdict}" in (await until(lambda: qq.sent[3:]))[0].text
    await qq.group_message(GROUP, OWNER, "/rp 设置 修改 插话 10")
    settings = (await until(lambda: qq.sent[4:]))[0].text
    assert "插话" in settings and "本群" in settings and "服务器" not in settings


async def test_a_bare_verdict_is_speech_unless_it_follows_the_notice(keeping_state, game, model):
    await game.rp("use ann")
    model.will(finalized(trust()))
    await game.say("Ann?")
    assert await game.say("accept") == [] and await game.say("accept", by=GM) == []
    assert "Waiting for review: 1" in await game.rp("status")


async def test_a_queue_that_is_left_is_mentioned_now_and_then(keeping_state, game, model):
    await game.rp("use ann")
    model.will(finalized(trust()), *[finalized(events=[event("Rain.")])] * 30)
    said = [await game.say("Ann?") for _ in range(31)]
    assert [n for n, shown in enumerate(said) if len(shown) > 1] == [0, 10, 30]
    assert "still waiting for a moderator: 1" in said[10][1]


async def test_a_channel_can_limit_players_retries(game):
    await game.rp("use mira")
    await game.rp("settings set playerRetries 1")
    await game.say("Mira?")
    assert "Reply 2." in await game.rp("retry", LIN)
    assert "this one stands" in await game.rp("retry he should miss", LIN)
    assert "only a moderator can undo" in await game.rp("undo", LIN)
    assert "Reply 3." in await game.rp("retry")


async def test_a_huge_notice_is_one_message_once_decided(discord, tavern, turn):
    await turn(finalized(*(change(f"questFlags.n{n}", "word " * 190) for n in range(15))))
    last = await until(lambda: [m for m in discord.messages(tavern) if "Reject all" in labels(m)])
    await discord.click(last[0], discord.moderator, "Reject all")
    await until(lambda: "Rejected by" in discord.messages(tavern)[-1].text)
    assert [m.content for m in discord.messages(tavern)][-2] == PROSE
    assert labels(discord.messages(tavern)[-1]) == ["Details"]
