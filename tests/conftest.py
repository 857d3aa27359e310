import asyncio
import contextlib
import gc
import multiprocessing
import sys

import pytest
from hypothesis import settings

from bot import apart
from bot.storage.database import open_database
from tests.harness import (
    API_KEY,
    DATABASE_FILE,
    DEFAULT_DATABASE,
    LIN,
    TERMINAL_PROMPT,
    Game,
    Home,
    Server,
    free_port,
)
from tests.rig import postgres
from tests.rig.discord import Discord
from tests.rig.forking import Forkers
from tests.rig.onebot import OneBot
from tests.rig.patience import PATIENCE
from tests.support.diligent import DiligentModel
from tests.support.simulating import company_for

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

ONEBOT_TOKEN = "onebot-secret"


def pytest_addoption(parser):
    parser.addoption(
        "--postgresql", action="store_true", help="give every home a PostgreSQL database"
    )


def pytest_collection_finish():
    """What has been imported and collected lives for good, so no collection need walk it."""
    gc.freeze()
    gc.set_threshold(20_000)


@pytest.fixture(scope="session")
def blank_database(tmp_path_factory):
    """Is a file that the bot has migrated, once for all the tests of this process."""
    folder = tmp_path_factory.mktemp("blank")

    async def migrate():
        async with open_database(DEFAULT_DATABASE, folder):
            pass

    with asyncio.Runner(loop_factory=asyncio.new_event_loop) as runner:
        runner.run(migrate())
    return folder / DATABASE_FILE


@pytest.fixture(scope="session")
def forkers():
    with Forkers() as running:
        yield running


@pytest.fixture
def forked_work(monkeypatch):
    """Imports and exports still get a process each, but need not load their code each time."""
    if sys.platform == "linux":
        context = multiprocessing.get_context("forkserver")
        context.set_forkserver_preload(["bot.transfer.worker"])
        monkeypatch.setattr(apart, "_SPAWN", context)


@pytest.fixture(scope="session")
def cluster():
    if not postgres.programs():
        pytest.skip("PostgreSQL's server programs (initdb, pg_ctl) are not installed")
    with postgres.Cluster(free_port()) as running:
        yield running


@pytest.fixture
def on_postgresql(home, cluster):
    home.configure(database=cluster.new_database())


@pytest.fixture(params=["sqlite", "postgresql"])
def engine(request, home):
    """Runs the test on each engine, and is its name."""
    if request.param == "postgresql":
        request.getfixturevalue("on_postgresql")
    else:
        home.configure(database=DEFAULT_DATABASE)
    return request.param


@pytest.fixture
async def model():
    async with DiligentModel() as server:
        yield server


@pytest.fixture
def empty_home(tmp_path, forkers):
    home = Home(tmp_path / "home")
    home.forkers = forkers
    return home


@pytest.fixture
def home(request, empty_home, model, blank_database):
    empty_home.blank_database = blank_database
    if request.config.getoption("--postgresql"):
        empty_home.configure(database=request.getfixturevalue("cluster").new_database())
    endpoint = {"base_url": model.url, "name": "scripted", "api_key_env": "MODEL_API_KEY"}
    empty_home.configure(model=endpoint)
    secrets = f"MODEL_API_KEY={API_KEY}\nONEBOT_TOKEN={ONEBOT_TOKEN}\nDISCORD_TOKEN=rig-token\n"
    empty_home.write(".env", secrets)
    return empty_home


@pytest.fixture
def fast_players(home):
    """Lifts the limit on a player's turns a minute, for a test that plays an evening at once."""
    home.configure(limits={"player_turns_per_minute": 0})


@pytest.fixture
def keeping_state(home, model, fast_players):
    """The test scripts the bookkeeping itself, so a reply in plain text is a miss."""
    model.forgets_tool = True
    home.write("personas/ann.yaml", "name: Ann\nprompt: A baker with shoulder-length hair.\n")


@pytest.fixture
async def game(home, forked_work):
    game = Game(home)
    yield game
    await game.stop()


@pytest.fixture
async def server(home):
    server = Server(home)
    yield server
    await server.kill()
    assert server.process is None or "Traceback" not in server.log, server.log


@pytest.fixture
async def qq(home):
    port = free_port()
    home.configure(onebot={"port": port, "send_gap_seconds": 0})
    client = OneBot(f"ws://127.0.0.1:{port}/onebot/v11/ws", ONEBOT_TOKEN)
    yield client
    await client.close()


@pytest.fixture
async def discord(home):
    async with Discord() as standin:
        home.configure(discord={"api_base": standin.api_base, "gateway_url": standin.gateway_url})
        yield standin
        assert standin.violations == []


@pytest.fixture
def terminal(home):
    """`talekeep chat` on a pseudo-terminal. It is left with Ctrl+D, and must exit cleanly."""
    pexpect = pytest.importorskip("pexpect")

    @contextlib.asynccontextmanager
    async def terminal(*arguments):
        child = pexpect.spawn(
            sys.executable,
            ["-m", "bot", "chat", *arguments],
            cwd=home.folder,
            env=home.environment() | {"TERM": "xterm", "PROMPT_TOOLKIT_NO_CPR": "1"},
            encoding="utf-8",
            timeout=PATIENCE,
        )

        async def typing(keys, expected):
            child.send(keys)
            await asyncio.to_thread(child.expect, expected)

        with contextlib.closing(child):
            await typing("", TERMINAL_PROMPT)
            yield typing
            await typing("", TERMINAL_PROMPT)
            await typing("\x04", pexpect.EOF)
        assert child.exitstatus == 0

    return terminal


@pytest.fixture
def company(home, model):
    return company_for(home, model)


@pytest.fixture
async def begun(company, game):
    assert "It is raining." in await game.rp("sim start manor")
    assert "Lin plays Sleuth" in await game.rp("sim join", LIN)
