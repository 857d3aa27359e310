"""Reloading the library when its files change."""

import asyncio
import logging
from contextlib import aclosing, suppress
from pathlib import Path

from watchfiles import awatch

from bot.i18n import Language
from bot.library.catalog import Library

log = logging.getLogger(__name__)

_LOOK_FOR_FOLDERS_SECONDS = 1


async def keep_fresh(library: Library, language: Language) -> None:
    """Until cancelled. The home itself is not watched: the database changes all the time."""
    reloader = _Reloader(library, language)
    polling = False
    while True:
        folders = _folders(library)
        try:
            await (
                reloader.follow(folders, polling)
                if folders
                else asyncio.sleep(_LOOK_FOR_FOLDERS_SECONDS)
            )
        except (OSError, RuntimeError) as error:  # Out of watches, or a folder has just gone.
            log.warning("Library files will be polled, as they cannot be watched: %s", error)
            polling = True
            await asyncio.sleep(_LOOK_FOR_FOLDERS_SECONDS)
        if folders and not _folders(library):
            await reloader.reload()


def _folders(library: Library) -> dict[Path, int]:
    """With their inodes, so that a folder replaced whole is watched anew."""
    found = {}
    for folder in library.own.folders:
        with suppress(OSError):  # It may go at any moment.
            if folder.is_dir():
                found[folder] = folder.stat().st_ino
    return found


class _Reloader:
    def __init__(self, library: Library, language: Language) -> None:
        self._library = library
        self._language = language
        self._reported: set[str] = set()

    async def follow(self, folders: dict[Path, int], polling: bool) -> None:
        """Until the set of folders changes."""
        changes = awatch(
            *folders,
            rust_timeout=_LOOK_FOR_FOLDERS_SECONDS * 1000,
            yield_on_timeout=True,
            force_polling=polling or None,
        )
        missed_some = True  # Between the last scan and the start of this watch.
        async with aclosing(changes):
            async for changed in changes:
                if changed or missed_some:
                    await self.reload()
                missed_some = False
                if _folders(self._library) != folders:
                    return

    async def reload(self) -> None:
        await asyncio.to_thread(self._library.reload)
        problems = await asyncio.to_thread(self._library.problems, every_world=False)
        serious = [problem for problem in problems if problem.severity != "hint"]
        lines = [text.render(self._language) for text in self._library.describe(serious)]
        for line in lines:
            if line not in self._reported:
                log.warning("%s", line)
        self._reported = set(lines)
