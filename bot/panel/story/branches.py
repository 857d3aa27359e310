"""A story's tree, and moving the story within it."""

from aiohttp import web

from bot.i18n import UserError
from bot.panel.routes import Access, Routes
from bot.panel.story.pages import link, opened, position, show
from bot.panel.visit import Visit

routes = Routes()


@routes.get("/channels/{channel}/branches", Access.MODERATOR)
async def tree(visit: Visit) -> web.Response:
    tip = position(visit, "tip")
    async with opened(visit) as story:
        drawing, cover = await story.tree(tip, position(visit, "turn")), story.cover
    return await show(visit, "branches", cover, drawing=drawing, tip=tip)


@routes.post("/channels/{channel}/branches", Access.MODERATOR)
async def go(visit: Visit) -> web.Response:
    """The address names the story, since the channel may have gone on to another meanwhile."""
    if (target := position(visit, "to")) is None or not visit.query("story"):
        raise UserError("panel.bad_form")
    async with opened(visit) as story:
        await story.go(target, position(visit, "tip"))
    return visit.redirect(link(visit, "branches", story=None), "panel_story.moved")
