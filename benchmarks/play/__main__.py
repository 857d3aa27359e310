"""Replays recorded games: `python -m benchmarks.play [game …] [--transcript] [--record DIR]`."""

import argparse
import asyncio

from benchmarks.play import score
from benchmarks.play.game import GAMES, play


async def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("games", nargs="*", default=sorted(p.stem for p in GAMES.glob("*.yaml")))
    parser.add_argument("--transcript", action="store_true", help="print the channel too")
    parser.add_argument("--record", metavar="DIR", help="park unanswered requests in this folder")
    arguments = parser.parse_args()
    columns = {}
    for name in arguments.games:
        played = await play(name, arguments.record)
        if arguments.transcript:
            print(*played.transcript, *played.sheets.values(), sep="\n\n")
        for remark in (*score.refusals(played), *score.wrong_outcomes(played)):
            print(f"{name}: {remark}")
        columns[name] = score.figures(played)
    print("| |", " | ".join(columns), "|")
    print("|---" * (len(columns) + 1) + "|")
    for row in next(iter(columns.values())):
        print(f"| {row} |", " | ".join(str(column[row]) for column in columns.values()), "|")


asyncio.run(main())
