"""Telling a proxy's fault from a provider's, when a connection fails."""

from urllib.parse import urlsplit

from bot import web, web_proxy
from bot.llm.model import ModelError
from bot.settings.values import InvalidValue


def connection_error(error: BaseException, url: str, own_proxy: str | None) -> ModelError:
    address = urlsplit(url)
    try:
        proxy = web_proxy.proxy_for(address.scheme, address.hostname or "", own_proxy)
    except InvalidValue:
        return ModelError("proxy", "the proxy's variable holds no address")
    if proxy:
        return ModelError("proxy", web.proxy_trouble(error), retry=True)
    return ModelError("unreachable", type(error).__name__, retry=True)
