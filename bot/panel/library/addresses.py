"""Between the paths of the library's pages and the things that they show."""

from collections.abc import Awaitable, Callable, Iterable
from functools import partial

from aiohttp import web

from bot.api import Address, Channel, Gone, SharedLibrary
from bot.library.editor.forms import PARTS, Kind, Part
from bot.panel.names import OWN_PLACE
from bot.panel.routes import Access, Route, Routes
from bot.panel.visit import NotFound, Visit

NEW = "_new"  # Stands for an id or a key. No file that the library reads has such a name.
SECTIONS: dict[Kind, str] = {
    "persona": "cards",
    "world": "worlds",
    "preset": "presets",
    "regex": "scripts",
}
LISTS: dict[Part, str] = {"entry": "entries", "prompt": "prompts", "script": "scripts"}

SHELVES = [Address(kind) for kind in SECTIONS]
ASSETS = [Address(kind, "{asset}") for kind in SECTIONS]
PART_LISTS = [asset._replace(part=part) for asset in ASSETS for part in PARTS[asset.kind]]
PART_FORMS = [each._replace(key="{key}") for each in PART_LISTS]
CARD, WORLD = ASSETS[:2]

Handler = Callable[[Visit, Address], Awaitable[web.StreamResponse]]


def serving(
    routes: Routes,
    method: str,
    patterns: Iterable[Address],
    ending: str = "",
    most_mib: int = Route.most_mib,
) -> Callable[[Handler], Handler]:
    """Declares a route for each pattern. The handler gets the address that the path names."""
    declare = routes.get if method == "GET" else partial(routes.post, most_mib=most_mib)

    def decorate(handler: Handler) -> Handler:
        for each in patterns:
            declare(_path(each) + ending, Access.MODERATOR)(partial(_handle, handler, each))
        return handler

    return decorate


def library_of(visit: Visit) -> Channel | SharedLibrary:
    """The operator's own shelf is the library that every server reads."""
    return visit.talekeep.shared_library(visit.language) if is_shared(visit) else visit.channel


def is_shared(visit: Visit) -> bool:
    return bool(visit.is_operator and visit.server and visit.server.id == OWN_PLACE.server)


def link(
    visit: Visit,
    kind: Kind,
    asset: str = "",
    part: Part | None = None,
    key: str = "",
    then: str = "",
    **query: object,
) -> str:
    """Without a key it leads to the list of parts, and without an asset to the shelf."""
    pattern = Address(kind, asset and "{asset}", part, key and "{key}")
    named = {name: value for name, value in (("asset", asset), ("key", key)) if value}
    return visit.url(_path(pattern) + then, **named, **query)


def form_link(visit: Visit, address: Address, then: str = "") -> str:
    kind, asset, part, key = address
    return link(visit, kind, asset or NEW, part, (key or NEW) if part else "", then)


def front_link(visit: Visit, kind: Kind, asset: str) -> str:
    """A card opens on its form, and anything else on its first list."""
    return link(visit, kind, asset, None if kind == "persona" else PARTS[kind][0])


def _path(pattern: Address) -> str:
    steps = (SECTIONS[pattern.kind], pattern.id, pattern.part and LISTS[pattern.part], pattern.key)
    return "/".join(("/servers/{server}", *filter(None, steps)))


async def _handle(handler: Handler, pattern: Address, visit: Visit) -> web.StreamResponse:
    asset, key = (visit.request.match_info.get(name, NEW) for name in ("asset", "key"))
    address = pattern._replace(id="" if asset == NEW else asset, key="" if key == NEW else key)
    try:
        return await handler(visit, address)
    except Gone as error:
        raise NotFound(error.text) from None
