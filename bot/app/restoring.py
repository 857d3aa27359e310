"""Bringing a backup back, into whichever database the home names."""

import filecmp
import shutil
import sqlite3
import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path, PureWindowsPath

from bot.app import backups
from bot.app.backups import DATABASE_FILE, LIBRARY_FOLDERS, SETTINGS_HEADER
from bot.i18n import Text, UserError
from bot.settings.configuration import SETTINGS_FILE
from bot.settings.home import Home
from bot.storage import copying, engines, inspection, migrate, salvage
from bot.storage.database import open_engine
from bot.storage.engines import Engine
from bot.text.clean import one_line
from bot.text.files import read_text
from bot.text.yaml_tree import dump_mapping, parse_mapping

_SQLITE_HEADER = b"SQLite format 3\0"
_UNREADABLE = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, sqlite3.DatabaseError)
_NAMED_CONFLICTS = 5


@dataclass(frozen=True)
class Unpacked:
    folder: Path

    @property
    def database(self) -> Path:
        return self.folder / DATABASE_FILE

    @property
    def library(self) -> list[Path]:
        """Relative to a home."""
        found = (path for name in LIBRARY_FOLDERS for path in (self.folder / name).rglob("*"))
        return sorted(path.relative_to(self.folder) for path in found if path.is_file())


@contextmanager
def scratch(home: Home) -> Iterator[Unpacked]:
    home.data.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".", dir=home.data) as folder:
        yield Unpacked(Path(folder))


def unpack(source: Path, into: Unpacked) -> bool:
    """Takes a backup or a bare SQLite file, and brings its database up to date.

    Gives False if that database is damaged. All that could be read of it is then unpacked.
    """
    if not source.is_file():
        raise UserError("backup.no_such_file", file=source)
    with source.open("rb") as file:
        is_bare = file.read(len(_SQLITE_HEADER)) == _SQLITE_HEADER
    try:
        is_sound = True
        if is_bare:
            is_sound = copying.dump_file(source, into.database)
        else:
            _extract(source, into.folder)
        if not into.database.is_file():
            raise salvage.BeyondRepair
        is_sound = not salvage.mend(into.database) and is_sound
    except _UNREADABLE as error:
        raise UserError("backup.unreadable", file=source, reason=one_line(str(error))) from None
    except salvage.BeyondRepair:
        reason = Text("backup.no_database")
        raise UserError("backup.unreadable", file=source, reason=reason) from None
    with copying.editing(into.database) as connection:
        if not migrate.revision(connection):
            raise UserError("backup.unreadable", file=source, reason=Text("backup.no_database"))
        migrate.migrate(connection)
    return is_sound


def _extract(source: Path, folder: Path) -> None:
    with zipfile.ZipFile(source) as archive:
        members = [member for member in archive.infolist() if _belongs(member.filename)]
        if (size := sum(member.file_size for member in members)) > shutil.disk_usage(folder).free:
            raise UserError("backup.no_room", megabytes=size // 2**20)
        archive.extractall(folder, members)


def _belongs(name: str) -> bool:
    parts = PureWindowsPath(name).parts or ("",)  # It splits at either slash.
    in_library = parts[0] in LIBRARY_FOLDERS and len(parts) > 1 and ".." not in parts
    return in_library or name in (DATABASE_FILE, SETTINGS_FILE)


def restore(home: Home, backup: Unpacked, replace: bool) -> Iterator[Text]:
    """Says what it does. Nothing is lost: what it replaces is backed up first."""
    changed = [
        path
        for path in backup.library
        if (home.folder / path).exists()
        and not filecmp.cmp(home.folder / path, backup.folder / path, shallow=False)
    ]
    with open_engine(home.settings.database, home.folder) as engine:
        if inspection.is_in_use(engine):
            raise UserError("backup.in_use")
        if (file := engines.file_of(engine)) and inspection.is_damaged(file):
            if not replace:
                raise UserError("backup.would_replace", what=[Text("backup.damaged_database")])
            yield Text("backup.set_aside", file=_set_aside(file))
        if at_stake := _at_stake(engine, changed):
            if not replace:
                raise UserError("backup.would_replace", what=at_stake)
            path = backups.folder_of(home) / backups.new_name("before-restore")
            backups.write(home, engine, path)
            yield Text("backup.kept", file=path)
        with copying.editing(backup.database) as source, engine.begin() as target:
            migrate.migrate(target)
            copying.replace_rows(source, target)
    for path in backup.library:
        (home.folder / path).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(backup.folder / path, home.folder / path)
    if (settings := backup.folder / SETTINGS_FILE).exists():
        own = home.folder / SETTINGS_FILE
        path = home.data / f"restored-{copying.stamp()}.yaml" if own.exists() else own
        path.write_text(_settings_of(settings), "utf-8")
        yield Text(
            "backup.settings_in_force" if path == own else "backup.settings_aside", file=path
        )


def _settings_of(file: Path) -> str:
    """A backup without the header has quotes around every number, which would make it text."""
    text = read_text(file).text
    if text.startswith(SETTINGS_HEADER):
        return text
    return dump_mapping(parse_mapping(text), keep_quotes=False)


def _at_stake(engine: Engine, changed: list[Path]) -> list[object]:
    with engine.begin() as connection:
        is_used = migrate.revision(connection) and not inspection.is_empty(connection)
    named: list[object] = [Text("backup.the_database")] if is_used else []
    named += [one_line(path.as_posix()) for path in changed[:_NAMED_CONFLICTS]]
    more = len(changed) - _NAMED_CONFLICTS
    return [*named, Text("backup.more_files", count=more)] if more > 0 else named


def _set_aside(file: Path) -> Path:
    aside = file.with_name(f"damaged-{copying.stamp()}.db")
    for suffix in ("", "-wal", "-shm"):
        if (part := Path(f"{file}{suffix}")).exists():
            part.rename(f"{aside}{suffix}")
    return aside
