"""The running application: `talekeep run` and `talekeep chat`."""

import asyncio
import contextlib
import gc
import logging
import signal
import sys
from collections.abc import AsyncIterator, Callable, Coroutine
from contextlib import AsyncExitStack, asynccontextmanager
from pathlib import Path
from typing import Any

from filelock import BaseFileLock, FileLock, Timeout

from bot.api.wiring import open_services
from bot.app import backups, heap
from bot.app.logs import allow_story_text
from bot.app.platforms import Platforms
from bot.app.sharing import ConfiguredShare
from bot.app.watcher import keep_fresh
from bot.commands.dispatcher import Dispatcher
from bot.i18n import Text, UserError
from bot.library.catalog import Library
from bot.play.stage import Stage
from bot.settings.home import Home
from bot.storage import channels
from bot.storage.database import Database, StorageError
from bot.story.hashing import digest

log = logging.getLogger(__name__)

_TIDY_SECONDS = 3600
_LOCK_POLL_SECONDS = 1


async def run(home: Home, library: Library, weights: Path | None) -> None:
    """Serves until a signal. A platform that fails leaves the others running."""
    await serve(home, library, weights, stop_signal())


def stop_signal() -> asyncio.Event:
    stopping = asyncio.Event()
    _on_signal(stopping.set, signal.SIGTERM, signal.SIGINT)
    return stopping


async def serve(
    home: Home,
    library: Library,
    weights: Path | None,
    stopping: asyncio.Event,
    on_ready: Callable[[Stage, Platforms], None] | None = None,
) -> None:
    async with open_core(home, library, weights) as dispatcher, AsyncExitStack() as stack:
        stage, platforms = dispatcher.stage, Platforms(home, dispatcher)
        stage.share = share = ConfiguredShare(stage)
        await share.show_life()
        _in_background(stack, share.keep_showing_life())
        if health := home.settings.health:
            from bot.app.health import serving_health

            await stack.enter_async_context(serving_health(health, home, stage, platforms))
        backups.schedule(home, stage)
        quiet_the_collector()
        _favour_the_event_loop()
        _in_background(stack, heap.keep_trimmed())
        await _recover(home, stage, stack)
        serving = asyncio.ensure_future(platforms.serve())
        if on_ready:
            on_ready(stage, platforms)
        await _first_of(serving, asyncio.ensure_future(stopping.wait()), stage)
    if not stopping.is_set():
        raise UserError("setup.all_platforms_failed")


async def chat(home: Home, library: Library, weights: Path | None, persona: str | None) -> None:
    from bot.platforms.terminal.session import TerminalSession

    stopping = stop_signal()
    async with open_core(home, library, weights) as dispatcher:
        session = TerminalSession(dispatcher, home.data / "history.txt")
        _on_signal(lambda: None if session.interrupt() else stopping.set(), signal.SIGINT)
        playing = asyncio.ensure_future(session.play(persona))
        await _first_of(playing, asyncio.ensure_future(stopping.wait()), dispatcher.stage)


async def _recover(home: Home, stage: Stage, stack: AsyncExitStack) -> None:
    """What looks unfinished may be under way in another process that has the same settings."""
    settings, lock = home.settings, _run_lock(home)
    stack.callback(lock.release)

    async def once_alone() -> None:
        while not _is_alone(lock):
            await asyncio.sleep(_LOCK_POLL_SECONDS)
        await stage.recover()

    if _is_alone(lock):
        await stage.recover()
    else:
        log.warning("%s", Text("faults.already_running").render(settings.language))
        _in_background(stack, once_alone())


def is_running(home: Home) -> bool:
    """Tells whether another process is serving the platforms of these settings."""
    lock = _run_lock(home)
    is_alone = _is_alone(lock)
    lock.release()
    return not is_alone


def _run_lock(home: Home) -> BaseFileLock:
    settings = home.settings
    part = repr((settings.database, settings.discord, settings.onebot, settings.official_qq))
    return FileLock(home.data / "cache" / f"run-{digest(part)[:16]}.lock")


def _is_alone(lock: BaseFileLock) -> bool:
    try:
        lock.acquire(blocking=False)
    except Timeout:
        return False
    except (OSError, NotImplementedError):  # A home that is read-only, or that has no locks.
        pass
    return True


def quiet_the_collector() -> None:
    """Start-up's objects live for good, and walking them made every rewind half as slow again."""
    gc.freeze()
    gc.set_threshold(20_000)


def _favour_the_event_loop() -> None:
    """After each system call, it waits this long for a busy thread, such as an import's."""
    sys.setswitchinterval(0.0002)


async def _first_of(work: asyncio.Future[Any], stop: asyncio.Future[Any], stage: Stage) -> None:
    """The stage closes first, while the platforms can still send what it has saved."""
    await asyncio.wait([work, stop], return_when=asyncio.FIRST_COMPLETED)
    await stage.close()
    stop.cancel()
    work.cancel()
    with contextlib.suppress(asyncio.CancelledError):
        await work


@asynccontextmanager
async def open_core(
    home: Home, library: Library, weights: Path | None
) -> AsyncIterator[Dispatcher]:
    settings = home.settings
    allow_story_text(settings.log_story_text)
    async with AsyncExitStack() as stack:
        services = await stack.enter_async_context(open_services(home, library, weights))
        _in_background(stack, keep_fresh(library, settings.language))
        _in_background(stack, _keep_tidy(services.database))
        yield Dispatcher(Stage(services))


async def _keep_tidy(database: Database) -> None:
    """Until cancelled."""
    while True:
        await asyncio.sleep(_TIDY_SECONDS)
        with contextlib.suppress(StorageError):  # Whatever else needs the database will say so.
            await database.run(channels.forget_old_receipts)


def _in_background(stack: AsyncExitStack, work: Coroutine[Any, Any, None]) -> None:
    task = asyncio.create_task(work)
    stack.push_async_callback(asyncio.wait, [task])
    stack.callback(task.cancel)


def _on_signal(action: Callable[[], object], *numbers: signal.Signals) -> None:
    loop = asyncio.get_running_loop()
    for number in numbers:
        try:
            loop.add_signal_handler(number, action)
        except NotImplementedError:  # Windows.
            signal.signal(number, lambda *_: loop.call_soon_threadsafe(action))
