"""A home, a scripted model, and two ways to play: in this process, or through a real one."""

import asyncio
import contextlib
import itertools
import os
import shutil
import socket
import sqlite3
import sys
import textwrap
from collections import deque

import yaml

from bot.api.wiring import open_services
from bot.chat import Capabilities, Incoming, Person, Place, Platform
from bot.commands.dispatcher import Dispatcher
from bot.library.catalog import Library
from bot.play.stage import Stage
from bot.settings.home import load_home
from tests.rig import postgres
from tests.rig.model import ModelServer
from tests.rig.patience import PATIENCE
from tests.rig.responders import prompt_text

API_KEY = "correct-horse-battery"
DATABASE_FILE = "data/talekeep.db"
DEFAULT_DATABASE = f"sqlite:///{DATABASE_FILE}"
TERMINAL_PROMPT = r"\?2004h"  # Bracketed paste is turned on with each prompt.
GM = Person("test:1", "Gwen", moderator=True)
LIN = Person("test:2", "Lin")
BOB = Person("test:3", "Bob")
TAVERN = Place("test", "test:server", "test:tavern", "tavern")
CELLAR = Place("test", "test:server", "test:cellar", "cellar")
PRIVATE = Place("test", "test:dm", "test:dm", private=True)


async def until(condition, seconds=PATIENCE):
    async with asyncio.timeout(seconds):
        while not (result := condition()):
            await asyncio.sleep(0.01)
    return result


def free_port():
    """Gives a port that the system will hand to nobody else while a bot is starting."""
    with socket.create_server(("127.0.0.1", 0)) as listener:
        address = listener.getsockname()
        # The side that hangs up first lingers for a minute. A server may still bind there.
        with socket.create_connection(address):
            listener.accept()[0].close()
    return address[1]


class ScriptedModel(ModelServer):
    """Gives the queued outcomes in order, and then numbered replies."""

    def __init__(self):
        super().__init__(self._next)
        self._script = deque()

    def will(self, *outcomes):
        self._script.extend(outcomes)

    def _next(self, body):
        return self._script.popleft() if self._script else f"Reply {len(self.requests)}."

    @property
    def messages(self):
        return self.requests[-1].body["messages"]

    @property
    def prompt(self):
        return prompt_text(self.requests[-1].body)


class Home:
    program = ("-m", "bot")
    blank_database = None
    forkers = None

    def __init__(self, folder):
        self.folder = folder
        self.settings = {}
        folder.mkdir(exist_ok=True)

    def write(self, name, text):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text if isinstance(text, bytes) else textwrap.dedent(text).encode())
        return path

    def configure(self, **settings):
        for key, value in settings.items():
            merge = isinstance(value, dict)
            self.settings[key] = self.settings.get(key, {}) | value if merge else value
        self.write("talekeep.yaml", yaml.safe_dump(self.settings))

    def lay_database(self):
        """Copies in a database that is migrated and empty, which spares a start the migrations."""
        file = self.folder / DATABASE_FILE
        is_used = self.settings.get("database", DEFAULT_DATABASE) == DEFAULT_DATABASE
        if self.blank_database and is_used and not file.parent.exists():
            file.parent.mkdir()
            shutil.copy(self.blank_database, file)

    def query(self, sql):
        if (url := self.settings.get("database", "")).startswith("postgresql"):
            return postgres.query(url, sql)
        with contextlib.closing(sqlite3.connect(self.folder / DATABASE_FILE)) as db, db:
            return db.execute(sql).fetchall()

    async def spawn(self, *arguments, env=None, **streams):
        return await asyncio.create_subprocess_exec(
            *(sys.executable, *self.program, *arguments),
            cwd=self.folder,
            env=self.environment() | (env or {}),
            **streams,
        )

    async def launch(self, *arguments, log, env=None):
        """Starts a command that writes to an open file. Where it can, it forks a loaded bot."""
        if self._can_fork(environment := self.environment() | (env or {})):
            return await self.forkers.start(arguments, self.folder, environment, log)
        return await self.spawn(*arguments, env=env, stdout=log, stderr=log)

    def environment(self):
        return {name: value for name, value in os.environ.items() if "TALEKEEP" not in name}

    async def cli(self, *arguments, stdin="", env=None):
        """The exit code, and everything printed."""
        if self._can_fork(environment := self.environment() | (env or {})):
            code, output = await self.forkers.run(arguments, self.folder, environment, stdin)
        else:
            pipe = asyncio.subprocess.PIPE
            process = await self.spawn(
                *arguments, env=env, stdin=pipe, stdout=pipe, stderr=asyncio.subprocess.STDOUT
            )
            output, _ = await process.communicate(stdin.encode())
            code = process.returncode
        return code, output.decode().replace("\r\n", "\n")

    def _can_fork(self, environment):
        is_plain = self.program == Home.program
        return is_plain and self.forkers and self.forkers.can_start(environment)


class Server:
    """A real `talekeep run`."""

    def __init__(self, home):
        self._home = home
        self._log = home.folder / "run.log"
        self.process = None

    @property
    def log(self):
        return self._log.read_text("utf-8")

    async def start(self):
        self._home.lay_database()
        with self._log.open("ab") as log:
            self.process = await self._home.launch("run", log=log)

    async def kill(self):
        if self.process and self.process.returncode is None:
            self.process.kill()
            await self.process.wait()

    async def stop(self):
        self.process.terminate()
        return await asyncio.wait_for(self.process.wait(), PATIENCE)


class Game(Platform):
    """The real core and database, behind a platform that only takes notes."""

    name = "test"
    capabilities = Capabilities(draft_interval=0.0)

    def __init__(self, home):
        self._home = home
        self._ids = itertools.count()
        self._resources = contextlib.AsyncExitStack()
        self.stage = None
        self.shown = []
        self.drafts = []

    async def start(self):
        await self.stop()
        self._home.lay_database()
        home = load_home(self._home.folder)
        enter = self._resources.enter_async_context
        self.stage = Stage(await enter(open_services(home, Library(home.folder))))
        self._resources.push_async_callback(self.stage.close)
        self.stage.attach(self)
        await self.stage.recover()

    async def stop(self):
        await self._resources.aclose()
        self.stage = None

    async def post(self, text, by=LIN, at=TAVERN, id=None, **details):
        """Without waiting for the reply."""
        if self.stage is None:
            await self.start()
        message = Incoming(at, id or f"m{next(self._ids)}", by, text, text, **details)
        await Dispatcher(self.stage).receive(message, self._respond)

    async def say(self, text, by=LIN, at=TAVERN, **details):
        """Everything the bot says in return."""
        before = len(self.shown)
        await self.post(text, by, at, **details)
        await self.stage.settled(at)
        return self.shown[before:]

    async def rp(self, command, by=GM, at=TAVERN):
        return "\n".join(await self.say(f"/rp {command}", by, at))

    async def deliver(self, message, progress):
        if message.text:
            (self.drafts if message.draft else self.shown).append(message.text)

    async def _respond(self, response):
        self.shown.append(f"{response.text}\n{response.prose}{response.document}".strip())
