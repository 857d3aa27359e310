"""A second `talekeep run` in one home, and who else on the machine can read that home."""

import asyncio
import stat
import sys

import pytest

from tests.harness import Server, until
from tests.rig.model import Stream


@pytest.fixture(autouse=True)
def ann(home):
    home.write("personas/ann.yaml", "name: Ann\nprompt: A baker.\n")
    home.configure(model={"state": "off"})


async def test_one_that_cannot_have_the_port_takes_up_no_turn(home, server, qq, model):
    await server.start()
    await qq.connect()
    await qq.private_message(20001, "/rp use ann")
    model.will(Stream([asyncio.Event()]))
    await qq.private_message(20001, "a loaf")
    await until(lambda: model.requests)
    code, output = await home.cli("run")
    assert code == 1 and str(home.settings["onebot"]["port"]) in output
    assert len(model.requests) == 1


async def test_on_discord_it_takes_over_once_the_first_has_ended(home, server, discord, model):
    tavern, second = discord.channels[1], Server(home)
    await server.start()
    await discord.ready()
    await discord.slash(tavern, discord.moderator, "rp use", "ann")
    model.will(Stream([asyncio.Event()]))
    await discord.say(tavern, discord.players[0], "Ann, a loaf")
    await until(lambda: model.requests)
    await second.start()
    try:
        await until(lambda: "Another talekeep run" in server.log)
        assert len(model.requests) == 1
        await server.kill()
        assert (await discord.next_message(tavern)).content == "Reply 2."
    finally:
        await second.kill()


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such modes")
async def test_only_its_owner_can_read_a_new_database(home, game):
    home.configure(database="sqlite:///data/talekeep.db")
    await game.rp("use ann")
    files = list((home.folder / "data").glob("talekeep.db*"))
    assert [stat.S_IMODE(file.stat().st_mode) for file in files] == [0o600] * 3
