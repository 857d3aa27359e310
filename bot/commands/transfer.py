"""Bringing files in and taking them out. The slow part of each runs off the table's lock."""

import asyncio
import os
from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import Annotated

from bot.chat import File, Upload
from bot.commands import reading_rights
from bot.commands.command import (
    Answer,
    Arguments,
    Attachment,
    Command,
    Context,
    Later,
    Suggest,
    Suggestion,
    Visibility,
    Who,
    command,
)
from bot.i18n import Text, UserError, render
from bot.play.facts import describe
from bot.text.clean import one_line
from bot.transfer import exporting, jobs, report
from bot.transfer.assets import AssetFormat, export_asset
from bot.transfer.exporting import StoryFormat

_MOST_LINES = 30


def _asset_ids(context: Context, _: Mapping[str, str]) -> list[Suggestion]:
    cards = [Suggestion(card.id, f"{card.name} ({card.id})") for card in context.library.cards()]
    return cards + [Suggestion(world_id) for world_id in context.library.world_files()]


class Given(Arguments):
    file: Attachment = ""


class Asset(Arguments):
    id: Annotated[str, Suggest(_asset_ids)]
    format: AssetFormat = "png"


class Telling(Arguments):
    format: StoryFormat = "html"
    secrets: bool = False


@command("library import", "库 导入", Who.MODERATOR, Visibility.QUIET, ("import", "导入"))
async def import_files(context: Context, arguments: Given) -> Answer | Later:
    if isinstance(arguments.file, Upload):
        return partial(_import, context, arguments.file)
    if not context.table.platform.capabilities.local_files:
        return Answer(Text("transfer.send_file"), wants_file=True)
    if not arguments.file:
        raise UserError("transfer.name_path")
    return partial(_import, context, _path(arguments.file))


@command("library export", "库 导出", Who.MODERATOR, Visibility.SECRET)
async def export_from_library(context: Context, arguments: Asset) -> Later:
    def check_rights() -> None:
        table, library = context.table, context.library
        world = library.world(arguments.id)
        if world and (arguments.format == "world" or not library.persona(arguments.id, "en")):
            reading_rights.check(table, [world.file])
        elif arguments.format != "world":
            card = library.find(arguments.id, "en")
            reading_rights.check(table, reading_rights.files_of(table, card))

    async def export() -> Answer:
        await asyncio.to_thread(check_rights)
        made = await asyncio.to_thread(
            export_asset, context.library, arguments.id, arguments.format
        )
        news = Text("transfer_out.asset", id=describe.safe(arguments.id))
        return Answer(news, file=await _fitted(context, File(*made)))

    return export


@command("story export", "故事 导出", Who.MODERATOR, Visibility.QUIET)
async def export_story(context: Context, arguments: Telling) -> Later:
    table, story_id = context.table, context.table.current.id

    async def export() -> Answer:
        file, news = await jobs.export_story(
            table, context.language, story_id, arguments.format, arguments.secrets
        )
        visibility = Visibility.SECRET if arguments.secrets else None
        return Answer(news, file=await _fitted(context, file), visibility=visibility)

    return export


async def _import(context: Context, given: Path | Upload) -> Answer:
    table, in_terminal = context.table, isinstance(given, Path)
    if not (outcomes := await jobs.import_files(table, context.language, given)):
        raise UserError("transfer.nothing_found")
    async with table.open():
        if table.story and any(o.id == table.story.id and not o.unchanged for o in outcomes):
            await table.resume_story(table.story.id)  # What is in memory is behind now.
    lines = report.report(outcomes, one_line if in_terminal else describe.safe)
    lines += [Text("transfer.how_to_resume")] if report.has_stories(outcomes) else []
    if len(lines) <= _MOST_LINES or in_terminal:
        return Answer(lines)
    whole = File("import-report.txt", render(lines, context.language).encode())
    return Answer([Text("transfer.report_attached"), *lines[-_MOST_LINES:]], file=whole)


async def _fitted(context: Context, file: File) -> File:
    most = context.table.platform.capabilities.file_mib
    return await asyncio.to_thread(exporting.fitted, file, most)


def _path(typed: str) -> Path:
    """Dropping a file on a terminal quotes its path, or escapes its spaces."""
    spellings = (typed, typed.strip("\"'"), typed.replace("\\ ", " "))
    paths = [Path(os.path.expanduser(spelling)) for spelling in spellings]  # noqa: PTH111
    return next(filter(os.path.exists, paths), paths[0])


COMMANDS: tuple[Command, ...] = (import_files, export_from_library, export_story)
