"""Playing and running a simulation."""

import asyncio
import copy
from collections.abc import Iterator, Mapping
from functools import partial
from typing import Annotated, Literal

from bot.chat import File
from bot.commands import reading_rights, sim_setup
from bot.commands.cast import Newcomer
from bot.commands.command import (
    Answer,
    Arguments,
    Command,
    Context,
    Later,
    Suggest,
    Suggestion,
    Visibility,
    Who,
    command,
)
from bot.i18n import Text, UserError
from bot.play import unfinished
from bot.play.facts import describe
from bot.play.simulation import reports, staging, timetable
from bot.play.simulation.situation import deleted_in
from bot.play.table import Table
from bot.story.simulation.records import NARRATOR, Seated, Switched
from bot.story.simulation.running import Simulation, remembered
from bot.story.view import View
from bot.text.clean import one_line
from bot.text.words import slug
from bot.transfer import exporting
from bot.transfer import simulation as files

_MAX_DIRECTION = 1000
_SHOWN_EVENTS = 10
_MOST_MINUTES = 7 * 24 * 60


def _free_roles(context: Context, _: Mapping[str, str]) -> Iterator[Suggestion]:
    for role in context.table.story.view.simulation.free_roles if context.table.story else ():
        yield Suggestion(role.id, f"{role.name} · {role.description}"[:100])


class Role(Arguments):
    role: Annotated[str, Suggest(_free_roles)] = ""


class Leaver(Arguments):
    role: str = ""


class Direction(Arguments):
    direction: str = ""


class Number(Arguments):
    tick: int | None = None


class Interval(Arguments):
    minutes: int | None = None


class Form(Arguments):
    format: Literal["markdown", "folder"] = "markdown"


@command("sim join", "模拟 加入", Who.ANYONE)
async def join(context: Context, arguments: Role) -> Answer:
    table, person = context.table, context.person
    _running(table)
    role = await staging.seat(table, person.id, person.name, arguments.role)
    key = "sim.joined_with_sheet" if role.soul else "sim.joined"
    return Answer(Text(key, player=describe.safe(person.name), name=describe.safe(role.name)))


@command("sim me", "模拟 我", Who.ANYONE, Visibility.SECRET)
async def show_role(context: Context, _: Arguments) -> Answer:
    if not (role := _staged(context.table).role_of(context.person.id)):
        raise UserError("sim.not_joined")
    events = remembered(role.events, deleted_in(context.table.current.view))
    known = [f"- {event.text}" for event in events[-_SHOWN_EVENTS:]]
    known += [f"- {belief.topic}: {belief.view}" for belief in role.memory]
    sheet = "\n\n".join(filter(None, (role.soul, role.mind, "\n".join(known))))
    return Answer(Text("sim.your_role", name=describe.safe(role.name)), sheet)


@command("sim leave", "模拟 离开", Who.ANYONE)
async def leave(context: Context, arguments: Leaver) -> Answer:
    table, speaker = context.table, context.person.id
    simulation = _staged(table)
    if arguments.role:
        if not table.is_moderator(context.person):
            raise UserError("command.moderators_only", path="sim leave <role>")
        named = simulation.find(arguments.role)
        speaker = next((k for k in simulation.players if simulation.role_of(k) == named), "")
        if not speaker:
            raise UserError("sim.nobody_plays", name=describe.safe(arguments.role))
    if not (role := simulation.role_of(speaker)):
        raise UserError("sim.not_joined")
    await table.record(Seated(speaker=speaker, subject=role.id, present=False))
    # The others may have been waiting for this player alone.
    table.due = table.due or bool(table.current.view.asking and not table.last_failure)
    return Answer(Text("sim.left", name=describe.safe(role.name)))


@command("sim tick", "模拟 推进", Who.MODERATOR, Visibility.QUIET)
async def tick(context: Context, arguments: Direction) -> Answer:
    table = context.table
    _running(table)
    if table.writing:
        raise UserError("sim.under_way")
    await table.admit(context.person)
    await unfinished.call_tick(table, one_line(arguments.direction, _MAX_DIRECTION))
    return Answer(Text("sim.ticking"), routine=True)


