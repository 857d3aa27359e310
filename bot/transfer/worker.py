"""What the process that imports or exports for a running bot does.

It is a module of its own so that the process loads no model client, and so refuses a file sooner.
"""

from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from bot import apart
from bot.chat import File, Place
from bot.i18n import Language, Text
from bot.library.catalog import Library
from bot.library.scripts import Script
from bot.llm.model import ModelInfo
from bot.llm.providers import provider_for
from bot.llm.wires.fields import model_info
from bot.metering.quota import OPERATORS_OWN, Quota
from bot.play import uploads
from bot.sandbox import policy
from bot.settings import Settings
from bot.settings.models import Limits
from bot.storage.database import Database, open_database
from bot.transfer import batch, unpacking
from bot.transfer.exporting import Exporter, StoryFormat
from bot.transfer.outcome import Outcome
from bot.transfer.stories import Destination
from bot.transfer.unpacking import Received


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
    file_mib: int | None = None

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


async def run_import(where: Whereabouts, given: Path | Received, limits: Limits) -> list[Outcome]:
    async with where.opened() as to:
        if isinstance(given, Path):
            return await batch.import_files(to, unpacking.on_disk(given), unpacking.OPERATOR, _tell)
        to = replace(to, quota=Quota(limits, to.database))
        return await batch.import_files(to, given.found(), unpacking.UPLOAD, _tell)


async def run_home_import(
    folder: Path, settings: Settings, language: Language, given: Received
) -> list[Outcome]:
    async with open_database(settings.database, folder) as database:
        to = replace(home_destination(folder, settings, database), language=language)
        return await batch.import_files(to, given.found(), unpacking.OPERATOR, _tell)


def home_destination(folder: Path, settings: Settings, database: Database) -> Destination:
    """Is the operator's own library, and the terminal's stories."""
    model = settings.model
    return Destination(
        database,
        Library(folder),
        Place("terminal", OPERATORS_OWN, OPERATORS_OWN, private=True),
        settings.language,
        settings.time_zone,
        model=model_info(model, provider_for(model)) if model.base_url else None,
        sampling_presets=tuple(settings.presets),
        against_templates=policy.refusal(settings, is_uploaded=False),
    )


def _tell(done: int, total: int) -> None:
    apart.tell((done, total))


async def run_export(
    where: Whereabouts,
    story_id: str,
    form: StoryFormat,
    secrets: bool,
    scripts: Mapping[str, tuple[Script, ...]] | None = None,
) -> tuple[File, Text]:
    async with where.opened() as at:
        exporter = Exporter(
            at.database,
            at.library,
            at.language,
            at.time_zone,
            where.open_minds,
            scripts,
            where.file_mib,
        )
        return await exporter.story(story_id, form, secrets)
