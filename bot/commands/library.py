"""Looking at the library and keeping it in order."""

import asyncio
import re
from collections.abc import Iterator, Mapping
from typing import Annotated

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
from bot.i18n import Language, Text
from bot.library.catalog import Library
from bot.library.examples import copy_examples, example_files
from bot.library.persona import Persona
from bot.library.validate import validate
from bot.text.clean import one_line
from bot.text.words import fold

_MOST_LINES = 25


def persona_choices(context: Context, _: Mapping[str, str]) -> Iterator[Suggestion]:
    for persona in context.library.personas(context.language):
        names = ", ".join((persona.name, *persona.nicknames))
        yield Suggestion(persona.id, f"{persona.id} · {names}")


def world_choices(context: Context, _: Mapping[str, str]) -> Iterator[Suggestion]:
    return map(Suggestion, context.library.world_files())


def asset_choices(context: Context, earlier: Mapping[str, str]) -> Iterator[Suggestion]:
    yield from persona_choices(context, earlier)
    yield from world_choices(context, earlier)


class Search(Arguments):
    search: str = ""


class AssetId(Arguments):
    id: Annotated[str, Suggest(asset_choices)] = ""


@command("list", "列表", Who.ANYONE, Visibility.QUIET)
async def list_personas(context: Context, arguments: Search) -> Answer:
    """`p2` after the search, or alone, is its second page."""
    words, page = fold(arguments.search).split(), 1
    if paging := re.fullmatch(r"(?:p|页)([1-9][0-9]{0,5})", words[-1] if words else ""):
        words, page = words[:-1], int(paging[1])
    found = await asyncio.to_thread(_matching, context.library, context.language, words)
    if not (shown := found[(page - 1) * _MOST_LINES : page * _MOST_LINES]):
        return Answer(Text("command.no_match", search=one_line(arguments.search, 40)))
    left_out = len(found) - page * _MOST_LINES
    following = one_line(" ".join([*words, f"p{page + 1}"]), 60)
    more = [Text("tavern.more_personas", count=left_out, words=following)] if left_out > 0 else []
    return Answer([Text("command.personas"), *map(_summary, shown), *more])


@command(
    "library init", "库 初始化", Who.MODERATOR, shorthands=("init", "init global", "init project")
)
async def init(context: Context, _: Arguments) -> Answer:
    """Only the operator, at the terminal, writes to the home."""
    library, to_home = context.library, context.table.platform.capabilities.local_files
    if to_home:
        copied = await asyncio.to_thread(copy_examples, context.table.services.library)
    else:
        async with library.changing():
            if files := await asyncio.to_thread(example_files, library):
                await library.store.save(files)
                await asyncio.to_thread(library.reload, own_only=True)
        copied = sorted({"/".join(name.split("/")[:2]) for name in files})
    if not copied:
        return Answer(Text("command.none_copied"))
    return Answer(Text("command.copied" if to_home else "command.copied_to_server", files=copied))


@command("library reload", "库 重载", Who.MODERATOR, Visibility.QUIET, ("reload", "重载"))
async def reload(context: Context, _: Arguments) -> Answer:
    library = context.library
    await asyncio.to_thread(library.reload)
    problems = await asyncio.to_thread(library.problems, every_world=False)
    errors = library.describe([problem for problem in problems if problem.severity == "error"])
    counts = {"personas": len(library.cards()), "worlds": len(library.world_files())}
    news = Text("command.reloaded", **counts)
    return Answer([news, *_at_most(errors, "command.more_problems")])


@command("library validate", "库 校验", Who.MODERATOR, Visibility.QUIET, ("validate", "校验"))
async def check(context: Context, arguments: AssetId) -> Answer:
    await asyncio.to_thread(context.library.reload)
    report = await asyncio.to_thread(validate, context.library, context.language, arguments.id)
    return Answer([*_at_most(report.lines[:-1], "command.more_problems"), report.lines[-1]])


@command("library path", "库 路径", Who.MODERATOR, Visibility.QUIET, ("path", "路径"))
async def path(context: Context, arguments: AssetId) -> Answer:
    if lines := await asyncio.to_thread(_origins, context.library, context.language, arguments.id):
        return Answer(_at_most(lines, "command.more_paths"))
    return Answer(Text("command.no_match", search=one_line(arguments.id, 40)))


def _origins(library: Library, language: Language, wanted: str) -> list[Text]:
    assets = [("persona", persona.id, persona.file) for persona in library.personas(language)]
    assets += [("world", key, file) for key, file in library.world_files().items()]
    return [
        Text(
            f"command.{kind}_path",
            id=asset_id,
            origin=Text(
                f"command.origin_{library.origin(file)}",
                file=library.location(file) if file else "",
            ),
        )
        for kind, asset_id, file in assets
        if fold(wanted) in fold(asset_id)
    ]


def _matching(library: Library, language: Language, words: list[str]) -> list[Persona]:
    return [p for p in library.personas(language) if all(word in p.search_text for word in words)]


def _summary(persona: Persona) -> str:
    tags = f" [{one_line(', '.join(persona.tags), 40)}]" if persona.tags else ""
    about = f" — {one_line(persona.description, 80)}" if persona.description else ""
    return f"• {persona.id} · {persona.name}{tags}{about}"


def _at_most(lines: list[str] | list[Text], more_key: str) -> list[object]:
    left_out = len(lines) - _MOST_LINES
    return [*lines[:_MOST_LINES], *([Text(more_key, count=left_out)] if left_out > 0 else [])]
