"""The first run, and the settings after it."""

import io
import os
import re
import zipfile

import pytest

from bot import web_proxy
from bot.i18n import catalog
from bot.llm import menu
from bot.settings import Settings
from bot.settings.home import load_home
from bot.settings.schema import fields_of, owner_of, section_in
from tests.harness import API_KEY, free_port
from tests.panel.operating import until
from tests.panel.rig import GROUP, GWEN
from tests.rig.listing import DescribedServer
from tests.rig.official_qq import SECRET, OfficialQQ
from tests.rig.onebot import OneBot
from tests.rig.proxy import Proxy, far
from tests.rig.responders import HttpError

KEY = "plain.words.of.a.key"  # Nothing about it looks like a key, so only knowing it hides it.
ANY_URL = f"/setup/providers/{[each.key for each in menu.MENU].index('optional') + 1}"


@pytest.fixture
async def provider():
    async with DescribedServer(lambda _: "Well met.") as server:
        server.key = KEY
        server.lists({"id": "bard", "context_length": 200_000}, "skald", "text-embedding")
        yield server


async def test_a_trial_before_the_first_start_leads_to_a_model(lone_panel, model):
    web, chat = await lone_panel.operator(), "/servers/api:home/cards/mira/chat"
    assert "not in use yet" not in (await web.get(chat)).text
    assert "No model is in use yet" in (await web.post(chat, {"text": "Hello."})).text

    offered = await web.post(ANY_URL, {"address": model.url})
    await web.post(str(offered.url), {"name": "scripted"})
    await until(web, "/setup/test", "No problems found")
    waiting = await web.get(chat)
    assert "not in use yet" in waiting.text and 'action="/health/apply"' in waiting.html

    await web.post("/health/apply")
    await until(web, chat, "Start over")
    model.will("Shut the door behind you.")
    answered = await web.post(chat, {"text": "Hello."})
    assert "behind you." in answered.text and "not in use yet" not in answered.text


async def test_an_empty_home_becomes_a_playing_bot(lone_panel, provider, browse):
    tab = await browse(lone_panel, language="zh")
    page, port = tab.page, free_port()

    async def go_on(address):
        await tab.check()
        await page.click("main .primary")
        await page.wait_for_url(re.compile(address))

    assert page.url.endswith("/setup")
    await tab.check()
    await page.click(f"a[href='{ANY_URL}']")
    await page.fill("[name=address]", provider.url)
    await page.fill("[name=key]", KEY)
    await go_on("/setup/model")
    assert await page.locator("[name=listed]").count() == 2
    await page.check("[value=bard]")
    await go_on("/setup/test")
    await page.wait_for_selector("#checks-model .badge.good")
    await go_on("/setup/platforms")
    await tab.check()
    await page.click("a[href$=onebot]")
    token = await page.input_value("#new-token")
    await page.fill("[name='onebot.port']", str(port))
    await go_on("onebot")
    await page.wait_for_selector("#checks-onebot button")
    assert f"ws://127.0.0.1:{port}" in await page.inner_text("#checks-onebot")
    assert token not in await page.content()
    await go_on("/setup/start")
    await page.fill("[name='limits.daily.overall.calls']", "500")
    await page.fill("[name='limits.allowed_servers']", str(GROUP))
    await go_on("/health")
    await page.wait_for_selector(".op-lamp.partly")
    await tab.check()

    qq = OneBot(f"ws://127.0.0.1:{port}/onebot/v11/ws", token)
    qq.world.roles[GROUP, GWEN] = "admin"
    await qq.connect()
    await page.wait_for_selector(".op-lamp.playing")
    await qq.group_message(GROUP, GWEN, "/rp use mira")
    assert "Mira" in (await qq.next_in_group(GROUP)).text
    await qq.close()
    home = load_home(lone_panel.home.folder)
    settings = home.settings
    assert (settings.language, settings.model.context_tokens) == ("zh", 131_072)
    assert settings.panel and settings.backup.every_hours and settings.limits.daily.overall.calls
    assert home.secret(settings.model.api_key_env) == KEY


