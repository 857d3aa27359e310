"""The subcommands. Each imports what it needs, so that `--help` and `validate` start quickly."""

import asyncio
import atexit
import gc
import io
import os
import sys
from types import ModuleType
from typing import Annotated, cast

import typer

from bot.app.logs import start_logging
from bot.cli import erasure, operation, panel, recall, stories, transfer, usage
from bot.cli.console import embedded_weights, opened_home, warn
from bot.i18n import UserError, render
from bot.library.catalog import Library
from bot.library.validate import validate as validate_library
from bot.settings.home import home_folder

app = typer.Typer(
    help="A roleplay bot for Discord and QQ. / 用于 Discord 和 QQ 的角色扮演机器人。",
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
)


@app.command()
def chat(persona: Annotated[str | None, typer.Argument()] = None) -> None:
    """Play in the terminal, or from a pipe. / 在终端里游玩，也可从管道读入。"""
    from bot.app import runtime

    with opened_home() as home:
        library, language = Library(home.folder), home.settings.language
        lead = library.find(persona, language) if persona else None  # Before any download.
        problems = library.problems_of(lead) if lead else library.own.problems
        warn(library.describe([p for p in problems if p.severity == "error"]), language)
        start_logging(home.secrets(), home.data / "chat.log")
        asyncio.run(runtime.chat(home, library, embedded_weights(home), persona))


@app.command()
def run() -> None:
    """Serve every configured platform. / 运行所有已配置的平台。"""
    from bot.app import runtime

    with opened_home() as home:
        if home.settings.panel:
            panel.serve(home, with_bot=home.settings.has_platform)
            return
        if not home.settings.has_platform:
            raise UserError("setup.no_platform")
        start_logging(home.secrets())
        asyncio.run(runtime.run(home, Library(home.folder), embedded_weights(home)))


@app.command()
def init() -> None:
    """Set up a home by answering a few questions. / 回答几个问题，完成配置。"""
    from bot.cli.wizard import Wizard

    wizard = Wizard(home_folder())
    try:
        wizard.run()
    except UserError as error:
        warn([error.text], wizard.language)
        raise typer.Exit(1) from None


@app.command()
def validate(asset: Annotated[str | None, typer.Argument(metavar="[ID]")] = None) -> None:
    """Check personas and worlds; exit 1 on errors. / 校验角色和世界，有错误时退出码为 1。"""
    with opened_home() as home:
        report = validate_library(Library(home.folder), home.settings.language, asset)
        typer.echo(render(report.lines, home.settings.language))
    raise typer.Exit(int(report.failed))


for family in (transfer, stories, recall, usage, erasure, operation, panel):
    app.add_typer(family.app)


def main() -> None:
    if sys.getfilesystemencoding() == "ascii":
        # Under such a locale Python could not name a Chinese card's file, or read an argument.
        os.environ["PYTHONUTF8"] = "1"
        os.execv(sys.executable, [sys.executable, "-X", "utf8", *sys.orig_argv[1:]])
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")  # Windows pipes are not.
    # Imports leave no garbage, and an exit need collect none. Looking cost a fifth of a command.
    gc.set_threshold(20_000)
    atexit.register(gc.freeze)
    # httpx imports its own command line if it can, and with that 8 MiB of click, rich and pygments.
    sys.modules.setdefault("httpx._main", cast(ModuleType, None))
    app(prog_name="talekeep")
