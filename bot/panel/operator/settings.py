"""The settings, as a form for each section."""

from aiohttp import web

from bot.i18n import Text, UserError
from bot.panel.operator import filling
from bot.panel.operator.filling import Filling
from bot.panel.operator.pages import configuration, page
from bot.panel.routes import Access, Routes
from bot.panel.visit import NotFound, Visit
from bot.settings.configuration import KeyPath
from bot.settings.forms import Form
from bot.text.clean import one_line

routes = Routes()

_TOP = "general"
_SHELVES = {
    "models": ("model", "models", "presets", "limits"),
    "platforms": ("discord", "onebot", "official_qq"),
    "memory": ("recall", "embedding", "embeddings", "simulation"),
}


@routes.get("/settings", Access.OPERATOR)
async def contents(visit: Visit) -> web.Response:
    left = {part.path[0]: part for part in (await configuration(visit).form()).parts}
    shelves = {shelf: [left.pop(name) for name in names] for shelf, names in _SHELVES.items()}
    return await page(visit, "settings", shelves={"running": list(left.values())} | shelves)


@routes.get("/settings/{section}", Access.OPERATOR)
async def section(visit: Visit) -> web.Response:
    return await _show(visit, Filling())


@routes.post("/settings/{section}", Access.OPERATOR)
async def save(visit: Visit) -> web.Response:
    filled = await filling.save(visit, (await _form(visit)).part.path)
    if filled.problems:
        return await _show(visit, filled)
    return visit.redirect(visit.here(), Text("panel.saved"))


@routes.post("/settings/{section}/remove", Access.OPERATOR)
async def remove(visit: Visit) -> web.Response:
    await configuration(visit).remove((await _form(visit)).part.path)
    filling.forget_checks(visit)
    return visit.redirect(visit.url("/settings"), Text("panel.saved"))


async def _show(visit: Visit, filled: Filling) -> web.Response:
    form = await _form(visit)
    return await page(visit, "section", filled.status, form=form, filling=filled)


async def _form(visit: Visit) -> Form:
    """A name of the operator's own is in the query, since it may have dots and slashes."""
    written, name = visit.part("section"), one_line(visit.query("name"), 100)
    path: KeyPath = () if written == _TOP else tuple(written.split("."))
    try:
        return await configuration(visit).form((*path, name) if name else path)
    except UserError as error:
        if error.text.key == "configuration.no_section":
            raise NotFound(error.text) from None
        raise
