"""Rewinding through a real process."""

import pytest

from tests.harness import until
from tests.support.proposals import PROSE, change, finalized, trust

GROUP, OWNER, PLAYER = 700, 1, 2
TEN_GOLD = '{"path": "/inventory/gold", "value": 10}'


def spends(left, *more, text):
    return finalized(change("inventory.gold", left), *more, text=f"{text} {PROSE}")


@pytest.fixture
async def tavern(keeping_state, discord, server):
    await server.start()
    await discord.ready()
    channel = discord.channels[1]
    await discord.slash(channel, discord.moderator, "rp use", "ann")
    await discord.slash(channel, discord.moderator, "rp settings set", "turnSummary", "off")
    await discord.slash(channel, discord.moderator, "rp state set", TEN_GOLD)
    return channel


async def sheet(discord, channel):
    return (await discord.slash(channel, discord.players[0], "rp state show")).text


async def test_gold_follows_rerolls_on_discord(discord, tavern, model, server):
    player = discord.players[0]
    model.will(spends(7, trust(), text="A."), spends(9, text="B."))
    await discord.say(tavern, player, "Ann, a loaf")
    reply, card = await discord.next_message(tavern), await discord.next_message(tavern)
    assert [button.label for button in reply.buttons] == ["🔄"]
    assert "gold: 7" in await sheet(discord, tavern)
    assert "someone else" in (await discord.click(reply, discord.players[1], "🔄")).text

    buttons = card.components
    await discord.click(reply, player, "🔄")
    await until(lambda: reply.content.startswith("B.") and card.deleted)
    assert [button.label for button in reply.buttons] == ["◀", "2/2", "▶", "🔄"]
    card.deleted, card.components = False, buttons  # As on a phone that has not seen it go.
    assert "nothing changed" in (await discord.click(card, discord.moderator, "Accept")).text
    assert (await sheet(discord, tavern)).endswith("gold: 9")
    card.deleted = True

    await server.kill()
    await server.start()
    await discord.ready()
    await discord.click(reply, player, "◀")
    card = await discord.next_message(tavern)
    assert reply.content.startswith("A.") and reply.buttons[1].label == "1/2"
    assert "gold: 7" in await sheet(discord, tavern)
    await discord.click(card, discord.moderator, "Accept")
    await until(lambda: "Accepted" in card.text)


async def test_only_the_newest_reply_has_buttons_and_all_its_parts_change(discord, tavern, model):
    player = discord.players[0]
    model.will(finalized(text="First."), finalized(text="长" * 4500), finalized(text="Short."))
    await discord.say(tavern, player, "Ann, one")
    first = await discord.next_message(tavern)
    await discord.say(tavern, player, "Ann, two")
    parts = [await discord.next_message(tavern) for _ in range(3)]
    await until(lambda: not first.buttons)
    assert [bool(part.buttons) for part in parts] == [False, False, True]
    assert first.content == "First."

    await discord.slash(tavern, player, "rp retry")
    await until(lambda: parts[1].deleted and parts[2].deleted)
    assert parts[0].content == "Short." and parts[0].buttons
    await discord.slash(tavern, player, "rp undo")
    await until(lambda: parts[0].deleted and first.buttons)


async def test_a_fork_gets_a_thread_and_edits_reach_both_stories(home, discord, tavern, model):
    player = discord.players[0]
    model.responder = lambda _: spends(1, text="In the thread.")
    kept = await discord.say(tavern, player, "the door is red")
    gone = await discord.say(tavern, player, "the password is plum")
    await discord.slash(tavern, discord.moderator, "rp story fork", "What if")
    thread = next(c for c in discord.guild.channels.values() if c.name == "What if")
    assert (
        thread.parent is tavern and "goes on here" in (await discord.next_message(thread)).content
    )

    listed = await discord.slash(tavern, discord.moderator, "rp story list")
    assert "↳ What if · ann" in listed.text
    resumed = await discord.slash(tavern, discord.moderator, "rp story resume", "what if")
    assert "in its own thread" in resumed.text

    await discord.edit(kept, "the door is blue")
    await discord.delete(gone)
    await until(lambda: len(home.query("SELECT 1 FROM edits")) == 4)  # Both, in each story.
    await sheet(discord, tavern)
    await discord.say(thread, player, "Ann?")
    await discord.next_message(thread)
    assert "blue" in model.prompt and "plum" not in model.prompt and "is red" not in model.prompt
    assert (await sheet(discord, thread)).endswith("gold: 1") and "gold: 10" in await sheet(
        discord, tavern
    )


