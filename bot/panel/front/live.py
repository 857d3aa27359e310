"""Telling an open page that something has changed, as server-sent events that hold no text."""

import asyncio
import time
from contextlib import suppress

from aiohttp import web

from bot.api import Changed
from bot.panel.routes import Access, Routes
from bot.panel.site import RIGHTS_SECONDS
from bot.panel.visit import Visit

routes = Routes()

_BEAT_SECONDS = 1
_GATHER_SECONDS = 0.25  # A turn is several changes, which one refresh can show.


@routes.get("/servers/{server}/changes", Access.MODERATOR)
@routes.get("/channels/{channel}/changes", Access.MODERATOR)
async def changes(visit: Visit) -> web.StreamResponse:
    """Ends when rights are due to be checked again, and the browser then comes back by itself."""
    assert visit.server
    server, talekeep = visit.server, visit.talekeep
    watched = {place.channel for place in ((visit.place,) if visit.place else server.places)}
    topics: set[str] = set()
    changed = asyncio.Event()

    def hear(change: Changed) -> None:
        is_shared = not change.topics.isdisjoint(("library", "settings"))
        if change.place.channel in watched or (change.place.server == server.id and is_shared):
            topics.update(change.topics)
            changed.set()

    headers = {"Content-Type": "text/event-stream", "X-Accel-Buffering": "no"}
    response, ends = web.StreamResponse(headers=headers), time.monotonic() + 2 * RIGHTS_SECONDS
    unsubscribe = talekeep.subscribe(hear)
    try:
        with suppress(ConnectionError):
            await response.prepare(visit.request)
            await response.write(b"retry: 500\n\n")
            while time.monotonic() < ends and visit.host.talekeep is talekeep:
                with suppress(TimeoutError):
                    await asyncio.wait_for(changed.wait(), _BEAT_SECONDS)
                    await asyncio.sleep(_GATHER_SECONDS)
                event = f"data: {' '.join(sorted(topics))}\n\n" if topics else ":\n\n"
                topics.clear()
                changed.clear()
                await response.write(event.encode())
    finally:
        unsubscribe()
    return response
