"""The configured platforms. One that fails says why, and leaves the others running."""

import asyncio
import logging
from collections.abc import Callable
from typing import Literal, Protocol

from bot.chat import Platform
from bot.commands.dispatcher import Dispatcher
from bot.i18n import Text, UserError
from bot.settings.home import Home

log = logging.getLogger(__name__)

State = Literal["connected", "waiting", "stopped"]


class Served(Platform, Protocol):
    @property
    def connected(self) -> bool: ...

    async def serve(self) -> None:
        """Until cancelled."""


class Platforms:
    def __init__(self, home: Home, dispatcher: Dispatcher) -> None:
        self._home = home
        self._names = [name for name in _MAKERS if getattr(home.settings, name)]
        self.problems: dict[str, Text] = {}  # Why each has stopped, where that is known.
        self._running: dict[str, Served] = {}
        for name in self._names:
            try:
                self._running[name] = _MAKERS[name](home, dispatcher)
            except Exception as error:
                self._report(name, error)
            else:
                dispatcher.stage.attach(self._running[name])

    async def serve(self) -> None:
        """Until cancelled, or until all have failed."""
        async with asyncio.TaskGroup() as group:
            for name in self._running:
                group.create_task(self._serve(name))

    def states(self) -> dict[str, State]:
        """By the name of each one's section in the settings."""
        return {name: _state(self._running.get(name)) for name in self._names}

    async def _serve(self, name: str) -> None:
        try:
            await self._running[name].serve()
        except Exception as error:
            self._report(name, error)
        del self._running[name]

    def _report(self, name: str, error: Exception) -> None:
        if isinstance(error, UserError):
            self.problems[name] = error.text
            log.error("%s", error.text.render(self._home.settings.language))
        else:
            log.error("%s has stopped", name, exc_info=error)


def _state(platform: Served | None) -> State:
    if platform is None:
        return "stopped"
    return "connected" if platform.connected else "waiting"


# Each is imported only if it is configured: the libraries are large.


def _discord(home: Home, dispatcher: Dispatcher) -> Served:
    from bot.platforms.discord.adapter import DiscordPlatform

    settings = home.settings.discord
    assert settings
    return DiscordPlatform(settings, home.secret(settings.token_env), dispatcher)


def _onebot(home: Home, dispatcher: Dispatcher) -> Served:
    from bot.platforms.qq.adapter import QQPlatform
    from bot.platforms.qq.connection import listen

    settings = home.settings.onebot
    assert settings
    token = home.secret(settings.token_env)
    listen(settings).close()  # A process that cannot have the port must take up no turn for it.
    return QQPlatform(settings, token, dispatcher)


def _official_qq(home: Home, dispatcher: Dispatcher) -> Served:
    from bot.platforms.qq.official.adapter import OfficialQQPlatform

    settings = home.settings.official_qq
    assert settings
    return OfficialQQPlatform(settings, home.secret(settings.secret_env), dispatcher)


_MAKERS: dict[str, Callable[[Home, Dispatcher], Served]] = {
    "discord": _discord,
    "onebot": _onebot,
    "official_qq": _official_qq,
}
