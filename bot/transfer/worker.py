"""What the process that imports or exports for a running bot does.

It is a module of its own so that the process loads no model client, and so refuses a file sooner.
"""

from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from bot.chat import File, Place
from bot.i18n import Language, Text
from bot.library.catalog import Library
from bot.library.scripts import Script
from bot.llm.model import ModelInfo
from bot.metering.quota import Quota
from bot.play import uploads
from bot.settings.models import Limits
from bot.storage.database import open_database
from bot.transfer import batch, unpacking
from bot.transfer.exporting import Exporter, StoryFormat
from bot.transfer.outcome import Outcome
from bot.transfer.stories import Destination


@dataclass(frozen=True)
class Whereabouts:
    """What another process needs, to see a channel's stories and its library."""

    home: Path
    database: str
    place: Place
    language: Language
    time_zone: str
    open_minds: bool
    model: ModelInfo
    sampling_presets: tuple[str, ...]
    against_templates: Text | None

    @asynccontextmanager
    async def opened(self) -> AsyncIterator[Destination]:
        async with open_database(self.database, self.home) as database:
            library = uploads.library_at(Library(self.home), database, self.place)
            await uploads.fetch(library)
            to = Destination(database, library, self.place, self.language, self.time_zone)
            yield replace(
                to,
                model=self.model,
                sampling_presets=self.sampling_presets,
                against_templates=self.against_templates,
            )


async def run_import(
    where: Whereabouts, path: Path, upload_name: str | None, limits: Limits
) -> list[Outcome]:
    async with where.opened() as to:
        if upload_name is None:
            return await batch.import_files(to, unpacking.on_disk(path), unpacking.OPERATOR)
        to = replace(to, quota=Quota(limits, to.database))
        upload = unpacking.set_aside(upload_name, path)
        return await batch.import_files(to, [upload], unpacking.UPLOAD)


async def run_export(
    where: Whereabouts,
    story_id: str,
    form: StoryFormat,
    secrets: bool,
    scripts: Mapping[str, tuple[Script, ...]] | None = None,
) -> tuple[File, Text]:
    async with where.opened() as at:
        exporter = Exporter(
            at.database, at.library, at.language, at.time_zone, where.open_minds, scripts
        )
        return await exporter.story(story_id, form, secrets)
