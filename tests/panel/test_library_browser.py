"""The library's pages in Chromium."""

import pytest

from bot.library.catalog import Library
from tests.panel.rig import GWEN, SERVER
from tests.support.editing import stock
from tests.support.tavern import picture

AT = f"/servers/{SERVER}"


@pytest.fixture
async def stocked(home):
    await stock(Library(home.folder))


async def test_each_kind_of_page_is_sound_in_chinese_and_in_the_dark(stocked, panel, browse):
    await panel.start()
    tab = await browse(panel, panel.link(GWEN), "zh", 360, "dark")
    for path in (
        "cards",
        "worlds",
        "worlds/fen/entries/_new",
        "presets/night/prompts",
        "scripts/hud/scripts/_new",
    ):
        await tab.open(f"{AT}/{path}")


async def test_a_form_checks_as_one_types_and_keeps_its_text(stocked, panel, browse, home):
    from playwright.async_api import expect

    await panel.start()
    tab, other = [await browse(panel, panel.link(GWEN)) for _ in range(2)]
    page = tab.page
    for each in (other, tab):
        await each.page.goto(f"{panel.address}{AT}/cards/ann")
    await page.fill("#box-name", "")
    await page.fill("#box-prompt", "A miller. " * 40)
    await expect(page.locator("#box-name-remarks")).to_contain_text("cannot be empty")
    await expect(page.locator("#box-prompt-count")).to_have_text("100 tokens")
    await page.fill("#box-name", "Anna")
    await page.set_input_files("#field-picture", home.write("face.png", picture(size=(80, 100))))
    await expect(page.locator("#portrait img")).to_be_visible()

    await other.page.fill("#box-prompt", "A smith.")
    await other.page.keyboard.press("Control+s")
    await expect(other.page.locator("#flash")).to_contain_text("Saved.")
    await page.click("#save")
    await expect(page.locator("#refusal")).to_be_focused()
    await expect(page.locator("#box-prompt-remarks")).to_contain_text("A smith.")
    await tab.check()
    await page.click("#save")
    await expect(page.locator("h1")).to_have_text("Anna")

    await page.fill("#box-scenario", "Typed while the bot went down.")
    await panel.close()
    await page.click("#save")
    await expect(page.locator("#flash")).to_contain_text("cannot be reached")
    await expect(page.locator("#box-scenario")).to_have_value("Typed while the bot went down.")
    await expect(page.locator("#box-scenario")).to_be_editable()
    await expect(page.locator("#editor")).to_have_attribute("data-edited", "")
    tab.faults[:] = [fault for fault in tab.faults if "console" not in fault]


async def test_rows_are_changed_at_once_and_then_tried(stocked, panel, browse, model):
    from playwright.async_api import expect

    await panel.start()
    tab = await browse(panel, panel.link(GWEN))
    page = tab.page
    await page.goto(f"{panel.address}{AT}/worlds/fen/entries")
    await page.get_by_label("Tick this page").check()
    await page.get_by_label("Tick Tide").uncheck()
    await page.select_option("[name=action]", "addKeys")
    await page.fill("[name=value]", "river")
    await expect(page.locator(".lib-batch")).to_contain_text("3 ticked")
    await tab.check()
    await page.get_by_role("button", name="Apply").click()
    await expect(page.locator("code", has_text="river")).to_have_count(3)

    await page.get_by_role("link", name="Test the lore").click()
    await page.fill("#field-text", "Down by the river.")
    await expect(page.locator("#verdicts")).to_contain_text("Sent: 3")
    await tab.check()

    await page.goto(f"{panel.address}{AT}/cards/mira/chat")
    model.will('*She wipes the bar.* "Not <b>tonight</b>."')
    await page.fill("#field-text", "Is the tide road dry?")
    await page.keyboard.press("Enter")
    await expect(page.locator(".lib-lines")).to_contain_text("Not <b>tonight</b>.")
    await expect(page.locator("#field-text")).to_be_focused()
    await page.click(".lib-behind summary")
    await tab.check()
