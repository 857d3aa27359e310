"""How the panel is started, shipped and reached, and what a bot without one is spared."""

import asyncio
import re
import socket
import sys
import zipfile
from pathlib import Path

import aiohttp
import pytest
from aiohttp import web
from aiohttp.test_utils import TestServer

from bot.panel.routes import FOLDER
from tests.harness import free_port, until
from tests.panel.rig import GROUP, GWEN
from tests.rig.patience import PATIENCE

ROOT = Path(__file__).parents[2]


async def test_a_bot_without_a_panel_loads_none_of_it(home, qq, server):
    home.program = ("-X", "importtime", "-m", "bot")
    await server.start()
    await qq.connect()
    await qq.group_message(GROUP, GWEN, "/rp settings panel", role="admin")
    assert "has no web panel" in (await qq.next_in_group(GROUP)).text
    loaded = set(re.findall(r"\| +([\w.]+)$", server.log, re.MULTILINE))
    assert "bot.app.runtime" in loaded
    assert not {name for name in loaded if name.startswith(("bot.panel", "bot.app.panel"))}

    home.program = ("-m", "bot")
    code, output = await home.cli("panel")
    assert code == 1 and "running without a panel" in output


async def test_a_port_that_is_taken_costs_the_panel_and_not_the_bot(home, qq, server):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        home.configure(panel={"port": taken.getsockname()[1]})
        code, output = await home.cli("panel")
        assert code == 1 and "panel.port" in output
        await server.start()
        await qq.connect()
        await qq.group_message(GROUP, GWEN, "/rp use mira", role="admin")
        assert "Mira" in (await qq.next_in_group(GROUP)).text
    assert "The panel cannot listen" in server.log and await server.stop() == 0


async def test_the_panel_stays_up_when_every_platform_has_failed(home, lone_panel):
    home.configure(discord={"token_env": "NO_SUCH_TOKEN"})
    lone_panel.command = "run"
    operator = await lone_panel.operator()
    await until(lambda: "NO_SUCH_TOKEN" in lone_panel.log)
    async with asyncio.timeout(PATIENCE):
        while (await operator.get("/servers")).status != 200:
            await asyncio.sleep(0.1)
    lone_panel.process.terminate()
    assert await lone_panel.process.wait() == 0


async def test_the_wheel_serves_the_panel_by_itself(lone_panel, tmp_path):
    command = ("-m", "build", "--wheel", "--no-isolation", "--outdir", tmp_path, ROOT)
    assert await (await asyncio.create_subprocess_exec(sys.executable, *command)).wait() == 0
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        files = (file for file in FOLDER.rglob("*.*") if file.suffix != ".pyc")
        assert {file.relative_to(ROOT).as_posix() for file in files} <= set(wheel.namelist())
        wheel.extractall(tmp_path / "site")
    (tmp_path / "site/bot/panel/static/proof.css").write_text("/* From the wheel */")
    lone_panel.environment = {"PYTHONPATH": str(tmp_path / "site")}
    operator = await lone_panel.operator()
    assets = re.findall(r'"(/assets/[^"]+)"', (await operator.get("/sign-ins")).html)
    assert len(assets) >= 4
    for asset in (*assets, "/assets/literata.woff2", "/assets/proof.css"):
        assert (await operator.get(asset)).status == 200


@pytest.mark.parametrize("strips", [True, False])
async def test_it_works_under_a_reverse_proxys_sub_path(home, lone_panel, strips):
    """The proxy passes on nothing outside its path, and puts the panel's own address in Host."""

    async def forward(request):
        path = request.raw_path.removeprefix("/tales") if strips else request.raw_path
        headers = {name: value for name, value in request.headers.items() if name != "Host"}
        async with aiohttp.request(
            request.method,
            lone_panel.address + path,
            headers=headers,
            data=await request.read(),
            allow_redirects=False,
        ) as reply:
            return web.Response(status=reply.status, headers=reply.headers, body=await reply.read())

    proxy = web.Application()
    proxy.router.add_route("*", "/tales/{rest:.*}", forward)
    origin = f"http://127.0.0.1:{(port := free_port())}"
    home.configure(panel={"public_url": f"{origin}/tales/"})
    async with TestServer(proxy, port=port):
        browser = await lone_panel.stranger()
        link = (await until(lambda: re.search(r"http\S+/sign-in/\w+", lone_panel.log)))[0]
        assert link.startswith(f"{origin}/tales/sign-in/")
        page = await browser.post(link, headers={"Origin": origin})
        assert page.status == 200 and page.url.path.startswith("/tales/")
        page = await browser.get(f"{origin}/tales/sign-ins")
        assert 'href="/tales/sign-ins" aria-current' in page.html
        for path in set(re.findall(r'(?:href|src)="(/[^"]*)"', page.html)):
            assert (await browser.get(origin + path)).status == 200, path
        sent = {"Origin": origin, "Referer": str(page.url)}
        page = await browser.post(f"{origin}/tales/preferences", {"language": "zh"}, headers=sent)
        assert page.url.path == "/tales/sign-ins" and "当前浏览器" in page.text
