"""A narrator and a cast in a Chinese group, through a real process."""

from tests.rig.model import Reply, ToolCall

GROUP, OWNER, PLAYER = 700, 1, 2


async def test_a_game_master_runs_a_table_with_commands_alone(home, qq, server, model):
    async def ask(user, text, **details):
        role = "owner" if user == OWNER else "member"
        await qq.group_message(GROUP, user, text, role=role, **details)
        return await qq.next_in_group(GROUP)

    async def in_private(text):
        await qq.private_message(OWNER, text)
        return (await qq.next_in_private(OWNER)).text

    home.write("personas/qing.yaml", "name: 阿青\nprompt: 在桥头卖花的少女。\n")
    await server.start()
    await qq.connect()
    assert "请先在那里说句话" in await in_private("/rp 旁白 桥塌了。")
    started = (await ask(OWNER, "/rp 使用 旁白")).text
    assert "Narrator" not in started and "/rp 设置 修改 语言 zh" in started
    await qq.next_in_group(GROUP)
    for command in ("设置 修改 语言 zh", "阵容 添加 阿青", "设置 修改 人称 第二人称"):
        await ask(OWNER, f"/rp {command}")

    await in_private("/rp 旁白 桥塌了。[[1d6]]")
    assert (await qq.next_in_group(GROUP)).text.startswith("📜 桥塌了。[[1d6]]\n🎲 主持人: 1d6")
    await in_private("/rp 代言 阿青：当心！")
    line = await qq.next_in_group(GROUP)
    assert line.text == "【阿青】当心！"

    check = {"dice": "1d20>=10", "who": "山贼", "reason": "格挡"}
    model.will(Reply("", [ToolCall("roll_dice", check)]), "他挡住了。")
    told = await ask(PLAYER, "我拔剑砍过去")
    assert told.text.startswith("🎲 山贼") and "第二人称" in model.prompt

    assert (await ask(PLAYER, "怎么了？", reply_to=line.message_id)).text.startswith("【阿青】")
    await ask(OWNER, "/rp 设置 修改 免点名 2分钟")
    assert (await ask(PLAYER, "花多少钱")).text.startswith("【阿青】")
    await ask(PLAYER, "真的吗？", reply_to=told.message_id)
    assert "你是旁白" in model.prompt
