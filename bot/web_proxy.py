"""Which proxy an outgoing connection takes.

The choice is kept in the process's usual variables, since the Hugging Face client and a managed
Ollama look nowhere else.
"""

import contextlib
import os
import re
import urllib.request
from collections.abc import Mapping
from functools import lru_cache
from urllib.parse import urlsplit

from bot.settings.home import Home
from bot.settings.network import NO_PROXY, is_local, proxy_address
from bot.settings.values import InvalidValue

HUB = "https://huggingface.co"
_NETWORK_VARIABLE = re.compile(r"(https?|all|no)_proxy|HF_\w+|SSL_CERT_(FILE|DIR)", re.IGNORECASE)
_SCHEMES = ("http", "https", "all")
replaced: dict[str, str | None] = {}  # What each variable held before it was set here.


def adopt(home: Home) -> None:
    """Makes the home's `proxy`, and the network variables in its `.env`, those of this process."""
    for name, value in home.environment.items():
        if value and _NETWORK_VARIABLE.fullmatch(name) and name.swapcase() not in os.environ:
            _set(name, os.environ.get(name, value))
    if home.settings.proxy:
        use(home.settings.proxy)
    _suit_the_hub_client()
    _shared_proxy.cache_clear()


def undo(earlier: Mapping[str, str | None]) -> None:
    """Puts back what was `replaced`, here or in a parent, before settings that have changed."""
    for name, value in earlier.items():
        if value is None:
            os.environ.pop(name, None)
        else:
            os.environ[name] = value
    _shared_proxy.cache_clear()


def use(proxy: str) -> None:
    """Sends every later connection through this proxy or, with `none`, directly."""
    if proxy == NO_PROXY:
        _export("no_proxy", "*")
    else:
        for scheme in _SCHEMES:
            _export(f"{scheme}_proxy", proxy)
    _shared_proxy.cache_clear()


def hub_address() -> str:
    return os.environ.get("HF_ENDPOINT") or HUB


def _suit_the_hub_client() -> None:
    """It takes fewer spellings of a proxy than we do, and would use one for a mirror next door."""
    written, proxies = urllib.request.getproxies_environment(), []
    for scheme in written.keys() & _SCHEMES:
        with contextlib.suppress(InvalidValue):  # A connection that needs it will say so.
            if (proxy := _in_variable(written[scheme])) != NO_PROXY:
                _export(f"{scheme}_proxy", proxy)
                proxies.append(proxy)
    host, direct = urlsplit(hub_address()).hostname, written.get("no", "")
    if proxies and host and is_local(host) and not {"*", host} & set(direct.split(",")):
        _export("no_proxy", f"{direct},{host}".lstrip(","))
    if hub_address().rstrip("/") != HUB or any(proxy.startswith("socks") for proxy in proxies):
        # Xet is a second client, which fetches from Hugging Face's own storage whatever the mirror.
        _set("HF_HUB_DISABLE_XET", os.environ.get("HF_HUB_DISABLE_XET", "1"))


def _export(name: str, value: str) -> None:
    """Programs disagree about which spelling wins, so both are set."""
    _set(name, value)
    _set(name.upper(), value)


def _set(name: str, value: str) -> None:
    replaced.setdefault(name, os.environ.get(name))
    os.environ[name] = value


def proxy_for(scheme: str, host: str, own: str | None = None) -> str | None:
    """Gives the proxy for a host, or None to connect directly.

    A model's `own` proxy always applies. Raises InvalidValue if a variable holds no address.
    """
    proxy = own or _shared_proxy("https" if scheme in ("https", "wss") else "http", host)
    return None if proxy == NO_PROXY else proxy


@lru_cache(64)  # On macOS and Windows each look-up asks the system.
def _shared_proxy(scheme: str, host: str) -> str | None:
    if is_local(host) or urllib.request.proxy_bypass(host):
        return None
    proxies = urllib.request.getproxies()
    proxy = proxies.get(scheme) or proxies.get("all")
    return _in_variable(proxy) if proxy else None


def _in_variable(text: str) -> str:
    """Other programs take a bare name there, so it is not refused as it is in the settings."""
    return proxy_address(text if "://" in text or text == NO_PROXY else f"http://{text}")
