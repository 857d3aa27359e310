"""Playing and running a simulation."""

from collections.abc import Iterator, Mapping
from typing import Annotated, Literal

from bot.commands import sim_setup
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
    secret_if,
)
from bot.i18n import Text
from bot.play.facts import describe

_SHOWN_EVENTS = 10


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
    role = await context.channel.simulation.join(arguments.role)
    key = "sim.joined_with_sheet" if role.soul else "sim.joined"
    return Answer(
        Text(key, player=describe.safe(context.person.name), name=describe.safe(role.name))
    )


@command("sim me", "模拟 我", Who.ANYONE, Visibility.SECRET)
async def show_role(context: Context, _: Arguments) -> Answer:
    role = await context.channel.simulation.role()
    known = [f"- {event}" for event in role.events[-_SHOWN_EVENTS:]]
    known += [f"- {belief.topic}: {belief.view}" for belief in role.beliefs]
    sheet = "\n\n".join(filter(None, (role.soul, role.mind, "\n".join(known))))
    return Answer(Text("sim.your_role", name=describe.safe(role.name)), sheet)


@command("sim leave", "模拟 离开", Who.ANYONE)
async def leave(context: Context, arguments: Leaver) -> Answer:
    name = await context.channel.simulation.leave(arguments.role)
    return Answer(Text("sim.left", name=describe.safe(name)))


@command("sim tick", "模拟 推进", Who.MODERATOR, Visibility.QUIET)
async def tick(context: Context, arguments: Direction) -> Answer:
    await context.channel.simulation.tick(arguments.direction)
    return Answer(Text("sim.ticking"), routine=True)


@command("sim stop", "模拟 停止", Who.MODERATOR)
async def stop(context: Context, _: Arguments) -> Answer:
    await context.channel.simulation.stop()
    return Answer(Text("sim.stopped"))


@command("sim add", "模拟 添加", Who.MODERATOR, Visibility.QUIET)
async def add(context: Context, arguments: Newcomer) -> Answer:
    subject_id, name = await context.channel.simulation.add(arguments.persona)
    return Answer(Text("sim.added", name=describe.safe(name), id=subject_id))


@command("sim schedule", "模拟 定时", Who.MODERATOR)
async def schedule(context: Context, arguments: Interval) -> Answer:
    minutes = await context.channel.simulation.schedule(arguments.minutes)
    most = context.table.services.settings.simulation.unattended_ticks
    key = "sim.scheduled" if minutes else "sim.unscheduled"
    return Answer(Text(key, minutes=minutes, most=most))


@command("sim report", "模拟 报告", Who.MODERATOR, Visibility.SECRET)
async def report(context: Context, arguments: Number) -> Answer:
    found = await context.channel.simulation.report(arguments.tick)
    bill = found.cost.describe(context.table.services.settings.currency)
    return Answer(Text("sim.totals", count=found.ticks, bill=bill), found.markdown)


@command("sim export", "模拟 导出", Who.MODERATOR, Visibility.QUIET)
async def export(context: Context, arguments: Form) -> Later:
    async def write() -> Answer:
        file = await context.channel.simulation.export(form := arguments.format)
        return Answer(
            Text(f"sim.exported_{form}"), file=file, visibility=secret_if(form == "folder")
        )

    return write


COMMANDS: tuple[Command, ...] = (
    *(join, show_role, leave),
    *(sim_setup.setup, sim_setup.draft, sim_setup.start),
    *(tick, report, add, schedule, export, stop),
)
