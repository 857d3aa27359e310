"""Making backups: one zip with the database as a SQLite file, the library and the settings."""

import asyncio
import logging
import shutil
import tempfile
import time
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import yaml

from bot.library.shelf import PERSONA_FOLDERS, SKILL_FOLDER, WORLD_FOLDER
from bot.play.stage import Stage
from bot.settings.configuration import SETTINGS_FILE
from bot.settings.home import Home, read_settings
from bot.storage import copying
from bot.storage.engines import Engine
from bot.text.words import fold_key

log = logging.getLogger(__name__)

DATABASE_FILE = "talekeep.db"
LIBRARY_FOLDERS = (*PERSONA_FOLDERS, SKILL_FOLDER, WORLD_FOLDER)
_SCHEDULED = "scheduled"
_ABANDONED_SECONDS = 6 * 3600


def folder_of(home: Home) -> Path:
    return home.folder / Path(home.settings.backup.folder).expanduser()


def new_name(kind: str) -> str:
    return f"{kind}-{copying.stamp()}.zip"


async def make(home: Home, engine: Engine, path: Path) -> None:
    """Backs up from inside a running bot, without holding up play."""
    with _making(path) as (partial, database):
        await copying.dump_live(engine, database)
        await asyncio.to_thread(_pack, home, database, partial)


def write(home: Home, engine: Engine, path: Path) -> None:
    """Backs up from a process that has nothing else to do. Another may be playing meanwhile."""
    with _making(path) as (partial, database):
        copying.dump(engine, database)
        _pack(home, database, partial)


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
    kept = {key: node.plain() for key, node in nodes if not fold_key(key).startswith("database")}
    return home.redacted(yaml.safe_dump(kept, allow_unicode=True, sort_keys=False)) if kept else ""


def _files_in(folder: Path, barred: set[Path]) -> Iterator[Path]:
    """Follows links, but not in circles. Hidden files, such as `.env` and `.git`, stay out."""
    if folder.is_dir() and folder.resolve() not in barred:
        for path in sorted(folder.iterdir()):
            if not path.name.startswith("."):
                yield from (
                    [path] if path.is_file() else _files_in(path, barred | {folder.resolve()})
                )


def scheduled(home: Home) -> list[Path]:
    """Oldest first."""
    return sorted(folder_of(home).glob(f"{_SCHEDULED}-*.zip"))


def _sweep(folder: Path) -> None:
    """Removes what a kill left of a backup in the making."""
    for path in folder.glob(f".{_SCHEDULED}-*.partial*"):
        if path.stat().st_mtime < time.time() - _ABANDONED_SECONDS:
            (shutil.rmtree if path.is_dir() else Path.unlink)(path)


def schedule(home: Home, stage: Stage) -> None:
    async def back_up() -> None:
        path = folder_of(home) / new_name(_SCHEDULED)
        await asyncio.to_thread(_sweep, path.parent)
        await make(home, stage.services.database.engine, path)
        for old in scheduled(home)[: -home.settings.backup.keep]:
            old.unlink()
        log.info("Backed up to %s", path)

    if hours := home.settings.backup.every_hours:
        stage.scheduler.every("backup", hours * 3600, back_up, catch_up=True)
