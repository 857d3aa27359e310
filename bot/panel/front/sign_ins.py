"""Spending a link, signing out, and seeing and revoking sign-ins."""

import asyncio

from aiohttp import web

from bot.api.sign_ins import LINK_MINUTES, SIGN_IN_HOURS, SignIn
from bot.i18n import Text, UserError
from bot.panel.guards import SignedOut
from bot.panel.routes import Access, Routes
from bot.panel.visit import NotFound, Visit

routes = Routes()

# In order, since each browser also claims to be those after it.
_BROWSERS = {
    "QQ/": "QQ",
    "Edg": "Edge",
    "Firefox": "Firefox",
    "Chrome": "Chrome",
    "Safari": "Safari",
}
_SYSTEMS = ("Android", "iPhone", "iPad", "Windows", "Mac", "Linux")


@routes.get("/sign-in/{token}", Access.ANYONE)
async def offer(visit: Visit) -> web.Response:
    """A chat's link preview fetches this page, so it spends nothing and names nobody."""
    if await asyncio.to_thread(visit.site.sign_ins.link, visit.part("token")):
        return await visit.page("front/sign_in.html")
    if visit.sign_in:
        return visit.redirect(visit.url("/"))
    raise SignedOut("panel.link_spent", minutes=LINK_MINUTES)


@routes.post("/sign-in/{token}", Access.ANYONE)
async def spend(visit: Visit) -> web.Response:
    sign_ins, browser = visit.site.sign_ins, _browser(visit.request.headers.get("User-Agent", ""))
    try:
        token = await asyncio.to_thread(sign_ins.spend, visit.part("token"), browser)
    except UserError as error:
        raise SignedOut(error.text) from None
    if visit.sign_in:  # This browser could not use it again.
        await asyncio.to_thread(sign_ins.revoke, visit.sign_in)
    response = visit.redirect(visit.url("/"))
    visit.set_cookie(response, "sign-in", token, SIGN_IN_HOURS)
    return response


@routes.post("/sign-out", Access.ANYONE)
async def sign_out(visit: Visit) -> web.Response:
    """Is open to someone whose rights have gone, too."""
    if visit.sign_in:
        await asyncio.to_thread(visit.site.sign_ins.revoke, visit.sign_in)
    response = visit.redirect(visit.url("/"))
    visit.set_cookie(response, "sign-in", "", 0)
    return response


@routes.get("/sign-ins", Access.SIGNED_IN)
async def listing(visit: Visit) -> web.Response:
    shown, paging = visit.paging().cut(await _visible(visit))
    talekeep = visit.host.talekeep
    places = filter(None, (each.grant.place for each in shown))
    servers = {p.server: talekeep.servers.made_of([p]) for p in places} if talekeep else {}
    return await visit.page("front/sign_ins.html", sign_ins=shown, paging=paging, servers=servers)


@routes.post("/sign-ins/others/revoke", Access.SIGNED_IN)
async def revoke_others(visit: Visit) -> web.Response:
    others = [each for each in await _visible(visit) if each != visit.sign_in]
    for each in others:
        await asyncio.to_thread(visit.site.sign_ins.revoke, each)
    return visit.redirect(visit.url("/sign-ins"), Text("panel.revoked_others"))


@routes.post("/sign-ins/{sign_in}/revoke", Access.SIGNED_IN)
async def revoke(visit: Visit) -> web.Response:
    found = next((each for each in await _visible(visit) if each.id == visit.part("sign_in")), None)
    if not found:
        raise NotFound
    await asyncio.to_thread(visit.site.sign_ins.revoke, found)
    return visit.redirect(visit.url("/sign-ins"), Text("panel.revoked"))


async def _visible(visit: Visit) -> list[SignIn]:
    assert visit.sign_in
    return await asyncio.to_thread(visit.site.sign_ins.visible_to, visit.sign_in.grant)


def _browser(user_agent: str) -> str:
    """Keeps enough to tell one's own devices apart."""
    browser = next((name for mark, name in _BROWSERS.items() if mark in user_agent), "")
    system = next((name for name in _SYSTEMS if name in user_agent), "")
    return " · ".join(filter(None, (browser, system)))
