"""Downloading an upload, from the address that its platform gave and from no other."""

import asyncio
import ssl
from functools import cache

from bot import web
from bot.i18n import UserError

_SECONDS = 300
_AS_IT_IS = {"Accept-Encoding": "identity"}
_OLD_CIPHER = "AES128-GCM-SHA256"  # QQ's picture host has been seen to take no newer one.


@cache
def _tls() -> ssl.SSLContext:
    """The old cipher is offered last, and certificates are checked as ever."""
    context = web.new_certificates()
    usual = [cipher["name"] for cipher in context.get_ciphers()]
    context.set_ciphers(":".join((*usual, _OLD_CIPHER)))
    return context


async def fetch(url: str, most_mib: int) -> bytes:
    """No redirect is followed, and no encoding undone: both would escape what was checked."""
    data = bytearray()
    try:
        async with (
            asyncio.timeout(_SECONDS),
            web.client(_AS_IT_IS, tls=_tls) as client,
            client.stream("GET", url) as response,
        ):
            if response.status_code >= 300:
                raise UserError("transfer.fetch_failed", reason=f"HTTP {response.status_code}")
            async for chunk in response.aiter_raw():
                data += chunk
                if len(data) > most_mib * 2**20:
                    raise UserError("file.too_large", mib=most_mib)
    except (*web.FAULTS, ValueError) as error:
        # Only its kind: the address holds a key.
        raise UserError("transfer.fetch_failed", reason=type(error).__name__) from None
    return bytes(data)
