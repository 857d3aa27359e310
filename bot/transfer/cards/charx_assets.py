"""Which of a CHARX's files are the character's portrait, and which are expressions and stickers."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import PurePosixPath
from typing import IO, Any

from bot.i18n import UserError
from bot.library import card_pictures
from bot.media import pictures

_EMBEDDED = re.compile(r"^(?:embedd?ed://|__asset:)")
_SCENERY = ("icon", "user_icon", "background")
_UNLISTED_FOLDERS = {"emotion", "emotions", "expressions", "sprites", "stickers"}
_MOST_READ = 128 * 2**20


def icons(card: dict[str, Any]) -> list[str]:
    """Gives the files that may be the portrait, the one named `main` first."""
    found = [(name != "main", file) for kind, name, file in _listed(card) if kind == "icon"]
    return [file for _, file in sorted(found, key=lambda each: each[0])]


def expressions(
    card: dict[str, Any], files: list[str], opened: Callable[[str], IO[bytes]]
) -> tuple[dict[str, bytes], list[str]]:
    """Gives small copies under file names of our own, and the files that are left out."""
    paths = {file: PurePosixPath(file) for file in files}
    names = {file: p.stem for file, p in paths.items() if _UNLISTED_FOLDERS.intersection(p.parts)}
    names |= {file: "" if kind in _SCENERY else name for kind, name, file in _listed(card)}
    kept, skipped, taken, room = dict[str, bytes](), [], Counter[str](), _MOST_READ
    for file, path in paths.items():
        name = card_pictures.name_of(names.get(file, ""))
        is_wanted = name not in ("", *_SCENERY) and path.suffix.lower() in card_pictures.SUFFIXES
        if not (is_wanted and room > 0 and taken.total() < card_pictures.MOST):
            skipped.append(file)
            continue
        taken[name] += 1
        try:
            with opened(file) as stream:
                room -= len(data := stream.read(pictures.MAX_MIB * 2**20))
            small = pictures.for_sticker(data)
        except UserError:
            skipped.append(file)
        else:  # The number also keeps a name such as `con` from being a device's on Windows.
            kept[f"{name}-{taken[name]}.{small.media_type.partition('/')[2]}"] = small.data
    return kept, skipped


def _listed(card: dict[str, Any]) -> Iterator[tuple[str, str, str]]:
    """Gives each asset's type, name and file."""
    assets = card["data"].get("assets") if isinstance(card.get("data"), dict) else None
    for item in assets if isinstance(assets, list) else ():
        if isinstance(item, dict):
            file = _EMBEDDED.sub("", str(item.get("uri")))
            yield str(item.get("type")), str(item.get("name") or ""), file
