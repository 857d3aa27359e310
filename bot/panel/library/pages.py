"""What every template of the library is given: its links, and the words for what a form asks."""

import re
from functools import partial

from aiohttp import web

from bot.api import Input
from bot.i18n import catalog
from bot.panel.library import addresses
from bot.panel.visit import Visit

_AREA = "panel_library"


async def page(visit: Visit, name: str, status: int = 200, **values: object) -> web.Response:
    return await visit.page(
        f"library/{name}.html",
        status,
        say=lambda key, **arguments: visit.say(f"{_AREA}.{key}", **arguments),
        words=Words(visit),
        link=partial(addresses.link, visit),
        form_link=partial(addresses.form_link, visit),
        front_link=partial(addresses.front_link, visit),
        sections=addresses.SECTIONS,
        lists=addresses.LISTS,
        new=addresses.NEW,
        is_shared=addresses.is_shared(visit),
        **values,
    )


class Words:
    """A `scope` is the kind of thing that is edited, which may have a wording of its own."""

    def __init__(self, visit: Visit) -> None:
        self._visit = visit

    def label(self, scope: str, name: str) -> str:
        if numbered := re.fullmatch("greeting([0-9]+)", name):
            return self._visit.say(f"{_AREA}.box_numbered_greeting", number=numbered[1])
        return self._first(f"box_{scope}_{name}", f"box_{name}") or name

    def hint(self, scope: str, name: str) -> str:
        return self._first(f"hint_{scope}_{name}", f"hint_{name}")

    def choice(self, asked: Input, value: str) -> str:
        """A value that only some other program knows is shown as it is."""
        if value in asked.titles:
            return asked.titles[value]
        return self._first(f"is_{asked.name}_{value}", f"is_{value}") or value

    def _first(self, *keys: str) -> str:
        known = (key for each in keys if (key := each.replace(".", "_")) in catalog(_AREA))
        return next((self._visit.say(f"{_AREA}.{key}") for key in known), "")
