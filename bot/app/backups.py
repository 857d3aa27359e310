"""Making backups: one zip with the database as a SQLite file, the library and the settings."""

import asyncio
import logging
import os
import re
import shutil
import tempfile
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from bot import clock
from bot.i18n import Text, UserError
from bot.library.shelf import FOLDERS
from bot.play.stage import Stage
from bot.settings.configuration import SETTINGS_FILE
from bot.settings.home import Home, load_home, read_settings
from bot.storage import copying
from bot.storage.engines import Engine
from bot.text.words import fold_key
from bot.text.yaml_tree import dump_mapping

log = logging.getLogger(__name__)

DATABASE_FILE = "talekeep.db"
LIBRARY_FOLDERS = FOLDERS
SETTINGS_HEADER = "# From a Talekeep backup.\n"
BY_HAND, _SCHEDULED, _SALVAGED = "talekeep", "scheduled", "salvaged"
_NAME = re.compile(rf"({BY_HAND}|{_SCHEDULED}|{_SALVAGED})-[0-9-]+\.zip")
_ABANDONED_SECONDS = 6 * 3600


def folder_of(home: Home) -> Path:
    return home.folder / Path(home.settings.backup.folder).expanduser()


def new_name(kind: str) -> str:
    return f"{kind}-{copying.stamp()}.zip"


async def make(home: Home, engine: Engine, path: Path) -> bool:
    """Backs up from inside a running bot, without holding up play.

    Gives False if the database's file is damaged. The backup then holds all that could be read.
    """
    with _making(path) as (partial, database):
        is_sound = await copying.dump_live(engine, database)
        await asyncio.to_thread(_pack, home, database, partial)
    return is_sound


def write(home: Home, engine: Engine, path: Path) -> bool:
    """Does as `make`, in a process that has nothing else to do. Another may be playing."""
    with _making(path) as (partial, database):
        is_sound = copying.dump(engine, database)
        _pack(home, database, partial)
    return is_sound


@contextmanager
def _making(path: Path) -> Iterator[tuple[Path, Path]]:
    """Gives the zip to write, and a place for the database's copy."""
    with (
        copying.whole_or_absent(path) as partial,
        # Beside the backup, since the system's temporary folder is often small.
        tempfile.TemporaryDirectory(prefix=partial.name, dir=path.parent) as scratch,
    ):
        yield partial, Path(scratch, DATABASE_FILE)


def _pack(home: Home, database: Path, path: Path) -> None:
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
        archive.write(database, DATABASE_FILE)
        if settings := _portable_settings(home):
            archive.writestr(SETTINGS_FILE, settings)
        for name in LIBRARY_FOLDERS:
            for file in _files_in(home.folder / name, {path.parent.resolve()}):
                archive.write(file, file.relative_to(home.folder))


def _portable_settings(home: Home) -> str:
    """Without the database's address: it may hold a password, and it is the new home's affair."""
    nodes = read_settings(home.folder).items()
    kept = {key: node for key, node in nodes if not fold_key(key).startswith("database")}
    text = home.redacted(SETTINGS_HEADER + dump_mapping(kept)) if kept else ""
    with suppress(UserError):  # A password may have been saved since the bot started.
        text = load_home(home.folder).redacted(text)
    return text


def _files_in(folder: Path, barred: set[Path]) -> Iterator[Path]:
    """Follows links, but not in circles. Hidden files, such as `.env` and `.git`, stay out."""
    if folder.is_dir() and folder.resolve() not in barred:
        for path in sorted(folder.iterdir()):
            if not path.name.startswith("."):
                yield from (
                    [path] if path.is_file() else _files_in(path, barred | {folder.resolve()})
                )


def scheduled(home: Home, kind: str = _SCHEDULED) -> list[Path]:
    """Oldest first. Those made by a clock that was ahead count as older than all the others."""
    present = new_name(kind)
    found = folder_of(home).glob(f"{kind}-*.zip")
    return sorted(found, key=lambda path: (path.name <= present, path.name))


def every_one(home: Home) -> Iterator[tuple[str, Path, os.stat_result]]:
    """Gives those in the folder that have one of our names, each with its kind."""
    for path in folder_of(home).glob("*.zip"):
        if named := _NAME.fullmatch(path.name):
            with suppress(FileNotFoundError):  # The schedule has just removed it.
                yield named[1], path, path.stat()


def _sweep(folder: Path) -> None:
    """Removes what a kill left of a backup in the making."""
    for path in folder.glob(f".{_SCHEDULED}-*.partial*"):
        if path.stat().st_mtime < clock.now() / 1000 - _ABANDONED_SECONDS:
            (shutil.rmtree if path.is_dir() else Path.unlink)(path)


def schedule(home: Home, stage: Stage) -> None:
    async def back_up() -> None:
        path = folder_of(home) / new_name(_SCHEDULED)
        await asyncio.to_thread(_sweep, path.parent)
        kind = _SCHEDULED
        if not await make(home, stage.services.database.engine, path):
            kind = _SALVAGED  # So that it never takes the place of a sound one.
            path = path.rename(path.with_name(new_name(kind)))
            log.error("%s", Text("backup.salvaged").render(home.settings.language))
        older = [other for other in scheduled(home, kind) if other != path]
        for old in [*older, path][: -home.settings.backup.keep]:
            old.unlink()
        log.info("Backed up to %s", path)

    if hours := home.settings.backup.every_hours:
        stage.scheduler.every("backup", hours * 3600, back_up, catch_up=True)
