"""`/health` and `/metrics`, for a probe and for Prometheus."""

import contextlib
import logging
from collections.abc import AsyncIterator
from http import HTTPStatus

from aiohttp import web
from prometheus_client import CONTENT_TYPE_LATEST

from bot.app.metrics import Metrics
from bot.app.platforms import Platforms
from bot.i18n import Text
from bot.play.stage import Stage
from bot.settings.home import Home
from bot.settings.operation import HealthSettings

log = logging.getLogger(__name__)


@contextlib.asynccontextmanager
async def serving_health(
    settings: HealthSettings, home: Home, stage: Stage, platforms: Platforms
) -> AsyncIterator[None]:
    """A port that is taken costs the endpoint, and not the bot."""
    # What is not HTTP is refused without a word in the log, since any port scanner sends it.
    quiet = logging.Logger("talekeep.health", logging.CRITICAL)
    application = _Endpoint(home, stage, platforms).application()
    runner = web.AppRunner(application, access_log=None, logger=quiet)
    address = f"{settings.host}:{settings.port}"
    await runner.setup()
    try:
        await web.TCPSite(runner, settings.host, settings.port).start()
    except OSError as error:
        problem = Text("setup.health_cannot_listen", address=address, reason=error.strerror)
        log.error("%s", problem.render(home.settings.language))
    else:
        log.info("Health and metrics: http://%s/health, /metrics", address)
    try:
        yield
    finally:
        await runner.cleanup()


class _Endpoint:
    def __init__(self, home: Home, stage: Stage, platforms: Platforms) -> None:
        self._database = stage.services.database
        self._platforms = platforms
        self._metrics = Metrics(home, stage)

    def application(self) -> web.Application:
        application = web.Application()
        application.router.add_route("*", "/health", self._health)
        application.router.add_route("*", "/metrics", self._figures)
        application.router.add_route("*", "/{other:.*}", self._not_found)
        return application

    async def _health(self, _: web.Request) -> web.Response:
        parts = await self._parts()
        is_up = all(state == "connected" for state in parts.values())
        status = HTTPStatus.OK if is_up else HTTPStatus.SERVICE_UNAVAILABLE
        return web.json_response(parts, status=status)

    async def _figures(self, _: web.Request) -> web.Response:
        up = {name: state == "connected" for name, state in (await self._parts()).items()}
        headers = {"Content-Type": CONTENT_TYPE_LATEST}
        return web.Response(body=self._metrics.page(up), headers=headers)

    async def _not_found(self, _: web.Request) -> web.Response:
        return web.Response(status=HTTPStatus.NOT_FOUND, text="Try /health or /metrics.\n")

    async def _parts(self) -> dict[str, str]:
        database = "connected" if await self._database.answers() else "waiting"
        return {"database": database, **self._platforms.states()}
