"""Showing by which route each outgoing connection goes, and whether its proxy works."""

import asyncio
import urllib.request
from collections import defaultdict
from collections.abc import Iterator

from yarl import URL

from bot import web, web_proxy
from bot.app.doctor.findings import Results
from bot.i18n import Text
from bot.settings import Settings
from bot.settings.home import Home
from bot.settings.values import InvalidValue
from bot.text.clean import one_line

_DISCORD = "https://discord.com"
_CONNECT_SECONDS, _ANSWER_SECONDS = 5, 15
_NEEDS_PASSWORD = 407


async def routes(home: Home) -> Results:
    sharing: dict[tuple[str | None, str], dict[str, URL]] = defaultdict(dict)
    for part, address, own in _destinations(home.settings):
        url = URL(address)
        origin = f"{part}.proxy" if own else _origin(home, url.scheme)
        try:
            proxy = web_proxy.proxy_for(url.scheme, url.host or "", own)
        except InvalidValue as error:
            yield "problem", Text("doctor.bad_proxy", origin=_worded(origin), fix=error.text)
            return
        sharing[proxy, origin if proxy else ""][f"{part} ({url.host})"] = url.origin()
    for (proxy, origin), parts in sharing.items():
        if not proxy:
            yield "fine", Text("doctor.direct", parts=tuple(parts))
            continue
        url = URL(proxy).with_user(None)
        route = Text("doctor.through", parts=tuple(parts), proxy=url, origin=_worded(origin))
        if not await _is_listening(url):
            yield "problem", Text("doctor.proxy_down", route=route)
            continue
        # One host that is out of reach is that part's own problem, and its check will say so.
        hosts = dict.fromkeys(parts.values())
        troubles = await asyncio.gather(*(_trouble_through(proxy, host) for host in hosts))
        if all(troubles):
            yield "problem", Text("doctor.proxy_fails", route=route, reason=troubles[0])
        else:
            yield "fine", route


def _destinations(settings: Settings) -> Iterator[tuple[str, str, str | None]]:
    """Gives each part's name, its address and its own proxy."""
    for name, model in settings.all_models.items():
        if model.base_url:
            yield (
                f"models.{name}" if name in settings.models else "model",
                model.base_url,
                model.proxy,
            )
    embeddings = {f"embeddings.{name}": each for name, each in settings.embeddings.items()}
    if settings.embedding:
        embeddings = {"embedding": settings.embedding} | embeddings
    for part, embedding in embeddings.items():
        if embedding.base_url:
            yield part, embedding.base_url, None
    for part, service in settings.media_services.items():
        yield part, service.base_url or "", service.proxy
    if settings.recall.filter:
        yield "filter", settings.recall.filter.root, None
    if settings.discord:
        yield "discord", settings.discord.api_base or _DISCORD, None
    if settings.official_qq:
        yield "official_qq", settings.official_qq.api_base, None
    runs_here = not (settings.model.base_url and all(each.base_url for each in embeddings.values()))
    if runs_here or settings.recall.reranker:
        yield "Hugging Face", web_proxy.hub_address(), None


def _origin(home: Home, scheme: str) -> str:
    """Names the setting or variable that gives the shared proxy. It is empty for the system's."""
    if home.settings.proxy:
        return "proxy"
    variables = urllib.request.getproxies_environment()
    return next((f"{name.upper()}_PROXY" for name in (scheme, "all") if name in variables), "")


def _worded(origin: str) -> Text | str:
    return origin or Text("doctor.system_settings")


async def _is_listening(proxy: URL) -> bool:
    try:
        async with asyncio.timeout(_CONNECT_SECONDS):
            _, writer = await asyncio.open_connection(proxy.host, proxy.port)
    except (OSError, ValueError):
        return False
    writer.close()
    return True


async def _trouble_through(proxy: str, host: URL) -> str:
    """Is empty if the host answers at all. The request carries no key."""
    try:
        async with asyncio.timeout(_ANSWER_SECONDS), web.client(proxy=proxy) as client:
            status = (await client.head(str(host))).status_code
    except web.FAULTS as error:
        return one_line(web.proxy_trouble(error))
    return f"the proxy answered HTTP {status}" if status == _NEEDS_PASSWORD else ""
