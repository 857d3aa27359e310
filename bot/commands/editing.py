"""Editing and removing a server's personas and worlds from the chat."""

import asyncio
import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import partial
from typing import Annotated

from bot.api import reading_rights
from bot.commands import edit_forms
from bot.commands.command import (
    Answer,
    Arguments,
    Context,
    Later,
    Suggest,
    Suggestion,
    Visibility,
    Who,
    command,
)
from bot.commands.edit_forms import handle
from bot.commands.library import asset_choices
from bot.i18n import Text, UserError
from bot.library import editing, world_settings
from bot.library.entry import LoreEntry
from bot.library.fields import split_list
from bot.library.world import World
from bot.text.clean import one_line
from bot.text.words import fold, fold_key, parse_flag, suggestion

_NEW = ("new", "新建")
_CORE = ("--core", "core", "核心")  # An entry may be called by any but the first.
_SETTINGS = ("settings", "设置")
_NAME_AND_VALUE = re.compile(r"([^\s:：=]*)[\s:：=]*(.*)", re.DOTALL)
_SETTING = re.compile(r"(keys|关键词|enabled|启用|secret|秘密)\s*[:：=](.+)", re.IGNORECASE)
_SETTING_NAMES = {"关键词": "keys", "启用": "enabled", "秘密": "secret"}
_FIELDS = {fold_key(name): name for name in editing.CARD_FIELDS}
_FIELDS |= {"nickname": "nicknames", "昵称": "nicknames", "名字": "name", "设定": "prompt"}
_FIELDS |= {"开场白": "greeting", "性格": "personality", "情境": "scenario", "标签": "tags"}
_FIELDS |= {"描述": "description", "示例": "examples", "世界": "worlds", "备注": "notes"}
_FIELDS |= {"旁白": "narrator"}
_FIELDS |= {"正则": "scripts"}


def _parts(context: Context, earlier: Mapping[str, str]) -> Iterator[Suggestion]:
    asset_id = earlier.get("id", "")
    if persona := context.library.persona(asset_id, context.language):
        yield from map(Suggestion, editing.CARD_FIELDS)
        yield from (Suggestion(f"greeting{n + 2}") for n in range(len(persona.greetings)))
    world = context.library.world(asset_id)
    if world and reading_rights.may_read(context.table, [world.file]):
        yield from map(Suggestion, (_CORE[1], _NEW[0], _SETTINGS[0]))
        yield from (Suggestion(entry.id, f"{entry.id} · {entry.name}") for entry in world.entries)


class Owned(Arguments):
    id: Annotated[str, Suggest(asset_choices)]


class Edit(Owned):
    field: Annotated[str, Suggest(_parts)] = "nicknames"
    content: str = ""


@command("library edit", "库 编辑", Who.MODERATOR, Visibility.SECRET)
async def edit(context: Context, arguments: Edit) -> Answer | Later:
    editor = await _editor(context, arguments)
    return editor if arguments.content else await editor()


@command("library remove", "库 移除", Who.MODERATOR)
async def remove(context: Context, arguments: Owned) -> Later:
    async def removal() -> Answer:
        return Answer(Text("tavern.removed", id=await context.channel.library.remove(arguments.id)))

    return removal


async def _editor(context: Context, arguments: Edit) -> Later:
    asset_id, is_world = await asyncio.to_thread(meant, context, arguments.id, arguments.field)
    return partial(_edit_world if is_world else _edit_card, context, asset_id, arguments)


def meant(context: Context, asset_id: str, field: str) -> tuple[str, bool]:
    """Gives the id, and whether it is a world's. A card and a world may share one."""
    library = context.library
    if asset_id.startswith("#"):
        ids = [*library.world_files(), *(card.id for card in library.cards())]
        asset_id = next((key for key in ids if handle(key) == asset_id), asset_id)
    is_card = library.persona(asset_id, context.language) and field_named(field)
    return asset_id, bool(library.world(asset_id) and not is_card)


def field_named(word: str) -> str | None:
    key = fold_key(word).replace("开场白", "greeting")
    return key if editing.greeting_index(key) is not None else _FIELDS.get(key)


async def _edit_card(context: Context, persona_id: str, arguments: Edit) -> Answer:
    persona = await context.channel.library.card(persona_id)
    if not (field := field_named(arguments.field)):
        names = tuple(name for name in _FIELDS if not name.isascii() and context.language == "zh")
        raise UserError("tavern.no_field", fields=(*names, *editing.CARD_FIELDS, "greeting2"))
    if field == "description" and persona.macros and not persona.description:
        field = "prompt"  # Where an imported card's description is.
    old = editing.card_value(persona, field)
    if not arguments.content:
        return edit_forms.offer(context, persona.id, field, field, {}, old)
    text = edit_forms.entered(arguments.content, old)["text"]
    was = old if edit_forms.is_from_form(arguments.content) else None
    await context.channel.library.edit_card(persona.id, field, text, was)
    news: object = Text("tavern.edited", name=persona.name, field=field_label(field, context))
    if field == "nicknames":
        news = [news, Text("tavern.nicknames_now", names=tuple(split_list(text)) or "—")]
    return Answer(news, visibility=Visibility.QUIET)


def field_label(field: str, context: Context) -> str:
    chinese = (word for word, name in _FIELDS.items() if name == field and not word.isascii())
    return next(chinese, field) if context.language == "zh" else field


