"""Importing many files. Cards and books go first, so that chats find their speakers."""

import asyncio
from collections.abc import Callable, Iterable, Iterator
from contextlib import AsyncExitStack, contextmanager
from dataclasses import replace
from functools import partial
from pathlib import PurePosixPath

from bot.i18n import Text, UserError
from bot.transfer import neurobook, reading, survey, unpacking
from bot.transfer.assets import ImportAsset, importing_assets
from bot.transfer.cards import containers, scripts
from bot.transfer.outcome import Outcome
from bot.transfer.reading import Source
from bot.transfer.speakers import Speaker
from bot.transfer.stories import Destination, import_story
from bot.transfer.unpacking import Found, Limits

OnProgress = Callable[[int, int], object]  # Files done, of how many.


async def import_files(
    to: Destination, given: Iterable[Found], limits: Limits, progress: OnProgress = lambda *_: None
) -> list[Outcome]:
    """An outcome for each file, in the order given. A bad one never stops the others."""
    try:
        files = await asyncio.to_thread(
            lambda: [inner for found in given for inner in unpacking.unpacked(found, limits)]
        )
        projects: dict[str, dict[str, Found]] = {}
        for among in (neurobook.projects_among, neurobook.worlds_among):
            found, files = among(files) if to.project is None else ({}, files)
            projects |= found
        worlds = [
            await neurobook.import_project(to.library, *each, limits) for each in projects.items()
        ]
        return worlds + await _Batch(to, files, limits, progress).run()
    finally:
        unpacking.close_archives()


class _Batch:
    def __init__(
        self, to: Destination, files: list[Found], limits: Limits, progress: OnProgress
    ) -> None:
        self._to, self._files, self._limits, self._progress = to, files, limits, progress
        self._outcomes = {n: Outcome(file.name) for n, file in enumerate(files)}
        self._stories: dict[int, Source] = {}
        self._numbers = {PurePosixPath(f.origin.replace("\\", "/")): n for n, f in enumerate(files)}
        self._used_by_cards: set[int] = set()
        self._done = 0

    async def run(self) -> list[Outcome]:
        await self._import_assets()
        for number in self._used_by_cards:  # A portrait is no card itself, and that is no failure.
            if self._outcomes[number].error:
                del self._outcomes[number]
        self._forget_links_that_came()
        cards = {
            PurePosixPath(found.file).stem: Speaker(found.id, found.name)
            for found in self._outcomes.values()
            if found.kind == "card" and found.id and found.name
        }
        for number, source in self._stories.items():
            outcome = self._outcomes[number]
            outcome.kind = "chat" if source == "tavern" else "log"
            with _noting_errors(outcome):
                data, origin = await self._read(number), self._files[number].origin
                if not await import_story(self._to, data, source, origin, outcome, cards):
                    del self._outcomes[number]
            self._advance()
        outcomes = self._outcomes.values()
        return [replace(each, file=o.file) for o in outcomes for each in (o, *o.further)]

    async def _import_assets(self) -> None:
        """Sets the stories aside. Assets are opened on need, since that reloads the library."""
        async with AsyncExitStack() as stack:
            import_asset: ImportAsset | None = None
            for number, file in enumerate(self._files):
                with _noting_errors(self._outcomes[number]):
                    if source := await asyncio.to_thread(self._admit, file):
                        self._stories[number] = source
                        continue
                    if self._to.project is None:
                        if import_asset is None:
                            to = self._to
                            opening = importing_assets(to.library, to.model, to.sampling_presets)
                            import_asset = await stack.enter_async_context(opening)
                        data = await self._read(number)
                        outcome = await import_asset(
                            data, PurePosixPath(file.name).name, partial(self._beside, file)
                        )
                        outcome.warnings = scripts.with_verdict(
                            outcome.warnings, self._to.against_templates
                        )
                        self._outcomes[number], outcome.file = outcome, file.name
                    else:
                        del self._outcomes[number]
                self._advance()

    def _forget_links_that_came(self) -> None:
        """A card may be read before the book that it is linked to."""
        outcomes = self._outcomes.values()
        came = {each.id for each in outcomes if each.kind == "world"}
        for outcome in outcomes:
            outcome.warnings = [
                each
                for each in outcome.warnings
                if not (each.key == "cards.linked_world" and each.arguments["id"] in came)
            ]

    def _admit(self, file: Found) -> Source | None:
        """Refuses a text file that is past a limit. If it is a story, gives who wrote it."""
        if containers.is_container(file.read(self._limits, len(containers.PNG))):
            return None
        found = survey.survey(file, self._limits)
        if source := reading.source_of(file.read(self._limits, reading.SNIFFED_BYTES)):
            survey.check_story(file, found, self._limits, is_chat=source == "tavern")
        elif self._to.project is None:
            containers.check_size(file.size)
            containers.check_values(found.values)
        return source

    def _beside(self, card: Found, name: str, most_bytes: int) -> bytes | None:
        number = self._numbers.get(PurePosixPath(card.origin.replace("\\", "/")).with_name(name))
        if number is None or (file := self._files[number]) is card:
            return None
        if file.error or file.size > most_bytes:
            return None
        self._used_by_cards.add(number)
        return file.read(self._limits)

    async def _read(self, number: int) -> bytes:
        return await asyncio.to_thread(self._files[number].read, self._limits)

    def _advance(self) -> None:
        self._done += 1
        self._progress(self._done, len(self._files))


@contextmanager
def _noting_errors(outcome: Outcome) -> Iterator[None]:
    try:
        yield
    except UserError as error:
        outcome.error = error.text
    except RecursionError:
        outcome.error = Text("transfer.too_nested")
