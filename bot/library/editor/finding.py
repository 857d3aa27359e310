"""From an address to the form or the list that it names. All of this reads files."""

from collections.abc import Iterable
from pathlib import Path

from bot.i18n import Language
from bot.library.cards import load_card
from bot.library.catalog import Library
from bot.library.editor import cards, presets, scripts, worlds
from bot.library.editor.entries import Entries
from bot.library.editor.forms import PARTS, Address, Editable, Gone
from bot.library.editor.parts import Parts
from bot.library.persona import DEFAULT_ID, Persona, default_persona
from bot.library.slots import load_head
from bot.library.world import World
from bot.text.words import fold


def main_file(library: Library, address: Address) -> Path | None:
    """Gives None for the built-in narrator. Raises Gone."""
    if slot := library.slot(address.kind, address.id):
        return slot.path
    if (address.kind, fold(address.id)) != ("persona", DEFAULT_ID):
        raise Gone("editor.gone")
    return None


def card(library: Library, card_id: str, language: Language) -> Persona:
    """Reads the file itself, which may have been edited by hand a moment ago."""
    file = main_file(library, Address("persona", card_id))
    return load_card(file, []) if file else default_persona(language)


def world(library: Library, world_id: str) -> World:
    """Raises the reason if it does not load."""
    return library.world(world_id) or load_head(_file(library, Address("world", world_id)), [])


def editable(
    library: Library,
    address: Address,
    language: Language,
    typed: Iterable[str],
    reserved: frozenset[str],
) -> Editable:
    """A new preset does not get one of the `reserved` words for its id."""
    if address.part:
        return parts(library, address, language).editable(address.key)
    match address.kind, address.id:
        case "persona", "":
            return cards.NewCard(library)
        case "world", "":
            return worlds.NewWorld(library)
        case "preset", "":
            return presets.NewPreset(library, reserved)
        case "regex", "":
            return scripts.NewScriptSet(library)
        case "persona", card_id:
            return cards.Card(library, card(library, card_id, language), typed)
        case "world", _:
            return worlds.WorldHead(library, load_head(_file(library, address), []))
        case "preset", _:
            return presets.PresetHead(library, _file(library, address))
    return scripts.ScriptSetHead(library, _file(library, address))


def parts(library: Library, address: Address, language: Language) -> Parts:
    if address.part not in PARTS[address.kind]:
        raise Gone("editor.gone")
    if address.kind == "persona":
        return scripts.of_card(library, address, card(library, address.id, language))
    if address.kind == "world":
        return Entries(library, world(library, address.id))
    file = _file(library, address)
    if address.part == "prompt":
        return presets.Prompts(library, address, file)
    return (scripts.of_preset if address.kind == "preset" else scripts.of_set)(
        library, address, file
    )


def _file(library: Library, address: Address) -> Path:
    if not (file := main_file(library, address)):
        raise Gone("editor.gone")
    return file
