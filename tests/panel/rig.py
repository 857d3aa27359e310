"""A real panel, and two ways to use it: plain HTTP, and Chromium with its checks."""

import asyncio
import contextlib
import html
import os
import re
import shutil
from dataclasses import dataclass
from pathlib import Path

import aiohttp
from yarl import URL

from bot.api import OPERATOR
from bot.api.sign_ins import Grant, SignIns
from bot.chat import Person, Place
from bot.i18n import Text
from bot.platforms.qq.inbound import PLATFORM
from tests.harness import free_port
from tests.rig.patience import PATIENCE

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
GROUP, OTHER_GROUP = 100, 200
GWEN, LIN, OTTO = 1, 2, 9  # Gwen moderates GROUP, Lin plays there, and Otto moderates the other.
SERVER = CHANNEL = f"qq:group:{GROUP}"
WIDE, NARROW = 1280, 360
_STARTING, _ENGLISH = Text("panel.starting").render("en"), {"Accept-Language": "en"}
_OVERFLOW = "document.documentElement.scrollWidth - document.documentElement.clientWidth"


@dataclass(frozen=True)
class Reply:
    status: int
    url: URL
    headers: object
    body: bytes

    @property
    def html(self):
        return self.body.decode()

    @property
    def text(self):
        """What a reader sees, on one line."""
        return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", self.html)).split())


class Client:
    """Keeps cookies and follows redirects, as a browser without scripts does."""

    def __init__(self, session, address):
        self.session = session
        self._address = URL(address)

    async def get(self, path, **options):
        return await self.request("GET", path, **options)

    async def post(self, path, data=None, **options):
        return await self.request("POST", path, data=data, **options)

    async def request(self, method, path, headers=None, **options):
        origin = str(self._address.origin())
        headers = ({"Origin": origin} if method == "POST" else {}) | (headers or {})
        url = path if "://" in path else origin + path
        async with self.session.request(method, url, headers=headers, **options) as response:
            return Reply(response.status, response.url, response.headers, await response.read())


class Panel:
    """A `talekeep` process with a panel. With a `qq`, it is `run`, and otherwise `panel`."""

    def __init__(self, home, qq=None):
        self.home, self.qq, self.port = home, qq, free_port()
        self.command = "run" if qq else "panel"
        self.environment = {}
        self.address = f"http://127.0.0.1:{self.port}"
        self.process = None
        self._log = home.folder.parent / "panel.log"
        self._resources = contextlib.AsyncExitStack()

    @property
    def log(self):
        return self._log.read_text("utf-8") if self._log.exists() else ""

    async def start(self):
        if self.process and self.process.returncode is None:
            return
        self.home.lay_database()
        # The port comes from the environment, so that an empty home stays empty.
        env = {"TALEKEEP_PANEL__PORT": str(self.port)} | self.environment
        with self._log.open("ab") as log:
            self.process = await self.home.launch(self.command, log=log, env=env)
        async with asyncio.timeout(PATIENCE):
            while not await self._is_listening():
                assert self.process.returncode is None, self.log
                await asyncio.sleep(0.05)
        if self.qq:
            self.qq.world.roles[GROUP, GWEN] = self.qq.world.roles[OTHER_GROUP, OTTO] = "admin"
            await self.qq.connect()

    async def close(self):
        await self._resources.aclose()
        if self.process and self.process.returncode is None:
            self.process.kill()
            await self.process.wait()

    async def say(self, text, user=LIN, group=GROUP):
        """Gives the bot's next message in the group."""
        await self.start()
        await self.qq.group_message(group, user, text)
        return (await self.qq.next_in_group(group)).text

    async def rp(self, command, user=GWEN, group=GROUP):
        return await self.say(f"/rp {command}", user, group)

    def link(self, user=None, group=GROUP):
        """The operator's, or a moderator's."""
        key = f"qq:group:{group}"
        place = Place(PLATFORM, key, key, account=str(self.qq.self_id)) if user else None
        person = Person(f"qq:{user}", "Gwen" if user == GWEN else "Otto", True)
        token = SignIns(self.home.folder).new_link(Grant(person if user else OPERATOR, place))
        return f"{self.address}/sign-in/{token}"

    async def stranger(self, language="en"):
        await self.start()
        session = aiohttp.ClientSession(
            cookie_jar=aiohttp.CookieJar(unsafe=True), headers={"Accept-Language": language}
        )
        return Client(await self._resources.enter_async_context(session), self.address)

    async def operator(self, language="en"):
        return await self.signed_in(self.link(), language)

    async def moderator(self, user=GWEN, group=GROUP, language="en"):
        return await self.signed_in(self.link(user, group), language)

    async def signed_in(self, link, language="en"):
        client = await self.stranger(language)
        reply = await client.post(link, allow_redirects=False)
        assert reply.status == 303, reply.text

        async def read(url, headers):
            return (await client.get(url, headers=headers)).text

        await self.until_started(read)
        return client

    async def until_started(self, read):
        """The port is open before the stories are. `read` gives a page to one signed in."""
        async with asyncio.timeout(PATIENCE):
            while not self.qq and _STARTING in await read(f"{self.address}/servers", _ENGLISH):
                await asyncio.sleep(0.05)

    async def _is_listening(self):
        with contextlib.suppress(OSError):
            _, writer = await asyncio.open_connection("127.0.0.1", self.port)
            writer.close()
            return True
        return False


