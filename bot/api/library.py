"""A server's personas and worlds: finding, making, editing, importing and exporting them."""

import asyncio
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager
from dataclasses import dataclass
from pathlib import Path

from bot.api import reading_rights
from bot.api.operations import Operations, check_choice
from bot.api.story import fitted
from bot.chat import File, Upload
from bot.i18n import Language, NotAllowed, Text, UserError
from bot.library import catalog, creating, editing, portrait, removing, searching, world_settings
from bot.library.examples import copy_examples, example_files
from bot.library.fields import split_list
from bot.library.persona import Persona
from bot.library.validate import Report, validate
from bot.library.world import World
from bot.play.read_only import ReadOnlyTable
from bot.text.words import fold, parse_flag, suggestion
from bot.transfer import jobs, unpacking
from bot.transfer.assets import AssetFormat, export_asset, kind_of
from bot.transfer.batch import OnProgress
from bot.transfer.outcome import Outcome
from bot.transfer.unpacking import Received

_PICTURE_MIB = 32


@dataclass(frozen=True)
class ListedPersona:
    id: str
    name: str
    description: str
    tags: tuple[str, ...]
    nicknames: tuple[str, ...] = ()
    is_secret: bool = False  # That it matches the search, since it does so in its private text.


@dataclass(frozen=True)
class Origin:
    kind: str  # One of `persona`, `world`, `preset`, `player` and `regex`.
    id: str
    shelf: str  # Whose library has it.
    file: str


@dataclass(frozen=True)
class Reloaded:
    personas: int
    worlds: int
    errors: list[Text]


