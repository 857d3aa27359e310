"""Looking through a library a page at a time, without reading more of it than is shown."""

import asyncio
import os
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path
from typing import Generic, TypeVar

from bot.api import reading_rights
from bot.api.operations import Operations, check_choice
from bot.caching import cached, flat_size
from bot.i18n import Language, Text
from bot.library import editing, portrait, searching
from bot.library.catalog import Library
from bot.library.editor import finding, scripts
from bot.library.editor.forms import PARTS, Address, Kind, Part
from bot.library.editor.parts import has_all, words_of
from bot.library.persona import DEFAULT_ID, Persona, default_persona
from bot.library.slots import file_signature, load_head
from bot.library.world import World
from bot.play.read_only import ReadOnlyTable
from bot.text import tokens
from bot.text.clean import one_line
from bot.text.files import UnreadableFile
from bot.text.words import fold

T = TypeVar("T")

_MOST_PROBLEMS = 20
_MANY_ENTRIES = 500


@dataclass(frozen=True)
class Listing(Generic[T]):
    items: list[T]
    total: int  # Of all that match, on any page.


@dataclass(frozen=True)
class Asset:
    """Is a card, a world, a preset or a file of scripts, as a list shows it."""

    kind: Kind
    id: str
    name: str
    origin: str  # One of `server`, `home`, `bundled` and `built_in`.
    is_own: bool  # Otherwise the first edit makes a copy.
    hides_another: bool  # Removing it brings back the one that it stands in for.
    may_read: bool
    about: str = ""
    tags: tuple[str, ...] = ()
    tokens: int | None = None  # Of what is sent on every turn.
    portrait: str = ""  # Differs whenever the picture does. It is empty without one.
    parts: tuple[Part, ...] = ()  # The kinds of list that it has.
    greetings: int = 0
    is_broken: bool = False
    is_slow: bool = False  # It is a large book that has not been read yet, which takes seconds.


@dataclass(frozen=True)
class InLibrary(Operations):
    """Works on the server's library or, for the operator, on the one that all servers share."""

    _is_shared: bool = False

    def _library(self, table: ReadOnlyTable) -> Library:
        return table.services.library if self._is_shared else table.library

    async def _reading(self, address: Address, work: Callable[[Library], T]) -> T:
        """Does the work on a thread, for a moderator who may read what is at the address."""
        table = await self._for_slow_work()
        check_choice(address.kind, Kind)
        library = self._library(table)
        if address.id:
            reading_rights.check(table, [finding.main_file(library, address)])
        return await asyncio.to_thread(work, library)


class Shelves(InLibrary):
    async def browse(
        self, kind: Kind, search: str = "", own_only: bool = False, skip: int = 0, limit: int = 50
    ) -> Listing[Asset]:
        """Gives them by name. A search of cards also reads their texts, and ranks them."""
        table, language = await self._for_slow_work(), self._language
        check_choice(kind, Kind)
        library = self._library(table)

        def listed() -> Listing[Asset]:
            names = _names(library, kind, language)
            keys = sorted(names, key=lambda key: (names[key].casefold(), key))
            if own_only:
                keys = [key for key in keys if key in library.own.rack(kind).by_id]
            if kind == "persona" and search.strip():
                keys = _cards_matching(table, library, keys, search, language)
            elif words := words_of(search):
                keys = [key for key in keys if has_all(words, key, names[key])]
            shown = keys[skip : skip + limit]
            assets = [_asset(table, library, kind, key, names[key], language) for key in shown]
            return Listing(assets, len(keys))

        return await asyncio.to_thread(listed)

    async def names(self, kind: Kind) -> dict[str, str]:
        """Gives the name of each, by its id."""
        library = self._library(await self._for_slow_work())
        check_choice(kind, Kind)
        return _names(library, kind, self._language)

    async def asset(self, kind: Kind, asset_id: str) -> Asset:
        table, key, language = await self._for_slow_work(), fold(asset_id), self._language
        check_choice(kind, Kind)
        library = self._library(table)
        finding.main_file(library, Address(kind, key))
        name = _names(library, kind, language)[key]
        return await asyncio.to_thread(_asset, table, library, kind, key, name, language)

    async def problems(self, kind: Kind, asset_id: str) -> list[Text]:
        """Gives the first few errors and warnings of its files, as far as they have been read."""

        def found(library: Library) -> list[Text]:
            slot = library.slot(kind, asset_id)
            grave = [each for each in slot.problems if each.severity != "hint"] if slot else []
            return library.describe(grave[:_MOST_PROBLEMS])

        return await self._reading(Address(kind, asset_id), found)

    async def portrait(self, persona: str) -> bytes | None:
        """Gives a small WebP. Anyone may see it, as it is the persona's avatar in the channel."""
        async with self._as_anyone() as table:
            library = self._library(table)

        def made() -> bytes | None:
            card = library.persona(persona, self._language)
            file = _picture_of(card) if card else None
            return _thumbnail(str(file), file_signature(file)) if file else None

        return await asyncio.to_thread(made)


