"""Editing and removing a server's personas and worlds from the chat."""

import asyncio
import re
from collections.abc import AsyncIterator, Iterator, Mapping
from contextlib import asynccontextmanager, nullcontext
from dataclasses import replace
from pathlib import Path
from typing import Annotated

from bot.commands import edit_forms, reading_rights
from bot.commands.command import (
    Answer,
    Arguments,
    Context,
    Suggest,
    Suggestion,
    Visibility,
    Who,
    command,
)
from bot.commands.edit_forms import handle
from bot.commands.library import asset_choices
from bot.i18n import Text, UserError
from bot.library import editing
from bot.library.entry import LoreEntry
from bot.library.fields import split_list
from bot.library.persona import Persona
from bot.library.shelf import Shelf
from bot.library.store import Files
from bot.library.world import World
from bot.text.clean import one_line
from bot.text.words import fold, fold_key, suggestion

_NEW = ("new", "新建")
_FIELDS = {fold_key(name): name for name in editing.CARD_FIELDS}
_FIELDS |= {"nickname": "nicknames", "昵称": "nicknames", "名字": "name", "设定": "prompt"}
_FIELDS |= {"开场白": "greeting", "性格": "personality", "情境": "scenario", "标签": "tags"}
_FIELDS |= {"描述": "description", "示例": "examples", "世界": "worlds", "备注": "notes"}


def _parts(context: Context, earlier: Mapping[str, str]) -> Iterator[Suggestion]:
    asset_id = earlier.get("id", "")
    if persona := context.library.persona(asset_id, context.language):
        yield from map(Suggestion, editing.CARD_FIELDS)
        yield from (Suggestion(f"greeting{n + 2}") for n in range(len(persona.greetings)))
    world = context.library.world(asset_id)
    if world and reading_rights.may_read(context.table, [world.file]):
        yield Suggestion(_NEW[0])
        yield from (Suggestion(entry.id, f"{entry.id} · {entry.name}") for entry in world.entries)


class Owned(Arguments):
    id: Annotated[str, Suggest(asset_choices)]


class Edit(Owned):
    field: Annotated[str, Suggest(_parts)] = "nicknames"
    content: str = ""


@command("library edit", "库 编辑", Who.MODERATOR, Visibility.SECRET)
async def edit(context: Context, arguments: Edit) -> Answer:
    async with _writing(context) if arguments.content else nullcontext():
        answer, files = await asyncio.to_thread(_edit, context, arguments)
        if files:
            await context.library.store.save(files)
            await _reload(context)
    return answer


@command("library remove", "库 移除", Who.MODERATOR)
async def remove(context: Context, arguments: Owned) -> Answer:
    own = context.library.own
    async with _writing(context):
        doomed = await asyncio.to_thread(_own_files, own, arguments.id)
        for file in doomed.values():
            await context.library.store.remove(file.parent.relative_to(own.root).as_posix())
        await _reload(context)
    return Answer(Text("tavern.removed", id=tuple(doomed)))


@asynccontextmanager
async def _writing(context: Context) -> AsyncIterator[None]:
    """The server's channels share its library. Play goes on here while another has it."""
    async with context.table.aside(), context.library.changing():
        yield


async def _reload(context: Context) -> None:
    await asyncio.to_thread(context.library.reload, own_only=True)
    context.table.last_prompt = None


def _own_files(own: Shelf, asset_id: str) -> dict[str, Path]:
    """By id: its main file, and that of the book that came with a card."""
    key = fold(asset_id)
    if not (slot := own.personas.by_id.get(key) or own.worlds.by_id.get(key)):
        raise UserError("tavern.not_own", id=one_line(asset_id, 60))
    card, book_id = (
        own.personas.by_id[key].get() if key in own.personas.by_id else None,
        f"{key}-lore",
    )
    if card and book_id in card.worlds and (book := own.worlds.by_id.get(book_id)):
        return {key: slot.path, book_id: book.path}
    return {key: slot.path}


def _edit(context: Context, arguments: Edit) -> tuple[Answer, Files]:
    """The answer, and the files to save before it is given. It reads files, so not on the loop."""
    asset = _find(context, arguments.id, arguments.field)
    reading_rights.check(context.table, [asset.file])  # An edit makes a copy, which is one's own.
    if isinstance(asset, Persona):
        return _edit_card(context, asset, arguments)
    return _edit_entry(context, asset, arguments)


