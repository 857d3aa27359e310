"""Runs each bot in turn on fresh storage, and prints their figures as one JSON object."""

import argparse
import asyncio
import contextlib
import json
import os
import statistics
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

from benchmarks.load import contenders, faults, scenarios
from benchmarks.load.discord_chat import DiscordChat
from benchmarks.load.driver import Driver
from benchmarks.load.process import ProcessTree
from benchmarks.load.tellers import Echo, Novelist
from benchmarks.vocabulary import RANDOM
from tests.rig.discord import Discord
from tests.rig.model import ModelServer
from tests.rig.onebot import OneBot

USUAL = ("concurrent", "sequential", "chatter")
STARTS = 3


def options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    bots = ("talekeep", "relay", "astrbot", "discord", "checkout")
    add("--bots", nargs="+", choices=bots, default=bots[:2], help="discord is Talekeep there")
    add("--astrbot", metavar="PYTHON", help="an interpreter that has astrbot==4.29.3")
    add("--checkout", metavar="FOLDER", type=Path, help="another version of Talekeep's source")
    add("--only", nargs="*", choices=(*USUAL, "burst", "soak"), default=USUAL)
    add("--faults", action="store_true", help="also fail the model, and kill the bot")
    add("--database", metavar="URL", help="an empty PostgreSQL database, for Talekeep")
    add("--turns", type=int, default=300)
    add("--groups", type=int, default=200)
    add("--messages", type=int, default=5000)
    add("--minutes", type=int, default=30, help="of the soak")
    add("--pause", type=float, default=15, help="seconds between a group's turns in the soak")
    prose = "varied words, long replies, and facts on every turn; or else three lines and no facts"
    add("--prose", action=argparse.BooleanOptionalAction, default=True, help=prose)
    add("--questions", metavar="N", type=int, default=0, help="make every Nth post a question")
    add("--isolated", action="store_true", help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if "astrbot" in arguments.bots and not arguments.astrbot:
        parser.error("astrbot needs --astrbot PYTHON")
    if "checkout" in arguments.bots:
        if not (arguments.checkout and (arguments.checkout / "bot").is_dir()):
            parser.error("checkout needs --checkout FOLDER, with Talekeep's source in it")
        arguments.checkout = arguments.checkout.resolve()
    return arguments


async def load(command, driver, model, arguments):
    starts = []
    for _ in range(STARTS):  # The first one also makes the database.
        async with faults.running(command, driver.qq) as start:
            starts.append(start["to_connected_s"])
    async with faults.running(command, driver.qq) as start:
        bench = scenarios.Bench(driver, model, ProcessTree(start["pid"]))
        assert (await driver.turn(*await driver.new_groups(1))).replied_at, "no first reply"
        later_starts = statistics.median([*starts[1:], start["to_connected_s"]])
        report = {"first_start_s": starts[0], "start_s": later_starts}
        report["rss_mib_warm"] = bench.tree.rss_mib()
        runs = {
            "sequential": partial(scenarios.sequential, bench, arguments.turns),
            "concurrent": partial(scenarios.concurrent, bench, arguments.groups, 5),
            "chatter": partial(scenarios.chatter, bench, arguments.messages),
            "burst": partial(scenarios.concurrent, bench, arguments.groups, 5, burst=True),
            "soak": partial(
                scenarios.soak, bench, arguments.groups, arguments.minutes, arguments.pause
            ),
        }
        for name in arguments.only:
            report[name] = await runs[name]() | {"load_average": round(os.getloadavg()[0], 2)}
    return report


async def measure(name, folder, arguments):
    RANDOM.seed(0)  # So a bot's traffic does not depend on which bots ran before it.
    teller = Novelist(arguments.questions) if arguments.prose else Echo()
    more = {"database": arguments.database} if arguments.database else {}
    async with contextlib.AsyncExitStack() as stack:
        model = await stack.enter_async_context(ModelServer(teller, contenders.MODEL_PORT))
        if name == "discord":
            discord = await stack.enter_async_context(Discord(timeout=120))
            more["discord"] = {"api_base": discord.api_base, "gateway_url": discord.gateway_url}
        bot = {
            "relay": contenders.relay,
            "checkout": partial(contenders.checkout, folder, arguments.checkout, **more),
            "astrbot": partial(contenders.astrbot, folder, arguments.astrbot),
        }.get(name, partial(contenders.talekeep, folder, **more))()
        chat = DiscordChat(discord) if name == "discord" else OneBot(bot.address, contenders.TOKEN)
        driver = Driver(chat, teller.line, bot.setup, timeout=120)
        report = await load(bot.command, driver, model, arguments)
        if arguments.faults and name != "discord":
            report["faults"] = await faults.measure(bot.command, driver, model)
        return report


def main():
    arguments, report = options(), {}
    if "astrbot" in arguments.bots and not arguments.isolated:
        # AstrBot calls home, so the whole run goes into a network that has only loopback.
        again = [sys.executable, "-m", "benchmarks.load", "--isolated", *sys.argv[1:]]
        os.execvp("unshare", ["unshare", "-rn", *again])
    if arguments.isolated:
        subprocess.run(["ip", "link", "set", "lo", "up"], check=True)
    for name in arguments.bots:
        with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
            report[name] = asyncio.run(measure(name, Path(folder), arguments))
    print(json.dumps(report, indent=2, ensure_ascii=False))


main()
