"""A card's own expressions and stickers: where they lie, and what each is called."""

import re
from collections.abc import Iterable
from itertools import islice
from pathlib import Path

from bot.library import documents, portrait
from bot.library.fields import Fields
from bot.text.clean import one_line
from bot.text.words import fold

FOLDER = "pictures"
MOST = 200
SUFFIXES = (".png", ".jpg", ".jpeg", ".gif", ".webp")
_USUAL_FOLDERS = (FOLDER, "expressions", "sprites", "stickers")
_LONGEST_NAME = 40
# As in SillyTavern, `joy-2.png` and `joy.soft.png` are further pictures of `joy`.
_VARIANT = re.compile(r"(?:-\d+| ?\(\d+\)|\..*)\Z")
_NOT_IN_A_NAME = re.compile(r"[^\w-]+")

Pictures = tuple[tuple[str, Path], ...]  # Each with its name, which several may share.


def folders_of(card: Path, fields: Fields) -> list[Path]:
    """A card in YAML shares its folder with others, and so has one that is named after it."""
    if named := fields.text("pictures"):
        return list(filter(None, [documents.inside(card.parent, fields, "pictures", named)]))
    usual = _USUAL_FOLDERS if card.suffix.lower() == ".md" else (fold(card.stem),)
    beside = (card.parent / name for name in dict.fromkeys((*usual, card.stem)))
    return [path for path in beside if path.is_dir() and not path.is_symlink()]


def listed(folders: Iterable[Path], fields: Fields) -> Pictures:
    files = (file for folder in folders for file in documents.files_below(folder, *SUFFIXES))
    found = []
    for file in islice(files, MOST):
        if not portrait.is_image(file):
            fields.report("warning", "pictures", "media.bad_sticker", file=one_line(file.name, 60))
        elif name := name_of(file.stem):
            found.append((name, file))
    return tuple(found)


def name_of(written: str) -> str:
    """Gives one spelling for a file's stem and for whatever a model makes of it."""
    bare = _VARIANT.sub("", fold(written[:200]).strip()).removeprefix("expression_")
    return _NOT_IN_A_NAME.sub("_", bare).strip("_")[:_LONGEST_NAME]
