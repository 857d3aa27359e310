"""Bubbles, pokes and play by post, as each platform shows them."""

import asyncio

from tests.harness import until

GROUP, OWNER, PLAYER, OTHER = 700, 1, 2, 3
CHATTY = "在呢在呢\n怎么啦\n慢慢说～"


async def test_on_qq_bubbles_go_both_ways_and_a_poke_is_answered(home, qq, server, model):
    home.write("personas/ai.yaml", "name: 小爱\nprompt: 喜欢看星星的女孩。\n")
    await server.start()
    await qq.connect()
    await qq.poke(GROUP, PLAYER)  # Nobody is playing yet.
    for command in ("/rp use ai", "/rp 设置 修改 分条回复 3"):
        await qq.group_message(GROUP, OWNER, command, role="owner")
        await qq.next_in_group(GROUP)
    model.will(CHATTY, "看到了！好亮。")
    for bubble in ("小爱", "我跟你说个事", "今天我看到流星了，你看到了吗？"):
        await qq.group_message(GROUP, PLAYER, bubble)
        await asyncio.sleep(0.3)
    assert [(await qq.next_in_group(GROUP)).text for _ in range(3)] == CHATTY.split()
    assert len(model.requests) == 1 and "流星" in model.prompt and "最多 3 条" in model.prompt

    def recalled():
        return sum(call.action == "delete_msg" for call in qq.calls)

    await qq.group_message(GROUP, PLAYER, "/rp 重试")
    await until(lambda: "好亮。" in qq.texts(GROUP))
    assert recalled() == 3
    await qq.group_message(GROUP, PLAYER, "/rp 撤销")
    await until(lambda: recalled() == 5)

    await qq.group_message(GROUP, OWNER, "/rp 设置 修改 连发等待 关", role="owner")
    await qq.poke(GROUP, OTHER, target=PLAYER)
    await qq.poke(GROUP, PLAYER)
    await until(lambda: "Reply 3." in qq.texts(GROUP))
    assert model.prompt.count("[pokes you]") == 1 and "流星" not in model.prompt
    assert not any(call.retcode for call in qq.calls if call.action.startswith("send"))

    await qq.private_message(PLAYER, "/rp use ai")
    await qq.next_in_private(PLAYER)
    await qq.poke(None, PLAYER)
    assert (await qq.next_in_private(PLAYER)).text == "Reply 4."

    await qq.group_message(GROUP, OWNER, "/rp settings set waitFor 1h", role="owner")
    await qq.poke(GROUP, OTHER)
    await until(lambda: "a poke is not a move" in qq.texts(GROUP)[-1])


async def test_official_qq_keeps_room_in_the_reply_window(official, serve, model):
    await serve()
    await official.ready()
    await official.ask("GROUP", "OWNER", "/rp use ann")
    await official.ask("GROUP", "OWNER", "/rp settings set bubbles 5")
    model.will("aa\nbb\ncc\ndd\nee\nff")
    first = await official.ask("GROUP", "LIN", "Ann, talk")
    rest = [(await official.next("GROUP")).text for _ in range(2)]
    assert [first.text, *rest] == ["aa\nbb", "cc\ndd", "ee\nff"]


async def test_on_discord_a_wait_outlasts_a_kill(home, discord, server, model):
    home.write("personas/ann.yaml", "name: Ann\nprompt: A baker.\n")
    await server.start()
    await discord.ready()
    channel, (wren, rook) = discord.channels[1], discord.players[:2]
    await discord.slash(channel, discord.moderator, "rp use", "ann")
    for setting in (("waitFor", "everyone"), ("bubbles", "3")):
        await discord.slash(channel, discord.moderator, "rp settings set", *setting)
    await discord.slash(channel, rook, "rp me name", "Rook")
    await discord.slash(channel, rook, "rp scene order", "ping")
    await discord.say(channel, wren, "Ann, a loaf")
    notice = await discord.next_message(channel)
    assert notice.content.startswith("Waiting for Rook.") and not notice.pings
    ping = await discord.next_message(channel)
    assert ping.pings and ping.content == f"<@{rook.id}> The story is waiting for Rook."

    await until(lambda: not home.query("SELECT 1 FROM outbox"))
    await server.kill()
    await server.start()
    await discord.ready()
    model.will("Here.\nStill warm.\nTwo coppers.", "None left.")
    await discord.say(channel, rook, "I guard the door.")
    bubbles = [await discord.next_message(channel) for _ in range(3)]
    assert [each.content for each in bubbles] == ["Here.", "Still warm.", "Two coppers."]
    assert notice.deleted and len(model.requests) == 1

    await discord.click(bubbles[-1], wren, "🔄")
    await until(lambda: bubbles[1].deleted and bubbles[2].deleted)
    assert bubbles[0].content == "None left."