class Library(Operations):
    """A server reads the operator's library beside its own, and an edit makes its own copy."""

    async def personas(self, search: str = "") -> list[ListedPersona]:
        """Gives those that have every word of the search, with the closest matches first.

        Anyone may search ids, names, tags and descriptions. The rest of a card may hold its
        secrets, so it is searched only for a moderator who may read it.
        """
        async with self._as_anyone() as table:
            is_moderator = table.is_moderator(self._person)

        def listed() -> list[ListedPersona]:
            found = searching.matches(
                table.library.personas(self._language),
                search,
                lambda card: is_moderator and reading_rights.may_read(table, [card.file]),
            )
            return [
                ListedPersona(
                    card.id, card.name, card.description, card.tags, card.nicknames, secret
                )
                for card, secret in found
            ]

        return await asyncio.to_thread(listed)

    async def card(self, persona: str) -> Persona:
        return await asyncio.to_thread(_card, await self._for_slow_work(), persona, self._language)

    async def world(self, world: str) -> World:
        return await asyncio.to_thread(_world, await self._for_slow_work(), world)

    async def origins(self, search: str = "") -> list[Origin]:
        library = (await self._for_slow_work()).library
        cards = await asyncio.to_thread(library.personas, self._language)
        assets = [("persona", card.id, card.file) for card in cards]
        assets += [("world", key, file) for key, file in library.world_files().items()]
        assets += [("preset", key, file) for key, file in library.preset_files().items()]
        assets += [("regex", key, file) for key, file in library.script_files().items()]
        players = await asyncio.to_thread(library.players)
        assets += [("player", player.id, player.file) for player in players]
        return [
            Origin(kind, key, library.origin(file), library.location(file) if file else "")
            for kind, key, file in assets
            if fold(search) in fold(key)
        ]

    async def reload(self) -> Reloaded:
        library = (await self._for_slow_work()).library
        await asyncio.to_thread(library.reload)
        problems = await asyncio.to_thread(library.problems, every_world=False)
        errors = library.describe([problem for problem in problems if problem.severity == "error"])
        return Reloaded(len(library.cards()), len(library.world_files()), errors)

    async def validate(self, asset_id: str = "") -> Report:
        library = (await self._for_slow_work()).library
        await asyncio.to_thread(library.reload)
        return await asyncio.to_thread(validate, library, self._language, asset_id)

    async def copy_examples(self) -> list[str]:
        """Gives the folders that were added. Only the operator's own chat writes to the home."""
        table = await self._for_slow_work()
        if table.platform.capabilities.local_files:
            return await asyncio.to_thread(copy_examples, table.services.library)
        async with self._changing() as table:
            if files := await asyncio.to_thread(example_files, table.library):
                await table.library.store.save(files)
        return sorted({"/".join(name.split("/")[:2]) for name in files})

    async def create_persona(self, name: str, fields: Mapping[str, str] | None = None) -> Persona:
        """Takes a `description`, which players may read, `prompt`, `greeting` and `nicknames`."""
        async with self._changing() as table:
            key, files = await asyncio.to_thread(creating.card, table.library, name, fields or {})
            await table.library.store.save(files)
        return await self.card(key)

    async def create_world(self, name: str, core: str = "") -> World:
        async with self._changing() as table:
            key, files = await asyncio.to_thread(creating.world, table.library, name, core)
            await table.library.store.save(files)
        return await self.world(key)

    async def set_portrait(self, persona: str, given: Path | Upload) -> None:
        """Only the operator's own chat may give a path."""
        table = await self._for_slow_work()
        if isinstance(given, Path) and not table.platform.capabilities.local_files:
            raise NotAllowed("create.send_picture")
        png = await fitted_picture(given)
        async with self._changing() as table:
            card = await asyncio.to_thread(_card, table, persona, self._language)
            files = await asyncio.to_thread(editing.set_portrait, table.library, card, png)
            await table.library.store.save(files)

    async def edit_card(self, persona: str, field: str, text: str, was: str | None = None) -> None:
        """With `was`, the edit is refused if someone has changed the field since it was read."""
        async with self._changing() as table:
            card = await asyncio.to_thread(_card, table, persona, self._language)
            if field not in editing.CARD_FIELDS and editing.greeting_index(field) is None:
                raise UserError("tavern.no_field", fields=(*editing.CARD_FIELDS, "greeting2"))
            if field == "narrator" and parse_flag(text) is None:
                raise UserError("narrator.bad_flag")
            _check_unchanged(was, editing.card_value(card, field))
            if not text and field == "name":
                raise UserError("tavern.needs_text")
            for world_id in split_list(text) if field == "worlds" else ():
                await asyncio.to_thread(table.library.find_world, world_id)
            for set_id in split_list(text) if field == "scripts" else ():
                await asyncio.to_thread(table.library.find_script_set, set_id)
            files = await asyncio.to_thread(editing.edit_card, table.library, card, field, text)
            await table.library.store.save(files)

    async def edit_core(self, world: str, text: str, was: str | None = None) -> None:
        async with self._changing() as table:
            book = await asyncio.to_thread(_world, table, world)
            _check_unchanged(was, book.core)
            files = await asyncio.to_thread(editing.edit_core, table.library, book, text)
            await table.library.store.save(files)

    async def edit_setting(self, world: str, setting: str, value: str) -> World:
        """Changes one of a world's settings, such as `budgetPercent`. `-` restores its default."""
        async with self._changing() as table:
            book = await asyncio.to_thread(_world, table, world)
            found = world_settings.find(book, setting)
            files = await asyncio.to_thread(
                editing.edit_setting, table.library, book, found.field, found.read(value)
            )
            await table.library.store.save(files)
        return await self.world(book.id)

    async def edit_entry(
        self, world: str, entry_id: str | None, changes: Mapping[str, str], was: str | None = None
    ) -> None:
        """Changes an entry's `text` and frontmatter fields. Without an id, it adds an entry."""
        async with self._changing() as table:
            book = await asyncio.to_thread(_world, table, world)
            entry = book.by_id.get(fold(entry_id)) if entry_id else None
            if entry_id and not entry:
                raise UserError(
                    "tavern.no_entry", id=book.id, hint=suggestion(entry_id, book.by_id)
                )
            if not (entry or (changes.get("text") and changes.get("keys"))):
                raise UserError("tavern.needs_keys", id=book.id)
            _check_unchanged(was, await asyncio.to_thread(entry.body) if entry else "")
            files = await asyncio.to_thread(editing.edit_entry, table.library, book, entry, changes)
            await table.library.store.save(files)

    async def remove(self, asset_id: str) -> tuple[str, ...]:
        """Removes one of the server's own, and gives the ids of all that went with it."""
        async with self._changing() as table:
            doomed = await asyncio.to_thread(removing.own_files, table.library.own, asset_id)
            await removing.remove(table.library, doomed.values())
        return tuple(doomed)

    async def import_files(
        self, given: Path | Upload | Received, progress: OnProgress = lambda *_: None
    ) -> list[Outcome]:
        """Takes any file that can be imported. Only the operator's own chat may give a path."""
        table = await self._for_slow_work()
        if isinstance(given, Path) and not table.platform.capabilities.local_files:
            raise NotAllowed("transfer.send_file")
        if not (outcomes := await jobs.import_files(table, self._language, given, progress)):
            raise UserError("transfer.nothing_found")
        async with self._as_anyone() as locked:
            story = locked.story
            if story and any(each.id == story.id and not each.unchanged for each in outcomes):
                await locked.resume_story(story.id)  # What is in memory is behind now.
            locked.publish("library")
        return outcomes

    async def export(self, asset_id: str, form: AssetFormat = "png") -> File:
        table = await self._for_slow_work()
        check_choice(form, AssetFormat)
        await asyncio.to_thread(_check_export, table, asset_id, form)
        switches = table.presets.switches(asset_id)
        made = await asyncio.to_thread(export_asset, table.library, asset_id, form, switches)
        return await fitted(table, File(*made))

    @asynccontextmanager
    async def _changing(self) -> AsyncIterator[ReadOnlyTable]:
        async with changing(table := await self._for_slow_work()):
            yield table


