"""The servers and channels that have stories, and who moderates them now."""

from collections.abc import Sequence
from dataclasses import dataclass

from bot.chat import Person, Place, Unreachable
from bot.i18n import UserError
from bot.play.stage import Stage
from bot.storage import channels, places, story_list
from bot.storage.queries import Query
from bot.storage.story_list import StoryRow
from bot.text.words import fold


@dataclass(frozen=True)
class Server:
    id: str
    name: str  # Empty where the platform does not say.
    places: tuple[Place, ...]  # There is at least one.


class Servers:
    """Is for a program that vouches for its own users, so nothing here checks who is asking."""

    def __init__(self, stage: Stage) -> None:
        self._stage = stage
        self._database = stage.services.database

    async def all(self) -> list[Server]:
        by_server: dict[str, list[Place]] = {}
        for place in await self._find(places.everywhere()):
            by_server.setdefault(place.server, []).append(place)
        return [self.made_of(each) for each in by_server.values()]

    async def places(self, server: str) -> list[Place]:
        """Gives those of its channels that have had a story."""
        return await self._find(places.of_server(server))

    async def place(self, channel: str) -> Place | None:
        return next(iter(await self._find(places.with_id(channel))), None)

    async def stories(self, among: Sequence[Place], search: str = "") -> list[StoryRow]:
        """Gives the stories of some of one server's channels: those in play, and then the rest.

        A search looks in their titles, their leads' names and their channels' names.
        """
        names, words = {place.channel: place.name for place in among}, fold(search).split()

        def is_wanted(story: StoryRow) -> bool:
            text = fold(f"{story.title} {story.lead} {names[story.channel]}") if words else ""
            return all(word in text for word in words)

        found = await self._database.fetch(story_list.of_server(among[0].server))
        return [story for story in found if story.channel in names and is_wanted(story)]

    def made_of(self, its_places: list[Place]) -> Server:
        first = its_places[0]
        name = self._stage.platform_of(first).server_name(first)
        return Server(first.server, name, tuple(its_places))

    async def moderated(self, asked_at: Place, person: Person, among: list[Place]) -> list[Place]:
        """Gives those of one server's channels that someone moderates, by asking the platform.

        Where it cannot be asked, their standing at `asked_at` is taken as `person` has it.
        """
        platform = self._stage.platform_of(asked_at)
        if not self._stage.services.meter.allows(asked_at, person.id):
            return []
        if not platform.capabilities.connected:
            raise UserError("panel.cannot_check_rights")
        people = {asked_at.channel: person}
        if platform.capabilities.looks_up_people:
            try:
                people = await platform.look_up(among, person.id)
            except Unreachable:
                raise UserError("panel.cannot_check_rights") from None
        chosen = await self._database.run(channels.read_settings, f"server:{asked_at.server}")
        role = chosen.get("moderator_role")
        return [
            place
            for place in among
            if (now := people.get(place.channel)) and (now.moderator or role in now.roles)
        ]

    async def _find(self, query: Query[list[Place]]) -> list[Place]:
        return [self._stage.as_last_heard(place) for place in await self._database.fetch(query)]
