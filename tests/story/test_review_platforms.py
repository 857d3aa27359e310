"""Reviews through a real process: Discord's cards, QQ's notices and the terminal's prompt."""

import pytest

from tests.harness import until
from tests.rig.model import HttpError
from tests.support.proposals import PROSE, change, evidence, finalized, trust

GROUP, OWNER, PLAYER = 700, 1, 2


@pytest.fixture
async def tavern(keeping_state, discord, server):
    await server.start()
    await discord.ready()
    await discord.slash(discord.channels[1], discord.moderator, "rp use", "ann")
    return discord.channels[1]


@pytest.fixture
def card(discord, tavern, model):
    async def card(*changes, at=tavern):
        model.will(finalized(*changes))
        await discord.say(tavern, discord.players[0], "Ann, the king?")
        assert (await discord.next_message(tavern)).content == PROSE
        return await discord.next_message(at)

    return card


async def sheet(discord, tavern):
    return (await discord.slash(tavern, discord.players[0], "rp state show")).text


async def test_the_kings_death_needs_a_real_quote_and_a_moderator(discord, tavern, card, server):
    death = change("questFlags.king", "dead", reason="@everyone [x](https://evil.example)")
    refused = await card(death | {"evidence": evidence("The king is dead")})
    assert refused.embeds and "Nothing of this turn" in refused.text
    details = await discord.click(refused, discord.players[0], "Details")
    assert details.ephemeral and "do not bear out" in details.text

    real = await card(death)
    assert [button.label for button in real.buttons] == ["Accept", "Reject", "Amend"]
    assert "://" not in real.text and not real.pings
    assert "Only a moderator" in (await discord.click(real, discord.players[0], "Accept")).text
    await discord.react(real, discord.players[0], "✅")
    assert "dead" not in await sheet(discord, tavern)

    await server.kill()
    discord.expire_interactions()
    await server.start()
    await discord.ready()
    buttons = real.components
    await discord.click(real, discord.moderator, "Accept")
    await until(lambda: "Accepted by moderator" in real.text and not real.buttons)
    real.components = buttons  # As on a phone that has not seen the edit.
    assert "already decided" in (await discord.click(real, discord.owner, "Accept")).text
    assert (await sheet(discord, tavern)).endswith("king: dead")


async def test_a_card_in_the_moderators_channel_is_amended_and_reacted_to(discord, tavern, card):
    staff = discord.channels[0]
    unknown = await discord.slash(tavern, discord.owner, "rp settings set", "reviewChannel", "5")
    assert "not changed" in unknown.text
    await discord.slash(tavern, discord.owner, "rp settings set", "reviewChannel", f"<#{staff.id}>")
    posted = await card(trust(), at=staff)
    form = (await discord.click(posted, discord.moderator, "Amend")).modal
    await discord.submit(form, {"value": "0.5"})
    await until(lambda: "bob: 0.5" in posted.text and "Amended" in posted.text)
    await discord.react(posted, discord.moderator, "✅")
    await until(lambda: "Accepted by moderator" in posted.text)
    assert "trust toward bob: 0.5" in await sheet(discord, tavern)

    second = await card(trust(0), at=staff)
    await discord.react(second, discord.moderator, "❌")
    await until(lambda: "Rejected by moderator" in second.text)


async def test_a_slash_command_previews_before_it_decides(discord, tavern, card):
    await card(trust(), change("goals.a", "b"))
    offered = await discord.autocomplete(tavern, discord.moderator, "rp review accept", "trust")
    assert len(offered.choices) == 1
    preview = await discord.slash(tavern, discord.moderator, "rp review accept", "all")
    assert preview.ephemeral and "Nothing is recorded" in await sheet(discord, tavern)
    done = await discord.click(preview.message, discord.moderator, "Confirm")
    assert done.text.count("Accepted") == 2
    assert "used or replaced" in (await discord.click(preview.message, discord.moderator)).text


async def test_nobody_has_to_type_json_on_discord(discord, tavern, model):
    gm = discord.moderator
    for command, values, expected in [
        ("state set", {"path": "/inventory/gold", "value": "10"}, "gold: 10"),
        ("state correct", {"path": "inventory.gold", "value": "9", "reason": "oops"}, "−1 gold"),
        ("event add", {"summary": "It rained.", "importance": "0.9"}, "It rained."),
        ("memory add", {"summary": "The rain.", "retrievalKeys": "雨，rain"}, "The rain."),
    ]:
        form = (await discord.slash(tavern, gm, f"rp {command}")).modal
        assert expected in (await discord.submit(form, values)).text

    model.will(PROSE, HttpError(401))
    await discord.say(tavern, discord.players[0], "Ann")
    await discord.next_message(tavern)
    assert "not recorded" in (await discord.next_message(tavern)).text
    shown = await discord.slash(tavern, gm, "rp turn repair")
    form = (await discord.click(shown.messages[-1], gm)).modal
    done = await discord.submit(
        form, {"summary": "She left.", "path": "/location", "value": "away"}
    )
    assert "Repaired: 1 event, 1 change" in done.text


