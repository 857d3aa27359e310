"""Flips one bit at seeded places in a played database, and counts what comes of each.

python -m benchmarks.flips [FLIPS] [SEED]
"""

import asyncio
import sys
import tempfile
from collections import Counter
from pathlib import Path

from tests.harness import Home, ScriptedModel
from tests.support import flipping

STORIES, TURNS = 6, 24


async def measure(scratch, flips, seed):
    async with ScriptedModel() as model:
        home = Home(scratch / "home")
        home.configure(model={"base_url": model.url, "name": "scripted", "state": "off"})
        home.configure(limits={"player_turns_per_minute": 0})
        home.write(".env", "")
        played = await flipping.play(home, STORIES, TURNS)
        entries = sum(map(len, played.entries.values()))
        print(f"{STORIES} stories, {entries} entries, {len(played.data) // 1024} KiB")
        counts = Counter()
        for offset, bit in flipping.seeded_bits(played.data, flips, seed):
            outcome = await flipping.flip(played, offset, bit, scratch)
            counts.update(
                {
                    "flips": 1,
                    "reported by verify": outcome.noticed,
                    "changed one story's entries": len(outcome.changed) == 1,
                    "changed several stories' entries": len(outcome.changed) > 1,
                    "channels that carried on with /rp story recover": outcome.recovered,
                    "channels that needed /rp story new": outcome.begun_again,
                    "needed a backup and a restore": outcome.needed_restore,
                    "sound stories lost": len(outcome.changed - outcome.hit),
                    "tracebacks": sum(fault.startswith("traceback") for fault in outcome.faults),
                    "faults of any kind": len(outcome.faults),
                }
            )
            for fault in dict.fromkeys(outcome.faults):
                print(f"byte {offset}, bit {bit}: {fault}", flush=True)
    for name, count in counts.items():
        print(f"{name}: {int(count)}")
    return counts["faults of any kind"]


if __name__ == "__main__":
    flips, seed = map(int, [*sys.argv[1:], *("200", "1")[len(sys.argv) - 1 :]])
    with tempfile.TemporaryDirectory() as folder:
        sys.exit(bool(asyncio.run(measure(Path(folder), flips, seed))))
