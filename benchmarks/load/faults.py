"""Start a bot, time its start-up, fail its model, kill it, and see what it remembers."""

import asyncio
import contextlib
import os
import signal
import sys
import time
from collections.abc import AsyncIterator, Sequence

from benchmarks.load import analysis, markers
from benchmarks.load.driver import Driver, Turn
from benchmarks.load.process import ProcessTree
from tests.rig.model import HttpError, ModelServer
from tests.rig.onebot import OneBot
from tests.rig.responders import Json


@contextlib.asynccontextmanager
async def running(command: Sequence[str], qq: OneBot) -> AsyncIterator[Json]:
    """Start the bot and connect. Leaving the block sends SIGKILL to its process group."""
    start = time.perf_counter()
    bot = await asyncio.create_subprocess_exec(*command, stdout=sys.stderr, start_new_session=True)
    try:
        await qq.connect(120)
        tree = ProcessTree(bot.pid)
        yield {
            "pid": bot.pid,
            "to_connected_s": round(time.perf_counter() - start, 2),
            "cpu_s": round(tree.cpu_seconds(), 2),
            "rss_mib": tree.rss_mib(),
        }
    finally:
        with contextlib.suppress(ProcessLookupError):
            os.killpg(bot.pid, signal.SIGKILL)
        await bot.wait()
        await qq.close()


async def remembered(driver: Driver, model: ModelServer, group: int) -> set[str] | None:
    """Play one more turn and return the markers its requests held; None if unanswered."""
    start = len(model.requests)
    if (await driver.turn(group)).replied_at is None:
        return None
    return set(analysis.first_seen(model.requests[start:]))


async def model_error(driver: Driver, model: ModelServer, status: int, *, once: bool) -> Json:
    (group,) = await driver.new_groups(1)
    await driver.turn(group)
    with contextlib.suppress(TimeoutError):  # That turn's notice is not the next one's answer.
        while True:
            await driver.qq.next_in_group(group, 1)
    before, echo = len(model.requests), model.responder
    error = HttpError(status, "simulated failure for account acct-12345")
    model.responder = lambda body: echo(body) if once and model.requests[before + 1 :] else error
    turn = await driver.say(group)
    report: Json = {"user_sees": None}
    with contextlib.suppress(TimeoutError):
        sent = await driver.qq.next_in_group(group, driver.timeout)
        report.update(user_sees=sent.text, after_s=round(sent.at - turn.sent_at, 1))
    report["model_calls"] = len(model.requests) - before
    model.responder = echo
    known = await remembered(driver, model, group)
    return {**report, "recovers": known is not None, "turn_kept": turn.marker in (known or ())}


async def crash(command: Sequence[str], driver: Driver, model: ModelServer) -> Json:
    """Kill the bot while 20 groups are playing, restart it and see what it knows."""
    qq = driver.qq
    turns: list[Turn] = []
    busy = asyncio.Event()

    async def play(group: int) -> None:
        with contextlib.suppress(ConnectionError):
            while True:
                turns.append(turn := await driver.say(group))
                if len(turns) >= 90:
                    busy.set()
                await driver.wait([turn])

    model.delay = 0.5
    async with running(command, qq) as start:
        groups = await driver.new_groups(20)
        players = [asyncio.create_task(play(group)) for group in groups]
        await busy.wait()
    for player in players:
        player.cancel()
    echoed = {marker for sent in qq.sent for marker in markers.find(sent.text)}
    answered = {turn.marker for turn in turns} & echoed
    in_flight = {turn.marker for turn in turns} - echoed
    sent_before = len(qq.sent)
    model.delay = 0
    async with running(command, qq) as restart:
        await asyncio.sleep(10)
        unprompted = [sent.text for sent in qq.sent[sent_before:]]
        probes = [await remembered(driver, model, group) for group in groups]
    known = {marker for probe in probes for marker in probe or ()}
    return {
        "start": start,
        "restart": restart,
        "answered_before_kill": len(answered),
        "answered_but_forgotten": len(answered - known),
        "in_flight": len(in_flight),
        "in_flight_remembered": len(in_flight & known),
        "in_flight_answered_later": len(in_flight & set(markers.find(" ".join(unprompted)))),
        "messages_after_restart": len(unprompted),
        "groups_working_after": f"{sum(probe is not None for probe in probes)}/{len(groups)}",
    }


async def measure(command: Sequence[str], driver: Driver, model: ModelServer) -> Json:
    report: Json = {}
    async with running(command, driver.qq) as report["first_start"]:
        for status in (500, 429):
            report[f"{status}_once"] = await model_error(driver, model, status, once=True)
            report[f"{status}_always"] = await model_error(driver, model, status, once=False)
    return report | {"kill": await crash(command, driver, model)}
