"""Doctor, the platforms, the log and backups, as the panel is given them."""

import asyncio
from collections.abc import Callable, Collection, Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from bot import apart, web_proxy
from bot.app import backups, doctor, logs
from bot.app.doctor.trial import try_out
from bot.i18n import Phrase, UserError
from bot.panel.machine import Backup, Check, Connection, Failure, Load, Machine
from bot.platforms.discord.invite import application_id, invite_link
from bot.settings.home import Home, load_home

if TYPE_CHECKING:
    from bot.app.panel import PanelHost


class LocalMachine(Machine):
    def __init__(self, host: "PanelHost") -> None:
        self._host = host

    async def connections(self) -> list[Connection]:
        stage, platforms = self._host.stage, self._host.platforms
        is_up = stage is not None and await stage.services.database.answers()
        found = [Connection("database", "connected" if is_up else "waiting")]
        if platforms:
            states = platforms.states().items()
            found += [Connection(name, at, platforms.problems.get(name)) for name, at in states]
        return found

    def load(self) -> Load | None:
        if not (stage := self._host.stage):
            return None
        queued = sum(gate.waiting for gate in stage.services.meter.gates.values())
        return Load(stage.workers.writing, queued, stage.workers.senders.unsent)

    def failures(self) -> list[Failure]:
        return [Failure(*each) for each in logs.recent_failures()]

    async def examine(self, parts: Collection[str], hear: Callable[[Check], object]) -> None:
        await apart.apart_with_news(
            hear, _examine, self._host.home.folder, web_proxy.replaced, parts
        )

    async def try_out(self, hear: Callable[[Check], object]) -> None:
        await apart.apart_with_news(hear, _try_out, self._host.home.folder, web_proxy.replaced)

    def invite_link(self, home: Home) -> str | None:
        discord = home.settings.discord
        application = discord and application_id(home.environment.get(discord.token_env, ""))
        return invite_link(application) if application else None

    async def backups(self) -> list[Backup]:
        def listed() -> list[Backup]:
            found = [
                Backup(path, kind, int(status.st_mtime * 1000), status.st_size)
                for kind, path, status in backups.every_one(self._host.home)
            ]
            return sorted(found, key=lambda backup: -backup.at)

        return await asyncio.to_thread(listed)

    async def back_up(self) -> bool:
        home, stage = self._host.home, self._host.stage
        if not stage:
            raise UserError(self._host.problem or "panel.starting")
        path = backups.folder_of(home) / backups.new_name(backups.BY_HAND)
        return await backups.make(home, stage.services.database.engine, path)


# Checks run in a process of their own. They try the saved proxy and addresses, which libraries
# keep for the whole process, and the running bot's keys must go on using the old ones.


async def _examine(
    folder: Path, replaced: Mapping[str, str | None], parts: Collection[str]
) -> None:
    home = _opened(folder, replaced)
    async for finding in doctor.examine(home, parts):
        _tell(home, finding)


async def _try_out(folder: Path, replaced: Mapping[str, str | None]) -> None:
    home = _opened(folder, replaced)
    if not home.settings.model.base_url:
        raise UserError("panel_operator.no_scene_for_embedded")
    async for finding in try_out(home, home.settings.model, None):
        _tell(home, finding)


def _opened(folder: Path, replaced: Mapping[str, str | None]) -> Home:
    web_proxy.undo(replaced)
    web_proxy.adopt(home := load_home(folder))
    return home


def _tell(home: Home, finding: doctor.Finding) -> None:
    words = Phrase(*(home.redacted(finding.text.render(each)) for each in ("en", "zh")))
    apart.tell(Check(finding.part, finding.level, words))
