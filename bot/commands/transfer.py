"""Bringing files in and taking them out. The slow part of each runs off the table's lock."""

import os
from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import Annotated

from bot.chat import File, Upload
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
    secret_if,
)
from bot.i18n import Text, UserError, render
from bot.play.facts import describe
from bot.text.clean import one_line
from bot.transfer import report
from bot.transfer.assets import AssetFormat
from bot.transfer.exporting import StoryFormat

_MOST_LINES = 30


def _asset_ids(context: Context, _: Mapping[str, str]) -> list[Suggestion]:
    cards = [Suggestion(card.id, f"{card.name} ({card.id})") for card in context.library.cards()]
    library = context.library
    others = (
        *library.world_files(),
        *library.preset_files(),
        *library.script_files(),
        *(p.id for p in library.players()),
    )
    return [*cards, *map(Suggestion, others)]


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
    return partial(_import, context, typed_path(arguments.file))


@command("library export", "库 导出", Who.MODERATOR, Visibility.SECRET)
async def export_from_library(context: Context, arguments: Asset) -> Later:
    async def export() -> Answer:
        file = await context.channel.library.export(arguments.id, arguments.format)
        return Answer(Text("transfer_out.asset", id=describe.safe(arguments.id)), file=file)

    return export


@command("story export", "故事 导出", Who.MODERATOR, Visibility.QUIET)
async def export_story(context: Context, arguments: Telling) -> Later:
    async def export() -> Answer:
        made = await context.channel.story.export(arguments.format, arguments.secrets)
        return Answer(made.summary, file=made.file, visibility=secret_if(arguments.secrets))

    return export


async def _import(context: Context, given: Path | Upload) -> Answer:
    outcomes, in_terminal = (
        await context.channel.library.import_files(given),
        isinstance(given, Path),
    )
    lines = report.report(outcomes, one_line if in_terminal else describe.safe)
    lines += [Text("transfer.how_to_resume")] if report.has_stories(outcomes) else []
    if len(lines) <= _MOST_LINES or in_terminal:
        return Answer(lines)
    whole = File("import-report.txt", render(lines, context.language).encode())
    return Answer([Text("transfer.report_attached"), *lines[-_MOST_LINES:]], file=whole)


def typed_path(typed: str) -> Path:
    """Dropping a file on a terminal quotes its path, or escapes its spaces."""
    spellings = (typed, typed.strip("\"'"), typed.replace("\\ ", " "))
    paths = [Path(os.path.expanduser(spelling)) for spelling in spellings]  # noqa: PTH111
    return next(filter(os.path.exists, paths), paths[0])


COMMANDS: tuple[Command, ...] = (import_files, export_from_library, export_story)