@asynccontextmanager
async def changing(
    table: ReadOnlyTable, library: catalog.Library | None = None
) -> AsyncIterator[None]:
    """The server's channels share its library. Play goes on here while another has it."""
    library = library or table.library
    async with library.changing():
        yield
        await asyncio.to_thread(library.reload, own_only=True)
    table.prompts.forget_last()
    table.publish("library")


async def fitted_picture(given: Path | Upload) -> bytes:
    if not (png := await asyncio.to_thread(portrait.fitted_png, await _picture(given))):
        raise UserError("create.not_a_picture", megapixels=portrait.MAX_MEGAPIXELS)
    return png


async def _picture(given: Path | Upload) -> bytes:
    try:
        size = given.stat().st_size if isinstance(given, Path) else given.size
        if size > _PICTURE_MIB * unpacking.MIB:
            raise UserError("file.too_large", mib=_PICTURE_MIB)
        if isinstance(given, Path):
            return await asyncio.to_thread(given.read_bytes)
    except OSError as error:
        raise UserError("create.cannot_read", reason=error.strerror) from None
    return await given.fetch(_PICTURE_MIB)


def _card(table: ReadOnlyTable, persona: str, language: Language) -> Persona:
    card = table.library.persona(persona, language) or table.library.find(persona, language)
    reading_rights.check(table, [card.file])
    return card


def _world(table: ReadOnlyTable, world_id: str) -> World:
    world = table.library.find_world(world_id)
    reading_rights.check(table, [world.file])
    return world


def _check_unchanged(was: str | None, now: str) -> None:
    if was not in (None, now):
        raise UserError("tavern.stale_form")


def _check_export(table: ReadOnlyTable, asset_id: str, form: AssetFormat) -> None:
    library = table.library
    match kind_of(library, asset_id, form):
        case "world":
            files: list[Path | None] = [library.find_world(asset_id).file]
        case "preset":
            files = [preset.file] if (preset := library.preset(asset_id)) else []
        case "player":
            files = [player.file] if (player := library.player(asset_id)) else []
        case "regex":
            files = [library.find_script_set(asset_id).file]
        case _:
            card = library.find(asset_id, "en")
            sets = filter(None, map(library.script_set, card.script_sets))
            files = [*reading_rights.files_of(table, card), *(each.file for each in sets)]
    reading_rights.check(table, files)
