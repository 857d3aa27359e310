"""Subcommands that keep a running bot in order."""

import asyncio
import logging
from collections.abc import AsyncIterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from bot.cli.console import embedded_weights, opened_home
from bot.i18n import Text, UserError
from bot.settings.home import Home
from bot.settings.models import DEFAULT

if TYPE_CHECKING:
    from bot.app.doctor import Finding
    from bot.storage.engines import Engine

app = typer.Typer()


@app.command()
def doctor(
    play: Annotated[
        bool, typer.Option("--play", help="Also play a short scene. / 再用模型试演一小段。")
    ] = False,
    model: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="Play on this entry of `models`. / 用指定的模型试演。"),
    ] = None,
) -> None:
    """Check everything that the bot needs, and say how to fix it. / 检查各项配置并给出修复办法。"""
    from bot.app.doctor import examine

    logging.disable(logging.WARNING)  # The findings say it better.
    with opened_home() as home:
        models = home.settings.all_models
        if (settings := models.get(model or DEFAULT)) is None:
            raise UserError("trial.no_such_model", name=model, names=tuple(models))
        problems = asyncio.run(_report(home, examine(home)))
        if play or model:
            from bot.app.doctor.trial import try_out

            weights = None if settings.base_url else embedded_weights(home)
            _say(home, Text("trial.begins"))
            problems += asyncio.run(_report(home, try_out(home, settings, weights)))
        _say(home, Text("doctor.unwell", count=problems) if problems else Text("doctor.well"))
    raise typer.Exit(int(problems > 0))


async def _report(home: Home, findings: AsyncIterator["Finding"]) -> int:
    """Prints each as it comes, and gives the number of problems."""
    problems = 0
    async for finding in findings:
        problems += finding.level == "problem"
        _say(home, Text(f"doctor.{finding.level}", part=finding.part, text=finding.text))
    return problems


@app.command()
def backup(path: Annotated[Path | None, typer.Argument(metavar="[FILE]")] = None) -> None:
    """Save stories, library and settings to a zip, while the bot runs. / 在线备份为 zip。"""
    from bot.app import backups
    from bot.storage.database import open_engine

    with opened_home() as home, open_engine(home.settings.database, home.folder) as engine:
        if path is None or path.is_dir():
            path = (path or backups.folder_of(home)) / backups.new_name(backups.BY_HAND)
        if path.exists():
            raise UserError("backup.exists", file=path)
        _expect_stories(engine)
        if not backups.write(home, engine, path):
            _say(home, Text("backup.salvaged"))
        _say(home, Text("backup.written", file=path))


@app.command()
def restore(
    file: Annotated[
        Path, typer.Argument(help="A backup, or a SQLite file. / 备份或 SQLite 文件。")
    ],
    replace: Annotated[
        bool, typer.Option("--replace", help="Replace what is here. / 替换现有数据。")
    ] = False,
) -> None:
    """Bring a backup into this home and its database. / 把备份恢复到当前主目录和数据库。"""
    from bot.app import restoring

    with opened_home() as home, restoring.scratch(home) as unpacked:
        if not restoring.unpack(file, unpacked):
            _say(home, Text("backup.damaged_backup", file=file))
        _verify(home, unpacked.database)  # One damaged story must not cost the others.
        for step in restoring.restore(home, unpacked, replace):
            _say(home, step)
        _say(home, Text("backup.restored", files=len(unpacked.library)))


@app.command()
def verify(file: Annotated[Path | None, typer.Argument(metavar="[BACKUP]")] = None) -> None:
    """Check every story's hashes and replay; exit 1 on damage. / 校验所有故事的哈希和重放。"""
    from bot.app import restoring
    from bot.storage import copying, salvage
    from bot.storage.database import open_engine

    with opened_home() as home, restoring.scratch(home) as unpacked:
        if file:
            is_whole, fault = restoring.unpack(file, unpacked), "backup.damaged_backup"
        else:  # On a copy, so that play goes on meanwhile.
            with open_engine(home.settings.database, home.folder) as engine:
                _expect_stories(engine)
                is_whole, fault = copying.dump(engine, unpacked.database), "backup.damaged_file"
            is_whole = not salvage.mend(unpacked.database) and is_whole
        if not is_whole:
            _say(home, Text(fault, file=file))
        are_sound = _verify(home, unpacked.database)
    raise typer.Exit(int(not (is_whole and are_sound)))


def _expect_stories(engine: "Engine") -> None:
    """In the wrong folder, a backup of nothing must not pass for a backup."""
    from bot.storage import engines, inspection

    if (file := engines.file_of(engine)) and file.exists() and inspection.is_damaged(file):
        return
    if inspection.revision(engine) is None:
        raise UserError("backup.nothing_here")


def _verify(home: Home, database: Path) -> bool:
    from bot.storage import copying, migrate
    from bot.storage.verify import every_story

    with copying.editing(database) as connection:
        migrate.migrate(connection)
        verdicts = list(every_story(connection))
    damaged = [verdict for verdict in verdicts if verdict.fault]
    for verdict in damaged:
        _say(home, Text("backup.damaged_story", **vars(verdict)))
    if damaged:
        _say(home, Text("backup.how_to_recover"))
    entries = sum(verdict.entries for verdict in verdicts)
    _say(
        home, Text("backup.verified", stories=len(verdicts), entries=entries, damaged=len(damaged))
    )
    return not damaged


def _say(home: Home, text: Text) -> None:
    typer.echo(home.redacted(text.render(home.settings.language)))