async def test_a_provider_that_refuses_or_is_away_says_so_and_saves_nothing(lone_panel, provider):
    web = await lone_panel.operator()
    reply = await web.post(ANY_URL, {"address": provider.url, "key": "wrong.words"})
    assert reply.status == 422 and "needs a valid key" in reply.text
    assert "wrong.words" not in reply.html
    assert "whole address" in (await web.post(ANY_URL, {"address": "nowhere"})).text
    assert "curly quote" in (await web.post(ANY_URL, {"address": provider.url, "key": "“k”"})).text
    provider.key, provider.pages = "", {}
    reply = await web.post(ANY_URL, {"address": provider.url})
    assert "did not list its models" in reply.text
    assert "Type the model's name" in (await web.post(str(reply.url), {"name": " "})).text
    assert "512 or more" in (await web.post(str(reply.url), {"name": "m", "context": "9"})).text
    assert "Choose the provider again" in (await web.get("/setup/model?offer=old")).text
    assert not (lone_panel.home.folder / "talekeep.yaml").exists()


async def test_discord_is_checked_started_and_stopped(home, discord, lone_panel):
    home.write(".env", f"MODEL_API_KEY={API_KEY}\n")
    web, path = await lone_panel.operator(), "/setup/platforms/discord"
    await web.post(path, {"discord.token_env": "a-wrong-token"})
    await until(web, path, "Discord refused the token")
    await web.post("/health/start")
    reply = await until(web, "/health", "no platform could run")
    assert "Discord refused the token" in reply.text
    assert {each.rule for each in discord.violations} == {"token"}
    discord.violations.clear()

    await web.post(path, {"discord.token_env": discord.token})
    await until(web, path, "Signed in as")
    await web.post("/health/start")
    await until(web, "/health", "The bot is playing")
    await web.post("/health/stop")
    await until(web, "/health", "The bot is not running")


async def test_official_qq_is_checked_and_comes_back_after_a_restart(home, lone_panel):
    async with OfficialQQ() as standin:
        home.configure(official_qq=standin.settings)
        web, path = await lone_panel.operator(), "/setup/platforms/official_qq"
        assert "AppID" in (await web.post(path, {"official_qq.app_id": "x"})).text
        await web.post(path, {"official_qq.secret_env": SECRET})
        await until(web, path, "Signed in as")
        for _ in range(2):
            await web.post("/health/start")
            await until(web, "/health", "The bot is playing")
        await lone_panel.close()


async def test_a_proxy_serves_the_list_the_test_and_the_scene(lone_panel, provider):
    web = await lone_panel.operator()
    async with Proxy("http") as proxy:
        typed = {"address": far(provider.url), "key": KEY, "proxy": f"127.0.0.1:{proxy.port}"}
        await web.post(str((await web.post(ANY_URL, typed)).url), {"listed": "skald"})
        await until(web, "/setup/test", "skald answers")
        await web.post("/health/checks/scene")
        assert "Well met." in (await until(web, "/setup/test", "Problems to fix")).text


def test_a_restart_forgets_a_proxy_that_has_been_removed(empty_home, monkeypatch):
    monkeypatch.setattr(os, "environ", {})
    monkeypatch.setattr(web_proxy, "replaced", {})
    empty_home.configure(proxy="127.0.0.1:9")
    web_proxy.adopt(load_home(empty_home.folder))
    assert web_proxy.proxy_for("https", "far.invalid") == "http://127.0.0.1:9"
    web_proxy.undo(web_proxy.replaced)
    assert os.environ == {}


