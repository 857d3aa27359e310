"""A process with a panel. The panel stays up while the bot behind it is started and restarted."""

import asyncio
import gc
import logging
import signal
from collections.abc import AsyncIterator, Callable
from contextlib import AsyncExitStack, asynccontextmanager
from pathlib import Path

from bot import web_proxy
from bot.api.home import LocalPlatform, Talekeep
from bot.api.panel import announced
from bot.app import runtime
from bot.app.logs import start_logging
from bot.app.machine import LocalMachine
from bot.app.platforms import Platforms
from bot.i18n import Text, UserError
from bot.library.catalog import Library
from bot.panel.host import Host
from bot.panel.server import listening
from bot.play.stage import Stage
from bot.settings.home import Home, load_home
from bot.settings.operation import PanelSettings

log = logging.getLogger(__name__)


class PanelHost(Host):
    def __init__(self, home: Home, find_weights: Callable[[Home], Path | None]) -> None:
        self.home = home
        self.machine = LocalMachine(self)
        self.talekeep: Talekeep | None = None
        self.problem: Text | None = None
        self.stage: Stage | None = None
        self.platforms: Platforms | None = None
        self._find_weights = find_weights
        self._wants_bot = False
        self._is_stopping = False
        self._ending = asyncio.Event()  # Ends the present core, for good or for another.
        self._settled = asyncio.Event()

    @property
    def is_running(self) -> bool:
        return self.platforms is not None

    async def settled(self) -> None:
        await self._settled.wait()

    async def restart(self, with_bot: bool) -> None:
        await self.settled()
        home = await asyncio.to_thread(load_home, self.home.folder)
        if with_bot and not home.settings.has_platform:
            raise UserError("setup.no_platform")
        if with_bot and not self.is_running and runtime.is_running(home):
            raise UserError("panel.running_elsewhere")
        web_proxy.undo(web_proxy.replaced)
        web_proxy.adopt(home)
        start_logging(home.secrets())
        self.home, self._wants_bot, self.problem = home, with_bot, None
        self._end_core()
        await self.settled()
        if self.problem:
            raise UserError(self.problem)

    async def serve(self, with_bot: bool, on_listening: Callable[[PanelSettings], None]) -> None:
        """Serves until a signal. A port that is taken costs the panel, and not the bot."""
        settings, self._wants_bot = self.home.settings.panel or PanelSettings(), with_bot
        async with AsyncExitStack() as stack:
            try:
                await stack.enter_async_context(listening(settings, self))
            except UserError as error:
                if not with_bot:
                    raise
                self._report(error.text)
                weights = self._find_weights(self.home)
                await runtime.run(self.home, Library(self.home.folder), weights)
                return
            stack.enter_context(announced(self.home.folder, settings))
            await stack.enter_async_context(self._stopping_on_signal())
            log.info("Panel: %s/ (`talekeep panel --link` signs you in)", settings.address)
            on_listening(settings)
            while not self._is_stopping:
                self._ending.clear()
                await self._keep_core()
            self._settled.set()  # Requests that wait for a core get their answer.

    async def _keep_core(self) -> None:
        """A bot that fails leaves the stories open, and a core that fails leaves the settings."""
        with_bot = self._wants_bot
        try:
            await (self._run_bot() if with_bot else self._stand_by())
            return
        except UserError as error:
            self._report(error.text)
        except OSError as error:
            self._report(Text("setup.os_error", reason=error))
        finally:
            self._drop_core()
            gc.unfreeze()  # Or each restart would leave the last core in memory.
        if self._ending.is_set():
            return
        self._wants_bot = False
        if not with_bot:
            self._settled.set()
            await self._ending.wait()

    async def _run_bot(self) -> None:
        home = self.home
        weights = await asyncio.to_thread(self._find_weights, home)
        library = await asyncio.to_thread(Library, home.folder)
        await runtime.serve(home, library, weights, self._ending, self._adopt)

    async def _stand_by(self) -> None:
        library = await asyncio.to_thread(Library, self.home.folder)
        async with runtime.open_core(self.home, library, None) as dispatcher:
            self._adopt(dispatcher.stage, None)
            await self._ending.wait()
            await dispatcher.stage.close()

    def _adopt(self, stage: Stage, platforms: Platforms | None) -> None:
        stage.attach(LocalPlatform())
        self.stage, self.platforms, self.talekeep = stage, platforms, Talekeep(stage)
        self._settled.set()

    def _drop_core(self) -> None:
        self._settled.clear()
        self.stage = self.platforms = self.talekeep = None

    def _end_core(self) -> None:
        self._drop_core()
        self._ending.set()

    def _report(self, problem: Text) -> None:
        self.problem = problem
        log.error("%s", problem.render(self.home.settings.language))

    @asynccontextmanager
    async def _stopping_on_signal(self) -> AsyncIterator[None]:
        async def stop(signalled: asyncio.Event) -> None:
            await signalled.wait()
            # A model's download cannot be cancelled, so a second Ctrl+C ends the process.
            signal.signal(signal.SIGINT, signal.SIG_DFL)
            self._is_stopping = True
            self._end_core()

        task = asyncio.create_task(stop(runtime.stop_signal()))
        try:
            yield
        finally:
            task.cancel()