async def test_gold_follows_rerolls_on_qq(keeping_state, qq, server, model):
    async def say(user, text, until_text):
        await qq.group_message(GROUP, user, text)
        while until_text not in (sent := await qq.next_in_group(GROUP)).text:
            pass
        return sent

    await server.start()
    await qq.connect()
    qq.world.roles[GROUP, OWNER] = "owner"
    await say(OWNER, "/rp use ann", "joins")
    await say(OWNER, f"/rp state set {TEN_GOLD}", "Recorded")
    secret = await qq.group_message(GROUP, PLAYER, "the password is plum")
    model.will(spends(7, trust(), text="A."), spends(9, text="B."))
    notice = await say(PLAYER, "Ann, a loaf", "Waiting")
    first = next(sent for sent in qq.sent if sent.text.startswith("A."))
    await say(PLAYER, "/rp state show", "gold: 7")

    await qq.recall(GROUP, secret)
    await say(PLAYER, "/rp 重试", "B.")
    assert first.message_id not in qq.world.messages and "plum" not in model.prompt
    await say(PLAYER, "/rp state show", "gold: 9")
    await qq.emoji_like(GROUP, OWNER, notice.message_id)
    await until(lambda: any("not waiting on the current" in text for text in qq.texts(GROUP)))
    await say(PLAYER, "/rp swipe 1", "A.")
    assert "trust" not in (await say(PLAYER, "/rp state show", "gold: 7")).text


async def test_the_terminal_rewinds_too(home, model):
    _, output = await home.cli("chat", stdin="hello\n/rp retry\n/rp swipe 1\n/rp undo\nagain\n")
    assert [line for line in output.splitlines() if line.startswith("Mira: R")] == [
        f"Mira: Reply {number}." for number in (1, 2, 1, 3)
    ]
    assert "hello" not in model.prompt


@pytest.mark.usefixtures("fast_players")
async def test_a_summary_is_written_in_the_background_and_outlives_a_kill(home, qq, server, model):
    def respond(body):
        return "The vow was made." if "running summary" in str(body) else "So it goes. " * 30

    async def say(user, text):
        await qq.group_message(GROUP, user, text, role="owner" if user == OWNER else None)
        await qq.next_in_group(GROUP)

    home.configure(model={"context_tokens": 2048, "state": "off"})
    home.write("personas/ann.yaml", "name: Ann")
    model.responder = respond
    await server.start()
    await qq.connect()
    await say(OWNER, "/rp use ann")
    for number in range(20):
        await say(PLAYER, f"Ann, line {number}.")
    await until(lambda: home.query("SELECT 1 FROM entries WHERE kind = 'checkpoint'"))
    await server.kill()
    await server.start()
    await qq.connect()
    await qq.group_message(GROUP, PLAYER, "Ann, remember?")
    prompt = await until(
        lambda: next((str(r.body) for r in model.requests if "remember?" in str(r.body)), None)
    )
    assert "The vow was made." in prompt and "line 0." not in prompt


async def test_a_fork_is_recovered_in_its_thread_and_outlives_its_source(discord, tavern):
    async def rp(command, *values):
        return await discord.slash(tavern, discord.moderator, f"rp {command}", *values)

    async def delete(which):
        question = await rp("story delete", which)
        await discord.click(question.message, discord.moderator, "Delete")

    await rp("story fork", "Side road")
    thread = next(c for c in discord.guild.channels.values() if c.name == "Side road")
    await discord.next_message(thread)
    assert "in its own thread" in (await rp("story recover", "Side road")).text
    await rp("story new", "Later")
    await delete("1")
    listed = (await rp("story list")).text
    assert listed.startswith("↳ Side road") and "\n1. Later" in listed
    await delete("Side road")
    assert "has deleted “Side road”" in (await discord.next_message(thread)).content
