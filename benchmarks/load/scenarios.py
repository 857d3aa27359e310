"""The workloads. Each takes a Bench and returns its figures."""

import asyncio
import time
from dataclasses import dataclass

from benchmarks.load import analysis
from benchmarks.load.driver import PLAYERS, Driver, Turn
from benchmarks.load.process import ProcessTree
from benchmarks.vocabulary import RANDOM
from tests.rig.model import ModelServer
from tests.rig.responders import Json


@dataclass(frozen=True)
class Bench:
    driver: Driver
    model: ModelServer
    tree: ProcessTree

    async def begin(self, delay: float) -> float:
        """Let earlier work finish, drop its records and return the CPU reading."""
        await self.tree.settle()
        self.model.delay = delay
        self.model.requests.clear()
        self.model.embedding_requests.clear()
        self.driver.qq.sent.clear()
        self.driver.qq.calls.clear()
        return self.tree.cpu_seconds()

    async def cost(self, cpu_before: float, count: int, unit: str = "turn") -> Json:
        settled = await self.tree.settle()
        return {
            f"{unit}s": count,
            f"cpu_ms_per_{unit}": round(1000 * (self.tree.cpu_seconds() - cpu_before) / count, 2),
            f"model_calls_per_{unit}": round(len(self.model.requests) / count, 3),
            f"embedding_calls_per_{unit}": round(len(self.model.embedding_requests) / count, 3),
            f"onebot_calls_per_{unit}": round(len(self.driver.qq.calls) / count, 3),
            "rss_mib": self.tree.rss_mib(),
            "settled": settled,
        }


async def sequential(bench: Bench, count: int) -> Json:
    """One group, one turn after another, with a model that answers at once."""
    (group,) = await bench.driver.new_groups(1)
    cpu = await bench.begin(delay=0)
    turns: list[Turn] = []
    for index in range(count):
        turns.append(await bench.driver.turn(group, index))
        if len(turns) >= 3 and not any(turn.replied_at for turn in turns[-3:]):
            break
    cost = await bench.cost(cpu, len(turns))
    seen = analysis.first_seen(bench.model.requests)
    return {
        **cost,
        "first_50": analysis.latency(turns[:50], seen),
        "last_50": analysis.latency(turns[-50:], seen),
        "all": analysis.latency(turns, seen),
        **analysis.delivery(turns, bench.driver.qq.sent, bench.model.requests),
        "prefix": analysis.prefix_reuse(bench.model.requests),
        "tokens": analysis.billed(bench.model.requests),
    }


async def concurrent(bench: Bench, count: int, each: int, *, burst: bool = False) -> Json:
    """All groups at once. Within one, players wait for each reply, or with ``burst`` do not."""
    driver = bench.driver

    async def play(group: int) -> list[Turn]:
        if not burst:
            return [await driver.turn(group, seat) for seat in range(each)]
        turns = [await driver.say(group, seat) for seat in range(each)]
        await driver.wait(turns)
        return turns

    groups = await driver.new_groups(count)
    cpu = await bench.begin(delay=0.5)
    start = time.perf_counter()
    turns = [turn for played in await asyncio.gather(*map(play, groups)) for turn in played]
    replies = [turn.replied_at for turn in turns if turn.replied_at]
    wall = max(replies, default=time.perf_counter()) - start
    return {
        **await bench.cost(cpu, len(turns)),
        "wall_s": round(wall, 2),
        "turns_per_s": round(len(replies) / wall, 1),
        **analysis.latency(turns, analysis.first_seen(bench.model.requests)),
        **analysis.delivery(turns, driver.qq.sent, bench.model.requests),
        "prefix": analysis.prefix_reuse(bench.model.requests),
    }


async def chatter(bench: Bench, count: int) -> Json:
    """Talk that does not address the bot: ten active groups, up to 500 messages a second."""
    driver = bench.driver
    groups = await driver.new_groups(10)
    await asyncio.gather(*map(driver.turn, groups))
    cpu = await bench.begin(delay=0)
    for index in range(count):
        player = PLAYERS[index // len(groups) % len(PLAYERS)]
        text = f"{driver.line(index)} ({index})"
        await driver.qq.group_message(groups[index % len(groups)], player, text)
        if index % 10 == 9:
            await asyncio.sleep(0.02)
    cost = await bench.cost(cpu, count, "message")
    unasked = len(driver.qq.sent)
    after = await driver.turn(groups[0])
    return {**cost, "unasked_replies": unasked, "answers_afterwards": after.replied_at is not None}


async def soak(bench: Bench, groups: int, minutes: float, pause: float) -> Json:
    """Every group plays on, with a pause between turns. Memory is read each minute."""
    driver, turns, rss, waits, replies = bench.driver, 0, [], [], []

    async def play(group: int) -> None:
        nonlocal turns
        await asyncio.sleep(RANDOM.uniform(0, pause))
        while True:
            turn = await driver.turn(group, turns)
            assert turn.replied_at
            waits.append(turn.replied_at - turn.sent_at)
            turns += 1
            await asyncio.sleep(pause)

    ids = await driver.new_groups(groups)
    await bench.begin(delay=0.5)
    async with asyncio.TaskGroup() as tasks:
        players = [tasks.create_task(play(group)) for group in ids]
        for _ in range(round(minutes)):
            await asyncio.sleep(60)
            rss.append(bench.tree.rss_mib())
            replies.append(analysis.percentiles(waits))
            for records in (waits, bench.model.requests, driver.qq.sent, driver.qq.calls):
                records.clear()
        for player in players:
            player.cancel()
    return {"turns": turns, "rss_mib_by_minute": rss, "to_reply_ms_by_minute": replies}
