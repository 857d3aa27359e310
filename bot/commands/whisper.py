"""Speaking to one persona, out of everyone else's hearing."""

import asyncio
from dataclasses import replace
from functools import partial
from typing import Annotated

from bot.commands.cast import cast_choices, find_member, member
from bot.commands.command import (
    Answer,
    Arguments,
    Context,
    Later,
    Suggest,
    Visibility,
    Who,
    command,
)
from bot.i18n import Text, UserError
from bot.play import hearing, seats, whispers
from bot.play.simulation import confiding
from bot.play.table import Table
from bot.story.accounts import account_of
from bot.story.audience import is_open
from bot.story.entries import Replied, Said
from bot.story.simulation.records import SUBJECT
from bot.story.view import View
from bot.text.words import is_boundary

_PATIENCE_SECONDS = 600  # Discord takes an answer for fifteen minutes.
_LONGEST_NAME = 80


class Whisper(Arguments):
    persona: Annotated[str, Suggest(cast_choices)]
    message: str = ""


@command("whisper", "悄悄话", Who.ANYONE, Visibility.SECRET, ("私语",))
async def whisper(context: Context, arguments: Whisper) -> Later:
    return partial(_whisper, context, arguments)


async def _whisper(context: Context, arguments: Whisper) -> Answer:
    async with context.stage.at((await _table_for(context, arguments)).place) as table:
        arguments = _addressed(context, table, arguments)
        person, text = context.person, hearing.storable(arguments.message)
        view = table.current.view
        if subject := confiding.listener(table, arguments.persona):
            if not text:
                return _last_answer(view, (SUBJECT + subject.id, person.id), subject.id)
            return _spoken(await confiding.confide(context.stage, table, person, subject, text))
        persona = member(table, arguments.persona)
        circle = (persona.id, person.id)
        if not text:
            return _last_answer(view, circle, persona.id)
        if not table.playing:
            raise UserError("branch.is_off", id=persona.id)
        await table.admit(person)
        await table.record(hearing.spoken(table, person, text, (persona.id,)), audience=circle)
        reply = asyncio.get_running_loop().create_future()
        table.whisperers[list(table.current.view.waiting)[-1]], table.due = reply, True
    await asyncio.wait([reply], timeout=_PATIENCE_SECONDS)
    if reply.cancel():
        return Answer(Text("cast.whisper_waits"))
    if isinstance(answer := reply.result(), Text):
        return Answer(answer)
    return replace(_spoken(answer), afterwards=partial(whispers.answered, table, answer, person.id))


def _addressed(context: Context, table: Table, typed: Whisper) -> Whisper:
    """In a text command the name may have spaces, or none after it. The longest is meant."""
    if not context.typed:
        return typed
    whole = f"{typed.persona} {typed.message}"
    for end in range(min(len(whole), _LONGEST_NAME), 0, -1):
        name = whole[:end]
        if is_boundary(whole, end) and not name[-1].isspace() and _has(table, name):
            return Whisper(persona=name, message=whole[end:].lstrip(" \u3000,，:：").rstrip())
    return typed


def _has(table: Table, name: str) -> bool:
    return bool(find_member(table, name) or confiding.listener(table, name))


async def _table_for(context: Context, typed: Whisper) -> Table:
    """From a private chat: the group where the player spoke last, among those with that persona."""
    stage, person, here = context.stage, context.person, context.table
    if not here.place.private:
        return here
    found: list[tuple[tuple[bool, int], Table]] = []
    for place in await stage.services.database.run(seats.places_of, person.id):
        if stage.services.meter.allows(place) and await stage.share.owns(place):
            async with stage.at(place) as table:
                if table.playing and (when := _last_spoke(table, person.id)):
                    has_persona = _has(table, _addressed(context, table, typed).persona)
                    if has_persona or not here.playing:
                        found.append(((has_persona, when), table))
    for _, table in sorted(found, key=lambda pair: pair[0], reverse=True):
        if await table.platform.is_member(table.place, person.id):
            return table
    if found and not here.playing:
        raise UserError("cast.not_a_member")
    return here


def _last_spoke(table: Table, player: str) -> int:
    view = table.current.view
    lines = (line for line in reversed(view.history) if is_open(line.entry.audience))
    spoken = ((n.entry.at, n.body.speaker) for n in lines if isinstance(n.body, Said))
    theirs = (at for at, speaker in spoken if account_of(speaker) == player)
    return next(theirs, int(player in view.roster.members))


def _last_answer(view: View, circle: tuple[str, str], name: str) -> Answer:
    said = (line.body for line in reversed(view.history) if line.entry.audience == circle)
    last = next((body for body in said if isinstance(body, Replied)), None)
    return _spoken(last or Text("cast.no_whisper", id=name))


def _spoken(answer: Replied | Text) -> Answer:
    if isinstance(answer, Text):
        return Answer(answer)
    return Answer(Text("cast.whispers", name=answer.name), prose=answer.text or "…")
