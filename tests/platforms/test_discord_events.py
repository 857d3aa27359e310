"""What Discord sends besides text, and how it is slow or fails."""

import asyncio

import pytest

from bot.platforms.discord import interactions
from bot.platforms.discord.slash import definition
from tests.harness import until
from tests.platforms.test_discord import ask, start
from tests.rig.discord.guild import User
from tests.rig.discord.messages import File
from tests.rig.model import Stream


@pytest.fixture
async def tavern(home, discord, serve):
    home.configure(limits={"player_turns_per_minute": 0}, discord={"proxy_hold_seconds": 0.1})
    avatar = "https://cdn.discordapp.com/attachments/1/2/a.png?ex=65&is=64&hm=ab&"
    home.write("personas/ann.yaml", f"name: Ann\nprompt: A baker.\navatar: {avatar}\n")
    await serve()
    await discord.ready()
    await start(discord, discord.channels[1])
    return discord.channels[1]


async def test_a_reply_that_is_due_at_a_start_waits_for_its_server(discord, tavern, model, serve):
    model.will(Stream([asyncio.Event()]), "Here at last.")
    await discord.say(tavern, discord.players[0], "Ann, hello")
    await until(lambda: model.requests)
    discord.hold_guild()
    await serve()
    await until(lambda: len(model.requests) == 2)
    await discord.ready()
    await asyncio.sleep(1.5)  # discord.py gives up on late servers after half a second.
    discord.send_guild()
    reply = await discord.next_message(tavern)
    assert (reply.author.name, reply.content) == ("Ann", "Here at last.")


@pytest.mark.parametrize(("request_", "status"), [("/gateway/bot", 503), ("/users/@me", 408)])
async def test_a_failure_at_sign_in_is_tried_again(discord, serve, request_, status):
    discord.fail(f"GET {request_}", status)
    platforms = await serve()
    await until(lambda: platforms.states() != {"discord": "waiting"})
    assert platforms.states() == {"discord": "connected"}


async def test_a_slow_command_that_turns_out_private_stays_so(discord, tavern, game, monkeypatch):
    monkeypatch.setattr(interactions, "_DEFER_AFTER", 0)
    outcome = await discord.slash(tavern, discord.moderator, "rp use", "nobody-by-this-name")
    seen = discord.everything(tavern)
    assert any(call.body.get("type") == 5 for call in discord.calls if "callback" in call.path)
    assert {m.ephemeral for m in seen if "nobody-by" in "".join(m.revisions)} == {True}, outcome


async def test_whatever_text_discord_supplies_reaches_the_model(discord, tavern, model):
    player, dice = discord.players[1], discord.guild.join(User("Dice", bot=True))
    elsewhere = await discord.say(discord.channels[0], player, "Ann hid the key.")
    await discord.forward(tavern, player, elsewhere)
    button = {"type": 2, "style": 2, "custom_id": "again", "label": "Again"}
    section = {"type": 9, "components": [{"type": 10, "content": "1d20 = 17"}], "accessory": button}
    roll = await discord.show(tavern, dice, [{"type": 17, "components": [section]}])
    await discord.poll(tavern, player, "Which door?", "Left", "Right")
    files = [File("notes.txt", "café".encode("utf-16")), File("huge.txt", b"x" * 2**21)]
    noted = await discord.say(tavern, player, "see this", files=files)
    await discord.edit(noted, "see these")
    await ask(discord, tavern, "Ann, a hit?", reply_to=roll)
    expected = [
        "bob: [forwarded: Ann hid the key.]",
        "Dice: 1d20 = 17",
        "(> Dice: 1d20 = 17)",
        "[poll: Which door? / Left / Right]",
        "see these [notes.txt: café] [huge.txt]",
    ]
    assert [words for words in expected if words not in model.prompt] == []
    assert len(model.requests) == 1

    pasted = File("message.txt", ("Ann, listen. " + "word " * 2000 + "THE END").encode())
    await ask(discord, tavern, "", files=[pasted])
    assert "alice: Ann, listen." in model.prompt and "THE END" in model.prompt


async def test_a_spoiler_stays_hidden_in_a_draft_and_over_a_cut(discord, tavern, model):
    more = asyncio.Event()
    model.will(Stream(["||The butler ", more, "did it. " * 300 + "Truly||"]))
    first = await ask(discord, tavern)
    more.set()
    second = await discord.next_message(tavern)
    await until(lambda: second.content.endswith("Truly||"))
    shown = [*first.revisions, *second.revisions]
    assert all(text[:2] == text[-2:] == "||" and text.count("||") == 2 for text in shown)


async def test_a_post_that_is_taken_and_answered_with_502_appears_once(discord, tavern):
    discord.fail("POST /webhooks", 502, but_do_it=True)
    first = await ask(discord, tavern)
    assert first.author.avatar_url == "https://cdn.discordapp.com/attachments/1/2/a.png"
    assert (await ask(discord, tavern)).content == "Reply 2."


async def test_a_command_follows_the_messages_before_it(discord, tavern, model, monkeypatch):
    monkeypatch.setattr(interactions, "_LONGEST_IN_LINE", 20, raising=False)
    for number in range(5):
        await discord.say(tavern, discord.players[0], f"line {number}")
    await discord.slash(tavern, discord.moderator, "rp off")
    await start(discord, tavern)
    await ask(discord, tavern)
    assert "line 4" in model.prompt


async def test_a_fork_in_a_forum_takes_its_post_s_tags(discord, tavern):
    forum = discord.add_forum("tales", tags=("horror", "comedy"))
    for tags, expected in ((["comedy"], ["comedy"]), ([], ["horror"])):
        post = discord.add_thread(forum, "a post", tags)
        await start(discord, post)
        await ask(discord, post)
        await discord.slash(post, discord.moderator, "rp story fork")
        fork = list(discord.guild.channels.values())[-1]
        assert fork is not post and list(fork.tags.values()) == expected


def test_the_command_is_offered_only_where_the_bot_is_installed():
    assert definition()["integration_types"] == [0]
