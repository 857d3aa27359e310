"""Showing where a story stands, and what the model is really sent."""

import asyncio
from collections.abc import Callable
from typing import Annotated, Literal

from bot.commands import lore_trace, reading_rights, sheets
from bot.commands.command import Answer, Arguments, Context, Suggest, Visibility, Who, command
from bot.i18n import Text, UserError
from bot.library.problems import has_errors
from bot.play.prompting.system_prompt import paragraphs
from bot.play.table import Table
from bot.play.turn import request
from bot.storage.ledger import now
from bot.story.audience import is_open
from bot.text import tokens
from bot.text.clean import one_line


class Subject(Arguments):
    what: Literal["all", "character", "world", "system", "state", "audit", "model"] = "all"
    entry: Annotated[str, Suggest(lore_trace.entry_choices)] = ""


@command("status", "状态", Who.ANYONE, Visibility.QUIET)
async def status(context: Context, _: Arguments) -> Answer:
    table = context.table
    story = table.current
    scene = table.scene(next(iter(story.view.cast.seats), None))  # The lead may have been removed.
    persona, view = scene.persona, scene.view
    mode = "playing" if table.playing else "off"
    lines = [
        Text(f"command.status_{mode}", name=persona.name, id=persona.id),
        Text("command.status_locked" if view.locked else "command.status_unlocked"),
        Text(
            "command.status_story",
            title=story.title or Text("command.untitled"),
            id=story.id,
            turns=view.turns,
            messages=view.messages,
        ),
        Text("command.status_worlds", worlds=tuple(w.name for w in scene.worlds) or "—"),
        Text(
            "command.status_demo" if scene.model.demo else "command.status_model",
            name=scene.model.name,
        ),
        *sheets.status_lines(table),
    ]
    if len(view.cast.seats) > 1:
        lines.insert(
            1, Text("cast.status", names=tuple(map(view.roster.label, view.cast.present)) or "—")
        )
    if table.paused:
        lines.append(table.pause_notice)
    if waiting := sum(is_open(line.entry.audience) for line in view.asking):
        lines.append(Text("command.status_waiting", count=waiting))
    lines += await table.services.meter.status(table.place, context.person.id)
    if has_errors(context.library.problems_of(persona, view.worlds)):
        lines.append(Text("play.files_broken", name=persona.name))
    return Answer(lines)


@command("inspect", "检查", Who.MODERATOR, Visibility.SECRET)
async def inspect(context: Context, arguments: Subject) -> Answer:
    table = context.table
    if arguments.entry and arguments.what != "world":
        raise UserError(
            "command.surplus", extra=one_line(arguments.entry, 40), usage=inspect.worded_usage
        )
    if arguments.what in _VIEWS:
        return _VIEWS[arguments.what](table)
    reading_rights.check(table, reading_rights.files_in_play(table))
    prompt = table.last_prompt or await request(table, table.scene())
    which = Text("command.last_request" if table.last_prompt else "command.next_request")
    if arguments.what == "world":
        return await asyncio.to_thread(lore_trace.report, prompt, which, arguments.entry)
    if arguments.what == "all":
        limit = table.scene().model.prompt_tokens
        heading = Text("command.inspect_all", which=which, size=prompt.size, limit=limit)
        return Answer(heading, paragraphs(*(f"[{m.role}]\n{m.content}" for m in prompt.messages)))
    text = prompt.messages[0].content if arguments.what == "system" else prompt.system.card
    return Answer(Text(f"command.inspect_{arguments.what}", size=tokens.estimate(text)), text)


def _model(table: Table) -> Answer:
    info, failure = table.traits.info, table.last_failure
    heading = Text("command.inspect_model", name=info.name, context=info.context_tokens)
    if failure is None:
        return Answer([heading, Text("command.no_failure")])
    minutes = (now() - failure.at) // 60_000
    key = "command.last_failure" if minutes else "command.last_failure_just_now"
    news = Text(key, minutes=minutes, advice=failure.advice)
    return Answer([heading, news], failure.detail)


_VIEWS: dict[str, Callable[[Table], Answer]] = {
    "state": sheets.evidence,
    "audit": sheets.audit,
    "model": _model,
}
