"""A tick through a real process: on Discord, on QQ, and on the embedded model."""

import asyncio

import pytest

from tests.harness import until
from tests.models.test_embedded import SMALL
from tests.support.simulating import change, company_for

GROUP, OWNER = 700, 1


async def test_on_discord_progress_becomes_the_prose(home, discord, server, model):
    company, go_on = company_for(home, model), asyncio.Event()
    company.rule_tick["changes"] = [change("ann", "knowledge", "zhidden", "key")]

    async def write(_):
        await go_on.wait()
        return f"Prose {len(company.asked('write'))}."

    company.write = write
    await server.start()
    await discord.ready()
    channel, player, moderator = discord.channels[1], discord.players[0], discord.moderator

    def shown():
        return "\n".join(message.content for message in discord.messages(channel))

    await discord.slash(channel, moderator, "rp sim start", "manor")
    await discord.slash(channel, player, "rp sim join")
    sheet = await discord.slash(channel, player, "rp sim me")
    assert sheet.ephemeral and "soul0sleuth" in sheet.text
    await discord.say(channel, player, "I knock.")
    await until(lambda: "Writing…" in shown())
    go_on.set()
    await until(lambda: "Prose 1." in shown())
    report = await discord.slash(channel, moderator, "rp sim report")
    assert report.ephemeral and "So it goes." in report.text
    await discord.slash(channel, moderator, "rp retry")
    await until(lambda: "Prose 2." in shown())
    await discord.slash(channel, moderator, "rp sim tick")
    await until(lambda: "Prose 3." in shown())
    assert not any(text in shown() for text in ("▰", "Prose 1.", "zhidden", "soul0", "So it goes"))


@pytest.mark.parametrize("cause", ["Narrator, I knock.", "/rp sim tick I knock."])
async def test_on_qq_a_killed_tick_is_played_again(home, qq, server, model, cause):
    company, never = company_for(home, model), asyncio.Event()
    company.write = lambda _: never.wait()
    await server.start()
    await qq.connect()
    await qq.group_message(GROUP, OWNER, "/rp 模拟 开始 manor", role="owner")
    await until(lambda: "It is raining." in qq.texts(GROUP))
    await qq.group_message(GROUP, OWNER, cause, role="owner")
    await until(lambda: company.asked("write"))
    await server.kill()
    assert not home.query("SELECT 1 FROM entries WHERE kind = 'ticked'")
    company.write = "The door opens."
    await server.start()
    await qq.connect()
    await until(lambda: "The door opens." in qq.texts(GROUP))
    assert ["I knock." in plan for plan in company.asked("plan_tick")] == [True, True]
    await qq.group_message(GROUP, OWNER, "/rp 模拟 报告", role="owner")
    assert "So it goes." in (await qq.next_in_private(OWNER)).text
    assert "So it goes." not in "".join(qq.texts(GROUP))
    assert len(home.query("SELECT 1 FROM entries WHERE kind = 'ticked'")) == 1


async def test_a_tick_of_the_mystery_on_the_embedded_model(empty_home):
    empty_home.configure(model={"name": SMALL, "threads": 1, "temperature": 0, "reply_tokens": 60})
    empty_home.configure(simulation={"max_calls": 4})
    lines = "/rp sim start cold-pass\nI ask Pavel why his head hurts.\n/rp sim report\n"
    code, output = await empty_home.cli("chat", stdin=lines)
    if "cannot be downloaded" in output:
        pytest.skip(f"{SMALL} cannot be downloaded here")
    assert code == 0 and "Ticks so far: 1" in output and "thought:" in output, output
    assert empty_home.query("SELECT count(*) FROM vectors")[0][0] > 0
