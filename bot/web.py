"""Our own outgoing HTTP: httpx, on aiohttp's connections.

httpx's own pool takes three times the CPU for a streamed reply, and far more for hundreds at once.
The transport is a young package, so only this module names it.
"""

import asyncio
import base64
import errno
import ssl
from collections.abc import AsyncIterator, Callable, Mapping
from contextlib import asynccontextmanager
from functools import cache
from typing import Any

import aiohttp
import aiohttp_socks
import certifi
import httpx
from aiohttp.connector import Connection
from httpx_aiohttp import AiohttpTransport
from yarl import URL

from bot.settings.values import InvalidValue
from bot.web_proxy import proxy_for

# A timeout is an OSError. The transport leaves some of aiohttp's errors as they are.
FAULTS = (httpx.HTTPError, httpx.InvalidURL, aiohttp.ClientError, OSError)
_PROXY_FAULTS = (aiohttp.ClientProxyConnectionError, aiohttp.ClientHttpProxyError)
_NOT_CONNECTED = (aiohttp.ClientConnectorError, aiohttp.ConnectionTimeoutError, *_PROXY_FAULTS)
_SOCKS_FAULTS = (
    aiohttp_socks.ProxyError,
    aiohttp_socks.ProxyConnectionError,
    aiohttp_socks.ProxyTimeoutError,
    asyncio.IncompleteReadError,  # What listens there is no SOCKS proxy, and has hung up.
)
_CONNECT_SECONDS = 10

TlsMaker = Callable[[], ssl.SSLContext]


def new_certificates() -> ssl.SSLContext:
    """Gives the system's and certifi's, since Python on macOS comes with none of its own."""
    context = ssl.create_default_context()
    context.load_verify_locations(certifi.where())
    return context


certificates = cache(new_certificates)


def client(
    headers: Mapping[str, str] | None = None, proxy: str | None = None, tls: TlsMaker = certificates
) -> httpx.AsyncClient:
    """It follows no redirect, which could take a key elsewhere. Callers set their own deadlines."""
    transport = AiohttpTransport(
        verify=ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT),  # Unused: the connector brings its own.
        client=lambda: session(proxy, tls),
    )
    timeout = httpx.Timeout(None, connect=_CONNECT_SECONDS)
    return httpx.AsyncClient(headers=headers, timeout=timeout, transport=transport)


@asynccontextmanager
async def posted(
    http: httpx.AsyncClient, url: str, body: bytes, headers: Mapping[str, str] | None = None
) -> AsyncIterator[httpx.Response]:
    """Streams the response to a POST, and frees the request as soon as it is over."""
    response = await http.send(
        http.build_request("POST", url, content=body, headers=headers), stream=True
    )
    try:
        yield response
    finally:
        await response.aclose()
        # The two refer to each other, so a whole prompt would wait for the garbage collector.
        response.stream = httpx.ByteStream(b"")


def session(proxy: str | None = None, tls: TlsMaker = certificates) -> aiohttp.ClientSession:
    """Gives aiohttp's own client, which can also open a WebSocket."""
    jar = aiohttp.DummyCookieJar()
    return aiohttp.ClientSession(connector=Connector(proxy, tls), cookie_jar=jar)


def bearer(api_key: str) -> dict[str, str]:
    return {"Authorization": f"Bearer {api_key}"} if api_key else {}


def never_connected(error: BaseException) -> bool:
    """Tells whether a request failed before any of it was sent.

    The transport calls a connection that broke later a `ConnectError` too, so its cause decides.
    """
    return isinstance(error.__cause__, _NOT_CONNECTED)


def proxy_trouble(error: BaseException) -> str:
    """Says why a request through a proxy failed, without the proxy's address or password."""
    cause = error.__cause__ or error
    match cause, cause.__cause__:
        case aiohttp.ClientHttpProxyError(status=status), _:
            return f"the proxy answered HTTP {status}"
        case _, aiohttp_socks.ProxyError() as refusal:
            return f"the proxy answered: {refusal}"
        case (aiohttp.ServerDisconnectedError(), _) | (_, asyncio.IncompleteReadError()):
            return "the connection was closed without an answer"
        case (aiohttp.ClientProxyConnectionError(), _) | (TimeoutError(), _):
            return "the proxy does not answer"
    return type(cause).__name__


class Connector(aiohttp.BaseConnector):
    """Connects to each host directly or through its proxy, whichever library asks."""

    def __init__(self, proxy: str | None = None, tls: TlsMaker = certificates) -> None:
        super().__init__()
        self._own_proxy = proxy
        self._tls = tls
        self._pools: dict[tuple[str | None, bool], aiohttp.TCPConnector] = {}

    async def connect(
        self, req: aiohttp.ClientRequest, traces: Any, timeout: aiohttp.ClientTimeout
    ) -> Connection:
        try:
            proxy = proxy_for(req.url.scheme, req.url.host or "", self._own_proxy)
            socks = proxy if proxy and proxy.startswith("socks") else None
            if proxy and not socks:
                _send_through(req, URL(proxy))
            is_secure = req.is_ssl() or (proxy or "").startswith("https:")
            return await self._pool(socks, is_secure).connect(req, traces, timeout)
        except (*_SOCKS_FAULTS, InvalidValue) as error:
            # Libraries that retry a connection know only aiohttp's errors.
            reason = error.text.render("en") if isinstance(error, InvalidValue) else error
            cause = OSError(errno.ECONNREFUSED, f"proxy: {reason}")
            raise aiohttp.ClientProxyConnectionError(req.connection_key, cause) from error

    def _pool(self, socks: str | None, is_secure: bool) -> aiohttp.TCPConnector:
        if (socks, is_secure) not in self._pools:
            # Loading the certificates takes time and memory, which plain HTTP need not spend.
            # There is no limit, since each model has its own queue.
            options: dict[str, Any] = {"ssl": self._tls() if is_secure else True, "limit": 0}
            self._pools[socks, is_secure] = (
                # The proxy looks names up under either spelling: local DNS may be what is blocked.
                aiohttp_socks.ProxyConnector.from_url(
                    socks.replace("socks5h://", "socks5://"), **options
                )
                if socks
                else aiohttp.TCPConnector(**options)
            )
        return self._pools[socks, is_secure]

    async def close(self, **options: Any) -> None:
        for pool in list(self._pools.values()):
            await pool.close(**options)
        await super().close(**options)


def _send_through(request: aiohttp.ClientRequest, proxy: URL) -> None:
    """The password leaves the address, which aiohttp quotes in its errors."""
    headers = {}
    if proxy.user:
        credentials = base64.b64encode(f"{proxy.user}:{proxy.password or ''}".encode())
        headers["Proxy-Authorization"] = f"Basic {credentials.decode()}"
    if (
        not request.is_ssl()
    ):  # There is no tunnel to ask for, so the proxy reads the request itself.
        request.headers.update(headers)
    request.update_proxy(proxy.with_user(None), None, headers)
