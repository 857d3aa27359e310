"""`talekeep panel`."""

import asyncio
import sys
from typing import Annotated

import typer

from bot.app.logs import start_logging
from bot.cli.console import embedded_weights, opened_home, warn
from bot.i18n import Text, UserError
from bot.settings.home import Home
from bot.settings.operation import PanelSettings

app = typer.Typer()

_LINK_HELP = "Only print a sign-in link for a running panel. / 只为运行中的面板打印登录链接。"


@app.command()
def panel(link: Annotated[bool, typer.Option("--link", help=_LINK_HELP)] = False) -> None:
    """Open the web panel, also in an empty home. / 打开网页面板，空目录里也可以。"""
    from bot.api.panel import serving_settings
    from bot.app import runtime

    with opened_home() as home:
        running = serving_settings(home.folder)
        if link and not (running or home.settings.panel):
            raise UserError("panel.none_running")
        if settings := running or (home.settings.panel if link else None):
            _invite(home, settings, opens=not link)
        elif runtime.is_running(home):
            raise UserError("panel.bot_has_none")
        else:
            serve(home, with_bot=False, invites=True)


def serve(home: Home, with_bot: bool, invites: bool = False) -> None:
    from bot.app.panel import PanelHost

    def on_listening(settings: PanelSettings) -> None:
        if invites:
            _invite(home, settings, opens=True)

    start_logging(home.secrets())
    asyncio.run(PanelHost(home, embedded_weights).serve(with_bot, on_listening))


def _invite(home: Home, settings: PanelSettings, opens: bool) -> None:
    """The link alone goes to standard output, for a script to take."""
    from bot.api import OPERATOR
    from bot.api.sign_ins import LINK_MINUTES, Grant, SignIns

    link = settings.link(SignIns(home.folder).new_link(Grant(OPERATOR)))
    warn([Text("panel.open_this_link", minutes=LINK_MINUTES)], home.settings.language)
    typer.echo(link)
    # Without a display, Python would start a text browser and wait for it.
    has_desktop = sys.platform != "linux" or {"DISPLAY", "WAYLAND_DISPLAY"} & {*home.environment}
    if opens and sys.stdout.isatty() and has_desktop:
        typer.launch(link)
