"""Looking at the library and keeping it in order."""

import re
from collections.abc import Iterator, Mapping
from typing import Annotated

from bot.api.library import ListedPersona, Origin
from bot.commands.command import (
    Answer,
    Arguments,
    Context,
    Suggest,
    Suggestion,
    Visibility,
    Who,
    command,
    secret_if,
)
from bot.i18n import NotAllowed, Text
from bot.text.clean import one_line
from bot.text.words import fold

_MOST_LINES = 25
_PREVIEWED = 300  # Characters of each text.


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
    """`p2` after the search, or alone, is its second page. An id or a name gets a preview."""
    words, page = fold(arguments.search).split(), 1
    if paging := re.fullmatch(r"(?:p|页)([1-9][0-9]{0,5})", words[-1] if words else ""):
        words, page = words[:-1], int(paging[1])
    found = await context.channel.library.personas(" ".join(words))
    if not (shown := found[(page - 1) * _MOST_LINES : page * _MOST_LINES]):
        return Answer(Text("command.no_match", search=one_line(arguments.search, 40)))
    left_out = len(found) - page * _MOST_LINES
    following = one_line(" ".join([*words, f"p{page + 1}"]), 60)
    more = [Text("tavern.more_personas", count=left_out, words=following)] if left_out > 0 else []
    visibility = secret_if(any(persona.is_secret for persona in shown))
    named = [each for each in shown if " ".join(words) in map(fold, (each.id, each.name))]
    if not (words and page == 1 and (named or len(found) == 1)):
        hint = more or [Text("command.how_to_preview")]
        lines = [Text("command.personas"), *map(_summary, shown), *hint]
        return Answer(lines, visibility=visibility)
    chosen = (named or shown)[0]
    private = await _private_preview(context, chosen.id) if named else []
    others = [_summary(persona) for persona in shown if persona is not chosen]
    return Answer(
        [
            _summary(chosen, _PREVIEWED),
            *(
                [Text("command.preview_names", names=chosen.nicknames[:10])]
                * bool(chosen.nicknames)
            ),
            *private,
            Text("command.preview_use", id=chosen.id),
            *(["", Text("command.other_matches"), *others, *more] if others else []),
        ],
        visibility=visibility or secret_if(bool(private)),
    )


async def _private_preview(context: Context, persona_id: str) -> list[Text]:
    """Gives nothing to one who may not read the card."""
    try:
        card = await context.channel.library.card(persona_id)
    except NotAllowed:
        return []
    texts = {"prompt": card.prompt, "greeting": next(iter(card.greetings), "")}
    lines = [
        Text(f"command.preview_{part}", text=one_line(text, _PREVIEWED))
        for part, text in texts.items()
        if text
    ]
    return lines + ([Text("command.preview_worlds", worlds=card.worlds)] if card.worlds else [])


@command(
    "library init", "库 初始化", Who.MODERATOR, shorthands=("init", "init global", "init project")
)
async def init(context: Context, _: Arguments) -> Answer:
    copied = await context.channel.library.copy_examples()
    to_home = context.table.platform.capabilities.local_files
    if not copied:
        return Answer(Text("command.none_copied"))
    return Answer(Text("command.copied" if to_home else "command.copied_to_server", files=copied))


@command("library reload", "库 重载", Who.MODERATOR, Visibility.QUIET, ("reload", "重载"))
async def reload(context: Context, _: Arguments) -> Answer:
    found = await context.channel.library.reload()
    news = Text("command.reloaded", personas=found.personas, worlds=found.worlds)
    return Answer([news, *_at_most(found.errors, "command.more_problems")])


@command("library validate", "库 校验", Who.MODERATOR, Visibility.QUIET, ("validate", "校验"))
async def check(context: Context, arguments: AssetId) -> Answer:
    report = await context.channel.library.validate(arguments.id)
    return Answer([*_at_most(report.lines[:-1], "command.more_problems"), report.lines[-1]])


@command("library path", "库 路径", Who.MODERATOR, Visibility.QUIET, ("path", "路径"))
async def path(context: Context, arguments: AssetId) -> Answer:
    if origins := await context.channel.library.origins(arguments.id):
        return Answer(_at_most(list(map(_whence, origins)), "command.more_paths"))
    return Answer(Text("command.no_match", search=one_line(arguments.id, 40)))


def _whence(origin: Origin) -> Text:
    where = Text(f"command.origin_{origin.shelf}", file=origin.file)
    return Text(f"command.{origin.kind}_path", id=origin.id, origin=where)


def with_id(persona_id: str, name: str) -> str:
    """A Chinese name is its own id, and is not said twice."""
    return name if persona_id == name else f"{persona_id} · {name}"


def _summary(persona: ListedPersona, length: int = 80) -> str:
    tags = f" [{one_line(', '.join(persona.tags), 40)}]" if persona.tags else ""
    about = f" — {one_line(persona.description, length)}" if persona.description else ""
    return f"• {with_id(persona.id, persona.name)}{tags}{about}"


def _at_most(lines: list[str] | list[Text], more_key: str) -> list[object]:
    left_out = len(lines) - _MOST_LINES
    return [*lines[:_MOST_LINES], *([Text(more_key, count=left_out)] if left_out > 0 else [])]
