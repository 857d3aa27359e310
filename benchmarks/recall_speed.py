"""How long recall takes in a long story, and in a short one among a million other messages.

    python -m benchmarks.recall_speed [--messages 100000] [--others 1000000] [--database URL]

Messages have 8 to 40 words, drawn from 30,000 by Zipf's law. A question has four to eight.
Each search follows a new message, as in play, so it includes catching up.
"""

import argparse
import asyncio
import tempfile
import time
from pathlib import Path
from statistics import quantiles

from sqlalchemy import Connection

from benchmarks.vocabulary import RANDOM, words
from bot.chat import Place
from bot.recall.query import Query, persona
from bot.recall.service import Recall, open_recall
from bot.settings import Settings
from bot.storage import ledger
from bot.storage.database import Database, open_database
from bot.storage.schema import entries, stories

SEARCHES = 300


def extend(connection: Connection, story_id: str, seqs: range) -> None:
    """Rows without real hashes, which recall does not check, and which would take minutes."""
    if not seqs.start:
        ledger.create(connection, Place("bench", "bench", story_id), ledger.Story(story_id))
    rows = [
        {"story": story_id, "seq": seq, "parent": seq - 1 if seq else None, "id": f"{seq}"}
        | {"kind": "said", "version": 1, "at": seq * 60_000, "hash": f"{seq}"}
        | {"body": {"kind": "said", "text": words(RANDOM.randint(8, 40)), "message_id": ""} | who}
        for seq in seqs
        for who in [{"speaker": f"p{seq % 5}", "name": f"P{seq % 5}"}]
    ]
    connection.execute(entries.insert(), rows)
    moved = {"head": seqs[-1], "length": seqs.stop}
    connection.execute(stories.update().where(stories.c.id == story_id), moved)


async def first_search(label: str, recall: Recall, story_id: str) -> None:
    began = time.perf_counter()
    await recall.search(Query(story_id, persona("mira"), words(5)))
    print(f"{label}: {time.perf_counter() - began:.2f} s")


async def searches(
    label: str,
    recall: Recall,
    database: Database,
    story_id: str,
    length: int,
    unasked: bool = False,
) -> None:
    elapsed, used, engine = [], [], await recall.engine()
    for seq in range(length, length + SEARCHES):
        await database.run(extend, story_id, range(seq, seq + 1))
        question = words(24 if unasked else RANDOM.randint(4, 8))
        query = Query(
            story_id, persona("mira"), question, limit=6 if unasked else 10, unasked=unasked
        )
        began, began_cpu = time.perf_counter(), time.process_time()
        await engine.search(query, 0 if unasked else None)
        elapsed.append(1000 * (time.perf_counter() - began))
        used.append(1000 * (time.process_time() - began_cpu))
    wall, cpu = quantiles(elapsed, n=20), quantiles(used, n=20)
    print(f"{label}: p50 {wall[9]:.1f} ms, p95 {wall[18]:.1f} ms (CPU {cpu[9]:.1f}, {cpu[18]:.1f})")


async def main(home: Path, url: str, messages: int, others: int) -> None:
    async with open_database(url, home) as database:
        for story_id in ("alone", "talk", "crowded"):
            await database.run(extend, story_id, range(1000))
        async with open_recall(Settings(), database, str, home) as recall:
            await searches("1,000 messages", recall, database, "alone", 1000)
            await searches("  unasked, by 24 words", recall, database, "talk", 1000, unasked=True)
            await database.run(extend, "long", range(messages))
            await first_search(f"indexing {messages:,} messages", recall, "long")
        async with open_recall(Settings(), database, str, home) as recall:
            await first_search("  their first search after a restart", recall, "long")
            await searches(f"{messages:,} messages", recall, database, "long", messages)
            await searches("  unasked", recall, database, "long", messages + SEARCHES, unasked=True)
            for number in range(others // 10_000):
                await database.run(extend, f"other{number}", range(10_000))
                await (await recall.engine()).stories(f"other{number}", None)
            await searches(f"1,000 among {others:,} indexed", recall, database, "crowded", 1000)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--messages", type=int, default=100_000)
    parser.add_argument("--others", type=int, default=1_000_000)
    parser.add_argument("--database", default="sqlite:///recall.db", help="an empty one")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        asyncio.run(main(Path(folder), arguments.database, arguments.messages, arguments.others))
