"""A real `talekeep run` against the Discord stand-in. The fixture fails on any violation."""

import asyncio

import pytest
from PIL import Image

from tests.harness import until
from tests.rig.discord import Permission
from tests.rig.model import Stream


@pytest.fixture
async def tavern(home, discord, server):
    home.write("personas/ann.yaml", "name: Ann\nprompt: A baker.\n")
    await server.start()
    await discord.ready()
    return discord.channels[1]


async def start(discord, channel, persona="ann"):
    return await discord.slash(channel, discord.moderator, "rp use", persona)


async def ask(discord, channel, text="Ann, hello", **details):
    await discord.say(channel, discord.players[0], text, **details)
    return await discord.next_message(channel)


async def test_a_moderator_starts_alice_and_she_answers_to_her_nickname(discord, tavern, model):
    player = discord.players[0]
    await discord.say(tavern, player, "小爱, before play")
    refused = await discord.slash(tavern, player, "rp use", "alice")
    assert refused.ephemeral and "Only a moderator" in refused.text

    joined = await start(discord, tavern, "alice")
    assert "爱丽丝 joins" in joined.text and not joined.ephemeral
    greeting = await discord.next_message(tavern)
    assert "提灯座" in greeting.content

    model.will("王都有七层。")
    reply = await ask(discord, tavern, "小爱，我们去王都吧")
    assert (reply.author.name, reply.content) == ("爱丽丝", "王都有七层。")
    assert reply.webhook and reply.author.avatar_url.startswith("data:image/png")
    assert "蓝罩灯" in model.prompt and "before play" not in model.prompt
    assert len(model.requests) == 1

    inspected = await discord.slash(tavern, discord.moderator, "rp inspect", "world")
    assert inspected.ephemeral and "蓝罩灯" in inspected.text


async def test_mentions_and_replies_call_her_and_lookalikes_do_not(discord, tavern, model):
    await start(discord, tavern)
    fan = discord.add_player("Ann's fan")
    await discord.say(tavern, discord.players[1], f"{fan.mention} hi")
    await discord.say(tavern, discord.players[1], "/grok Ann")
    first = await ask(discord, tavern, "what is fresh?", mention_bot=True)
    assert first.content == "Reply 1." and "bob: @Ann's fan hi" in model.prompt

    second = await ask(discord, tavern, "two, please", reply_to=first)
    assert second.content == "Reply 2." and "(> Ann: Reply 1.): two, please" in model.prompt


async def test_she_answers_neither_herself_nor_a_repeated_event(discord, tavern, model):
    await start(discord, tavern)
    await discord.slash(tavern, discord.moderator, "rp settings set", "answerAll", "true")
    model.will("Ann is my name.")
    question = await discord.say(tavern, discord.players[0], "who are you?")
    discord.redeliver(question)
    await discord.next_message(tavern)
    await discord.drop_gateway()
    await discord.ready()
    discord.redeliver(question)
    assert (await ask(discord, tavern, "who are you?")).content == "Reply 2."
    assert model.prompt.count("who are you?") == 2


async def test_threads_forum_posts_and_dms_each_have_a_story(discord, tavern, model):
    post = discord.add_thread(discord.add_forum("tales"), "a post")
    for channel in (discord.threads[0], post):
        await start(discord, channel)
        reply = await ask(discord, channel, f"Ann, this is {channel.name}")
        assert (reply.channel, reply.author.name) == (channel, "Ann")
    assert "side-quest" not in model.prompt

    dm = discord.open_dm(discord.players[0])
    assert "/rp use" in (await ask(discord, dm, "hello?")).content
    await discord.slash(dm, discord.players[0], "rp use", "ann")
    assert (await ask(discord, dm, "no name needed")).content == "**Ann**\nReply 3."


async def test_a_slow_reply_shows_typing_and_grows_in_place(discord, tavern, model):
    await start(discord, tavern)
    more = asyncio.Event()
    model.will(Stream(["<think>secret</think>@everyone The oven ", more, "is hot."]))
    draft = await ask(discord, tavern)
    assert draft.content == "@everyone The oven"
    more.set()
    await until(lambda: draft.content == "@everyone The oven is hot.")
    assert any(call.path.endswith("/typing") for call in discord.calls)
    assert not draft.pings and "secret" not in "".join(draft.revisions)


async def test_a_draft_is_withdrawn_when_play_is_turned_off(discord, tavern, model):
    await start(discord, tavern)
    model.will(Stream(["Half a thou", asyncio.Event()]))
    draft = await ask(discord, tavern)
    await discord.slash(tavern, discord.moderator, "rp off")
    await until(lambda: draft.deleted)


async def test_a_long_reply_is_split_whole_and_stored_as_one_turn(discord, tavern, model):
    await start(discord, tavern)
    text = "前" * 1900 + "\n```\n" + "码" * 600 + "\n```\n" + "后" * 2000 + "完"
    model.will(text)
    parts = [await ask(discord, tavern)]
    while "完" not in parts[-1].content:
        parts.append(await discord.next_message(tavern))
    assert all(part.content.count("```") % 2 == 0 for part in parts)
    joined = "".join(part.content for part in parts)
    assert [c for c in joined if not c.isascii()] == [c for c in text if not c.isascii()]
    await ask(discord, tavern)
    assert {"role": "assistant", "content": text} in model.messages


