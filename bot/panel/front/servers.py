"""The front page, and the way from it to a server's channels."""

from aiohttp import web

from bot.panel import names
from bot.panel.routes import Access, Routes
from bot.panel.visit import Visit
from bot.text.words import fold

routes = Routes()


@routes.get("/", Access.SIGNED_IN)
async def front(visit: Visit) -> web.Response:
    for area in visit.site.areas.values():
        if area.first_page and (url := await area.first_page(visit)):
            return visit.redirect(url)
    return visit.redirect(visit.url("/servers/{server}" if visit.server else "/servers"))


@routes.get("/servers", Access.OPERATOR)
async def servers(visit: Visit) -> web.Response:
    wanted = fold(visit.query("q"))
    found = [
        server
        for server in await visit.talekeep.servers.all()
        if server.id != names.OWN_PLACE.server
        and wanted in fold(" ".join([server.id, server.name, *(p.name for p in server.places)]))
    ]
    found.sort(key=lambda server: (server.places[0].private, fold(server.name)))
    shown, paging = visit.paging(24).cut(found)
    return await visit.page("front/servers.html", servers=shown, paging=paging)


@routes.get("/channels/{channel}", Access.MODERATOR)
async def channel(visit: Visit) -> web.Response:
    tabs = visit.nav("channel")
    return visit.redirect(tabs[0].url if tabs else visit.url("/servers/{server}"))
