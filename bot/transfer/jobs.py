"""Imports and exports for a running bot. They are done apart, as `talekeep import` would."""

import asyncio
import logging
import tempfile
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

from bot.apart import apart, apart_with_news
from bot.chat import File, Upload
from bot.i18n import Language, Text, UserError
from bot.play import uploads
from bot.play.read_only import ReadOnlyTable
from bot.play.services import Services
from bot.sandbox import policy
from bot.storage.database import FAILURES
from bot.transfer import unpacking
from bot.transfer.batch import OnProgress
from bot.transfer.exporting import StoryFormat
from bot.transfer.outcome import Outcome
from bot.transfer.unpacking import Received
from bot.transfer.worker import Whereabouts, run_export, run_home_import, run_import

log = logging.getLogger(__name__)


async def import_files(
    table: ReadOnlyTable,
    language: Language,
    given: Path | Upload | Received,
    progress: OnProgress = lambda *_: None,
) -> list[Outcome]:
    """A path is the operator's. A server has one import at a time, which bounds their memory."""
    most_mib, limits = unpacking.UPLOAD.file_mib, table.services.settings.limits
    if isinstance(given, Upload) and given.size > most_mib * unpacking.MIB:
        raise UserError("file.too_large", mib=most_mib)
    async with table.library.changing(by_import=True), _on_disk(given) as files:
        try:
            where = _whereabouts(table, language)
            outcomes = await apart_with_news(
                lambda n: progress(*n), run_import, where, files, limits
            )
        finally:
            table.services.meter.quota.forget(table.place)
            await uploads.changed_elsewhere(table.library)
    for outcome in outcomes:
        if outcome.error and outcome.error.key in FAILURES:  # Its advice is for the operator.
            log.error("%s: %s", table.place.channel, outcome.error.render("en"))
            outcome.error = Text("play.not_saved")
    return outcomes


async def import_into_home(
    services: Services, language: Language, given: Received, progress: OnProgress
) -> list[Outcome]:
    """Does as `talekeep import`, for the operator."""
    library, settings = services.library, services.settings
    async with library.changing(by_import=True):
        try:
            job = (library.own.root, settings, language, given)
            return await apart_with_news(lambda n: progress(*n), run_home_import, *job)
        finally:
            await asyncio.to_thread(library.reload)


async def export_story(
    table: ReadOnlyTable, language: Language, story_id: str, form: StoryFormat, secrets: bool
) -> tuple[File, Text]:
    cast = map(table.persona, table.story.view.cast.seats if table.story else ())
    scripts = {persona.id: table.scripts.of(persona) for persona in cast}
    return await apart(run_export, _whereabouts(table, language), story_id, form, secrets, scripts)


@asynccontextmanager
async def _on_disk(given: Path | Upload | Received) -> AsyncIterator[Path | Received]:
    """An upload waits in a temporary file, so that neither process need hold it in memory."""
    if not isinstance(given, Upload):
        yield given
        return
    with tempfile.TemporaryDirectory(prefix="talekeep-", ignore_cleanup_errors=True) as folder:
        path = Path(folder, "upload")
        await asyncio.to_thread(path.write_bytes, await given.fetch(unpacking.UPLOAD.file_mib))
        yield Received(((given.name, path),))


def _whereabouts(table: ReadOnlyTable, language: Language) -> Whereabouts:
    home, database = table.services.library.own.root, table.services.database.url
    options, presets = table.options, tuple(table.services.settings.presets)
    return Whereabouts(
        home,
        database,
        table.place,
        language,
        options.time_zone,
        options.open_minds,
        table.traits.info,
        presets,
        policy.refusal(table.services.settings, table.library.own.origin == "server"),
        table.platform.capabilities.file_mib,
    )
