"""Copying the bundled examples into a library, to be edited there."""

import shutil
from pathlib import Path

from bot.i18n import UserError
from bot.library import editing
from bot.library.catalog import Library, bundled_root
from bot.library.persona import Persona
from bot.library.world import World


def copy_examples(library: Library) -> list[str]:
    """Into the home, comments and all. An id or a file that it already has is left alone."""
    copied = []
    for asset in _examples(library):
        assert asset.file
        main = asset.file.parent if asset.file.suffix == ".md" else asset.file
        try:
            if _copy(main, library.own.root):
                copied.append(library.location(main))
                if isinstance(asset, Persona) and asset.avatar:
                    _copy(Path(asset.avatar), library.own.root)
        except OSError as error:
            raise UserError("library.cannot_copy", reason=error.strerror) from error
    library.reload()
    return copied


def example_files(library: Library) -> dict[str, bytes]:
    """For a server's own library."""
    files: dict[str, bytes] = {}
    for asset in _examples(library):
        if isinstance(asset, World):
            files |= editing.own_copy(library, asset)
        else:
            files |= editing.edit_card(library, asset, "name", asset.name)
    return files


def _examples(library: Library) -> list[Persona | World]:
    """Those that nothing overrides."""
    cards = [card for card in library.cards() if library.origin(card.file) == "bundled"]
    ids = (key for key, file in library.world_files().items() if library.origin(file) == "bundled")
    return [*cards, *filter(None, map(library.world, ids))]


def _copy(source: Path, home: Path) -> bool:
    target = home / source.relative_to(bundled_root())
    if target.exists():
        return False
    target.parent.mkdir(parents=True, exist_ok=True)
    if source.is_dir():
        shutil.copytree(source, target, copy_function=shutil.copyfile)
    else:
        shutil.copyfile(source, target)
    return True
