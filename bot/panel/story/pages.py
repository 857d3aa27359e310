"""What a story's pages share: which story is read, as whom, and the links that keep to both."""

from contextlib import AbstractAsyncContextManager

from aiohttp import web

from bot.api.reading.reader import Cover, Reader
from bot.panel.visit import Visit

TABS = ("transcript", "review", "branches", "sheets", "relationships", "timeline", "prompt")
_BETWEEN_SESSIONS = 6 * 3600 * 1000  # Milliseconds. A longer silence is marked as a break.


def opened(visit: Visit) -> AbstractAsyncContextManager[Reader]:
    return visit.channel.reading.open(visit.query("story"), visit.query("as"))


def position(visit: Visit, name: str) -> int | None:
    number = visit.number(name, -1)
    return None if number < 0 else number


def link(visit: Visit, page: str, /, **query: object) -> str:
    """Gives the address of another page of the same story, from the same point of view."""
    kept = {name: visit.query(name) for name in ("story", "as")}
    return visit.url(f"/channels/{{channel}}/{page}", **kept | query)


async def show(
    visit: Visit, template: str, cover: Cover, status: int = 200, /, **values: object
) -> web.Response:
    return await visit.page(
        f"story/{template}.html",
        status,
        cover=cover,
        knower=next((each for each in cover.characters if each.key == visit.query("as")), None),
        tabs={visit.url(f"/channels/{{channel}}/{name}"): name for name in TABS},
        link=lambda page, **query: link(visit, page, **query),
        between_sessions=_BETWEEN_SESSIONS,
        **values,
    )