def _names(library: Library, kind: Kind, language: Language) -> dict[str, str]:
    built_in = {DEFAULT_ID: default_persona(language).name} if kind == "persona" else {}
    return built_in | library.names(kind)


def _cards_matching(
    table: ReadOnlyTable, library: Library, keys: Sequence[str], search: str, language: Language
) -> list[str]:
    cards = filter(None, (library.persona(key, language) for key in keys))
    found = searching.matches(cards, search, lambda c: reading_rights.may_read(table, [c.file]))
    return [fold(card.id) for card, _ in found]


def _asset(
    table: ReadOnlyTable, library: Library, kind: Kind, key: str, name: str, language: Language
) -> Asset:
    """A world's entries, a preset's prompts and a file's scripts are not read."""
    file = slot.path if (slot := library.slot(kind, key)) else None
    is_own = bool(file and editing.is_own(library, file))
    asset = Asset(
        kind,
        key,
        name,
        library.origin(file),
        is_own,
        is_own and (library.hides_another(kind, key) or (kind, key) == ("persona", DEFAULT_ID)),
        reading_rights.may_read(table, [file]),
        parts=PARTS[kind],
    )
    if kind == "persona":
        card = library.persona(key, language)
        return _with_card(asset, card) if card else replace(asset, is_broken=True, parts=())
    if kind == "world" and file and asset.may_read:
        with suppress(UnreadableFile):
            head = load_head(file, [])
            about = one_line((head.description or head.core)[:400], 160)
            return replace(
                asset, about=about, is_slow=not (slot and slot.loaded) and _is_large(head)
            )
        return replace(asset, is_broken=True)
    return asset


def _is_large(world: World) -> bool:
    with suppress(OSError), os.scandir(world.entry_root or world.file.parent) as files:
        return any(islice(files, _MANY_ENTRIES, None))
    return False


def _with_card(asset: Asset, card: Persona) -> Asset:
    sent = (card.description, card.prompt, card.personality, card.scenario, *card.traits)
    orders = (card.system_prompt, card.post_history, card.depth_prompt.text)
    about = card.description or (card.notes or card.prompt if asset.may_read else "")
    picture = _picture_of(card)
    return replace(
        asset,
        about=one_line(about[:400].replace("{{char}}", card.name), 160),
        tags=card.tags,
        tokens=sum(map(tokens.estimate, (*sent, *orders))),
        portrait=f"{hash(file_signature(picture)) % 2**32:x}" if picture else "",
        parts=asset.parts if scripts.has_own_scripts(card) else (),
        greetings=len(card.greetings),
    )


def _picture_of(card: Persona) -> Path | None:
    """A web address is never fetched."""
    return Path(card.avatar) if card.avatar and "://" not in card.avatar else None


@cached(8, flat_size)
def _thumbnail(file: str, signature: tuple[int, ...]) -> bytes | None:
    return portrait.thumbnail(Path(file))
