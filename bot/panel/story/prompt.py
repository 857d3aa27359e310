"""The request that the model was last sent, section by section."""

from dataclasses import dataclass
from itertools import accumulate

from aiohttp import web

from bot.api.dissection import Dissection
from bot.i18n import Phrase, Text, catalog
from bot.panel.routes import Access, Routes
from bot.panel.story.pages import opened, show
from bot.panel.visit import Visit

routes = Routes()

_SPOTS = ("system", "history", "notes", "after")


@dataclass(frozen=True)
class Part:
    name: Text
    tokens: int
    text: str | None  # None for the conversation, which the messages show.


@dataclass(frozen=True)
class Band:
    """Is all that stands at one spot of the request."""

    spot: str
    parts: list[Part]
    tokens: int
    before: int  # The tokens of the bands before it.


@routes.get("/channels/{channel}/prompt", Access.MODERATOR)
async def prompt(visit: Visit) -> web.Response:
    async with opened(visit) as story:
        cover = story.cover
    request = await visit.channel.inspection.dissect() if cover.is_current else None
    bands = _bands(request) if request else []
    messages = visit.paging(60).cut(request.messages if request else [])
    return await show(visit, "prompt", cover, request=request, bands=bands, messages=messages)


def _bands(request: Dissection) -> list[Band]:
    parts: dict[str, list[Part]] = {spot: [] for spot in _SPOTS}
    parts["history"].append(Part(Text("panel_story.conversation"), request.history_tokens, None))
    for section in request.sections:
        key = f"section_{section.id}"
        is_ours = key in catalog("panel_story")  # The others are a preset's, or a plugin's.
        name = Text(f"panel_story.{key}") if is_ours else Phrase(section.name or section.id)
        parts[section.where].append(Part(name, section.tokens, section.text))
    sizes = [sum(part.tokens for part in each) for each in parts.values()]
    starts = accumulate(sizes, initial=0)
    return [
        Band(spot, parts[spot], size, start)
        for spot, size, start in zip(_SPOTS, sizes, starts, strict=False)
        if parts[spot]
    ]
