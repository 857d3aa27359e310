"""What has happened in a story: its events, and a simulation's ticks."""

from aiohttp import web

from bot.panel.routes import Access, Routes
from bot.panel.story.pages import opened, position, show
from bot.panel.visit import Visit

routes = Routes()

_ON_A_PAGE = 40


@routes.get("/channels/{channel}/timeline", Access.MODERATOR)
async def events(visit: Visit) -> web.Response:
    async with opened(visit) as story:
        page = await story.timeline(position(visit, "until"), visit.query("q"), _ON_A_PAGE)
        cover = story.cover
    return await show(visit, "timeline", cover, page=page, size=_ON_A_PAGE)


@routes.get("/channels/{channel}/timeline/ticks", Access.MODERATOR)
async def ticks(visit: Visit) -> web.Response:
    async with opened(visit) as story:
        page, cover = await story.ticks(position(visit, "until"), _ON_A_PAGE), story.cover
    return await show(visit, "ticks", cover, page=page)


@routes.get("/channels/{channel}/timeline/ticks/{position}", Access.MODERATOR)
async def report(visit: Visit) -> web.Response:
    async with opened(visit) as story:
        found, cover = await story.report(visit.number("position")), story.cover
    return await show(visit, "report", cover, report=found)
