"""Usage, limits, backups and imports."""

import json
import re
from datetime import date, timedelta

import pytest

from bot.api import NotAllowed, open_home
from bot.api.imports import Received
from bot.chat import Person
from bot.panel.operator import charts
from bot.settings.home import load_home
from tests.panel.operating import until, upload
from tests.panel.rig import GROUP, LIN, OTHER_GROUP, OTTO, SERVER
from tests.support.tavern import book, card, entry, png, zipped

IMPORTS = f"/servers/{SERVER}/imports"
CHAT = "\n".join(
    map(
        json.dumps,
        [
            {"user_name": "Lin", "character_name": "Ann", "chat_metadata": {}},
            {"name": "Lin", "is_user": True, "mes": "Any bread?"},
            {"name": "Ann", "is_user": False, "mes": "Still warm."},
        ],
    )
).encode()


def spend(home, *rows):
    """Each row is so many days ago, a server, a purpose and its requests, at a cent each."""
    values = ", ".join(
        f"('{date.today() - timedelta(ago)}', '{server}', '', '', '{purpose}', 'bard',"  # noqa: DTZ011
        f" {calls}, 0, 0, {calls * 900}, {calls * 450}, {calls * 100}, {calls / 100})"
        for ago, server, purpose, calls in rows
    )
    home.query(f"INSERT INTO usage VALUES {values}")


async def test_usage_adds_up_by_day_server_and_purpose(home, panel):
    web = await panel.operator()
    assert "No model was asked" in (await web.get("/usage")).text
    await panel.rp("use mira")
    await panel.say("Mira, hello")
    assert f"Group {GROUP} 1 " in (await web.get("/usage?measure=calls")).text

    spend(home, (2, SERVER, "reply", 300), (2, "discord:7", "summary", 100), (40, "", "<i>", 50))
    text = (await web.get("/usage")).text
    for words in ("Cost $4.00", "Replies $3.00", "Summaries $1.00", "Discord server 7 $1.00"):
        assert words in text
    assert f"{date.today() - timedelta(2)}: $4.00" in text  # noqa: DTZ011
    longer = await web.get("/usage?days=90")
    assert "Cost $4.50" in longer.text and "<i>" not in longer.html
    assert "Cost $1.00" in (await web.get("/usage?server=discord:7&days=x&measure=y")).text


async def test_a_group_has_its_newest_name_on_every_page_and_one_with_the_bot_stopped(
    evening, panel
):
    await evening.rp("use mira")
    await evening.turn("Mira, hello.", "Hello.")
    await evening.stop()
    gwen = await panel.moderator()
    assert "The Drowned Bell" in (await gwen.get(f"/servers/{SERVER}")).text
    await panel.say("Mira, good evening.")
    assert f"Group {GROUP}" in (await gwen.get(f"/channels/{SERVER}/transcript")).text
    web, paths = await panel.operator(), ("/servers", "/usage", "/limits")
    for path in paths:
        assert f"Group {GROUP}" in (await web.get(path)).text
    await web.post("/health/stop")
    await until(web, "/health", "Start the bot")
    for path in paths:
        assert re.search(f"The Drowned Bell|Group {GROUP}", (await web.get(path)).text)


@pytest.mark.parametrize("values", [[0, 0], [1, 0], [0.0003, 0.0001], [7, 93], [4e9, 1]])
def test_a_stack_is_as_tall_as_its_axis_says(values):
    chart = charts.stacks({"day": values})
    most, top = chart.rules[-1]
    assert top == 0 and 2 <= len(chart.rules) <= 5
    height = sum(block.height for block in chart.columns[0].blocks)
    assert height == pytest.approx(100 * sum(values) / most, abs=0.02) and height <= 100


async def test_a_group_that_was_turned_away_is_allowed_and_plays_after_a_restart(home, panel):
    home.configure(limits={"allowed_servers": [GROUP], "daily": {"overall": {"calls": 40}}})
    web, other = await panel.operator(), f"qq:group:{OTHER_GROUP}"
    await panel.qq.group_message(OTHER_GROUP, OTTO, "/rp use mira")
    await panel.rp("use mira")
    await panel.say("Mira, hello", LIN)
    reply = await until(web, "/limits", f"Group {OTHER_GROUP} Turned away")
    assert "Requests 1 / 40" in reply.text

    reply = await web.post("/limits/allowed", {"server": other, "to": "yes"})
    assert "take effect when the bot restarts" in reply.text
    await web.post("/limits/allowed", {"server": SERVER, "to": "no"})
    assert load_home(home.folder).settings.limits.allowed_servers == (other,)
    await panel.qq.close()
    await web.post("/health/start")
    await until(web, "/health", "No client has connected")
    await panel.qq.connect()
    assert "Mira" in await panel.rp("use mira", OTTO, OTHER_GROUP)


async def test_only_backups_can_be_fetched_or_deleted(home, lone_panel):
    home.write("data/backups/letters.zip", "not ours")
    web = await lone_panel.operator()
    await web.post("/backups")
    name = re.search(r"talekeep-[0-9-]+\.zip", (await until(web, "/backups", "Download")).text)[0]
    for other in ("letters.zip", "..%2F..%2F.env"):
        assert (await web.get(f"/backups/{other}")).status == 404
        assert (await web.post(f"/backups/{other}/delete")).status == 404
    assert "There is no backup yet" in (await web.post(f"/backups/{name}/delete")).text
    assert [path.name for path in (home.folder / "data/backups").iterdir()] == ["letters.zip"]