@pytest.fixture
async def notice(keeping_state, qq, server, model):
    await server.start()
    await qq.connect()
    await qq.group_message(GROUP, OWNER, "/rp use ann", role="owner")
    await qq.next_in_group(GROUP)

    async def notice(*changes):
        model.will(finalized(*changes))
        await qq.group_message(GROUP, PLAYER, "Ann")
        assert (await qq.next_in_group(GROUP)).text == PROSE
        return await qq.next_in_group(GROUP)

    return notice


async def test_qq_reactions_in_each_clients_form(qq, notice, server):
    first = await notice(trust())
    assert "1. ❗ Ann's trust toward bob" in first.text and first.segments[0]["type"] == "reply"
    await qq.group_message(GROUP, PLAYER, "/rp status")
    await qq.next_in_group(GROUP)
    await server.kill()
    await server.start()
    await qq.connect()
    for user, emoji, add in [
        (PLAYER, "76", True),
        ("", "76", True),
        (OWNER, "76", False),
        (OWNER, "5", True),
    ]:
        await qq.emoji_like(GROUP, user, first.message_id, emoji, add=add)
    await qq.emoji_like(GROUP, OWNER, first.message_id, "10060")
    assert "Rejected by Player1" in (await qq.next_in_group(GROUP)).text

    second = await notice(trust())
    lagrange = {
        "group_id": GROUP,
        "message_id": second.message_id,
        "operator_id": OWNER,
        "count": 1,
    }
    await qq.emit("notice", notice_type="reaction", sub_type="add", code="76", **lagrange)
    assert "Accepted by Player1" in (await qq.next_in_group(GROUP)).text


async def test_qq_quotes_decide_one_item_or_all(qq, notice, model):
    sent = await notice(trust(), change("goals.a", "b", subject="Player2"), change("goals.c", "d"))

    async def quote(user, text):
        await qq.group_message(GROUP, user, text, reply_to=sent.message_id, at_bot=True)
        return (await qq.next_in_group(GROUP)).text

    assert "只有管理员" in await quote(PLAYER, "同意")
    del qq.world.messages[sent.message_id]  # NapCat forgets messages when it restarts.
    assert "已拒绝：Player2的目标：a" in await quote(OWNER, "拒绝 2")
    assert (await quote(OWNER, "同意。")).count("已同意") == 2 and len(model.requests) == 1


async def test_a_qq_quote_may_name_several_items_or_be_a_thumb(qq, notice, model):
    sent = await notice(*(change(f"questFlags.{name}", True) for name in "abcdef"))

    async def quote(words):
        await qq.group_message(GROUP, OWNER, words, reply_to=sent.message_id)
        return (await qq.next_in_group(GROUP)).text

    assert "没看明白" in await quote("同意1吧，2再想想")
    assert "没有“9”这一项" in await quote("同意 1 9")
    both = await quote("同意1，拒绝2")
    assert "已同意：Ann的进展：a" in both and "已拒绝：Ann的进展：b" in both
    assert (await quote("同意 3 4")).count("已同意") == 2
    assert "已经处理过" in await quote("不同意4、5")
    assert await quote([{"type": "face", "data": {"id": "76"}}]) == (
        "✅ Accepted by Player1: Ann's progress: f"
    )
    assert (await quote("同意")).count("已经处理过") == 1 and len(model.requests) == 1


async def test_the_terminal_asks(keeping_state, terminal, model):
    async with terminal("ann") as typing:
        model.will(finalized(trust()))
        await typing("hello\r", r"(?s)toward bob.*\[3\] Amend")
        await typing("3\r", "Value")
        await typing("5\r", "has now")
        await typing("\r", "temporary")
        await typing("\r", "add or remove")
        await typing("\r", "Whose")
        await typing("\r", r"(?s)0\.35.*\[1\] Accept")
        await typing("1\r", "Accepted by Traveller")


async def test_sheets_are_boxes_on_discord(discord, tavern):
    for line in ("Ann HP 12/20, AC 15", "Ann location @everyone **inn**"):
        await discord.slash(tavern, discord.moderator, "rp state set", line)
    [message] = (await discord.slash(tavern, discord.players[0], "rp state show", "ann")).messages
    [box] = message.embeds
    assert (box["title"], box["description"]) == ("Ann", "▰▰▰▰▰▰▱▱▱▱ HP: 12/20")
    assert [field["name"] for field in box["fields"]] == ["🎲 Stats", "📍 Location"]
    assert message.ephemeral and not message.pings and r"\*\*inn" in message.text

    for name in "ab":  # Together they are past what one field holds.
        line = f"Ann inventory {name}: {name * 900}"
        await discord.slash(tavern, discord.moderator, "rp state set", line)
    assert "【Ann】" in (text := await sheet(discord, tavern)) and "b" * 900 in text
