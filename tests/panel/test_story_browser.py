"""A story's pages in Chromium."""

from tests.panel import rig
from tests.panel.storytelling import AT, LIN, quoted
from tests.support.proposals import finalized
from tests.support.simulating import change


async def test_every_page_of_a_story_is_sound(evening, panel, browse):
    await evening.rp("use alice")
    await evening.rp("story new")
    await evening.play_the_lighthouse()
    await evening.stop()
    tab = await browse(panel, panel.link(rig.GWEN))
    await tab.page.wait_for_selector(".story-faces")
    await tab.check()
    pages = "transcript?as=everything transcript?q=lighthouse review branches sheets?as=2"
    for page in (*pages.split(), "relationships", "timeline?as=everything", "prompt", "sheets"):
        await tab.open(f"{AT}/{page}")
    await tab.page.click("#results summary:has-text('brass key')")
    await tab.page.click("details[open] a")
    await tab.check()
    assert "brass key" in await tab.page.inner_text(".story-words strong mark")

    tab = await browse(panel, panel.link(rig.GWEN), "zh")
    await tab.open(f"{AT}/review")
    assert "2 项全部同意" in await tab.page.inner_text("#queue")


async def test_a_simulations_reports_are_sound(company, evening, panel, browse):
    await evening.rp("sim start manor")
    await evening.rp("sim join", LIN)
    company.rule_tick |= {"changes": [change("ann", "location", "the pantry")], "note": "She lies."}
    await evening.rp("sim tick")
    await evening.stop()
    tab = await browse(panel, panel.link(rig.GWEN))
    await tab.open(f"{AT}/timeline/ticks")
    await tab.page.click("text=A nod")
    await tab.check()
    assert "Not now." in await tab.page.inner_text("main")


async def test_the_queue_is_live_and_is_worked_by_keyboard(evening, panel, browse, model):
    await evening.play_the_lighthouse()
    await evening.stop()
    tab = await browse(panel, panel.link(rig.GWEN))
    page, items = tab.page, tab.page.locator(".story-item")
    await tab.open(f"{AT}/review")
    model.will(finalized(quoted("goals.tide", "beat the tide", "the tide"), text="Mind the tide."))
    await panel.say("Mira, shall we go?")
    await page.wait_for_selector("mark:text('the tide')")

    await items.nth(3).locator("[type=checkbox]").check()
    await items.nth(1).locator("summary").click()
    await items.nth(1).get_by_label("Whose").fill("Nobody")
    await page.keyboard.press("Enter")
    await page.wait_for_selector(".story-amend[open] [role=alert]")
    await tab.check()

    await items.nth(1).get_by_role("button", name="Reject").press("Enter")
    await items.nth(3).wait_for(state="detached")
    await page.wait_for_selector(".story-item:focus:has-text('brother')")
    assert await page.inner_text("#chosen output") == "1 ticked"

    await page.get_by_label("All on this page").check()
    await page.get_by_role("button", name="Accept ticked").click()
    await page.wait_for_selector("text=Nothing waits for you")
    await page.wait_for_selector("#waiting-count .badge", state="detached")

    await tab.open(f"{AT}/transcript")
    model.will("The door bangs open.")
    await panel.qq.group_message(rig.GROUP, rig.LIN, "Mira, who is there?")
    await page.wait_for_selector("text=The door bangs open.")
