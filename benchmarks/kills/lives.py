"""`talekeep run`, forked from a process that has only imported it: that is most of a start."""

import asyncio
import multiprocessing
import os
import runpy
import sys

_IMPORTS = [
    "bot.cli.main",
    "bot.app.runtime",
    "bot.platforms.discord.adapter",
    "bot.platforms.qq.adapter",
    "bot.platforms.qq.official.adapter",
    "bot.recall.engine",
]


class Lives:
    def __init__(self, home):
        can_fork = "forkserver" in multiprocessing.get_all_start_methods()
        self._context = multiprocessing.get_context("forkserver" if can_fork else "spawn")
        self._context.set_forkserver_preload(_IMPORTS)
        self._home = home
        self._process = None
        self.log = home.folder / "run.log"

    @property
    def is_alive(self):
        return self._process.is_alive()

    def begin(self):
        arguments = self._home.folder, self._home.environment(), self.log
        self._process = self._context.Process(target=_live, args=arguments)
        self._process.start()

    async def kill(self):
        self._process.kill()
        await asyncio.to_thread(self._process.join)


def _live(folder, environment, log):
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(environment)
    with log.open("ab") as file:
        os.dup2(file.fileno(), 2)
    sys.argv = ["talekeep", "run"]
    runpy.run_module("bot", run_name="__main__")
