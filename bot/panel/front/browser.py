"""What a browser gets without signing in: the assets, and its choice of language and theme."""

from aiohttp import web

from bot.panel.routes import Access, Routes
from bot.panel.visit import NotFound, Visit

routes = Routes()

_CHOICES = {"language": ("en", "zh"), "theme": ("auto", "light", "dark")}
_YEAR_HOURS = 365 * 24


@routes.get("/assets/{name}", Access.ANYONE)
async def asset(visit: Visit) -> web.Response:
    if not (found := visit.site.assets.get(visit.part("name"))):
        raise NotFound
    # A stylesheet names its fonts without a version.
    hours = _YEAR_HOURS if visit.query("v") == found.version else 24
    headers = {"Content-Type": found.content_type, "Cache-Control": f"max-age={hours * 3600}"}
    return web.Response(body=found.content, headers=headers)


@routes.post("/preferences", Access.ANYONE)
async def prefer(visit: Visit) -> web.Response:
    form, response = await visit.form(), visit.back()
    for name, choices in _CHOICES.items():
        if form.get(name) in choices:
            visit.set_cookie(response, name, form[name], _YEAR_HOURS)
    return response
