"""The sheets, the relationships, and where a fact came from."""

from collections.abc import Sequence
from itertools import groupby
from operator import attrgetter
from typing import Any

from aiohttp import web

from bot.api.reading.reader import Reader
from bot.api.reading.sheets import SheetLine, Sheets
from bot.panel.paging import Paging
from bot.panel.routes import Access, Routes
from bot.panel.story import ties
from bot.panel.story.pages import opened, show
from bot.panel.visit import Visit

routes = Routes()

_ON_A_PAGE = 150


@routes.get("/channels/{channel}/sheets", Access.MODERATOR)
async def sheets(visit: Visit) -> web.Response:
    async with opened(visit) as story:
        found, paging = await _page_of(visit, story)
        cover, mind = story.cover, story.mind()
    subjects = [(who, _by(lines, "domain")) for who, lines in _by(found.lines, "about")]
    return await show(
        visit, "sheets", cover, subjects=subjects, cards=found.cards, mind=mind, paging=paging
    )


@routes.get("/channels/{channel}/sheets/source", Access.MODERATOR)
async def source(visit: Visit) -> web.Response:
    async with opened(visit) as story:
        fact = visit.number("revision"), visit.query("about"), visit.query("path")
        found = await story.provenance(*fact)
        cover = story.cover
    return await show(visit, "source", cover, source=found)


@routes.get("/channels/{channel}/relationships", Access.MODERATOR)
async def relationships(visit: Visit) -> web.Response:
    async with opened(visit) as story:
        (found, paging), cover = await _page_of(visit, story, "relationship"), story.cover
    pairs = [(one, other, lines) for (one, other), lines in _by(found.lines, "about", "toward")]
    drawn = ties.drawn([(one, other) for one, other, _ in pairs])
    return await show(visit, "relationships", cover, pairs=pairs, web=drawn, paging=paging)


async def _page_of(visit: Visit, story: Reader, domain: str = "") -> tuple[Sheets, Paging]:
    asked = visit.paging(_ON_A_PAGE)
    found = await story.sheets(domain, visit.query("q"), asked.offset, asked.size)
    if (paging := asked.of(found.total)).number != asked.number:
        found = await story.sheets(domain, visit.query("q"), paging.offset, paging.size)
    return found, paging


def _by(lines: Sequence[SheetLine], *names: str) -> list[tuple[Any, list[SheetLine]]]:
    return [(key, list(group)) for key, group in groupby(lines, attrgetter(*names))]