async def test_a_moderator_imports_into_their_server_and_the_operator_for_all(home, panel):
    web, other = await panel.moderator(), await panel.moderator(OTTO, OTHER_GROUP)
    files = {
        "chat.jsonl": CHAT,
        "../ann.png": png(chara=card("Ann")),
        "more.zip": zipped({"marsh.json": json.dumps(book(entry("Fen", "fen", content="Wet.")))}),
        "<b>junk.json": b"{",
    }
    await web.post(IMPORTS, upload(files))
    reply = await until(web, IMPORTS, "Imported: 3. Unchanged: 0. Failed: 1.")
    assert "messages: 2" in reply.text and "<b>junk" not in reply.html
    for shelf in ("cards", "worlds"):
        link = re.search(f'href="(/servers/[^"]*/{shelf}/[^"]*)"', reply.html)[1]
        assert (await web.get(link)).status == 200
    story = re.search('name="story" value="(.*?)"', reply.html)[1]
    resumed = await web.post(f"/channels/{SERVER}/resume", {"story": story})
    assert "Still warm." in resumed.text
    await panel.qq.next_in_group(GROUP)
    assert "Ann" in await panel.rp("list")
    assert "Ann" not in await panel.rp("list", OTTO, OTHER_GROUP)
    assert (await other.get(IMPORTS)).status == 404
    assert (await web.post("/servers/api:home/imports", upload(files))).status == 404

    assert "No file arrived" in (await web.post(IMPORTS, {"channel": ""})).text
    await web.post(IMPORTS, upload(files, channel=f"qq:group:{OTHER_GROUP}"))
    await until(web, IMPORTS, "not yours to see")
    broken = {"Content-Type": "multipart/form-data; boundary=x"}
    assert "broke off" in (await web.post(IMPORTS, b"--x\r\nhalf", headers=broken)).text

    operator, own = await panel.operator(), "/servers/api:home/imports"
    await operator.post(own, upload({"bo.png": png(chara=card("Bo"))}))
    await until(operator, own, "Imported: 1.")
    assert (home.folder / "personas/bo").is_dir()
    assert "Bo" in await panel.rp("list", OTTO, OTHER_GROUP)


async def drop(page, folder):
    """Drags a real folder onto the page."""
    session = await page.context.new_cdp_session(page)
    data = {"items": [], "files": [str(folder)], "dragOperationsMask": 1}
    for step in ("dragEnter", "dragOver", "drop"):
        event = {"type": step, "x": 600, "y": 250, "data": data}
        await session.send("Input.dispatchDragEvent", event)


async def test_an_import_tells_of_each_file_as_it_is_done(home, tmp_path):
    (chat := tmp_path / "1").write_bytes(CHAT)
    (ann := tmp_path / "2").write_bytes(png(chara=card("Ann")))
    files, told = Received((("chat.jsonl", chat), ("ann.png", ann))), []
    async with open_home(home.folder) as talekeep:
        outcomes = await talekeep.imports().into_home(files, "en", lambda *n: told.append(n))
        for operators_own in (talekeep.imports, talekeep.usage):
            with pytest.raises(NotAllowed):
                operators_own(Person("qq:1", "Gwen", moderator=True))
    assert told == [(1, 2), (2, 2)] and [each.kind for each in outcomes] == ["chat", "card"]


async def test_the_pages_in_a_browser(home, panel, browse):
    price, caps = {"input": 1, "output": 4}, {"overall": {"calls": 5, "money": 2}}
    home.configure(model={"price": price}, limits={"allowed_servers": [GROUP], "daily": caps})
    tab = await browse(panel, language="zh")
    await panel.qq.group_message(OTHER_GROUP, OTTO, "/rp use mira")
    await panel.rp("use mira")
    await panel.say("Mira, hello")
    purposes = ("reply", "sidecar", "summary", "leader", "actor", "writer", "recap")
    spend(
        home,
        *(
            (ago, (SERVER, "discord:7", "")[(ago + n) % 3], purpose, (ago * 37 % 90 + 20) // n)
            for ago in range(1, 27)
            for n, purpose in enumerate(purposes, 1)
        ),
    )
    await tab.open(IMPORTS)
    dropped = {"ann.json": json.dumps(card("Ann")), "chat.jsonl": CHAT.decode(), "bad.json": "{"}
    for name, text in dropped.items():
        home.write(f"dropped/inner/{name}", text)
    await drop(tab.page, home.folder / "dropped")
    await tab.page.wait_for_selector("#report .badge.bad")
    assert await tab.page.locator("#report .badge.good").count() == 2
    await tab.check()

    await tab.page.goto(f"{panel.address}/backups")
    await tab.page.click("main .primary")
    await tab.page.wait_for_selector("#backups .rows")
    await tab.check()
    for path in ("/usage", "/limits", "/settings", "/settings/limits", "/settings/model"):
        await tab.open(path)
    await tab.page.fill("[name='model.retries']", "99")
    await tab.page.keyboard.press("Enter")
    await tab.page.wait_for_selector("[name='model.retries'][aria-invalid]:focus")
    await tab.check()
