"""Opening a home from a program, with no platform connected."""

from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from os import PathLike
from pathlib import Path

from bot import web_proxy
from bot.api.channel import Channel
from bot.api.editor import Editor
from bot.api.imports import Imports
from bot.api.operations import OPERATOR, check_choice
from bot.api.plugins import check_plain
from bot.api.servers import Servers
from bot.api.shelves import Shelves
from bot.api.trials import Trials
from bot.api.usage import Usage
from bot.api.wiring import open_services
from bot.chat import Capabilities, Outgoing, Person, Place, Platform, Progress
from bot.i18n import Language
from bot.library.catalog import Library
from bot.play.stage import Stage
from bot.play.subscribers import Subscriber
from bot.settings.home import load_home
from bot.storage import archive
from bot.story.audience import is_player


def local_place(name: str) -> Place:
    """Gives a channel that belongs to no platform, and exists only for programs."""
    return Place(LocalPlatform.name, "api:home", f"api:{name}", name)


class LocalPlatform(Platform):
    name = "api"
    capabilities = Capabilities(file_mib=None, local_files=True)

    async def deliver(self, message: Outgoing, progress: Progress) -> None:
        """Nobody reads these channels. A program gets its replies from the story."""


class SharedLibrary:
    """Has the groups of a channel that browse, edit and try a library. Only the operator may."""

    def __init__(self, stage: Stage, language: Language | None = None) -> None:
        asker = (stage, local_place("library"), OPERATOR, language)
        self.shelves = Shelves(*asker, _is_shared=True)
        self.editor = Editor(*asker, _is_shared=True)
        self.trials = Trials(*asker, _is_shared=True)


class Talekeep:
    def __init__(self, stage: Stage) -> None:
        self._stage = stage
        self.servers = Servers(stage)

    def channel(
        self, place: Place | str, person: Person = OPERATOR, language: Language | None = None
    ) -> Channel:
        """Takes a platform's channel, or the name of a local one. The caller vouches for both."""
        # An id without a prefix could be a persona's, and would then read that one's secrets.
        if not (isinstance(person.id, str) and is_player(person.id)):
            raise ValueError(
                f"a person's id has a prefix, as in 'web:7', and {person.id!r} has none"
            )
        check_choice(language or "en", Language)
        where = local_place(place) if isinstance(place, str) else place
        return Channel(self._stage, where, person, language)

    def shared_library(self, language: Language | None = None) -> SharedLibrary:
        """Gives the library that every server reads, which is the files in the home."""
        return SharedLibrary(self._stage, language)

    def usage(self, person: Person = OPERATOR) -> Usage:
        return Usage(self._stage, person)

    def imports(self, person: Person = OPERATOR) -> Imports:
        return Imports(self._stage, person)

    async def places(self) -> list[Place]:
        """Gives every channel that has had a story."""
        return await self._stage.services.database.run(archive.known_places)

    def subscribe(self, subscriber: Subscriber) -> Callable[[], None]:
        """Calls it after each change that this process saves. Gives the function that ends that."""
        check_plain(subscriber, "a subscriber")
        return self._stage.services.subscribers.add(subscriber)


@asynccontextmanager
async def open_home(folder: str | PathLike[str]) -> AsyncIterator[Talekeep]:
    """What is to be posted on Discord or QQ is saved, and goes out when the bot next starts."""
    if not Path(folder).is_dir():
        raise FileNotFoundError(f"{folder} is no folder. Give the one that has talekeep.yaml.")
    home = load_home(Path(folder))
    web_proxy.adopt(home)
    async with open_services(home, Library(home.folder)) as services:
        stage = Stage(services)
        stage.attach(LocalPlatform())
        try:
            yield Talekeep(stage)
        finally:
            await stage.close()
