"""One process serves all three platforms, and is killed again and again."""

import asyncio
import contextlib
import random
import time

from benchmarks.kills.audit import Audit, Report
from benchmarks.kills.lives import Lives
from benchmarks.kills.party import Party
from benchmarks.kills.rooms import DiscordRoom, OfficialQQRoom, QQRoom
from benchmarks.kills.teller import Teller
from benchmarks.serving import furnish
from tests.rig.discord import Discord
from tests.rig.media_services import MediaServices
from tests.rig.model import ModelServer
from tests.rig.official_qq import SECRET, OfficialQQ
from tests.support.media import picture
from tests.support.simulating import write_world

_KINDS = ("solo", "solo", "cast", "cast", "simulation")  # On each platform.
_LONGEST_LIFE_SECONDS = 3.0
_KILLED_WHILE_STARTING = 0.1
_LATENCY_SECONDS = 0.05  # Of the platforms' answers. A crash within it can repeat a message.


async def run(home, kills, seed):
    report, moments, lives = Report(), random.Random(seed), Lives(home)
    teller = Teller(random.Random(f"{seed} model"))
    async with (
        ModelServer(teller) as model,
        Discord(timeout=60) as discord,
        OfficialQQ() as official,
        MediaServices() as services,
    ):
        qq = furnish(home, model)
        home.configure(discord={"api_base": discord.api_base, "gateway_url": discord.gateway_url})
        home.configure(official_qq=official.settings)
        home.write(".env", (home.folder / ".env").read_text() + f"QQ_APP_SECRET={SECRET}\n")
        home.configure(embedding={"base_url": model.url, "name": "vectors"})
        write_world(home)
        _set_up_media(home, services)
        discord.delay_answers(_LATENCY_SECONDS)
        qq.latency = official.latency = _LATENCY_SECONDS
        parties = [
            Party(room, kind, home, random.Random(f"{seed} {n} {type(room).__name__}"), report)
            for n, kind in enumerate(_KINDS)
            for room in (QQRoom(qq, n), DiscordRoom(discord, n), OfficialQQRoom(official, n))
        ]

        async def start():
            await official.hang_up()
            lives.begin()
            began = time.monotonic()
            await qq.connect()
            await discord.ready()
            await official.ready()
            return time.monotonic() - began

        async def kill_during(work, seconds):
            playing = asyncio.ensure_future(work)
            await asyncio.sleep(seconds)
            if not lives.is_alive:
                report.broken.append("the bot ended by itself")
            playing.cancel()
            await lives.kill()
            with contextlib.suppress(asyncio.CancelledError):
                await playing
            report.counts["kills"] += 1

        try:
            start_seconds = await start()
            await asyncio.gather(*(party.gather() for party in parties))
            while report.counts["kills"] < kills:
                await kill_during(_play(parties), moments.uniform(0, _LONGEST_LIFE_SECONDS))
                if report.counts["kills"] < kills and moments.random() < _KILLED_WHILE_STARTING:
                    await kill_during(start(), start_seconds * moments.random())
                start_seconds = await start()
            await asyncio.gather(*(party.wait_for_the_bot() for party in parties))
        finally:
            await lives.kill()
            await qq.close()
        for party in parties:
            Audit(home, party.room, report).run()
        report.broken += [f"Discord refused: {violation}" for violation in discord.violations]
    code, output = await home.cli("verify")
    if code:
        report.broken.append(output)
    if "Traceback" in lives.log.read_text("utf-8"):
        report.broken.append("the log has a traceback")
    return report


def _set_up_media(home, services):
    services.words.extend(["Ann, a spoken word"] * 100_000)
    home.write("personas/ann/joy.png", picture("yellow"))
    home.configure(
        model={"vision": True},
        hearing={"base_url": services.url, "name": "ears"},
        speech={"base_url": services.url, "name": "mouth", "voices": {"bea": {"voice": "alto"}}},
        drawing={"base_url": services.url, "name": "brush", "extra_body": {"size": "256x256"}},
    )


async def _play(parties):
    """Unlike `gather`, it ends only once every party has stopped."""
    async with asyncio.TaskGroup() as group:
        for party in parties:
            group.create_task(party.play())
