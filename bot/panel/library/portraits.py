"""Serving a persona's portrait by its id, and changing it."""

import asyncio
import zlib

from aiohttp import web

from bot.api import Address
from bot.chat import Upload
from bot.i18n import Text, UserError
from bot.panel.library.addresses import CARD, form_link, library_of, serving
from bot.panel.routes import Access, Routes
from bot.panel.visit import Visit

routes = Routes()

_MOST_MIB = 32


@routes.get("/servers/{server}/portraits/{persona}", Access.MODERATOR)
async def portrait(visit: Visit) -> web.Response:
    """Gives a silhouette for one that has none. An address with `v` changes with the picture."""
    picture = await visit.channel.shelves.portrait(visit.part("persona"))
    body = picture or visit.site.assets["silhouette.svg"].content
    tag = f'"{zlib.crc32(body):x}"'
    headers = {
        "ETag": tag,
        "Cache-Control": f"private, max-age={86400 if visit.query('v') else 60}",
    }
    if visit.request.headers.get("If-None-Match") == tag:
        return web.Response(status=304, headers=headers)
    kind = "image/webp" if picture else "image/svg+xml"
    return web.Response(body=body, content_type=kind, headers=headers)


@serving(routes, "POST", [CARD], "/portrait", _MOST_MIB)
async def change(visit: Visit, address: Address) -> web.Response:
    is_removal, picture = "remove" in await visit.form(), None
    if not is_removal:
        if not isinstance(sent := (await visit.request.post()).get("picture"), web.FileField):
            raise UserError("panel_library.choose_picture")
        picture = Upload(sent.filename, 0, lambda _: asyncio.to_thread(sent.file.read))
    await library_of(visit).editor.set_portrait(address.id, picture)
    return visit.redirect(form_link(visit, address), Text("panel.saved"))
