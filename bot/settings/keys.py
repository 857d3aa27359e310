"""Where each key is sent, so that a change of settings cannot send one anywhere new."""

import re
from collections.abc import Iterator
from typing import NamedTuple
from urllib.parse import urlsplit

from bot.settings import Settings
from bot.settings.configuration import KeyPath
from bot.settings.home import Home
from bot.settings.models import DEFAULT
from bot.settings.network import NO_PROXY, is_local
from bot.settings.official_qq import OfficialQQSettings
from bot.settings.operation import DiscordSettings

HIDDEN = "••••••"
_IN_ADDRESS = re.compile(
    r"^((?:[\w+]+://)?[^:/@\s]*:)(?!//).*(?=@)|([?&][\w-]*(?:password|key|token|secret)=)[^&]*",
    re.IGNORECASE,
)
_ADDED_PASSWORD = re.compile(r"[?&]password=[^&]*$")  # As loading a home adds it.
_QQ = OfficialQQSettings(app_id="0")


class Route(NamedTuple):
    """Says that a variable's value goes to an address. A proxy counts if it can read it."""

    variable: str
    address: str
    proxy: str = ""


# A platform's usual variable may always go to the platform itself.
_USUAL = {
    Route(DiscordSettings().token_env, ""),
    Route(_QQ.secret_env, _QQ.api_base),
    Route(_QQ.secret_env, _QQ.auth_url),
}


def routes(settings: Settings) -> dict[KeyPath, set[Route]]:
    """Gives them by the path of the setting that names the variable."""
    found: dict[KeyPath, set[Route]] = {}
    for path, variable, address, proxy in _uses(settings):
        if variable:
            route = Route(variable, address, _reader(address, proxy, settings.proxy))
            found.setdefault(path, set()).add(route)
    return found


def _reader(address: str, own: str | None, shared: str | None) -> str:
    """Gives the proxy that would see a request in the clear. The shared one skips local hosts."""
    if not address.lower().startswith(("http:", "ws:")):
        return ""
    proxy = own or (None if is_local(urlsplit(address).hostname or "") else shared)
    return proxy if proxy and proxy != NO_PROXY else ""


def _uses(settings: Settings) -> Iterator[tuple[KeyPath, str | None, str, str | None]]:
    for name, model in settings.all_models.items():
        at: KeyPath = ("model",) if name == DEFAULT else ("models", name)
        if model.base_url:
            yield (*at, "api_key_env"), model.api_key_env, model.base_url, model.proxy
    embeddings = [(("embeddings", name), each) for name, each in settings.embeddings.items()]
    for at, embedding in (*embeddings, (("embedding",), settings.embedding)):
        if embedding and embedding.base_url:
            yield (*at, "api_key_env"), embedding.api_key_env, embedding.base_url, None
    for name, service in settings.media_services.items():
        yield (name, "api_key_env"), service.api_key_env, service.base_url or "", service.proxy
    if judge := settings.recall.filter:
        yield ("recall", "filter", "api_key_env"), judge.api_key_env, judge.root, None
    if discord := settings.discord:
        for address in (discord.api_base, discord.gateway_url):
            yield ("discord", "token_env"), discord.token_env, address or "", None
    if qq := settings.official_qq:
        for address in (qq.api_base, qq.auth_url):
            yield ("official_qq", "secret_env"), qq.secret_env, address, None
    if settings.database.startswith("postgres"):
        variable = settings.database_password_env or "PGPASSWORD"
        yield ("database_password_env",), variable, _ADDED_PASSWORD.sub("", settings.database), None


def diverted(before: Settings, after: Home) -> Iterator[tuple[KeyPath, str]]:
    """Gives each setting whose key would go where it did not, with the key's variable."""
    known = _USUAL.union(*routes(before).values())
    known |= {route._replace(proxy="") for route in known}
    for path, used in routes(after.settings).items():
        for variable in {route.variable for route in used - known}:
            if after.environment.get(variable, "").strip():
                yield path, variable


def without_passwords(address: str) -> str:
    return _IN_ADDRESS.sub(rf"\1\2{HIDDEN}", address)
