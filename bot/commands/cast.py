"""A story's personas, and the players' own characters."""

import re
from collections.abc import Iterator, Mapping
from typing import Annotated

from bot.commands.command import (
    Answer,
    Arguments,
    Context,
    Later,
    Suggest,
    Suggestion,
    Visibility,
    Who,
    Worded,
    command,
)
from bot.commands.library import persona_choices, with_id
from bot.i18n import Text, UserError
from bot.play.facts import describe
from bot.text.words import fold

_RESET = ("", "-", "default", "默认")
_MOST_MINORS = 20
_BETWEEN_NAMES = re.compile("[:：=＝→]|->")


def cast_choices(context: Context, _: Mapping[str, str]) -> Iterator[Suggestion]:
    for persona, seat in context.table.story.view.cast.seats.items() if context.table.story else ():
        yield Suggestion(persona, f"{persona} · {seat.name}")


def minor_choices(context: Context, _: Mapping[str, str]) -> Iterator[Suggestion]:
    if story := context.table.story:
        yield from (
            Suggestion(story.view.roster.label(k)) for k in reversed(story.view.cast.minors)
        )


class Newcomer(Arguments):
    persona: Annotated[str, Suggest(persona_choices)]


class Member(Arguments):
    persona: Annotated[str, Suggest(cast_choices)]


class NewMinor(Arguments):
    name: Annotated[str, Worded("minor")]


class Minor(Arguments):
    name: Annotated[str, Suggest(minor_choices), Worded("minor")]


class Renaming(Arguments):
    names: str


class Name(Arguments):
    name: str = ""


class Description(Arguments):
    description: str = ""


@command("cast add", "阵容 添加", Who.MODERATOR)
async def add(context: Context, arguments: Newcomer) -> Answer:
    has_begun = context.table.story and context.table.story.view.lead
    added = await context.channel.cast.add(arguments.persona)
    joined = "cast.joined" if has_begun else "command.joined"
    if has_begun and added.narrates:
        joined = "narrator.joined"
    lines = [Text(joined if added.is_new else "cast.now_present", name=added.name)]
    if added.is_new and added.narrates and context.table.options.answer_actions:
        lines.append(Text("narrator.answers_actions", name=added.name))
    return Answer([*lines, *added.warnings])


@command("cast minor", "阵容 配角", Who.MODERATOR, shorthands=("npc", "配角"))
async def minor(context: Context, arguments: NewMinor) -> Answer:
    name = await context.channel.cast.add_minor(arguments.name)
    return Answer(Text("narrator.minor_added", name=describe.safe(name)))


@command("cast rename", "阵容 改名", Who.MODERATOR, shorthands=("rename", "改名"))
async def rename(context: Context, arguments: Renaming) -> Later:
    names = [each.strip() for each in _BETWEEN_NAMES.split(arguments.names, maxsplit=1)]
    if len(names := names if names[1:] else arguments.names.split()) != 2 or not all(names):
        raise UserError("narrator.how_to_rename")

    async def renaming() -> Answer:
        new = await context.channel.cast.rename(*names)
        key = "narrator.merged" if new.had_a_double else "narrator.renamed"
        return Answer(Text(key, former=describe.safe(new.former), name=describe.safe(new.name)))

    return renaming


@command("cast promote", "阵容 转正", Who.MODERATOR, shorthands=("promote", "转正"))
async def promote(context: Context, arguments: Minor) -> Later:
    name, *description = map(str.strip, re.split("[:：]", arguments.name, maxsplit=1))

    async def promotion() -> Answer:
        new = await context.channel.cast.promote(name, *description)
        key = "narrator.promoted" if new.has_new_card else "narrator.promoted_with_card"
        lines = [Text(key, name=describe.safe(new.name), id=new.id)]
        if nicknames := tuple(map(describe.safe, new.nicknames[:10])):
            lines.append(Text("command.preview_names", names=nicknames))
        return Answer(lines)

    return promotion


@command("cast remove", "阵容 移除", Who.MODERATOR)
async def remove(context: Context, arguments: Member) -> Answer:
    removed = await context.channel.cast.remove(arguments.persona)
    return Answer(Text("cast.now_removed", name=removed.name))


@command("cast away", "阵容 离场", Who.MODERATOR)
async def away(context: Context, arguments: Member) -> Answer:
    gone = await context.channel.cast.set_present(arguments.persona, False)
    return Answer(Text("narrator.away" if gone.narrates else "cast.now_away", name=gone.name))


@command("cast back", "阵容 归队", Who.MODERATOR, shorthands=("阵容 回场", "阵容回场", "cast 回场"))
async def back(context: Context, arguments: Member) -> Answer:
    returned = await context.channel.cast.set_present(arguments.persona, True)
    return Answer(Text("cast.now_present", name=returned.name))


@command("cast list", "阵容 列表", Who.MODERATOR, Visibility.QUIET, ("cast", "阵容"))
async def list_cast(context: Context, _: Arguments) -> Answer:
    lines = [
        Text("cast.here" if each.present else "cast.absent", name=with_id(each.id, each.name))
        for each in await context.channel.cast.members()
    ]
    if minors := (await context.channel.cast.minors())[-_MOST_MINORS:]:
        lines.append(Text("narrator.minors", names=tuple(map(describe.safe, minors))))
    return Answer(lines)


@command("me name", "我 名字", Who.ANYONE)
async def name(context: Context, arguments: Name) -> Answer:
    await context.channel.cast.own_character(name=_unless_reset(arguments.name))
    now = describe.name(context.table.current.view, context.person.id)
    return Answer(Text("cast.named", player=describe.safe(context.person.name), name=now))


@command("me describe", "我 描述", Who.ANYONE, Visibility.QUIET)
async def describe_self(context: Context, arguments: Description) -> Answer:
    wanted = _unless_reset(arguments.description) if arguments.description else None
    text = (await context.channel.cast.own_character(description=wanted)).description
    return Answer(Text("cast.described" if text else "cast.undescribed"), text)


def _unless_reset(text: str) -> str:
    return "" if fold(text) in _RESET else text
