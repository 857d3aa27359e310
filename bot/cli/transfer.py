"""`talekeep import` and `export`."""

import asyncio
import json
import sys
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any, get_args

import typer

from bot.chat import File
from bot.cli.console import opened_home, warn
from bot.i18n import Text, UserError, render
from bot.library.catalog import Library
from bot.settings.home import Home
from bot.text.clean import one_line
from bot.text.words import fold, suggestion
from bot.transfer import report
from bot.transfer.outcome import Outcome

app = typer.Typer()
_BY_SUFFIX = {".png": "png", ".json": "json", ".html": "html", ".md": "markdown", ".jsonl": "jsonl"}


@app.command("import")
def import_(
    paths: Annotated[list[Path], typer.Argument(metavar="PATH...", readable=False)],
    as_json: Annotated[
        bool, typer.Option("--json", help="Report as JSON. / 以 JSON 输出。")
    ] = False,
    project: Annotated[
        str | None,
        typer.Option(metavar="FOLDER", help="Only logs recorded there. / 只导入该项目的日志。"),
    ] = None,
) -> None:
    """Bring in cards, books, presets and chats. / 导入角色卡、世界书、预设和聊天记录。"""
    with opened_home() as home:
        language = home.settings.language
        outcomes = asyncio.run(_import(home, paths, project))
        if as_json:
            rows = [outcome.as_json(language) for outcome in outcomes]
            typer.echo(json.dumps(rows, ensure_ascii=False, indent=2))
        elif outcomes:
            hint = [Text("transfer.how_to_play")] if report.has_stories(outcomes) else []
            typer.echo(render(report.report(outcomes) + hint, language))
        if not outcomes:
            key = "transfer.no_such_project" if project else "transfer.nothing_found"
            warn([Text(key, project=project)], language)
    raise typer.Exit(int(not outcomes or any(outcome.error for outcome in outcomes)))


@app.command()
def export(
    wanted: Annotated[str, typer.Argument(metavar="[ID]")] = "",
    form: Annotated[
        str | None,
        typer.Option("--format", "-f", help="png, json, v2 | html, markdown, jsonl, pi"),
    ] = None,
    output: Annotated[
        Path, typer.Option("--output", "-o", help="A file, a folder or -. / 文件、文件夹或 -。")
    ] = Path(),
    secrets: Annotated[
        bool, typer.Option("--secrets", help="With a story's secrets. / 包含故事里的秘密。")
    ] = False,
    project: Annotated[
        str | None,
        typer.Option(metavar="FOLDER", help="Every log recorded there. / 导出该项目的全部日志。"),
    ] = None,
) -> None:
    """Take out a persona, a world or a story. / 导出角色、世界或故事。"""
    from bot.saving import save

    with opened_home() as home:
        if bool(wanted) == bool(project):
            raise UserError("transfer.story_or_project")
        if project:
            asyncio.run(_export_project(home, project, form, output, secrets))
            return
        by_name = _BY_SUFFIX.get(output.suffix.lower()) if not output.is_dir() else None
        file, news = asyncio.run(_export(home, wanted, form or by_name, secrets))
        if str(output) == "-":
            sys.stdout.buffer.write(file.data)
        else:
            if output.is_dir():
                output = save(file, output)
            else:
                output.write_bytes(file.data)
            typer.echo(Text("transfer_out.saved", path=output).render(home.settings.language))
        warn(news, home.settings.language)


async def _export(
    home: Home, wanted: str, form: str | None, secrets: bool
) -> tuple[File, list[Text]]:
    from bot.storage import archive
    from bot.storage.database import open_database
    from bot.transfer.assets import AssetFormat, export_asset, kind_of
    from bot.transfer.exporting import Exporter, StoryFormat

    settings, library = home.settings, Library(home.folder)
    if kind_of(library, wanted):
        return File(*export_asset(library, wanted, _format(form, AssetFormat))), []
    async with open_database(settings.database, home.folder) as database:
        if not await database.run(archive.find, wanted):
            hint = suggestion(
                wanted, [*(card.id for card in library.cards()), *library.world_files()]
            )
            raise UserError("transfer_out.unknown", id=one_line(wanted, 60), hint=hint)
        exporter = Exporter(database, library, settings.language, settings.time_zone)
        file, news = await exporter.story(wanted, _format(form, StoryFormat), secrets)
    return file, [news]


async def _export_project(
    home: Home, project: str, form: str | None, folder: Path, secrets: bool
) -> None:
    from bot.cli.imported import imported_stories
    from bot.saving import save
    from bot.storage.database import open_database
    from bot.transfer.exporting import Exporter, StoryFormat

    if not await asyncio.to_thread(folder.is_dir):
        raise UserError("transfer.needs_folder")
    settings, chosen = home.settings, _format(form, StoryFormat)
    async with open_database(settings.database, home.folder) as database:
        exporter = Exporter(database, Library(home.folder), settings.language, settings.time_zone)
        for story in await imported_stories(database, project):
            file, _ = await exporter.story(story, chosen, secrets)
            typer.echo(
                Text("transfer_out.saved", path=save(file, folder)).render(settings.language)
            )


def _format(typed: str | None, kind: object) -> Any:
    """The first is the default."""
    formats = get_args(kind)
    if (chosen := _BY_SUFFIX.get(f".{fold(typed or '')}", fold(typed or formats[0]))) in formats:
        return chosen
    raise UserError("transfer_out.bad_format", format=one_line(chosen, 20), formats=formats)


async def _import(home: Home, paths: list[Path], project: str | None) -> list[Outcome]:
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    from bot.storage.database import open_database
    from bot.transfer import batch, unpacking
    from bot.transfer.projects import project_folder
    from bot.transfer.worker import home_destination

    settings = home.settings
    given = (found for path in paths for found in unpacking.on_disk(path.expanduser()))
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    bar = Progress(
        *columns, console=Console(stderr=True), transient=True, disable=not sys.stderr.isatty()
    )
    async with open_database(settings.database, home.folder) as database:
        to = home_destination(home.folder, settings, database)
        to = replace(to, project=project and project_folder(project))
        with bar:
            task = bar.add_task(Text("transfer.importing").render(settings.language), total=None)
            return await batch.import_files(
                to, given, unpacking.OPERATOR, lambda n, of: bar.update(task, completed=n, total=of)
            )
