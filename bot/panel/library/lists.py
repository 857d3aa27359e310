"""A world's entries, a preset's prompts and anything's scripts: finding them, and changing many."""

from aiohttp import web

from bot.api import Address, Gone, NotAllowed, UserError
from bot.i18n import Text
from bot.panel.library.addresses import PART_LISTS, library_of, serving
from bot.panel.library.editors import broken
from bot.panel.library.pages import page
from bot.panel.routes import Routes
from bot.panel.visit import Visit

routes = Routes()

_PAGE = 50
_COUNTED_AT_ONCE = 500  # Rows. The tokens of more are added up after the page has come.


@serving(routes, "GET", PART_LISTS)
async def rows(visit: Visit, address: Address) -> web.Response:
    library, paging = library_of(visit), visit.paging(_PAGE)
    asset = await library.shelves.asset(address.kind, address.id)
    is_patient = visit.is_htmx or visit.query("wait") or "X-Live" in visit.request.headers
    if asset.is_slow and asset.may_read and not is_patient:
        return await page(visit, "opening", thing=asset, address=address)
    search, only = visit.query("q"), visit.query("only")
    try:
        found = await library.editor.rows(address, search, only, paging.offset, paging.size)
    except (Gone, NotAllowed):
        raise
    except UserError as error:
        return await broken(visit, address, error)
    if (paging := paging.of(found.total)).total and not found.items:
        found = await library.editor.rows(address, search, only, paging.offset, paging.size)
    is_counted = not (search or only) and (found.total <= _COUNTED_AT_ONCE or is_patient)
    return await page(
        visit,
        "rows",
        thing=asset,
        address=address,
        rows=found,
        paging=paging,
        totals=await library.editor.tokens(address) if is_counted else None,
        problems=await library.shelves.problems(address.kind, address.id),
    )


@serving(routes, "POST", PART_LISTS)
async def change_many(visit: Visit, address: Address) -> web.Response:
    form, editor = await visit.form(), library_of(visit).editor
    keys = form.getall("chosen", [])
    if "all" in form:
        keys = await editor.keys(address, visit.query("q"), visit.query("only"))
        if form["all"] != str(len(keys)):  # Nobody is to change rows that they have not been shown.
            raise UserError("panel_library.list_changed", count=len(keys))
    action, _, choice = ("remove" if "remove" in form else form.get("action", "")).partition(":")
    count = await editor.change_rows(address, keys, action, choice or form.get("value", ""))
    done = "panel_library.removed" if action == "remove" else "panel_library.changed"
    return visit.redirect(visit.here(), Text(done, count=count))
