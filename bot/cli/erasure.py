"""`talekeep erase`."""

import asyncio
import re
from typing import TYPE_CHECKING, Annotated

import typer

from bot.cli.console import opened_home
from bot.i18n import Text, UserError, render
from bot.settings.home import Home

if TYPE_CHECKING:
    from bot.play.erasure import Erased

app = typer.Typer()


@app.command()
def erase(
    player: Annotated[str, typer.Argument(metavar="PLAYER")],
    server: Annotated[str | None, typer.Option(metavar="ID")] = None,
    yes: Annotated[bool, typer.Option("--yes")] = False,
) -> None:
    """Erase a player's text, such as discord:1234's. / 抹除某位玩家写过的内容。"""
    with opened_home() as home:
        if not re.fullmatch(r"[a-z_]+:.+", player):
            raise UserError("erasure.needs_id")
        if not yes:
            raise UserError("erasure.needs_yes", id=player)
        done = asyncio.run(_erase(home, player, server))
        lines = [Text("erasure.done", messages=done.messages, stories=done.stories)]
        lines += [Text("erasure.damaged_story", story=story) for story in done.damaged]
        typer.echo(render(lines, home.settings.language))
    raise typer.Exit(int(bool(done.damaged)))


async def _erase(home: Home, player: str, server: str | None) -> "Erased":
    from bot.play import erasure
    from bot.recall.service import open_recall
    from bot.storage.database import open_database

    async with (
        open_database(home.settings.database, home.folder) as database,
        open_recall(home.settings, database, home.secret, home.folder) as recall,
    ):
        return await erasure.erase(database, recall, player, server)
