"""Regex scripts and folded text through a real `talekeep run`."""

import asyncio
import json

from tests.rig.discord.messages import File
from tests.rig.model import Stream
from tests.rig.patience import PATIENCE

GROUP, OWNER, PLAYER = 700, 1, 2
SCRIPTS = [
    {"findRegex": find, "replaceString": replace, "placement": [2], "markdownOnly": True}
    for find, replace in (
        (r"/\[secret .*?\]/g", ""),
        (r"/\[hp (\d+)\]/", "<table><tr><td>HP</td><td>$1</td></tr></table>"),
        (r"/\[clue (.*?)\]/", "<details><summary>Clue</summary>$1</details>"),
    )
]
FILE = json.dumps(SCRIPTS).encode()
START, END = "Rain falls. [secret Bo did", " it][hp 7][clue Muddy boots.]"


async def test_discord(home, discord, server, model):
    await server.start()
    await discord.ready()
    tavern, moderator = discord.channels[1], discord.moderator
    done = await discord.slash(tavern, moderator, "rp library import", File("hud.json", FILE))
    assert "regex scripts hud (hud)" in done.text
    await discord.slash(tavern, moderator, "rp story scripts", "attach hud")
    await discord.slash(tavern, moderator, "rp use", "mira")
    await discord.next_message(tavern)
    model.will(Stream([START, go_on := asyncio.Event(), END]))
    await discord.say(tavern, discord.players[0], "Mira, hello")
    reply = await discord.next_message(tavern)
    assert reply.content.startswith("Rain falls.") and "secret" not in reply.content
    go_on.set()
    async with asyncio.timeout(PATIENCE):
        while "Clue" not in reply.content:
            await asyncio.sleep(0.05)
    assert reply.content == "Rain falls.\nHP: 7\n**Clue**\n||Muddy boots.||"


async def test_qq(home, qq, server, model):
    async def ask(content, user=OWNER):
        await qq.group_message(GROUP, user, content)
        return (await qq.next_in_group(GROUP)).text

    home.configure(language="zh")
    home.write("personas/ann.yaml", "name: Ann\nprompt: A baker.\n")
    await server.start()
    await qq.connect()
    qq.world.roles[GROUP, OWNER] = "owner"
    await qq.group_message(GROUP, OWNER, [await qq.file("hud.json", FILE)])
    assert "正则脚本 hud" in await ask("/rp 导入")
    await ask("/rp 正则 附加 hud")
    await ask("/rp 使用 ann")
    model.will(START + END)
    shown = await ask("Ann, what is the weather?", PLAYER)
    assert shown.startswith("Rain falls.\nHP: 7\n▸ Clue（/rp") and shown.endswith("展开）")
    assert (await ask("/rp 展开", PLAYER)).endswith("Clue\nMuddy boots.")
