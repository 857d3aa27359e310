"""Subcommands about stored stories."""

import asyncio
import json
import re
from typing import TYPE_CHECKING, Annotated

import typer

from bot.cli.console import opened_home, warn
from bot.i18n import Text, UserError
from bot.settings.home import Home
from bot.text.clean import one_line

if TYPE_CHECKING:
    from bot.storage.archive import Overview
    from bot.storage.database import Transaction

app = typer.Typer()
_QQ_CHAT = re.compile(r"qq:(group|private):[0-9]+|official_qq:(group|private):[\w-]+", re.ASCII)
_SHOWN = ("id", "title", "lead", "server", "channel", "project")


@app.command("stories")
def list_stories(
    project: Annotated[
        str | None, typer.Option(metavar="FOLDER", help="Only this project's. / 只列出该项目的。")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="As JSON. / 以 JSON 输出。")] = False,
) -> None:
    """List every story, oldest first. / 列出所有故事，由旧到新。"""
    from bot.transfer.projects import project_folder, same_folder

    with opened_home() as home:
        found = asyncio.run(_overviews(home))
        if project:
            found = [s for s in found if same_folder(project_folder(project), s.project or "")]
        if as_json:
            rows = [{name: getattr(story, name) for name in _SHOWN} for story in found]
            typer.echo(json.dumps(rows, ensure_ascii=False, indent=2))
            return
        for story in found:
            cells = (story.id, story.channel, story.lead, story.title, story.project)
            typer.echo("  ".join(one_line(cell) for cell in cells if cell))
        if not found:
            warn([Text("transfer_out.no_stories")], home.settings.language)


@app.command()
def hand(
    story: str,
    channel: Annotated[
        str, typer.Argument(help="discord:ID, qq:group:ID, qq:private:ID, official_qq:…, terminal")
    ],
    server: Annotated[
        int | None,
        typer.Option(help="For a Discord channel without a story. / Discord 服务器 ID。"),
    ] = None,
) -> None:
    """Hand a story to a channel. / 把故事交给某个频道。"""
    with opened_home() as home:
        asyncio.run(_hand(home, story, channel, server))
        done = Text("transfer_out.handed", id=story, channel=channel)
        typer.echo(done.render(home.settings.language))


async def _overviews(home: Home) -> "list[Overview]":
    from bot.storage import archive
    from bot.storage.database import open_database

    async with open_database(home.settings.database, home.folder) as database:
        return await database.run(archive.overviews)


async def _hand(home: Home, story: str, channel: str, guild: int | None) -> None:
    from bot.storage.database import open_database

    async with open_database(home.settings.database, home.folder) as database:
        await database.run(_move, story, channel, guild)


def _move(connection: "Transaction", story: str, channel: str, guild: int | None) -> None:
    from bot.platforms.terminal.screen import PLACE
    from bot.storage import archive

    channel = PLACE.channel if channel == PLACE.platform else channel
    if known := archive.known_place(connection, channel):
        server = known.server
    elif channel == PLACE.channel or _QQ_CHAT.fullmatch(channel):
        server = channel
    elif guild and re.fullmatch(r"discord:[0-9]+", channel):
        server = f"discord:{guild}"
    else:
        raise UserError("transfer_out.no_channel", channel=one_line(channel, 60))
    if archive.get(connection, story).channel != channel:
        # A running bot holds that channel's story in memory, and would go on writing to it.
        if (playing := archive.played_in(connection, story)) not in (None, PLACE.channel):
            raise UserError("transfer_out.being_played", channel=playing)
        archive.move(connection, story, server, channel)
