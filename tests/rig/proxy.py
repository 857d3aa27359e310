"""A loopback proxy that speaks HTTP (RFC 9110) or SOCKS5 (RFC 1928 and 1929).

It resolves no name. Every host that ends in `.invalid` is this machine, and any other is refused.
So a stand-in under such a name can be reached through the proxy, and in no other way.
"""

import asyncio
import base64
import contextlib
from urllib.parse import quote, urlsplit

FAR_HOST = "far.invalid"


def far(url):
    """Gives a stand-in's address under the name that only a proxy knows."""
    return url.replace("127.0.0.1", FAR_HOST)


class Proxy:
    """Use with `async with`. `asked` has the port of each connection that it has passed on."""

    def __init__(self, kind, user="", password=""):
        self.kind, self.user, self.password = kind, user, password
        self.asked = []
        self._tasks = set()

    async def __aenter__(self):
        self._server = await asyncio.start_server(self._serve, "127.0.0.1", 0)
        self.port = self._server.sockets[0].getsockname()[1]
        return self

    async def __aexit__(self, *_):
        self._server.close()
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks)

    @property
    def url(self):
        credentials = f"{self.user}:{quote(self.password, safe='')}@" if self.user else ""
        return f"{self.kind}://{credentials}127.0.0.1:{self.port}"

    async def _serve(self, reader, writer):
        self._tasks.add(asyncio.current_task())
        greet = self._http if self.kind == "http" else self._socks
        gone = (OSError, asyncio.IncompleteReadError, asyncio.CancelledError)
        with contextlib.closing(writer), contextlib.suppress(*gone):
            if target := await greet(reader, writer):
                port, first_bytes = target
                self.asked.append(port)
                far_reader, far_writer = await asyncio.open_connection("127.0.0.1", port)
                far_writer.write(first_bytes)
                await asyncio.gather(_copy(reader, far_writer), _copy(far_reader, writer))

    async def _http(self, reader, writer):
        head = await reader.readuntil(b"\r\n\r\n")
        method, target, _ = head.decode().split(" ", 2)
        address = urlsplit(f"//{target}" if method == "CONNECT" else target)
        credentials = base64.b64encode(f"{self.user}:{self.password}".encode())
        if self.user and b"Proxy-Authorization: Basic " + credentials not in head:
            writer.write(b"HTTP/1.1 407 Proxy Authentication Required\r\nContent-Length: 0\r\n\r\n")
        elif not (address.hostname or "").endswith(".invalid"):
            writer.write(b"HTTP/1.1 403 Forbidden\r\nContent-Length: 0\r\n\r\n")
        elif method == "CONNECT":
            writer.write(b"HTTP/1.1 200 Connection established\r\n\r\n")
            return address.port, b""
        else:
            # The connection ends with this request, since the next may be for another host.
            is_upgrade = b"upgrade: websocket" in head.lower()
            return address.port, head if is_upgrade else head[:-2] + b"Connection: close\r\n\r\n"
        return None

    async def _socks(self, reader, writer):
        async def counted():
            return await reader.readexactly((await reader.readexactly(1))[0])

        method = b"\x02" if self.user else b"\x00"
        if await reader.readexactly(1) != b"\x05" or method not in await counted():
            writer.write(b"\x05\xff")
            return None
        writer.write(b"\x05" + method)
        if self.user:
            await reader.readexactly(1)
            given = (await counted()).decode(), (await counted()).decode()
            if given != (self.user, self.password):
                writer.write(b"\x01\x01")
                return None
            writer.write(b"\x01\x00")
        is_name = await reader.readexactly(4) == b"\x05\x01\x00\x03"
        if not (is_name and (await counted()).endswith(b".invalid")):
            writer.write(b"\x05\x02\x00\x01" + bytes(6))
            return None
        port = int.from_bytes(await reader.readexactly(2))
        writer.write(b"\x05\x00\x00\x01" + bytes(6))
        return port, b""


async def _copy(reader, writer):
    with contextlib.closing(writer), contextlib.suppress(OSError):
        while data := await reader.read(2**16):
            writer.write(data)
            await writer.drain()
