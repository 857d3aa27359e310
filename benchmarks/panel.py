"""Every page of the panel with 2,000 cards, a 10,000-entry book and a 100,000-message story.

    python -m benchmarks.panel [FOLDER]

Pages are found by following links, as the operator, while another group plays. Each is timed at
its first opening, and then three times more. Beside that is the CPU time that the bot used
meanwhile, play included. FOLDER keeps the home, which takes minutes to build.
"""

import asyncio
import html
import re
import statistics
import sys
import tempfile
import time
from collections import Counter, deque
from pathlib import Path

import psutil
from yarl import URL

from benchmarks.library import CARDS, ENTRIES, fill, prose, word
from benchmarks.long_story import write_story
from benchmarks.serving import Playing, furnish
from bot.chat import Place
from bot.library.catalog import Library
from bot.panel.routes import Access, all_routes
from bot.storage.database import open_database
from tests.harness import Home
from tests.panel.rig import CHANNEL, GROUP, OTHER_GROUP, SERVER, Panel
from tests.rig.model import ModelServer
from tests.support.proposals import change, finalized

MESSAGES, REPEATS, TURNS = 100_000, 3, 100
LIMIT_MS = 200
_TURN_GAP_SECONDS = 0.1
_FOLLOWED = re.compile(r'(?:href|src|hx-get|data-source)="(/[^"#]*)')
_SEARCH = re.compile(r'<input type="search" name="(\w+)"')
_MOST_OF_A_KIND = 2
_NO_PAGES = ("/changes", "/export", "/backups/{name}")  # A stream, and downloads.


async def build(folder):
    def card(number):
        book = {"entries": [{"keys": [word()], "content": prose(40), "enabled": True}] * 3}
        data = {"name": f"Card {number}", "description": prose(800), "character_book": book}
        return "card.json", {"spec": "chara_card_v2", "data": data}

    entries = [{"key": [word(), word(), word()], "content": prose(40)} for _ in range(ENTRIES)]
    await fill(Library(folder), [("book.json", {"entries": entries}), *map(card, range(CARDS))])
    async with open_database("sqlite:///data/talekeep.db", folder) as database:
        place = Place("qq", SERVER, CHANNEL, account="10000")
        await database.run(write_story, MESSAGES // 2, place)
    (folder / "built").touch()


class Crawl:
    """Opens a few addresses of each kind, which is a route with the names in its query."""

    def __init__(self, client, process, starts):
        self.times = {}  # By address: the route's path, and what each opening took.
        self._client, self._process = client, process
        self._waiting, self._seen, self._kinds = deque(starts), set(starts), Counter()
        self._routes = {
            route.path: re.compile(re.sub(r"\{[^}]*\}", "[^/]+", route.path))
            for route in sorted(all_routes(), key=lambda route: route.path.count("{"))
            if route.method == "GET"
            and route.access is not Access.ANYONE
            and not route.path.endswith(_NO_PAGES)
        }

    async def run(self):
        while self._waiting:
            address = self._waiting.popleft()
            if not (route := self._route_of(address)):
                continue
            took, reply = await self.open(address)
            assert reply.status < 500, f"{address}: {reply.status}"
            if took[0] > 10 * LIMIT_MS:
                print(f"{address} took {took[0]:.0f} ms, {took[1]:.0f} of CPU", file=sys.stderr)
            if reply.status < 400:
                self.times[address] = route, [took]
                self._follow(address, reply)
        for _ in range(REPEATS):
            for address, (_, times) in self.times.items():
                times.append((await self.open(address))[0])

    async def open(self, address):
        """Gives the milliseconds by the clock and of CPU time, and the reply."""
        started, used = time.perf_counter(), self._used()
        reply = await self._client.get(address, allow_redirects=False)
        return ((time.perf_counter() - started) * 1000, (self._used() - used) * 1000), reply

    def _used(self):
        return sum(self._process.cpu_times()[:2])

    @property
    def unreached(self):
        return sorted(self._routes.keys() - {route for route, _ in self.times.values()})

    def _route_of(self, address):
        path = URL(address, encoded=True).raw_path
        return next((route for route, shape in self._routes.items() if shape.fullmatch(path)), None)

    def _follow(self, address, reply):
        page = reply.html if "html" in reply.headers.get("Content-Type", "") else ""
        links = [html.unescape(link) for link in _FOLLOWED.findall(page)]
        links += [str(URL(address).with_query({name: "light"})) for name in _SEARCH.findall(page)]
        for link in filter(None, (reply.headers.get("Location"), *links)):
            kind = self._route_of(link), *sorted(URL(link).query)
            if link not in self._seen and self._kinds[kind] < _MOST_OF_A_KIND:
                self._kinds[kind] += 1
                self._seen.add(link)
                self._waiting.append(link)


async def play(game, times, until):
    while not until():
        times.append(await game.turn(OTHER_GROUP) * 1000)
        await asyncio.sleep(_TURN_GAP_SECONDS)


def report(crawl):
    by_route = {}
    for address, (route, (first, *later)) in crawl.times.items():
        medians = map(statistics.median, zip(*later, strict=True))
        by_route.setdefault(route, []).append((*medians, *first, address))
    print(" median     CPU   first     CPU  in ms, the worst of each route's addresses")
    for rows in sorted(by_route.values(), key=max):
        *worst, _ = map(max, zip(*rows, strict=True))
        print(*(f"{each:7.0f}" for each in worst), "", max(rows)[-1])
    rows = [row for rows in by_route.values() for row in rows]
    slow, slow_at_first = (sum(row[column] > LIMIT_MS for row in rows) for column in (0, 2))
    print(f"{len(rows)} addresses of {len(by_route)} routes.", end=" ")
    print(f"Over {LIMIT_MS} ms: {slow}, and {slow_at_first} at first")
    print("No link led to:", ", ".join(crawl.unreached) or "none")


def report_turns(label, times):
    median, p95 = statistics.median(times), statistics.quantiles(times, n=20)[-1]
    print(f"a turn, {label}: median {median:.0f} ms, p95 {p95:.0f} ms, worst {max(times):.0f} ms")


async def main(folder):
    home = Home(folder)
    if not (folder / "built").exists():
        await build(folder)
    async with ModelServer(lambda _: finalized(change("inventory.time", time.time()))) as model:
        qq = furnish(home, model)
        panel, game = Panel(home, qq), Playing(None, model, qq)
        try:
            operator = await panel.operator()
            await game.command(OTHER_GROUP, "use ann")
            await game.command(GROUP, "story world book")
            await game.turn(GROUP, "Mira, who else has asked?")
            alone, beside = [], []
            await play(game, alone, lambda: len(alone) >= TURNS)
            starts = [f"/channels/{CHANNEL}", f"/servers/{SERVER}", "/"]
            starts += [f"/servers/{server}/worlds/book" for server in (SERVER, "api:home")]
            crawl = Crawl(operator, psutil.Process(panel.process.pid), starts)
            crawling = asyncio.create_task(crawl.run())
            await asyncio.gather(crawling, play(game, beside, crawling.done))
        finally:
            await qq.close()
            await panel.close()
    report(crawl)
    report_turns("with the panel idle", alone)
    report_turns("while pages are opened without a pause", beside)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        asyncio.run(main(Path(sys.argv[1] if sys.argv[1:] else f"{scratch}/home").resolve()))
