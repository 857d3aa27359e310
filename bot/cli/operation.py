"""Subcommands that keep a running bot in order."""

import asyncio
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from bot.cli.console import opened_home
from bot.i18n import Text, UserError
from bot.settings.home import Home

if TYPE_CHECKING:
    from bot.storage.engines import Engine

app = typer.Typer()


@app.command()
def doctor() -> None:
    """Check everything that the bot needs, and say how to fix it. / 检查各项配置并给出修复办法。"""
    from bot.app.doctor import examine

    async def report(home: Home) -> int:
        problems = 0
        async for finding in examine(home):
            problems += finding.level == "problem"
            _say(home, Text(f"doctor.{finding.level}", part=finding.part, text=finding.text))
        return problems

    with opened_home() as home:
        problems = asyncio.run(report(home))
        _say(home, Text("doctor.unwell", count=problems) if problems else Text("doctor.well"))
    raise typer.Exit(int(problems > 0))


@app.command()
def backup(path: Annotated[Path | None, typer.Argument(metavar="[FILE]")] = None) -> None:
    """Save stories, library and settings to a zip, while the bot runs. / 在线备份为 zip。"""
    from bot.app import backups
    from bot.storage.database import open_engine

    with opened_home() as home, open_engine(home.settings.database, home.folder) as engine:
        if path is None or path.is_dir():
            path = (path or backups.folder_of(home)) / backups.new_name("talekeep")
        if path.exists():
            raise UserError("backup.exists", file=path)
        _expect_stories(engine)
        backups.write(home, engine, path)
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
        restoring.unpack(file, unpacked)
        _verify(home, unpacked.database)  # One damaged story must not cost the others.
        for step in restoring.restore(home, unpacked, replace):
            _say(home, step)
        _say(home, Text("backup.restored", files=len(unpacked.library)))


@app.command()
def verify(file: Annotated[Path | None, typer.Argument(metavar="[BACKUP]")] = None) -> None:
    """Check every story's hashes and replay; exit 1 on damage. / 校验所有故事的哈希和重放。"""
    from bot.app import restoring
    from bot.storage import copying
    from bot.storage.database import open_engine

    with opened_home() as home, restoring.scratch(home) as unpacked:
        if file:
            restoring.unpack(file, unpacked)
        else:  # On a copy, so that play goes on meanwhile.
            with open_engine(home.settings.database, home.folder) as engine:
                _expect_stories(engine)
                copying.dump(engine, unpacked.database)
        sound = _verify(home, unpacked.database)
    raise typer.Exit(int(not sound))


def _expect_stories(engine: "Engine") -> None:
    """In the wrong folder, a backup of nothing must not pass for a backup."""
    from bot.storage import inspection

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
    entries = sum(verdict.entries for verdict in verdicts)
    _say(
        home, Text("backup.verified", stories=len(verdicts), entries=entries, damaged=len(damaged))
    )
    return not damaged


def _say(home: Home, text: Text) -> None:
    typer.echo(home.redacted(text.render(home.settings.language)))
