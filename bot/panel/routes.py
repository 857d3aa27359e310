"""Declaring an area: its routes with who may reach them, and its place in the navigation."""

import enum
import importlib
import pkgutil
from collections.abc import Awaitable, Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from aiohttp import web

if TYPE_CHECKING:
    from bot.panel.visit import Visit

FOLDER = Path(__file__).parent
Handler = Callable[["Visit"], Awaitable[web.StreamResponse]]
Level = Literal["operator", "server", "channel"]


class Access(enum.Enum):
    ANYONE = enum.auto()
    SIGNED_IN = enum.auto()
    MODERATOR = enum.auto()  # Of the `{server}` or `{channel}` in the path; or the operator.
    OPERATOR = enum.auto()


@dataclass(frozen=True)
class Route:
    method: str
    path: str
    access: Access
    handler: Handler
    most_mib: int = 2  # Of its request's body.

    def __post_init__(self) -> None:
        is_placed = "{server}" in self.path or "{channel}" in self.path
        if self.access is not Access.OPERATOR and is_placed != (self.access is Access.MODERATOR):
            raise ValueError(f"{self.path}: a moderator's route names a server or a channel")


class Routes:
    def __init__(self) -> None:
        self._declared: list[Route] = []

    def __iter__(self) -> Iterator[Route]:
        return iter(self._declared)

    def get(self, path: str, access: Access) -> Callable[[Handler], Handler]:
        return lambda handler: self._add(Route("GET", path, access, handler))

    def post(
        self, path: str, access: Access, most_mib: int = Route.most_mib
    ) -> Callable[[Handler], Handler]:
        return lambda handler: self._add(Route("POST", path, access, handler, most_mib))

    def _add(self, route: Route) -> Handler:
        self._declared.append(route)
        return route.handler


@dataclass(frozen=True)
class NavItem:
    """Is a link in the navigation. It is the current one on every page below its path."""

    label: str  # The key of its text.
    path: str
    order: int

    @property
    def level(self) -> Level:
        if "{channel}" in self.path:
            return "channel"
        return "server" if "{server}" in self.path else "operator"


@dataclass(frozen=True)
class Area:
    routes: tuple[Routes, ...]
    nav: tuple[NavItem, ...] = ()
    # Gives the address of a page that must come before the front page, such as a first run's.
    first_page: Callable[["Visit"], Awaitable[str | None]] | None = None


def areas() -> dict[str, Area]:
    """Gives the `AREA` of each subpackage, by its name."""
    names = (each.name for each in pkgutil.iter_modules([str(FOLDER)]) if each.ispkg)
    return {name: importlib.import_module(f"bot.panel.{name}").AREA for name in names}


def all_routes() -> list[Route]:
    return [route for area in areas().values() for routes in area.routes for route in routes]