def _find(context: Context, asset_id: str, field: str) -> Persona | World:
    library = context.library
    if asset_id.startswith("#"):
        ids = [*library.world_files(), *(card.id for card in library.cards())]
        asset_id = next((key for key in ids if handle(key) == asset_id), asset_id)
    world, persona = library.world(asset_id), library.persona(asset_id, context.language)
    if world and not (persona and _field(field)):
        return world
    return persona or library.find(asset_id, context.language)


def _field(word: str) -> str | None:
    key = fold_key(word).replace("开场白", "greeting")
    return key if editing.greeting_index(key) is not None else _FIELDS.get(key)


def _edit_card(context: Context, persona: Persona, arguments: Edit) -> tuple[Answer, Files]:
    if not (field := _field(arguments.field)):
        names = tuple(name for name in _FIELDS if not name.isascii() and context.language == "zh")
        raise UserError("tavern.no_field", fields=(*names, *editing.CARD_FIELDS, "greeting2"))
    if field == "description" and persona.macros and not persona.description:
        field = "prompt"  # Where an imported card's description is.
    if persona.file is None:
        raise UserError("tavern.built_in")
    text = editing.card_value(persona, field)
    if not arguments.content:
        return edit_forms.offer(context, persona.id, field, field, {}, text), {}
    text = edit_forms.entered(arguments.content, text)["text"]
    if not text and field == "name":
        raise UserError("tavern.needs_text")
    for world_id in split_list(text) if field == "worlds" else ():
        context.library.find_world(world_id)
    files = editing.edit_card(context.library, persona, field, text)
    news: object = Text("tavern.edited", name=persona.name, field=_label(field, context))
    if field == "nicknames":
        news = [news, Text("tavern.nicknames_now", names=tuple(split_list(text)) or "—")]
    return Answer(news, visibility=Visibility.QUIET), files


def _label(field: str, context: Context) -> str:
    chinese = (word for word, name in _FIELDS.items() if name == field and not word.isascii())
    return next(chinese, field) if context.language == "zh" else field


def _edit_entry(context: Context, world: World, arguments: Edit) -> tuple[Answer, Files]:
    arguments = _with_whole_name(world, arguments)
    entry = None if fold(arguments.field) in _NEW else _entry(world, arguments.field)
    text, name = entry.body() if entry else "", entry.name if entry else ""
    if not arguments.content:
        keys = editing.keys_text(entry.keys) if entry else ""
        part, shown = (handle(entry.id), entry.id) if entry else (_NEW[0], _NEW[0])
        offer = edit_forms.offer(context, world.id, part, shown, {"name": name, "keys": keys}, text)
        return offer if entry else replace(offer, text=Text("tavern.needs_keys", id=world.id)), {}
    fields = ("name", "keys", "secondaryKeys", "enabled")
    changes = edit_forms.entered(arguments.content, text, *fields)
    if entry and changes.get("keys") == editing.keys_text(entry.keys):
        del changes["keys"]
    if not (entry or (changes.get("text") and changes.get("keys"))):
        raise UserError("tavern.needs_keys", id=world.id)
    files = editing.edit_entry(context.library, world, entry, changes)
    news = Text("tavern.edited", name=world.name, field=one_line(changes.get("name", name), 80))
    return Answer(news), files


def _with_whole_name(world: World, typed: Edit) -> Edit:
    """In text, an entry's name may run on into what was taken for its new content."""
    whole, names = f"{typed.field} {typed.content}", {fold(entry.name) for entry in world.entries}
    ends = [gap.start() for gap in re.finditer(r"\s", whole[:300] + " ")]
    end = next((n for n in reversed(ends) if fold(whole[:n].strip('"“”')) in names), None)
    if end is None or fold(typed.field) in world.by_id.keys() - names:
        return typed
    return Edit(id=typed.id, field=whole[:end].strip('"“”'), content=whole[end:].strip())


def _entry(world: World, wanted: str) -> LoreEntry:
    named = (e for e in world.entries if fold(wanted) in (fold(e.name), handle(e.id)))
    if entry := world.by_id.get(fold(wanted)) or next(named, None):
        return entry
    raise UserError("tavern.no_entry", id=world.id, hint=suggestion(wanted, world.by_id))