async def test_no_page_check_or_backup_gives_a_key_away(home, model, panel, provider):
    home.configure(proxy="http://me:proxy.words@127.0.0.1:1")
    web = await panel.operator()
    await panel.rp("use mira")

    moved = {"model.base_url": provider.url}
    reply = await web.post("/settings/model", moved)
    assert reply.status == 422 and "would go to a new address" in reply.text
    await web.post(ANY_URL, {"address": provider.url})
    assert [request.headers.get("Authorization") for request in provider.fetched] == [None]

    model.responder = lambda _: HttpError(400, f"{API_KEY} and {KEY} are no good")
    await panel.say("Mira, hello")
    seen = [await web.post("/settings/model", {"model.api_key_env": KEY, "model.retries": "x"})]
    await web.post("/settings/model", {"model.api_key_env": KEY})
    newer = {"proxy": "http://me:newer.words@127.0.0.1:1"}
    assert (await web.post("/settings/general", newer)).status == 200
    model.responder = lambda _: HttpError(400, f"{KEY} is no good")
    await web.post("/health/checks/all")
    seen.append(await until(web, "/health", "Problems to fix"))
    assert "[redacted] is no good" in seen[-1].text and "no reply" in seen[-1].text
    for path in ("/settings/general", "/settings/model", "/setup/platforms/onebot", "/setup"):
        seen.append(await web.get(path))

    await web.post("/backups")
    name = re.search(r"talekeep-[0-9-]+\.zip", (await until(web, "/backups", "Download")).text)[0]
    backup = zipfile.ZipFile(io.BytesIO((await web.get(f"/backups/{name}")).body))
    assert ".env" not in backup.namelist() and "talekeep.db" in backup.namelist()
    everything = "".join(each.html for each in seen) + backup.read("talekeep.yaml").decode()
    for secret in (API_KEY, KEY, "proxy.words", "newer.words", "onebot-secret"):
        assert secret not in everything


async def test_a_clash_keeps_what_was_typed_and_a_second_save_wins(home, lone_panel):
    web, path = await lone_panel.operator(), "/settings/backup"
    opened = {"backup.keep": "", "was:backup.keep": "", "was:backup.every_hours": ""}
    await web.post(path, opened | {"backup.keep": "3", "backup.every_hours": "6"})
    reply = await web.post(path, opened | {"backup.keep": "5", "backup.every_hours": ""})
    assert reply.status == 409 and "changed this to “3”" in reply.text
    inputs = re.findall(r"<input[^>]*backup\.[^>]*>", reply.html)
    shown = dict([re.search(f' {a}="(.*?)"', tag)[1] for a in ("name", "value")] for tag in inputs)
    assert "not in use yet" in (await web.post(path, shown)).text
    backup = load_home(home.folder).settings.backup
    assert (backup.keep, backup.every_hours) == (5, 6)
    await web.post("/health/apply")
    await until(web, "/backups", "every 6 h and keeps the last 5")


async def test_named_sections_come_and_go_and_a_broken_file_can_be_mended(home, lone_panel):
    web, path = await lone_panel.operator(), "/settings/models?name=big-4.1"
    assert "Give this model its name" in (await web.post(path, {})).text
    await web.post(path, {"models.big-4.1.name": "<b>big</b>"})
    assert load_home(home.folder).settings.models["big-4.1"].name == "<b>big</b>"
    assert "<b>big" not in (await web.get(path)).html
    await web.post("/settings/models/remove?name=big-4.1")
    assert load_home(home.folder).settings.models == {}
    for missing in ("models", "language", "model.nothing", "model?name=x"):
        assert (await web.get(f"/settings/{missing}")).status == 404

    home.configure(backup={"keep": "many"})
    assert "backup.keep: Write a whole number" in (await web.get("/health")).text
    assert (await web.post("/health/start")).status == 422
    assert "cannot be used" not in (await web.post("/settings/backup", {"backup.keep": "2"})).text


def test_every_setting_has_its_words_in_both_languages():
    def declared(section):
        for name, field in fields_of(section):
            yield f"{owner_of(section, name).__name__}.{name}"
            yield from declared(inner) if (inner := section_in(field)) else ()

    words = catalog("panel_settings")
    assert set(declared(Settings)) <= set(words)
    assert all("|" in entry["zh"] for entry in words.values())
