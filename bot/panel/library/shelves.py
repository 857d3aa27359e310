"""The gallery of cards and the other shelves: finding, changing, removing and exporting."""

from typing import Literal
from urllib.parse import quote

from aiohttp import web

from bot.api import Address
from bot.i18n import Text, UserError
from bot.panel.library.addresses import ASSETS, SHELVES, library_of, serving
from bot.panel.library.pages import page
from bot.panel.routes import Routes
from bot.panel.visit import Visit

routes = Routes()

_PAGE = 48


@serving(routes, "GET", SHELVES)
async def shelf(visit: Visit, address: Address) -> web.Response:
    shelves, paging = library_of(visit).shelves, visit.paging(_PAGE)
    wanted = address.kind, visit.query("q"), visit.query("only") == "own"
    found = await shelves.browse(*wanted, paging.offset, paging.size)
    if (paging := paging.of(found.total)).total and not found.items:
        found = await shelves.browse(*wanted, paging.offset, paging.size)
    return await page(visit, "shelf", kind=address.kind, things=found.items, paging=paging)


@serving(routes, "POST", SHELVES)
async def change_many(visit: Visit, address: Address) -> web.Response:
    form, editor = await visit.form(), library_of(visit).editor
    if not (ids := form.getall("chosen", [])):
        raise UserError("editor.none_chosen")
    if "remove" in form:
        await editor.remove(address.kind, ids)
        done = Text("panel_library.removed", count=len(ids))
    elif address.kind == "persona":
        count = await editor.change_cards(ids, form.get("action", ""), form.get("value", ""))
        done = Text("panel_library.changed", count=count)
    else:
        raise UserError("editor.no_action")
    return visit.redirect(visit.here(), done)


@serving(routes, "GET", ASSETS, "/export")
async def export(visit: Visit, address: Address) -> web.Response:
    asset = await library_of(visit).shelves.asset(address.kind, address.id)
    of_card: Literal["png", "json"] = "json" if visit.query("as") == "json" else "png"
    form = of_card if asset.kind == "persona" else asset.kind
    file = await visit.channel.library.export(asset.id, form)
    headers = {"Content-Disposition": f"attachment; filename*=UTF-8''{quote(file.name, safe='')}"}
    return web.Response(body=file.data, content_type="application/octet-stream", headers=headers)
