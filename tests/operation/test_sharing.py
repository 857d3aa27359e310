"""Several processes on one database."""

import asyncio
import contextlib

import pytest

from bot.clock import now
from bot.i18n import UserError
from bot.settings.home import load_home
from bot.storage.database import open_database
from bot.storage.scheduler import Scheduler
from tests.conftest import ONEBOT_TOKEN
from tests.harness import Home, Server, free_port, until
from tests.rig.model import Stream
from tests.rig.onebot import OneBot

GROUP = 700


@pytest.fixture
async def process(home, on_postgresql, tmp_path):
    """Starts one more, with the home's settings and then its own."""
    servers = []

    async def start(**settings):
        other = Home(tmp_path / f"process{len(servers)}")
        other.forkers = home.forkers
        other.configure(**home.settings)
        other.configure(**settings)
        other.write(".env", (home.folder / ".env").read_text())
        other.write("personas/ann.yaml", "name: Ann\nprompt: A baker.\n")
        servers.append(server := Server(other))
        await server.start()
        return server

    yield start
    for server in servers:
        await server.kill()
        assert "Traceback" not in server.log, server.log


async def test_each_process_plays_its_shards_and_one_outlives_the_other(
    home, discord, process, model
):
    player, tavern = discord.players[0], discord.channels[1]
    private = discord.open_dm(player)
    first = await process(discord={"shard_count": 2, "shards": "0"})
    second = await process(discord={"shard_count": 2, "shards": "1"})
    await discord.ready()
    await until(lambda: discord.shards == {0, 1})
    await discord.slash(tavern, discord.moderator, "rp use", "ann")
    await discord.slash(private, player, "rp use", "ann")

    model.will(Stream([asyncio.Event()]))
    await discord.say(tavern, player, "Ann, a loaf")
    await until(lambda: model.requests)
    await second.kill()

    # The first restarts, and leaves the unanswered message to the shard that it belongs to.
    await first.kill()
    await until(lambda: not discord.shards)
    await first.start()
    await until(lambda: discord.shards == {0})
    await discord.say(private, player, "Ann, a bun")
    assert (await discord.next_message(private)).content.endswith("Reply 2.")
    assert "a bun" in model.prompt

    await second.start()
    assert (await discord.next_message(tavern)).content == "Reply 3."
    assert "a loaf" in model.prompt and len(model.requests) == 3
    code, output = await home.cli("verify")
    assert code == 0 and "Stories: 2." in output


async def test_of_two_accounts_in_a_group_one_answers_until_its_process_dies(home, process, model):
    async with contextlib.AsyncExitStack() as stack:
        servers, clients = [], []
        for account in (1001, 1002):
            port = free_port()
            settings = {"port": port, "accounts": [account], "send_gap_seconds": 0}
            servers.append(await process(onebot=settings))
            url = f"ws://127.0.0.1:{port}/onebot/v11/ws"
            clients.append(OneBot(url, ONEBOT_TOKEN, self_id=account))
        first, second = [await stack.enter_async_context(client) for client in clients]
        second.world.post(GROUP + 1, 9, [])  # So that its message ids are not the first's.

        await first.group_message(GROUP, 1, "/rp use ann", role="owner")
        await first.next_in_group(GROUP)
        for client in clients:
            await client.group_message(GROUP, 2, "Ann, a loaf")
        assert (await first.next_in_group(GROUP)).text == "Reply 1."
        await until(lambda: not home.query("SELECT 1 FROM outbox"))
        await second.group_message(GROUP + 1, 2, "/rp status")  # Behind what it heard before.
        await second.next_in_group(GROUP + 1)
        assert second.texts(GROUP) == []

        await servers[0].kill()
        home.query("UPDATE accounts SET seen_at = seen_at - 60000 WHERE id = '1001'")
        await second.group_message(GROUP, 2, "Ann, a bun")
        assert (await second.next_in_group(GROUP)).text == "Reply 2."
        assert model.prompt.count("a loaf") == 1 and "Reply 1." in model.prompt


@pytest.fixture
async def schedulers(home, engine):
    async with contextlib.AsyncExitStack() as stack:
        made = []
        for _ in range(2):
            opening = open_database(home.settings["database"], home.folder)
            made.append(Scheduler(await stack.enter_async_context(opening)))
            stack.push_async_callback(made[-1].close)
        yield made


def noting(notes, note):
    async def job():
        notes.append(note)

    return job


async def test_a_job_fires_once_for_all_processes(schedulers):
    notes, at = [], now()
    for scheduler in schedulers:
        scheduler.once("cancelled", at + 100, noting(notes, "cancelled"))
        scheduler.cancel("cancelled")
        scheduler.once("tick", at, noting(notes, "tick"))
        scheduler.every("yearly", 365 * 86400, noting(notes, "missed"), catch_up=True)
        scheduler.every("skipped", 365 * 86400, noting(notes, "skipped"))
    await until(lambda: len(notes) == 2)
    for scheduler in schedulers:
        scheduler.once("tick", at + 300, noting(notes, "tock"))
    await until(lambda: "tock" in notes)
    assert sorted(notes) == ["missed", "tick", "tock"]


async def test_a_failing_job_goes_on_with_whichever_process_is_left(schedulers, caplog):
    notes = []

    async def failing():
        raise OSError("no room")

    schedulers[0].every("often", 0.05, failing)
    await until(lambda: caplog.text.count("no room") >= 2)
    schedulers[1].every("often", 0.05, noting(notes, "second"))
    await schedulers[0].close()
    await until(lambda: len(notes) >= 2)


@pytest.mark.parametrize(
    ("written", "expected"),
    [("0-2", (0, 1, 2)), ("3, 1", (1, 3)), ([0, "2-3"], (0, 2, 3)), (0, (0,))],
)
def test_shards_are_a_range_or_a_list(empty_home, written, expected):
    empty_home.configure(discord={"shard_count": 4, "shards": written})
    assert load_home(empty_home.folder).settings.discord.shards == expected


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ({"shards": "0-1"}, "Set shard_count"),
        ({"shards": "4", "shard_count": 4}, "more than 4"),
        ({"shards": "3-1", "shard_count": 4}, "such as 0-3"),
    ],
)
def test_shards_that_cannot_be_are_refused(empty_home, settings, expected):
    empty_home.configure(discord=settings)
    with pytest.raises(UserError, match=expected):
        load_home(empty_home.folder)
