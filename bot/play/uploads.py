"""A server's own library. It lives in the database, and is read through a copy on disk."""

import asyncio
import contextlib
from collections.abc import Collection
from pathlib import Path

from bot.chat import Place
from bot.i18n import UserError
from bot.library.catalog import Library
from bot.library.store import Files, Folder, asset_folders
from bot.metering.quota import OPERATORS_OWN
from bot.storage import assets
from bot.storage.database import Database, StorageError, Transaction
from bot.story.hashing import digest

MAX_FILES = 200_000
MAX_MIB = 1024
_PRIVATE_SHARE = 4  # Anyone can open a private chat, so it has a quarter of each.
_BATCH_FILES, _BATCH_BYTES = 200, 2**20
_PAGE_BYTES = 8 * 2**20


def library_at(operators: Library, database: Database, place: Place) -> Library:
    is_a_strangers = place.private and place.server != OPERATORS_OWN
    return library_of(operators, database, place.server, _PRIVATE_SHARE if is_a_strangers else 1)


def library_of(operators: Library, database: Database, server: str, share: int = 1) -> Library:
    """Empty until its store has been opened."""
    if (library := operators.servers.get(server)) is None:
        root = operators.own.root / "data" / "cache" / "libraries" / digest(server)[:16]
        library = Library(root, operators, Uploads(database, server, root, share))
        operators.servers[server] = library
    return library


async def fetch(library: Library) -> None:
    if isinstance(library.store, Uploads):
        await library.store.open(library)


async def changed_elsewhere(library: Library) -> None:
    """Another process of this home has saved files, or has tried to."""
    if isinstance(library.store, Uploads):
        library.store.close()
        with contextlib.suppress(StorageError):  # Then the next use opens it.
            await library.store.open(library)
    await asyncio.to_thread(library.reload, own_only=True)


class Uploads:
    def __init__(self, database: Database, server: str, root: Path, share: int = 1) -> None:
        """Its limits are a server's, divided by `share`."""
        self._share = share
        self._database = database
        self._server = server
        self._copy = Folder(root)
        self._stamp = root / ".version"
        self._lock = asyncio.Lock()
        self._opened = False
        self._size: tuple[int, int] | None = None

    async def open(self, library: Library) -> None:
        """Makes the copy anew, unless it is of the database's version."""
        async with self._lock:
            if not self._opened:
                if version := await self._database.run(self._sound_version):
                    if version != self._copied_version():
                        await self._copy_all(version)
                    await asyncio.to_thread(library.reload, own_only=True)
                self._opened = True

    def close(self) -> None:
        self._opened, self._size = False, None

    async def save(self, files: Files) -> None:
        async with self._lock:
            size = await self._size_with(files)
            await self._level()
            version = await self._store(files)
            self._size = size
            await self._copy.save(files)
            self._stamp.write_text(version)

    async def remove(self, folder: str) -> None:
        async with self._lock:
            await self._level()
            version = await self._database.run(assets.remove, self._server, folder)
            self._size = None
            await self._copy.remove(folder)
            self._stamp.write_text(version)

    async def discard(self, names: Collection[str]) -> None:
        async with self._lock:
            await self._level()
            version = await self._database.run(assets.discard, self._server, names)
            self._size = None
            await self._copy.discard(names)
            self._stamp.write_text(version)

    async def _size_with(self, files: Files) -> tuple[int, int]:
        """A file that replaces another is counted twice, so a refusal is made on a fresh count."""
        was_known = self._size is not None
        count, size = self._size or await self._database.run(assets.size, self._server)
        count, size = count + len(files), size + sum(map(len, files.values()))
        most_files, most_mib = MAX_FILES // self._share, MAX_MIB // self._share
        if count <= most_files and size <= most_mib * 2**20:
            return count, size
        self._size = None
        if was_known:
            return await self._size_with(files)
        raise UserError("library.server_full", files=most_files, mib=most_mib)

    async def _level(self) -> None:
        """Before a write: a copy that has missed an earlier one must not be stamped as current."""
        if (version := await self._database.run(assets.version, self._server)) == "":
            await self._copy.remove("")  # Left by another database.
        elif version != self._copied_version():
            await self._copy_all(version)

    async def _store(self, files: Files) -> str:
        """A large book goes in batches, so that turns need not wait for the database."""
        database, (*earlier, last) = self._database, _batches(files)
        if not earlier:
            return await database.run(assets.save, self._server, last)
        await database.run(assets.begin, self._server, asset_folders(files))
        for batch in earlier:
            await database.politely(assets.put, self._server, batch)
        return await database.run(assets.finish, self._server, last)

    def _sound_version(self, connection: Transaction) -> str:
        assets.drop_unfinished(connection, self._server)
        return assets.version(connection, self._server)

    def _copied_version(self) -> str:
        with contextlib.suppress(OSError, ValueError):
            return self._stamp.read_text()
        return ""

    async def _copy_all(self, version: str) -> None:
        await self._copy.remove("")
        last = ""
        while files := await self._database.run(assets.page, self._server, last, _PAGE_BYTES):
            await self._copy.save(files)
            last = list(files)[-1]
        self._copy.root.mkdir(parents=True, exist_ok=True)
        self._stamp.write_text(version)


def _batches(files: Files) -> list[dict[str, bytes]]:
    batches: list[dict[str, bytes]] = [{}]
    size = 0
    for path, data in files.items():
        if len(batches[-1]) >= _BATCH_FILES or size >= _BATCH_BYTES:
            batches.append({})
            size = 0
        batches[-1][path], size = data, size + len(data)
    return batches
