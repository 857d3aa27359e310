"""Reading a story, and searching it."""

from aiohttp import web

from bot.panel.routes import Access, Routes
from bot.panel.story.pages import opened, position, show
from bot.panel.visit import Visit

routes = Routes()

_ON_A_PAGE = 30


@routes.get("/channels/{channel}/transcript", Access.MODERATOR)
async def transcript(visit: Visit) -> web.Response:
    wanted = {name: position(visit, name) for name in ("until", "since", "turn", "tip")}
    if visit.query("q"):  # Hits are listed from the newest back.
        wanted |= {"since": None, "turn": None}
    async with opened(visit) as story:
        page = await story.transcript(**wanted, search=visit.query("q"), limit=_ON_A_PAGE)
        cover = story.cover
    template = "search" if visit.query("q") else "transcript"
    return await show(visit, template, cover, page=page, size=_ON_A_PAGE, **wanted)


@routes.get("/channels/{channel}/transcript/file", Access.MODERATOR)
async def file(visit: Visit) -> web.Response:
    async with opened(visit) as story:
        content = await story.file(visit.number("at", -1), visit.query("digest"))
    return web.Response(body=content.data, content_type=content.media_type)
