"""Every page of the panel with 2,000 cards, a 10,000-entry book and a 100,000-message story.

    python -m benchmarks.panel [FOLDER]

Pages are found by following links, as the operator, while another group plays. Each is timed at
its first opening, and then five times more. FOLDER keeps the home, which takes minutes to build.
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

MESSAGES, REPEATS, TURNS = 100_000, 5, 100
LIMIT_MS = 200
_TURN_GAP_SECONDS = 0.1
_FOLLOWED = re.compile(r'(?:href|src|hx-get|data-source)="(/[^"#]*)')
_SEARCH = re.compile(r'<input type="search" name="(\w+)"')
_MOST_OF_A_KIND = 3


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

    def __init__(self, client, starts):
        self.times = {}  # By address: the route's path, and the milliseconds of each opening.
        self._client = client
        self._waiting, self._seen, self._kinds = deque(starts), set(starts), Counter()
        self._routes = {
            route.path: re.compile(re.sub(r"\{[^}]*\}", "[^/]+", route.path))
            for route in sorted(all_routes(), key=lambda route: route.path.count("{"))
            if route.method == "GET"
            and route.access is not Access.ANYONE
            and not route.path.endswith("/changes")
        }

    async def run(self):
        while self._waiting:
            address = self._waiting.popleft()
            if not (route := self._route_of(address)):
                continue
            took, reply = await self.open(address)
            assert reply.status < 500, f"{address}: {reply.status}"
            if reply.status < 400:
                self.times[address] = route, [took]
                self._follow(address, reply)
        for _ in range(REPEATS):
            for address, (_, times) in self.times.items():
                times.append((await self.open(address))[0])

    async def open(self, address):
        started = time.perf_counter()
        reply = await self._client.get(address, allow_redirects=False)
        return (time.perf_counter() - started) * 1000, reply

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
        by_route.setdefault(route, []).append((statistics.median(later), first, address))
    print(f"{'first':>7} {'median':>7}  the slowest address of each route, in ms")
    for rows in sorted(by_route.values(), key=max):
        (median, _, address), first = max(rows), max(row[1] for row in rows)
        print(f"{first:7.0f} {median:7.0f}  {address}")
    medians = [row[0] for rows in by_route.values() for row in rows]
    firsts = [row[1] for rows in by_route.values() for row in rows]
    print(f"{len(medians)} addresses of {len(by_route)} routes. Over {LIMIT_MS} ms:", end=" ")
    print(f"{sum(m > LIMIT_MS for m in medians)}, and {sum(f > LIMIT_MS for f in firsts)} at first")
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
            crawl = Crawl(operator, starts)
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
