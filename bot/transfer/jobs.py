"""Imports and exports for a running bot. They are done apart, as `talekeep import` would."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass
from pathlib import Path

from bot.apart import apart
from bot.chat import File, Place
from bot.i18n import Language, Text
from bot.library.catalog import Library
from bot.play import uploads
from bot.play.table import Table
from bot.storage.database import open_database
from bot.transfer import batch, unpacking
from bot.transfer.exporting import Exporter, StoryFormat
from bot.transfer.outcome import Outcome
from bot.transfer.stories import Destination


@dataclass(frozen=True)
class _Whereabouts:
    """What another process needs, to see a channel's stories and its library."""

    home: Path
    database: str
    place: Place
    language: Language
    time_zone: str

    @asynccontextmanager
    async def opened(self) -> AsyncIterator[Destination]:
        async with open_database(self.database, self.home) as database:
            library = uploads.library_of(Library(self.home), database, self.place.server)
            await uploads.fetch(library)
            yield Destination(database, library, self.place, self.language, self.time_zone)


async def import_files(table: Table, language: Language, given: Path | File) -> list[Outcome]:
    """A path is the operator's, and a file an upload."""
    async with table.library.writing:
        try:
            return await apart(_import, _whereabouts(table, language), given)
        finally:
            await uploads.changed_elsewhere(table.library)


async def export_story(
    table: Table, language: Language, story_id: str, form: StoryFormat, secrets: bool
) -> tuple[File, Text]:
    return await apart(_export, _whereabouts(table, language), story_id, form, secrets)


def _whereabouts(table: Table, language: Language) -> _Whereabouts:
    home, database = table.services.library.own.root, table.services.database.url
    return _Whereabouts(home, database, table.place, language, table.options.time_zone)


async def _import(where: _Whereabouts, given: Path | File) -> list[Outcome]:
    async with where.opened() as to:
        if isinstance(given, Path):
            return await batch.import_files(to, unpacking.on_disk(given), unpacking.OPERATOR)
        upload = unpacking.in_memory(given.name, given.data)
        return await batch.import_files(to, [upload], unpacking.UPLOAD)


async def _export(
    where: _Whereabouts, story_id: str, form: StoryFormat, secrets: bool
) -> tuple[File, Text]:
    async with where.opened() as at:
        exporter = Exporter(at.database, at.library, at.language, at.time_zone)
        return await exporter.story(story_id, form, secrets)
