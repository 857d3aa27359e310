"""A server's stories, and taking one of them up again."""

from dataclasses import dataclass

from aiohttp import web

from bot.api import CorruptStory
from bot.api.reading.posts import Post
from bot.api.reading.reader import Cover
from bot.chat import Place
from bot.i18n import Text, UserError
from bot.panel.routes import Access, Routes
from bot.panel.visit import Visit

routes = Routes()


@dataclass(frozen=True)
class Glance:
    """Has a cover, or else the reason why the story cannot be opened."""

    cover: Cover | None = None
    last_words: Post | None = None
    trouble: Text | None = None


@routes.get("/servers/{server}", Access.MODERATOR)
async def stories(visit: Visit) -> web.Response:
    """A story that is not in memory is opened by a request of its own, once the list is shown."""
    assert visit.server
    places = {place.channel: place for place in visit.server.places}
    found = await visit.talekeep.servers.stories(visit.server.places, visit.query("q"))
    shown, paging = visit.paging(18).cut(found)
    glances = {
        story.id: await _glance(visit, places[story.channel])
        for story in shown
        if story.is_current and visit.channel_at(places[story.channel]).reading.is_at_hand
    }
    return await visit.page(
        "story/stories.html", stories=shown, paging=paging, places=places, glances=glances
    )


@routes.get("/channels/{channel}/glance", Access.MODERATOR)
async def glance(visit: Visit) -> web.Response:
    assert visit.place
    found = await _glance(visit, visit.place)
    return await visit.page("story/glance.html", glance=found, place=visit.place)


@routes.post("/channels/{channel}/resume", Access.MODERATOR)
async def resume(visit: Visit) -> web.Response:
    await visit.channel.stories.resume((await visit.form()).get("story", ""), announce=True)
    return visit.redirect(visit.url("/channels/{channel}/transcript"), "panel_story.resumed")


async def _glance(visit: Visit, place: Place) -> Glance:
    """Reads as the table does, so that no whisper shows on the front page."""
    try:
        async with visit.channel_at(place).reading.open(viewpoint="table") as story:
            return Glance(story.cover, await story.last_words())
    except CorruptStory:
        return Glance(trouble=Text("panel_story.damaged"))
    except UserError as error:
        return Glance(trouble=error.text)
