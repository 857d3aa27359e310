"""The panel's aiohttp application. Every route is served through `_serve`, and so is guarded."""

import logging
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from http import HTTPStatus

from aiohttp import web

from bot.api import CorruptStory, StorageError
from bot.i18n import NotAllowed, Text, UserError
from bot.panel import guards
from bot.panel.host import Host
from bot.panel.routes import Access, Route, all_routes
from bot.panel.site import Site
from bot.panel.visit import NotFound, Unavailable, Visit
from bot.settings.operation import PanelSettings

log = logging.getLogger(__name__)

_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
        "media-src 'self'; font-src 'self'; connect-src 'self'; form-action 'self'; "
        "base-uri 'none'; frame-ancestors 'none'"
    ),
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",  # With none at all, a form's Origin would be `null`.
    "X-Content-Type-Options": "nosniff",
    "X-Robots-Tag": "noindex",
}
_STATUSES = (
    (guards.SignedOut, HTTPStatus.UNAUTHORIZED),
    (NotAllowed, HTTPStatus.FORBIDDEN),
    (NotFound, HTTPStatus.NOT_FOUND),
    (Unavailable, HTTPStatus.SERVICE_UNAVAILABLE),
    (StorageError, HTTPStatus.SERVICE_UNAVAILABLE),
    (UserError, HTTPStatus.UNPROCESSABLE_ENTITY),
)


@asynccontextmanager
async def listening(settings: PanelSettings, host: Host) -> AsyncIterator[None]:
    site = Site(settings, host)
    # What is not HTTP is refused without a word in the log, since any port scanner sends it.
    quiet = logging.Logger("talekeep.panel", logging.CRITICAL)
    runner = web.AppRunner(_application(site), access_log=None, logger=quiet, shutdown_timeout=1)
    await runner.setup()
    try:
        try:
            await web.TCPSite(runner, settings.host, settings.port).start()
        except OSError as error:
            address = f"{settings.host}:{settings.port}"
            raise UserError("panel.cannot_listen", address=address, reason=error.strerror) from None
        yield
    finally:
        await runner.cleanup()


def _application(site: Site) -> web.Application:
    application = web.Application()
    application.on_response_prepare.append(_add_headers)
    router = application.router
    # A reverse proxy may pass its own path on, or take it off.
    for prefix in dict.fromkeys((site.prefix, "")):
        for route in all_routes():
            router.add_route(route.method, prefix + route.path, _serve(site, route))
            if prefix and route.path == "/":
                router.add_route(route.method, prefix, _serve(site, route))
    missing = Route("*", "/{other:.*}", Access.SIGNED_IN, _missing)
    router.add_route(missing.method, missing.path, _serve(site, missing))
    return application


def _serve(site: Site, route: Route) -> Callable[[web.Request], Awaitable[web.StreamResponse]]:
    async def handle(request: web.Request) -> web.StreamResponse:
        visit = Visit(site, request.clone(client_max_size=route.most_mib * 2**20))
        try:
            guards.check_source(visit)
        except NotAllowed as error:  # No page, since its stylesheet would be refused too.
            return web.Response(status=HTTPStatus.FORBIDDEN, text=visit.say(error.text))
        try:
            await guards.identify(visit)
            await guards.admit(visit, route.access)
            return await route.handler(visit)
        except web.HTTPRequestEntityTooLarge:
            text = Text("panel.too_large", mib=route.most_mib)
            return await _failure(visit, text, HTTPStatus.REQUEST_ENTITY_TOO_LARGE)
        except UserError as error:
            status = next(status for kind, status in _STATUSES if isinstance(error, kind))
            return await _failure(visit, error.text, status)
        except CorruptStory:
            return await _failure(visit, Text("play.story_damaged"), HTTPStatus.CONFLICT)
        except (web.HTTPException, ConnectionError):
            raise
        except Exception:
            log.exception("The panel failed at %s %s", route.method, route.path)
            return await _failure(visit, Text("panel.bug"), HTTPStatus.INTERNAL_SERVER_ERROR)

    return handle


async def _failure(visit: Visit, text: Text, status: HTTPStatus) -> web.Response:
    """A form's refusal is said on the form's own page, and anything else on a page of its own."""
    if visit.is_htmx:
        response = await visit.page("refusal.html", status, message=visit.say(text))
        response.headers.update(
            {
                "HX-Retarget": "#flash",
                "HX-Reswap": "innerHTML",
                "HX-Reselect": ".flash",
                "HX-Push-Url": "false",
                "HX-Replace-Url": "false",
            }
        )
        return response
    is_form = visit.request.method == "POST" and visit.sign_in and visit.came_from
    if is_form and status is HTTPStatus.UNPROCESSABLE_ENTITY:
        visit.flash(text, "error")
        return visit.back()
    template = "signed_out.html" if status is HTTPStatus.UNAUTHORIZED else "failure.html"
    return await visit.page(template, status, message=visit.say(text), code=status.value)


async def _missing(_: Visit) -> web.Response:
    raise NotFound


async def _add_headers(_: web.Request, response: web.StreamResponse) -> None:
    response.headers.update(_HEADERS)
    response.headers.setdefault("Cache-Control", "no-store")
    response.headers.pop("Server", None)
