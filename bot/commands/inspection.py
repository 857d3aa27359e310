"""Showing where a story stands, and what the model is really sent."""

import asyncio
from functools import partial
from typing import Annotated, Literal

from bot import clock
from bot.api.inspection import ModelReport
from bot.api.story import Status
from bot.commands import lore_trace, sheets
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
from bot.play.facts import describe
from bot.prompt.system_prompt import paragraphs
from bot.text import tokens
from bot.text.clean import one_line


class Subject(Arguments):
    what: Literal["all", "character", "world", "system", "state", "audit", "model"] = "all"
    entry: Annotated[str, Suggest(lore_trace.entry_choices)] = ""


@command("status", "状态", Who.ANYONE, Visibility.QUIET)
async def status(context: Context, _: Arguments) -> Answer:
    now = await context.channel.story.status()
    mode, title = "playing" if now.playing else "off", now.title or Text("command.untitled")
    lines = [Text(f"command.status_{mode}", name=now.persona_name, id=now.persona_id)]
    if now.present is not None:
        lines.append(Text("cast.status", names=now.present or "—"))
    lines += [
        Text("command.status_locked" if now.lead_is_fixed else "command.status_unlocked"),
        Text(
            "command.status_story",
            title=title,
            id=now.story_id,
            turns=now.turns,
            messages=now.messages,
        ),
        Text("command.status_worlds", worlds=now.worlds or "—"),
        Text(
            "command.status_demo" if now.model.demo else "command.status_model", name=now.model.name
        ),
        *fact_lines(now),
    ]
    if now.pause:
        lines.append(now.pause)
    if now.unanswered:
        lines.append(Text("command.status_waiting", count=now.unanswered))
    if now.awaited:
        lines.append(Text("pace.status", names=now.awaited))
    lines += await context.channel.story.spending()
    if now.has_broken_files:
        lines.append(Text("play.files_broken", name=now.persona_name))
    return Answer(lines)


@command("inspect", "检查", Who.MODERATOR, Visibility.SECRET)
async def inspect(context: Context, arguments: Subject) -> Answer | Later:
    inspection, what = context.channel.inspection, arguments.what
    if what == "state" and arguments.entry.isdecimal() and len(arguments.entry) < 7:
        return partial(sheets.commits_page, context, max(int(arguments.entry), 1))
    if arguments.entry and what != "world":
        extra = one_line(arguments.entry, 40)
        raise UserError("command.surplus", extra=extra, usage=inspect.worded_usage)
    if what == "model":
        return _model(await inspection.model())
    if what == "audit":
        return sheets.audit_page(await inspection.records())
    if what == "state":
        books = (await inspection.records()).books
        return sheets.evidence_page(context.table.current.view, books)
    request = await inspection.request()
    prompt = request.prompt
    which = Text("command.last_request" if request.was_sent else "command.next_request")
    if what == "world":
        return await asyncio.to_thread(lore_trace.report, prompt, which, arguments.entry)
    if what == "all":
        heading = Text("command.inspect_all", which=which, size=prompt.size, limit=request.limit)
        return Answer(heading, paragraphs(*(f"[{m.role}]\n{m.content}" for m in prompt.messages)))
    text = prompt.messages[0].content if what == "system" else prompt.system.card
    return Answer(Text(f"command.inspect_{what}", size=tokens.estimate(text)), text)


def fact_lines(now: Status) -> list[Text]:
    lines = [
        Text("state.status_recorded", **describe.totals(now.recorded)),
        Text("state.status_pending", count=now.pending_reviews),
    ]
    if now.simulation is not None:
        key = "sim.status_running" if now.simulation_is_running else "sim.status_stopped"
        lines.append(Text(key, title=describe.safe(now.simulation), tick=now.ticks))
    if now.turns_to_repair:
        lines.append(Text("state.status_unsynced", turns=now.turns_to_repair))
    if not now.keeps_facts:
        lines.append(Text("state.status_off"))
    if now.damaged_checkpoints:
        lines.append(Text("state.status_damaged", entries=now.damaged_checkpoints))
    return lines


def _model(report: ModelReport) -> Answer:
    info, failure = report.model, report.last_failure
    heading = Text("command.inspect_model", name=info.name, context=info.context_tokens)
    if failure is None:
        return Answer([heading, *report.learnt, Text("command.no_failure")])
    minutes = (clock.now() - failure.at) // 60_000
    key = "command.last_failure" if minutes else "command.last_failure_just_now"
    news = Text(key, minutes=minutes, advice=failure.advice)
    return Answer([heading, *report.learnt, news], failure.detail)
