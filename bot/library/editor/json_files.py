"""The JSON beside a main file, which holds a preset, a file of scripts or a card's own scripts."""

import json
from collections.abc import Mapping
from pathlib import Path

from bot.i18n import UserError
from bot.library import documents, editing, presets, rewriting, script_sets
from bot.library.catalog import Library
from bot.library.editor.forms import Address
from bot.library.shelf import PRESET_FOLDER, SCRIPT_FOLDER
from bot.text.words import slug

_PLACES = {
    "preset": (PRESET_FOLDER, presets.MAIN_FILE, presets.DATA_FILE, presets.MAX_MIB),
    "regex": (SCRIPT_FOLDER, script_sets.MAIN_FILE, script_sets.DATA_FILE, script_sets.MAX_MIB),
}


def encoded(data: object) -> bytes:
    """Half a surrogate pair, which JavaScript allows, is written as its escape."""
    return json.dumps(data, ensure_ascii=False, indent=1).encode("utf-8", "backslashreplace")


def changed(
    library: Library, address: Address, main: Path, data: object, name: object = None
) -> dict[str, bytes]:
    """Gives the files of a preset or a set with this JSON and, if there is one, this new name."""
    kind, _, data_file, most_mib = _PLACES[address.kind]
    if len(content := encoded(data)) > most_mib * 2**20:
        raise UserError("file.too_large", mib=most_mib)
    folder = editing.own_folder(library, kind, address.id, main)
    files = {(folder / data_file).as_posix(): content}
    if name or not editing.is_own(library, main):
        fields, body = documents.read_source(main)
        fields |= {"id": address.id} | ({"name": name} if name else {})
        files[(folder / main.name).as_posix()] = rewriting.markdown_file(main, fields, body)
    return files


def created(
    library: Library, address: Address, name: str, data: object, reserved: frozenset[str]
) -> tuple[Address, dict[str, bytes]]:
    """Gives a new preset or set an id that hides no other, and is none of the `reserved`."""
    kind, main_file, data_file, _ = _PLACES[address.kind]
    taken = {*reserved, *library.names(address.kind)}
    key = editing.free_name(library.own.root / kind, slug(name) or address.kind, taken)
    return address._replace(id=key), {
        f"{kind}/{key}/{main_file}": documents.markdown({"name": name}, ""),
        f"{kind}/{key}/{data_file}": encoded(data),
    }


def update(fields: dict[str, object], changes: Mapping[str, object]) -> None:
    """None takes a field out."""
    for name, value in changes.items():
        if value is None:
            fields.pop(name, None)
        else:
            fields[name] = value