class Tab:
    """A signed-in page. `page` is Playwright's, and `faults` must be empty when the test ends."""

    def __init__(self, page, address):
        self.page = page
        self.faults = []
        self._origin = str(URL(address).origin())
        page.on("console", self._on_console)
        page.on("pageerror", lambda error: self.faults.append(f"script: {error}"))
        page.on("request", self._on_request)

    async def open(self, path):
        response = await self.page.goto(path if "://" in path else self._origin + path)
        assert response.status < 400, f"{path}: {response.status}"
        await self.check()

    async def check(self):
        """Fails on sideways scrolling at either width, or on a serious fault of accessibility."""
        from axe_playwright_python.async_playwright import Axe

        size = self.page.viewport_size
        for width in (NARROW, WIDE):
            await self.page.set_viewport_size(size | {"width": width})
            over = await self.page.evaluate(_OVERFLOW)
            assert over <= 0, f"{self.page.url} scrolls {over} px sideways at {width} px"
        await self.page.set_viewport_size(size)
        options = {"resultTypes": ["violations"], "preload": False}
        found = (await Axe().run(self.page, options=options)).response["violations"]
        serious = [
            f"{each['id']}: {node['html'][:200]}: {node['failureSummary']}"
            for each in found
            if each["impact"] in ("serious", "critical")
            for node in each["nodes"][:3]
        ]
        assert not serious + self.faults, "\n".join([self.page.url, *serious, *self.faults])
        if folder := os.environ.get("PANEL_SHOTS"):
            name = re.sub(r"\W+", "-", URL(self.page.url).path_qs).strip("-")[:100]
            await self.shoot(Path(folder) / name)

    async def shoot(self, stem):
        """Saves the page wide and light, and narrow and dark."""
        size, language = self.page.viewport_size, await self.page.get_attribute("html", "lang")
        for width, scheme in ((WIDE, "light"), (NARROW, "dark")):
            await self.page.set_viewport_size(size | {"width": width})
            await self.page.emulate_media(color_scheme=scheme)
            await self.page.screenshot(path=f"{stem}-{language[:2]}-{width}.png", full_page=True)
        await self.page.set_viewport_size(size)
        await self.page.emulate_media(color_scheme="null")

    def _on_console(self, message):
        # Chromium logs the status of a form that was refused, which is an answer and no fault.
        if message.type == "error" and not re.search(r"status of (409|422)", message.text):
            self.faults.append(f"console: {message.text} ({message.location['url']})")

    def _on_request(self, request):
        if not request.url.startswith(f"{self._origin}/"):
            self.faults.append(f"another host: {request.url}")
