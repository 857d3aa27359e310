"""Where a library's new files go."""

import asyncio
import shutil
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Protocol

from bot.i18n import UserError

Files = Mapping[str, bytes]  # By relative path, with `/`. Always ours, never a stranger's.


class Store(Protocol):
    async def save(self, files: Files) -> None:
        """Raises UserError if they cannot be kept. The caller reloads the library."""

    async def remove(self, folder: str) -> None: ...

    async def discard(self, names: Collection[str]) -> None:
        """Removes single files."""


class Folder:
    def __init__(self, root: Path) -> None:
        self.root = root

    async def save(self, files: Files) -> None:
        await asyncio.to_thread(self.write, files)

    async def remove(self, folder: str) -> None:
        await asyncio.to_thread(shutil.rmtree, self.root / folder, ignore_errors=True)

    async def discard(self, names: Collection[str]) -> None:
        def unlink() -> None:
            for name in names:
                (self.root / name).unlink(missing_ok=True)

        try:
            await asyncio.to_thread(unlink)
        except OSError as error:
            raise UserError("library.cannot_write", reason=error.strerror) from error

    def write(self, files: Files) -> None:
        """A new asset's folder appears whole or not at all, and so does each changed file."""
        drafts = {
            asset: self.root / asset.replace("/", "/.new-")
            for asset in asset_folders(files)
            if not (self.root / asset).exists()
        }
        try:
            for draft in drafts.values():
                shutil.rmtree(draft, ignore_errors=True)
            for name, data in files.items():
                kind, asset, *rest = name.split("/", 2)
                if folder := drafts.get(f"{kind}/{asset}"):
                    _write(folder.joinpath(*rest), data)
                else:
                    path = self.root / name
                    _write(path.with_name(f".{path.name}"), data).replace(path)
            for asset in sorted(drafts, reverse=True):  # A card's world comes before her.
                drafts[asset].rename(self.root / asset)
        except OSError as error:
            raise UserError("library.cannot_write", reason=error.strerror) from error


def asset_folders(files: Files) -> set[str]:
    """A card in YAML has no folder of its own."""
    return {"/".join(name.split("/")[:2]) for name in files if name.count("/") > 1}


def _write(path: Path, data: bytes) -> Path:
    try:
        path.write_bytes(data)
    except FileNotFoundError:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data)
    return path
