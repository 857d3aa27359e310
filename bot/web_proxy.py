"""Which proxy an outgoing connection takes.

The choice is kept in the process's usual variables, since the Hugging Face client and a managed
Ollama look nowhere else.
"""

import os
import re
import urllib.request
from functools import lru_cache

from bot.settings.home import Home
from bot.settings.network import NO_PROXY, is_local, proxy_address

_NETWORK_VARIABLE = re.compile(r"(https?|all|no)_proxy|HF_\w+|SSL_CERT_(FILE|DIR)", re.IGNORECASE)
_PROXY_VARIABLES = ("http_proxy", "https_proxy", "all_proxy")


def adopt(home: Home) -> None:
    """Makes the home's `proxy`, and the network variables in its `.env`, those of this process."""
    for name, value in home.environment.items():
        if value and _NETWORK_VARIABLE.fullmatch(name) and name.swapcase() not in os.environ:
            os.environ.setdefault(name, value)
    if home.settings.proxy == NO_PROXY:
        _export("no_proxy", "*")
    elif home.settings.proxy:
        for name in _PROXY_VARIABLES:
            _export(name, home.settings.proxy)
    _shared_proxy.cache_clear()


def _export(name: str, value: str) -> None:
    """Programs disagree about which spelling wins, so both are set."""
    os.environ[name] = os.environ[name.upper()] = value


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
    return proxy_address(proxy) if proxy else None
