"""Real `talekeep` processes that start at once, as forks of one that has done the imports."""

import asyncio
import contextlib
import itertools
import json
import os
import signal
import socket
import subprocess
import sys
from pathlib import Path

# Of the bot, a fork finds loaded only what its command begins with, so a missing import shows.
_ANY_COMMAND = ("bot.cli.main", "aiohttp", "httpx", "sqlalchemy")
_PLATFORMS = ("discord", "nonebot.adapters.onebot.v11", "nonebot.adapters.qq")
_SERVING = (*_ANY_COMMAND, "bot.app.runtime", *_PLATFORMS)
_SERVING_COMMANDS = ("run", "chat", "panel")
_READ_AT_START = ("PYTHON", "LANG", "LC_", "TZ", "SSL_")


def _read_at_start(environment):
    # An empty one counts as absent, and `bot.apart` leaves one behind.
    return {k: value for k, value in environment.items() if value and k.startswith(_READ_AT_START)}


class Forked:
    """Has what the tests use of `asyncio.subprocess.Process`."""

    def __init__(self, pid, news):
        self.pid = pid
        self.returncode = None
        self._ended = asyncio.create_task(self._watch(news))

    async def wait(self):
        await asyncio.shield(self._ended)
        return self.returncode

    def send_signal(self, number):
        if self.returncode is None:
            with contextlib.suppress(ProcessLookupError):  # The news of its end is on the way.
                os.kill(self.pid, number)

    def terminate(self):
        self.send_signal(signal.SIGTERM)

    def kill(self):
        self.send_signal(signal.SIGKILL)

    async def _watch(self, news):
        self.returncode = int(await news.read())


class Forkers:
    """Use with `with`. Each forker starts when it is first needed."""

    def __init__(self):
        self._environment = dict(os.environ)
        self._resources = contextlib.ExitStack()
        # Two take turns, so that a restarted bot hashes its strings another way.
        self._serving = itertools.cycle(self._start(_SERVING) for _ in range(2))
        self._others = itertools.cycle(map(self._start, [_ANY_COMMAND]))

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._resources.close()

    def can_start(self, environment):
        is_alike = _read_at_start(environment) == _read_at_start(self._environment)
        return sys.platform == "linux" and is_alike

    async def start(self, arguments, folder, environment, output, stdin=""):
        """`output` is an open file, which the caller may close afterwards."""
        request = {"arguments": arguments, "folder": folder, "environment": environment}
        (news, reporting), (reading, typing) = await _read_pipe(), os.pipe()
        is_serving = arguments and arguments[0] in _SERVING_COMMANDS
        forker = next(self._serving if is_serving else self._others)
        with reporting, os.fdopen(reading):
            files = [reporting.fileno(), reading, output.fileno()]
            socket.send_fds(forker, [json.dumps(request, default=str).encode()], files)
        keys, _ = await asyncio.get_running_loop().connect_write_pipe(
            asyncio.Protocol, os.fdopen(typing, "wb", 0)
        )
        keys.write(stdin.encode())
        keys.close()
        pid = await news.readline()
        assert pid, "The bot cannot be imported in another process."
        return Forked(int(pid), news)

    async def run(self, arguments, folder, environment, stdin):
        """Gives the exit code, and everything printed."""
        printed, output = await _read_pipe()
        with output:
            process = await self.start(arguments, folder, environment, output, stdin)
        everything = await printed.read()
        return await process.wait(), everything

    def _start(self, modules):
        ours, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        program = Path(__file__).with_name("forker.py")
        with theirs:
            forker = subprocess.Popen(
                [sys.executable, "-P", program, str(theirs.fileno()), *modules],
                env=self._environment,
                pass_fds=[theirs.fileno()],
                # Python notes at its start whether it can seek in these, and a fork's may be pipes.
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
            )
        self._resources.enter_context(forker)
        return self._resources.enter_context(ours)


async def _read_pipe():
    """Gives a reader, and the open file that writes to it."""
    reader, (ours, theirs) = asyncio.StreamReader(), os.pipe()
    await asyncio.get_running_loop().connect_read_pipe(
        lambda: asyncio.StreamReaderProtocol(reader), os.fdopen(ours, "rb", 0)
    )
    return reader, os.fdopen(theirs, "wb", 0)
