import contextlib

import pytest

from tests.panel.rig import CHROMIUM, WIDE, Panel, Tab
from tests.panel.storytelling import Evening
from tests.rig.patience import PATIENCE


@contextlib.asynccontextmanager
async def _closing(panel):
    try:
        yield panel
    finally:
        await panel.close()
    assert "Traceback" not in panel.log, panel.log


@pytest.fixture
async def panel(home, qq, fast_players):
    """`talekeep run` on QQ with a panel. It starts at its first use, so write the home before."""
    async with _closing(Panel(home, qq)) as running:
        yield running


@pytest.fixture
async def lone_panel(empty_home):
    """`talekeep panel` with no bot. Its home is empty unless the test also asks for `home`."""
    async with _closing(Panel(empty_home)) as running:
        yield running


@pytest.fixture
async def evening(home, model, panel):
    """Plays in this process. Stop it before the panel's first use."""
    evening = Evening(home, model)
    yield evening
    await evening.stop()


@pytest.fixture
async def browse():
    """Gives a function that opens a `Tab` on a panel, signed in by a link or as the operator."""
    if not CHROMIUM:
        pytest.skip("Chromium is not installed, so the panel's browser tests cannot run")
    from playwright.async_api import async_playwright, expect

    expect.set_options(timeout=PATIENCE * 1000)
    tabs = []

    async def browse(panel, link=None, language="en", width=WIDE, scheme="light"):
        await panel.start()
        link = link or panel.link()
        context = await browser.new_context(
            viewport={"width": width, "height": 800},
            locale={"en": "en-GB", "zh": "zh-CN"}[language],
            color_scheme=scheme,
        )
        context.set_default_timeout(PATIENCE * 1000)
        tabs.append(tab := Tab(await context.new_page(), link))
        await tab.page.goto(link)
        await tab.page.click("button.primary")
        await tab.page.wait_for_selector("#main")

        async def read(url, headers):
            return await (await context.request.get(url, headers=headers)).text()

        await panel.until_started(read)
        return tab

    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=CHROMIUM)
        yield browse
        faults = [fault for tab in tabs for fault in tab.faults]
        await browser.close()
    assert faults == []
