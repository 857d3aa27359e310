"""A story's personas, and the players' own characters."""

import asyncio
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
from bot.commands.library import persona_choices
from bot.i18n import Text, UserError
from bot.library.persona import Persona
from bot.play import casting
from bot.play.facts import describe
from bot.play.table import Table
from bot.story.entries import Introduced, Status
from bot.story.roster import plain_name
from bot.text.clean import one_line
from bot.text.words import fold

MAX_CAST = 20
MAX_NAME = 40
MAX_DESCRIPTION = 1000
_RESET = ("", "-", "default", "默认")


def cast_choices(context: Context, _: Mapping[str, str]) -> Iterator[Suggestion]:
    for persona, seat in context.table.story.view.cast.seats.items() if context.table.story else ():
        yield Suggestion(persona, f"{persona} · {seat.name}")


class Newcomer(Arguments):
    persona: Annotated[str, Suggest(persona_choices)]


class Member(Arguments):
    persona: Annotated[str, Suggest(cast_choices)]


class Name(Arguments):
    name: str = ""


class Description(Arguments):
    description: str = ""


def find_member(table: Table, query: str) -> Persona | None:
    """By id, or else by name or nickname."""
    cast = [table.persona(persona) for persona in table.current.view.cast.seats]
    named = (p for p in cast if fold(query) in map(fold, (p.name, *p.nicknames)))
    return next((p for p in cast if fold(p.id) == fold(query)), None) or next(named, None)


def member(table: Table, query: str) -> Persona:
    if persona := find_member(table, query):
        return persona
    ids = tuple(table.current.view.cast.seats)
    raise UserError("cast.no_member", name=one_line(query, 60), ids=ids)


def player_name(context: Context) -> str:
    story = context.table.story
    character = story.view.characters.get(context.person.id) if story else None
    return (character and character.name) or plain_name(context.person.name)


@command("cast add", "阵容 添加", Who.MODERATOR)
async def add(context: Context, arguments: Newcomer) -> Answer:
    table = context.table
    persona = await asyncio.to_thread(context.library.find, arguments.persona, context.language)
    table.check_intact()
    if not (table.story and table.story.view.lead):
        await casting.use(table, persona, player_name(context))
        return Answer(Text("command.joined", name=persona.name))
    seats = table.current.view.cast.seats
    if persona.id not in seats and len(seats) >= MAX_CAST:
        raise UserError("cast.full", most=MAX_CAST)
    return await _seat(context, persona, "present")


@command("cast remove", "阵容 移除", Who.MODERATOR)
async def remove(context: Context, arguments: Member) -> Answer:
    persona = member(context.table, arguments.persona)
    if len(context.table.current.view.cast.seats) == 1:
        raise UserError("cast.last_one", name=persona.name)
    return await _seat(context, persona, "removed")


@command("cast away", "阵容 离场", Who.MODERATOR)
async def away(context: Context, arguments: Member) -> Answer:
    return await _seat(context, member(context.table, arguments.persona), "away")


@command("cast back", "阵容 归队", Who.MODERATOR, shorthands=("阵容 回场", "阵容回场", "cast 回场"))
async def back(context: Context, arguments: Member) -> Answer:
    return await _seat(context, member(context.table, arguments.persona), "present")


@command("cast list", "阵容 列表", Who.MODERATOR, Visibility.QUIET, ("cast", "阵容"))
async def list_cast(context: Context, _: Arguments) -> Answer:
    view = context.table.current.view
    return Answer(
        [
            Text("cast.here" if seat.present else "cast.absent", id=persona, name=seat.name)
            for persona, seat in view.cast.seats.items()
        ]
    )


@command("me name", "我 名字", Who.ANYONE)
async def name(context: Context, arguments: Name) -> Answer:
    view = context.table.current.view
    wanted = "" if fold(arguments.name) in _RESET else plain_name(arguments.name)
    if len(wanted) > MAX_NAME:
        raise UserError("cast.too_long", most=MAX_NAME)
    if view.roster.owners.get(fold(wanted), context.person.id) != context.person.id:
        raise UserError("cast.name_taken", name=describe.safe(wanted))
    await _introduce(context, name=wanted)
    now = describe.name(view, context.person.id)
    return Answer(Text("cast.named", player=describe.safe(context.person.name), name=now))


@command("me describe", "我 描述", Who.ANYONE, Visibility.QUIET)
async def describe_self(context: Context, arguments: Description) -> Answer:
    if arguments.description:
        if len(arguments.description) > MAX_DESCRIPTION:
            raise UserError("cast.too_long", most=MAX_DESCRIPTION)
        text = one_line(arguments.description, MAX_DESCRIPTION)
        await _introduce(context, description="" if fold(text) in _RESET else text)
    character = context.table.current.view.characters.get(context.person.id)
    text = character.description if character else ""
    return Answer(Text("cast.described" if text else "cast.undescribed"), text)


async def _seat(context: Context, persona: Persona, status: Status) -> Answer:
    seat = context.table.current.view.cast.seats.get(persona.id)
    if status == "removed" or not seat or seat.present != (status == "present"):
        await casting.seat(context.table, persona, status, player_name(context))
    return Answer(Text(f"cast.now_{status}" if seat else "cast.joined", name=persona.name))


async def _introduce(context: Context, **changes: str) -> None:
    person, table = context.person, context.table
    unknown = Introduced(speaker=person.id, account_name="")
    character = table.current.view.characters.get(person.id, unknown)
    await table.record(
        character.model_copy(update=changes | {"account_name": one_line(person.name)})
    )
