"""Finding a home's web panel, and giving a moderator the way in."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit

from filelock import FileLock, Timeout

from bot.api.operations import Operations
from bot.api.sign_ins import SIGN_IN_HOURS, Grant, SignIns
from bot.i18n import UserError
from bot.settings.operation import PanelSettings
from bot.settings.values import LOOPBACK

_UNCHECKED_HOURS = 1  # For a platform that cannot be asked whether someone still moderates.


@dataclass(frozen=True)
class Invitation:
    link: str
    is_local: bool  # It opens only on the bot's own machine.


class Panel(Operations):
    async def invite(self) -> Invitation:
        """Makes a single-use link: a moderator's for this server, or the terminal's operator's."""
        table = await self._for_slow_work()
        folder, able = table.services.library.own.root, table.platform.capabilities
        is_operator = self._place.private and able.local_files
        if self._place.private and not is_operator:  # There, everyone is a moderator.
            raise UserError("panel.not_from_private")
        configured = None if is_operator else table.services.settings.panel
        if not (settings := configured or await asyncio.to_thread(serving_settings, folder)):
            raise UserError("panel.none_running" if is_operator else "panel.not_turned_on")
        hours = SIGN_IN_HOURS if is_operator or able.looks_up_people else _UNCHECKED_HOURS
        grant = Grant(self._person, None if is_operator else self._place, hours)
        link = settings.link(await asyncio.to_thread(SignIns(folder).new_link, grant))
        return Invitation(link, not is_operator and urlsplit(link).hostname in LOOPBACK)


def serving_settings(home: Path) -> PanelSettings | None:
    """Gives the address of the panel that some process is serving from this home."""
    lock, note = _files(home)
    if not note.exists():
        return None
    try:
        with lock:
            return None
    except Timeout:
        return PanelSettings.model_validate_json(note.read_bytes())


@contextmanager
def announced(home: Path, settings: PanelSettings) -> Iterator[None]:
    """Says where this process's panel is, since the settings may change, or name no panel."""
    lock, note = _files(home)
    with suppress(OSError):  # Another process of this home has a panel too.
        lock.acquire()
        note.write_text(settings.model_dump_json(), "utf-8")
    try:
        yield
    finally:
        lock.release()


def _files(home: Path) -> tuple[FileLock, Path]:
    cache = home / "data" / "cache"
    return FileLock(cache / "panel.lock", blocking=False), cache / "panel.json"