async def test_nothing_pings_with_or_without_a_webhook(discord, tavern, model):
    shout = f"@everyone @here {discord.guild.moderators.mention} {discord.owner.mention}"
    assert not (await start(discord, tavern, shout)).message.pings
    await start(discord, tavern)
    model.will(shout, shout)
    through_webhook = await ask(discord, tavern)
    discord.deny(Permission.MANAGE_WEBHOOKS)
    await start(discord, discord.channels[0])
    plain = await ask(discord, discord.channels[0])
    assert through_webhook.webhook and plain.author is discord.bot
    assert plain.content == f"**Ann**\n{shout}"
    assert not through_webhook.pings and not plain.pings


async def test_a_deleted_webhook_is_replaced_and_a_full_channel_goes_plain(discord, tavern):
    await start(discord, tavern)
    first = await ask(discord, tavern)
    discord.delete_webhook(first.webhook)
    discord.rate_limit("POST /webhooks")
    assert (await ask(discord, tavern)).webhook not in (None, first.webhook)

    crowded = discord.channels[0]
    for number in range(15):
        discord.add_webhook(crowded, f"other {number}")
    await start(discord, crowded)
    assert (await ask(discord, crowded)).author is discord.bot


async def test_many_portraits_share_a_few_webhooks(home, discord, tavern):
    for number in range(7):
        card = f"name: Clyde of Discord\ngreeting: hi\navatar: {number}.png\n"
        path = home.write(f"personas/p{number}.yaml", card)
        Image.new("RGB", (8, 8), (number, 0, 0)).save(path.with_name(f"{number}.png"))
    await discord.slash(tavern, discord.moderator, "rp library reload")
    portraits = set()
    for number in range(7):
        await start(discord, tavern, f"p{number}")
        portraits.add((await discord.next_message(tavern)).author.avatar_url)
    assert len(portraits) == 7 and len(discord.webhooks(tavern)) == 5


async def test_autocomplete_chinese_and_a_moderator_role(discord, tavern):
    found = await discord.autocomplete(tavern, discord.moderator, "rp use", "小爱")
    assert [choice.value for choice in found.choices] == ["alice"]
    values = await discord.autocomplete(tavern, discord.owner, "rp settings set", "language", "z")
    assert [choice.value for choice in values.choices] == ["zh"]

    player = discord.add_player("小明", locale="zh-CN")
    assert "只有管理员" in (await discord.slash(tavern, player, "rp off")).text
    role = discord.guild.everyone.mention
    await discord.slash(tavern, discord.owner, "rp settings set", "moderatorRole", role)
    assert "登场" in (await discord.slash(tavern, player, "rp use", "ann")).text


async def test_a_very_long_inspection_arrives_as_a_private_file(home, discord, tavern):
    home.write("personas/long.yaml", "name: Long\nprompt: " + "word " * 4000)
    await discord.slash(tavern, discord.moderator, "rp library reload")
    await start(discord, tavern, "long")
    outcome = await discord.slash(tavern, discord.moderator, "rp inspect", "system")
    assert outcome.ephemeral and b"word " * 3999 + b"word" in outcome.message.files[0].data


async def test_after_a_kill_a_half_streamed_reply_is_replaced(discord, tavern, model, server):
    await start(discord, tavern)
    model.will("The first reply.", Stream(["Half a thou", asyncio.Event()]))
    await ask(discord, tavern)
    draft = await ask(discord, tavern, "Ann, and then?")
    await discord.slash(tavern, discord.moderator, "rp status")
    await server.kill()
    await server.start()
    assert (await discord.next_message(tavern)).content == "Reply 3."
    assert draft.deleted and "The first reply." in model.prompt and "Half" not in model.prompt
    assert len(discord.webhooks(tavern)) == 1


async def test_a_reply_in_an_archived_thread_is_posted_anew_on_a_retry(discord, tavern):
    thread = discord.threads[0]
    await start(discord, thread)
    first = await ask(discord, thread)
    discord.archive(thread)
    await discord.click(first, discord.players[0], "🔄")
    assert (await discord.next_message(thread)).content == "Reply 2." and first.deleted


async def test_a_command_sent_as_text_points_to_the_menu(discord, tavern):
    assert "Discord's menu" in (await ask(discord, tavern, "/rp use ann")).content


async def test_a_server_that_is_not_allowed_hears_nothing(home, discord, server):
    home.configure(limits={"allowed_servers": [1], "allowed_private_chats": "all"})
    await server.start()
    await discord.ready()
    await discord.say(discord.channels[1], discord.players[0], "/rp use mira")
    await until(lambda: "limits.allowed_servers" in server.log)
    assert "menu" in (await ask(discord, discord.open_dm(discord.players[0]), "/rp help")).content
    assert len(discord.messages(discord.channels[1])) == 1


async def test_an_answer_that_discord_refuses_is_one_line_in_the_log(discord, tavern, server):
    discord.fail("POST /interactions", 404, but_do_it=True)
    await start(discord, tavern)
    await until(lambda: "on_interaction could not be answered" in server.log)
    assert (await ask(discord, tavern)).content == "Reply 1."


async def test_a_refused_token_is_a_sentence(home, discord, server):
    home.write(".env", "MODEL_API_KEY=k\nDISCORD_TOKEN=wrong-token\n")
    await server.start()
    assert await server.process.wait() == 1
    assert "refused the token in DISCORD_TOKEN" in server.log
    assert [violation.rule for violation in discord.violations] == ["token"]
    discord.violations.clear()
