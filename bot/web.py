"""Our own outgoing HTTP: httpx, on aiohttp's connections.

httpx's own pool takes three times the CPU for a streamed reply, and far more for hundreds at once.
The transport is a young package, so only this module names it.
"""

import ssl
import urllib.request
from collections.abc import Mapping
from functools import cache, lru_cache

import aiohttp
import certifi
import httpx
from httpx_aiohttp import AiohttpTransport

from bot.settings.values import LOOPBACK

# A timeout is an OSError. The transport leaves some of aiohttp's errors as they are.
FAULTS = (httpx.HTTPError, httpx.InvalidURL, aiohttp.ClientError, OSError)
_NOT_CONNECTED = (aiohttp.ClientConnectorError, aiohttp.ConnectionTimeoutError)
_CONNECT_SECONDS = 10
_LIMITS = httpx.Limits(max_connections=None, keepalive_expiry=15)  # Each model has its own queue.


def client(headers: Mapping[str, str] | None = None) -> httpx.AsyncClient:
    """It follows no redirect, which could take a key elsewhere. Callers set their own deadlines."""
    timeout = httpx.Timeout(None, connect=_CONNECT_SECONDS)
    return httpx.AsyncClient(headers=headers, timeout=timeout, transport=_Routes())


def bearer(api_key: str) -> dict[str, str]:
    return {"Authorization": f"Bearer {api_key}"} if api_key else {}


def never_connected(error: BaseException) -> bool:
    """Tells whether a request failed before any of it was sent.

    The transport calls a connection that broke later a `ConnectError` too, so its cause decides.
    """
    return isinstance(error.__cause__, _NOT_CONNECTED)


@lru_cache(64)
def proxy_for(scheme: str, host: str) -> str | None:
    """Gives the system's proxy, which must not get between us and a service on this machine."""
    if host in LOOPBACK or urllib.request.proxy_bypass(host):
        return None
    proxies = urllib.request.getproxies()
    proxy = proxies.get(scheme) or proxies.get("all")
    return f"http://{proxy}" if proxy and "://" not in proxy else proxy


@cache
def certificates() -> ssl.SSLContext:
    """Gives the system's and certifi's, since Python on macOS comes with none of its own."""
    context = ssl.create_default_context()
    context.load_verify_locations(certifi.where())
    return context


class _Routes(httpx.AsyncBaseTransport):
    """Sends each request directly or through its proxy, as httpx does only with its own pool."""

    def __init__(self) -> None:
        self._transports: dict[tuple[str, str | None], AiohttpTransport] = {}

    async def handle_async_request(self, request: httpx.Request) -> httpx.Response:
        scheme = request.url.scheme
        route = scheme, proxy_for(scheme, request.url.host)
        if route not in self._transports:
            self._transports[route] = _transport(*route)
        return await self._transports[route].handle_async_request(request)

    async def aclose(self) -> None:
        for transport in self._transports.values():
            await transport.aclose()


def _transport(scheme: str, proxy: str | None) -> AiohttpTransport:
    try:
        through = httpx.Proxy(proxy) if proxy else None
    except ValueError:
        raise httpx.ProxyError("the proxy's address is of an unknown kind") from None
    # Loading the certificates takes time and memory, which plain HTTP need not spend.
    is_plain = scheme == "http" and not proxy
    verify = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT) if is_plain else certificates()
    return AiohttpTransport(verify=verify, limits=_LIMITS, proxy=through)