@command("sim stop", "模拟 停止", Who.MODERATOR)
async def stop(context: Context, _: Arguments) -> Answer:
    table = context.table
    if _staged(table).running:
        context.stage.crew.conductor.dismiss(table)
        await table.record(Switched(running=False))
    await timetable.choose(context.stage, table, 0)
    if table.card is None and table.current.view.cast.founders == (NARRATOR,):
        await table.set_active(False)  # Nobody else is here to answer.
    return Answer(Text("sim.stopped"))


@command("sim add", "模拟 添加", Who.MODERATOR, Visibility.QUIET)
async def add(context: Context, arguments: Newcomer) -> Answer:
    _staged(context.table)
    persona = await asyncio.to_thread(context.library.find, arguments.persona, context.language)
    subject = await staging.add_persona(context.table, persona)
    return Answer(Text("sim.added", name=describe.safe(subject.name), id=subject.id))


@command("sim schedule", "模拟 定时", Who.MODERATOR)
async def schedule(context: Context, arguments: Interval) -> Answer:
    table = context.table
    _running(table)
    if (wanted := arguments.minutes) is not None:
        if not 0 <= wanted <= _MOST_MINUTES:
            raise UserError("sim.bad_interval", most=_MOST_MINUTES)
        await timetable.choose(context.stage, table, wanted)
    most = table.services.settings.simulation.unattended_ticks
    minutes = timetable.minutes_of(table)
    return Answer(
        Text("sim.scheduled" if minutes else "sim.unscheduled", minutes=minutes, most=most)
    )


@command("sim report", "模拟 报告", Who.MODERATOR, Visibility.SECRET)
async def report(context: Context, arguments: Number) -> Answer:
    table = context.table
    _staged(table)
    reading_rights.check(table, reading_rights.files_in_play(table))
    story, currency = table.current, table.services.settings.currency
    branch = await table.services.database.read(reports.branch_of, story.id, story.head)
    ticks = reports.ticks_in(branch)
    wanted = [played for played in ticks if arguments.tick in (None, played.tick.number)]
    if not wanted:
        raise UserError("sim.no_such_tick", last=story.view.simulation.number)
    totals = Text("sim.totals", count=len(ticks), bill=reports.cost_of(ticks).describe(currency))
    return Answer(totals, reports.report(story.view, wanted[-1], currency, context.language))


@command("sim export", "模拟 导出", Who.MODERATOR, Visibility.QUIET)
async def export(context: Context, arguments: Form) -> Later:
    table, setting = context.table, _staged(context.table).setting
    assert setting
    if arguments.format == "folder":
        reading_rights.check(table, reading_rights.files_in_play(table))
    view = table.current.view
    frozen = View(simulation=view.simulation.without(deleted_in(view)), edits=dict(view.edits))
    frozen.roster, frozen.books.state = copy.deepcopy(view.roster), view.books.state.copy()
    read = partial(
        table.services.database.read, reports.branch_of, table.current.id, table.current.head
    )

    async def write() -> Answer:
        branch, name = await read(), slug(setting.title) or "simulation"
        if secret := arguments.format == "folder":
            currency = table.services.settings.currency
            world = await asyncio.to_thread(table.library.world, setting.world)
            data = await asyncio.to_thread(
                files.folder, frozen, branch, currency, context.language, world
            )
            file = File(f"{name}.zip", data)
        else:
            file = File(f"{name}.md", files.manuscript(frozen, branch).encode())
        file = await asyncio.to_thread(exporting.fitted, file, table.platform.capabilities.file_mib)
        news = Text(f"sim.exported_{arguments.format}")
        return Answer(news, file=file, visibility=Visibility.SECRET if secret else None)

    return write


def _staged(table: Table) -> Simulation:
    table.check_intact()
    if not (table.story and table.story.view.simulation.setting):
        raise UserError("sim.not_running")
    return table.story.view.simulation


def _running(table: Table) -> None:
    if not (_staged(table).running and table.playing):
        raise UserError("sim.not_running")


COMMANDS: tuple[Command, ...] = (
    *(join, show_role, leave),
    *(sim_setup.setup, sim_setup.draft, sim_setup.start),
    *(tick, report, add, schedule, export, stop),
)
