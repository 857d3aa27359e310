"""Getting a simulation ready, and starting it."""

from collections.abc import Iterator, Mapping
from functools import partial
from typing import Annotated

from bot.api.scenarios import playable
from bot.chat import Action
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
    secret_if,
)
from bot.i18n import Text
from bot.play.facts.describe import safe

_CONFIRM = ("--yes", "确认")


def _worlds(context: Context, _: Mapping[str, str]) -> Iterator[Suggestion]:
    library = context.library
    return map(Suggestion, dict.fromkeys((*playable(library), *library.world_files())))


class Where(Arguments):
    world: Annotated[str, Suggest(_worlds)] = ""


class Premise(Arguments):
    premise: str = ""


@command("sim setup", "模拟 准备", Who.MODERATOR, Visibility.QUIET)
async def setup(context: Context, arguments: Where) -> Answer:
    found = await context.channel.scenarios.check(arguments.world)
    lines = [
        Text("sim.checking", id=found.world_id)
        if found.world_id
        else Text("sim.no_world", worlds=playable(context.library) or "—"),
        *(Text(f"sim.lacks_{need}") for need in found.missing),
        *found.problems,
    ]
    if found.recall_problem:
        lines.append(found.recall_problem)
    if found.missing:
        offer = Action(Text("sim.button_draft").render(context.language), "sim draft")
        return Answer([*lines, Text("sim.offer_draft")], actions=_buttons(context, offer))
    if found.is_ready:
        lines.append(Text("sim.ready", id=found.world_id))
    return Answer(lines, visibility=secret_if(bool(found.problems)))


@command("sim draft", "模拟 起草", Who.MODERATOR, Visibility.SECRET)
async def draft(context: Context, arguments: Premise) -> Answer | Later:
    if arguments.premise not in _CONFIRM:
        return partial(_draft, context, arguments.premise)
    world_id = await context.channel.scenarios.accept_draft()
    return Answer(Text("sim.ready", id=world_id), visibility=Visibility.QUIET)


@command("sim start", "模拟 开始", Who.MODERATOR)
async def start(context: Context, arguments: Where) -> Answer:
    begun = await context.channel.scenarios.start(arguments.world)
    if begun.was_resumed:
        return Answer(Text("sim.resumed", title=safe(begun.title)))
    roles = [
        Text("sim.role", id=safe(role.id), name=safe(role.name), about=safe(role.description))
        for role in begun.roles
    ]
    return Answer([Text("sim.started", title=safe(begun.title)), *roles])


async def _draft(context: Context, premise: str) -> Answer:
    files = await context.channel.scenarios.draft(premise)
    preview = "\n".join(f"[{path}]\n{text}" for path, text in files.items())
    confirm = Action(Text("sim.button_write").render(context.language), "sim draft --yes", "yes")
    return Answer(Text("sim.drafted", count=len(files)), preview, _buttons(context, confirm))


def _buttons(context: Context, action: Action) -> tuple[Action, ...]:
    return (action,) if context.table.platform.capabilities.actions else ()
