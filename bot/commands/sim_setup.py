"""Getting a simulation ready, and starting it."""

import asyncio
import dataclasses
from collections.abc import Iterator, Mapping
from functools import partial
from typing import Annotated, Any

from bot.chat import Action
from bot.commands import reading_rights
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
from bot.i18n import Text, UserError
from bot.library.catalog import Library
from bot.library.problems import Problem, has_errors
from bot.library.scenario import has_scenario
from bot.library.world import World
from bot.llm.model import ModelError
from bot.play.facts import describe
from bot.play.simulation import drafting, staging
from bot.play.simulation.troupe import Troupe
from bot.play.table import Table
from bot.recall.errors import EmbeddingError
from bot.story.simulation.records import Staged, Switched
from bot.text.clean import one_line

_CHOSEN, _DRAFT = "sim_world", "sim_draft"
_CONFIRM = ("--yes", "确认")
_MAX_PREMISE = 2000


def _playable(library: Library) -> list[str]:
    return [key for key, file in library.world_files().items() if has_scenario(file.parent)]


def _worlds(context: Context, _: Mapping[str, str]) -> Iterator[Suggestion]:
    library = context.library
    return map(Suggestion, dict.fromkeys((*_playable(library), *library.world_files())))


class Where(Arguments):
    world: Annotated[str, Suggest(_worlds)] = ""


class Premise(Arguments):
    premise: str = ""


@dataclasses.dataclass
class _Survey:
    world: World | None
    staged: Staged
    problems: list[Problem]


@command("sim setup", "模拟 准备", Who.MODERATOR, Visibility.QUIET)
async def setup(context: Context, arguments: Where) -> Answer:
    table, library = context.table, context.library
    found = await _survey(table, arguments.world or _usual_world(table, remembered=False))
    await table.keep(table.memo, _CHOSEN, found.world.id if found.world else None)
    lines: list[object] = [
        Text("sim.checking", id=found.world.id)
        if found.world
        else Text("sim.no_world", worlds=tuple(_playable(library)) or "—")
    ]
    missing = staging.missing_from(found.staged)
    lines += [Text(f"sim.lacks_{need}") for need in missing]
    lines += library.describe(found.problems)
    ready = not (missing or has_errors(found.problems))
    try:
        context.stage.crew.conductor.embedder(table)
    except EmbeddingError as error:
        lines.append(error.text)
        ready = False
    if missing:
        offer = Action(Text("sim.button_draft").render(context.language), "sim draft")
        return Answer([*lines, Text("sim.offer_draft")], actions=_buttons(table, offer))
    lines += [Text("sim.ready", id=found.world.id)] if ready and found.world else []
    # A problem may name a subject or a topic that players have not met.
    return Answer(lines, visibility=Visibility.SECRET if found.problems else None)


@command("sim draft", "模拟 起草", Who.MODERATOR, Visibility.SECRET)
async def draft(context: Context, arguments: Premise) -> Answer | Later:
    table = context.table
    if arguments.premise in _CONFIRM:
        return await _write_draft(context)
    found = await _survey(table, str(table.memo.values.get(_CHOSEN, "")))
    reading_rights.check(table, [found.world.file] if found.world else [])
    if not staging.missing_from(found.staged):
        raise UserError("sim.nothing_to_draft")
    await table.services.meter.admit(table.place, context.person.id)
    return partial(_draft, context, found, one_line(arguments.premise, _MAX_PREMISE))


@command("sim start", "模拟 开始", Who.MODERATOR)
async def start(context: Context, arguments: Where) -> Answer:
    table = context.table
    table.check_intact()
    if setting := table.story.view.simulation.setting if table.story else None:
        if (named := await _world(table, arguments.world)) and named.id != setting.world:
            raise UserError("sim.other_world", id=setting.world)
        if not table.current.view.simulation.running:
            await table.record(Switched(running=True))
        await table.set_active(True)
        return Answer(Text("sim.resumed", title=describe.safe(setting.title)))
    found = await _survey(table, arguments.world or _usual_world(table, remembered=True))
    if not found.world:
        raise UserError("sim.no_world", worlds=tuple(_playable(context.library)) or "—")
    if has_errors(found.problems) or not found.staged.subjects:
        raise UserError("sim.not_ready", id=found.world.id)
    context.stage.crew.conductor.embedder(table)
    await staging.start(table, found.staged)
    roles = [
        Text(
            "sim.role",
            id=describe.safe(r.id),
            name=describe.safe(r.name),
            about=describe.safe(r.description),
        )
        for r in table.current.view.simulation.free_roles
    ]
    return Answer([Text("sim.started", title=describe.safe(found.world.name)), *roles])


async def _draft(context: Context, found: _Survey, premise: str) -> Answer:
    table, world, staged = context.table, found.world, found.staged
    try:
        troupe = Troupe(table, [context.person.id], None)
        idea = await drafting.sketch(troupe, world, staged, premise, context.language)
    except ModelError as error:
        raise UserError("sim.no_draft", advice=error.advice) from None
    files = drafting.files_for(idea, staging.missing_from(staged), world, staged)
    folder = drafting.destination(context.library, world, idea.title)
    stored: Any = {"world": world.id if world else "", "title": idea.title, "files": files}
    async with table.open():
        await table.keep(table.memo, _DRAFT, stored)
    preview = "\n".join(f"[{folder}/{path}]\n{text}" for path, text in files.items())
    confirm = Action(Text("sim.button_write").render(context.language), "sim draft --yes", "yes")
    return Answer(Text("sim.drafted", count=len(files)), preview, _buttons(table, confirm))


async def _write_draft(context: Context) -> Answer:
    table, library = context.table, context.library
    stored: Any = table.memo.values.get(_DRAFT)
    if not stored:
        raise UserError("sim.no_draft_yet")
    async with library.changing():
        world = await _world(table, stored["world"])
        reading_rights.check(table, [world.file] if world else [])
        folder = drafting.destination(library, world, stored["title"])
        files = await asyncio.to_thread(drafting.with_copy, library, world, stored["files"])
        await library.store.save({f"{folder}/{path}": data for path, data in files.items()})
        await asyncio.to_thread(library.reload, own_only=True)
    world_id = world.id if world else folder.partition("/")[2]
    await table.keep(table.memo, _DRAFT, None)
    await table.keep(table.memo, _CHOSEN, world_id)
    return Answer(Text("sim.ready", id=world_id), visibility=Visibility.QUIET)


async def _world(table: Table, world_id: str) -> World | None:
    return await asyncio.to_thread(table.library.find_world, world_id) if world_id else None


async def _survey(table: Table, world_id: str) -> _Survey:
    problems: list[Problem] = []
    world = await _world(table, world_id)
    return _Survey(world, await asyncio.to_thread(staging.read, world, problems), problems)


def _usual_world(table: Table, remembered: bool) -> str:
    """The one last set up here, or else the story's own, with a simulation if any has one."""
    if remembered and (chosen := table.memo.values.get(_CHOSEN)):
        return str(chosen)
    if not (table.story and table.story.view.lead):
        return ""
    if setting := table.story.view.simulation.setting:
        return setting.world
    worlds = sorted(table.scene().worlds, key=lambda world: not has_scenario(world.file.parent))
    return worlds[0].id if worlds else ""


def _buttons(table: Table, action: Action) -> tuple[Action, ...]:
    return (action,) if table.platform.capabilities.actions else ()
