"""The files of a new persona or world, under an id that hides nothing else."""

from collections.abc import Mapping

from bot.i18n import UserError
from bot.library import documents, sections
from bot.library.cards import MAX_NAME
from bot.library.catalog import Library
from bot.library.editing import free_name
from bot.library.fields import split_list
from bot.library.persona import DEFAULT_ID
from bot.library.store import Files
from bot.text.clean import one_line
from bot.text.words import fold, slug

CARD_FIELDS = ("description", "prompt", "greeting", "nicknames")
MAX_CHARACTERS = 100_000


def card(library: Library, name: str, given: Mapping[str, str]) -> tuple[str, Files]:
    """Gives its id, and its files."""
    if not given.keys() <= set(CARD_FIELDS):
        raise UserError("tavern.no_field", fields=CARD_FIELDS)
    name = _checked(name, *given.values())
    cards = library.cards()
    for other in cards:  # A repeated command must not leave two who answer to one name.
        if fold(other.name) == fold(name):
            raise UserError("create.taken", name=other.name, id=other.id)
    key = _free_id(library, "personas", slug(name) or "persona", {fold(c.id) for c in cards})
    return key, card_files(library, key, name, given)


def card_files(library: Library, key: str, name: str, given: Mapping[str, str]) -> Files:
    """Takes an id that no card has."""
    folder = free_name(library.own.root / "personas", slug(key, MAX_NAME), ())
    fields = {
        "id": None if folder == key else key,
        "name": name,
        "nicknames": split_list(given.get("nicknames", "")) or None,
        "description": given.get("description") or None,
    }
    body = sections.join((part, given.get(part, "")) for part in ("prompt", "greeting"))
    return {f"personas/{folder}/CHARACTER.md": documents.markdown(fields, body)}


def world(library: Library, name: str, core: str) -> tuple[str, Files]:
    """Gives its id, and its files."""
    name = _checked(name, core)
    if slug(name) in library.world_files():
        raise UserError("create.taken", name=name, id=slug(name))
    key = _free_id(library, "worlds", slug(name) or "world", {fold(c.id) for c in library.cards()})
    return key, {f"worlds/{key}/WORLD.md": documents.markdown({"name": name}, core)}


def _checked(name: str, *texts: str) -> str:
    if not name.strip() or len(name.strip()) > MAX_NAME:
        raise UserError("create.bad_name", most=MAX_NAME)
    if sum(map(len, texts)) > MAX_CHARACTERS:
        raise UserError("create.too_long", most=MAX_CHARACTERS)
    return one_line(name, MAX_NAME)


def _free_id(library: Library, kind: str, wanted: str, card_ids: set[str]) -> str:
    """Commands take either kind by its id, so a persona and a world do not get the same one."""
    taken = {DEFAULT_ID, *card_ids, *library.own.personas.by_id, *library.world_files()}
    return free_name(library.own.root / kind, wanted, taken)
