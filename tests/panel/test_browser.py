"""What all pages share, in Chromium."""

import asyncio

from tests.panel.rig import CHANNEL, GWEN, NARROW, OTHER_GROUP, OTTO, SERVER
from tests.rig.patience import PATIENCE


async def test_the_front_pages_follow_play_and_search_as_one_types(panel, browse):
    await panel.rp("use mira")
    tab = await browse(panel)
    page = tab.page
    for path in ("/sign-ins", panel.link(), "/servers"):
        await tab.open(path)
    await panel.rp("use pip", OTTO, OTHER_GROUP)
    await page.get_by_role("link", name=str(OTHER_GROUP)).wait_for()

    await page.get_by_role("searchbox").fill("<b>nowhere")
    await page.get_by_text("Nothing matches “<b>nowhere”").wait_for()
    assert "nowhere" in page.url
    await tab.check()

    await panel.close()
    await page.get_by_text("The panel cannot be reached").wait_for()
    await page.close()
    assert all("ERR_" in fault for fault in tab.faults)
    tab.faults.clear()


async def test_a_phone_in_chinese_is_worked_by_keyboard(panel, browse):
    await panel.rp("use mira")
    await panel.moderator()
    tab = await browse(panel, panel.link(GWEN), "zh", NARROW, "dark")
    page = tab.page
    await tab.open(f"/servers/{SERVER}")

    async def press(name):
        for _ in range(40):
            await page.keyboard.press("Tab")
            if await page.evaluate("document.activeElement.textContent.trim()") == name:
                return await page.keyboard.press("Enter")
        raise AssertionError(f"Tab does not reach {name}")

    await press("菜单")
    await tab.check()
    async with page.expect_navigation():
        await press("登录记录")
    page.once("dialog", lambda dialog: dialog.accept())
    async with page.expect_navigation():
        await press("撤销其他全部")
    await page.get_by_text("现在只有当前浏览器").wait_for()
    await tab.check()
    await press("菜单")
    async with page.expect_navigation():
        await press("浅色")
    assert await page.get_attribute("html", "data-theme") == "light"


async def test_a_pages_stream_tells_only_of_its_own_server(panel):
    await panel.rp("use mira")
    gwen = await panel.moderator()
    async with gwen.session.get(f"{panel.address}/channels/{CHANNEL}/changes") as stream:
        await panel.rp("use pip", OTTO, OTHER_GROUP)
        await panel.say("Mira, good evening.")
        async with asyncio.timeout(PATIENCE):
            while not (line := await stream.content.readline()).startswith(b"data:"):
                assert line
    assert b"messages" in line and b"cast" not in line and b"evening" not in line
