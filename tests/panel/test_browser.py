from tests.panel.rig import GWEN, NARROW, SERVER


async def test_the_front_pages_pass_the_checks_in_both_languages(panel, browse):
    await panel.rp("use mira")
    operator = await browse(panel)
    for path in ("/servers", "/sign-ins", panel.link()):
        await operator.open(path)
    moderator = await browse(panel, panel.link(GWEN), "zh", NARROW, "dark")
    await moderator.open(f"/servers/{SERVER}")
    assert await moderator.page.inner_text("h1") == "故事"
