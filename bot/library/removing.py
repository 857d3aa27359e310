"""Taking one of a library's own things out of it."""

from collections.abc import Iterable
from pathlib import Path
from typing import get_args

from bot.i18n import UserError
from bot.library.catalog import Library
from bot.library.shelf import Kind, Shelf
from bot.text.clean import one_line
from bot.text.words import fold


def own_files(own: Shelf, asset_id: str, kind: Kind | None = None) -> dict[str, Path]:
    """Gives its main file, and that of the book that came with a card, by id."""
    key, kinds = fold(asset_id), [kind] if kind else get_args(Kind)
    if not (found := next((each for each in kinds if key in own.rack(each).by_id), None)):
        raise UserError("tavern.not_own", id=one_line(asset_id, 60))
    slot, book_id = own.rack(found).by_id[key], f"{key}-lore"
    card = slot.get() if found == "persona" else None
    if card and book_id in card.worlds and (book := own.worlds.by_id.get(book_id)):
        return {key: slot.path, book_id: book.path}
    return {key: slot.path}


async def remove(library: Library, main_files: Iterable[Path]) -> None:
    """A card in YAML shares its folder with others, so it goes alone."""
    for file in (each.relative_to(library.own.root) for each in main_files):
        if len(file.parts) > 2:
            await library.store.remove(file.parent.as_posix())
        else:
            await library.store.discard([file.as_posix()])
