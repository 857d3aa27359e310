"""Which hosts are on the operator's own network, and how a proxy's address is written."""

import contextlib
import ipaddress
from typing import Annotated
from urllib.parse import urlsplit

from pydantic import BeforeValidator

from bot.settings.values import InvalidValue
from bot.text.words import fold, parse_flag

NO_PROXY = "none"
_PROXY_SCHEMES = {"socks": "socks5"} | {
    scheme: scheme for scheme in ("http", "https", "socks4", "socks5", "socks5h")
}
_SOCKS_PORT = 1080
_LOCAL_DOMAINS = (".localhost", ".local", ".lan", ".internal", ".home.arpa")


def is_local(host: str) -> bool:
    """Tells whether a host is this machine or on its own network, by its name alone.

    A name without a dot is a neighbour's, such as that of another Compose service.
    """
    try:
        return not ipaddress.ip_address(host).is_global
    except ValueError:
        name = host.lower().rstrip(".")
        return "." not in name or name.endswith(_LOCAL_DOMAINS)


def proxy_address(written: object) -> str:
    """Gives `none`, or a whole address. A bare `host:port` is an HTTP proxy, as it is for curl."""
    text = str(written).strip()
    if fold(text) in (NO_PROXY, "direct") or parse_flag(text) is False:
        return NO_PROXY
    with contextlib.suppress(ValueError):  # Raised for a port that is not a number.
        parts = urlsplit(text if "://" in text else f"http://{text}")
        scheme, port = _PROXY_SCHEMES.get(parts.scheme), parts.port
        if scheme and parts.hostname and port != 0 and (port or "://" in text):
            usual_port = f":{_SOCKS_PORT}" if scheme.startswith("socks") and not port else ""
            return f"{scheme}://{parts.netloc}{usual_port}"
    raise InvalidValue("setup.bad_proxy")


ProxyAddress = Annotated[str, BeforeValidator(proxy_address)]