async def _edit_world(context: Context, world_id: str, arguments: Edit) -> Answer:
    world = await context.channel.library.world(world_id)
    if arguments.model_fields_set == {"id"}:
        return await _edit_core(context, world, "")
    arguments = _with_whole_name(world, arguments)
    if fold(arguments.field) in _CORE and not _find_entry(world, arguments.field):
        return await _edit_core(context, world, arguments.content)
    if not _find_entry(world, arguments.field):
        if fold(arguments.field) in _SETTINGS:
            return await _edit_setting(context, world, *_name_and_value(arguments.content))
        name, value = _name_and_value(f"{arguments.field} {arguments.content}")
        if world_settings.named(name):
            return await _edit_setting(context, world, name, value)
    return await _edit_entry(context, world, arguments)


def _name_and_value(words: str) -> tuple[str, str]:
    """Reads `scanDepth 4`, `scanDepth: 4` and `scanDepth=4`."""
    found = _NAME_AND_VALUE.match(words.strip())
    return (found[1], found[2]) if found else ("", "")


async def _edit_setting(context: Context, world: World, name: str, value: str) -> Answer:
    """Without a value, it lists them all."""
    if not value:
        lines = [_setting_line(context, world, each) for each in world_settings.of_world(world)]
        return Answer([Text("lore.settings", name=world.name, id=world.id), *lines])
    world = await context.channel.library.edit_setting(world.id, name, value)
    setting = world_settings.find(world, name)
    label = setting.chinese if context.language == "zh" else setting.field
    edited = Text("tavern.edited", name=world.name, field=label)
    return Answer([edited, _setting_line(context, world, setting)], visibility=Visibility.QUIET)


def _setting_line(context: Context, world: World, setting: world_settings.Setting) -> Text:
    value = setting.value_in(world)
    shown = Text("lore.of_the_persona") if value is None else str(value).lower()
    field = f"{setting.chinese}（{setting.field}）" if context.language == "zh" else setting.field
    return Text("lore.setting", field=field, value=shown)


async def _edit_core(context: Context, world: World, content: str) -> Answer:
    label = Text("create.core").render(context.language)
    if not content:
        shown = _CORE[0] if _find_entry(world, label) else label
        return edit_forms.offer(context, world.id, _CORE[0], shown, {}, world.core)
    text = edit_forms.entered(content, world.core)["text"]
    was = world.core if edit_forms.is_from_form(content) else None
    await context.channel.library.edit_core(world.id, text, was)
    return Answer(Text("tavern.edited", name=world.name, field=label), visibility=Visibility.QUIET)


async def _edit_entry(context: Context, world: World, arguments: Edit) -> Answer:
    entry = None if fold(arguments.field) in _NEW else _entry(world, arguments.field)
    text, name = entry.body() if entry else "", entry.name if entry else ""
    if not arguments.content:
        keys = editing.keys_text(entry.keys) if entry else ""
        part, shown = (handle(entry.id), entry.id) if entry else (_NEW[0], _NEW[0])
        offer = edit_forms.offer(context, world.id, part, shown, {"name": name, "keys": keys}, text)
        return offer if entry else replace(offer, text=Text("tavern.needs_keys", id=world.id))
    fields = ("name", "keys", "secondaryKeys", "enabled", "secret")
    changes = _in_plain_words(arguments.content, is_new=entry is None)
    changes = changes or edit_forms.entered(arguments.content, text, *fields)
    if entry and changes.get("keys") == editing.keys_text(entry.keys):
        del changes["keys"]
    was = text if edit_forms.is_from_form(arguments.content) else None
    await context.channel.library.edit_entry(world.id, entry.id if entry else None, changes, was)
    news = Text("tavern.edited", name=world.name, field=one_line(changes.get("name", name), 80))
    return Answer(news)


def _in_plain_words(content: str, is_new: bool) -> dict[str, str]:
    """Reads `Mill, miller: text` for a new entry, and `keys: a, b` or `secret: yes` for another."""
    if content.startswith("{") or edit_forms.is_from_form(content):
        return {}
    if is_new and (new := editing.read_entry(content)):
        return {"name": new.keys[0], "keys": ", ".join(new.keys), "text": new.text}
    if not (found := _SETTING.fullmatch(content)):
        return {}
    if (name := _SETTING_NAMES.get(found[1], fold(found[1]))) == "keys":
        return {"keys": found[2].strip()}
    return {} if (is_on := parse_flag(found[2])) is None else {name: str(is_on).lower()}


def _with_whole_name(world: World, typed: Edit) -> Edit:
    """In text, an entry's name may run on into what was taken for its new content."""
    whole, names = f"{typed.field} {typed.content}", {fold(entry.name) for entry in world.entries}
    ends = [gap.start() for gap in re.finditer(r"\s", whole[:300] + " ")]
    end = next((n for n in reversed(ends) if fold(whole[:n].strip('"“”')) in names), None)
    if end is None or fold(typed.field) in world.by_id.keys() - names:
        return typed
    return Edit(id=typed.id, field=whole[:end].strip('"“”'), content=whole[end:].strip())


def _find_entry(world: World, wanted: str) -> LoreEntry | None:
    named = (e for e in world.entries if fold(wanted) in (fold(e.name), handle(e.id)))
    return world.by_id.get(fold(wanted)) or next(named, None)


def _entry(world: World, wanted: str) -> LoreEntry:
    if entry := _find_entry(world, wanted):
        return entry
    raise UserError("tavern.no_entry", id=world.id, hint=suggestion(wanted, world.by_id))
