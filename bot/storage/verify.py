"""Checking stories against their hashes, and their checkpoints against a replay from the root."""

from collections.abc import Iterator
from dataclasses import dataclass

from sqlalchemy import Connection, func, select

from bot.storage import replay
from bot.storage.schema import entries, stories
from bot.story.entries import Checkpoint, CorruptStory
from bot.story.view import View


@dataclass(frozen=True)
class Verdict:
    story: str
    channel: str
    entries: int
    fault: str = ""


def every_story(connection: Connection) -> Iterator[Verdict]:
    count = select(func.count()).where(entries.c.story == stories.c.id).scalar_subquery()
    query = select(stories, count.label("count")).order_by(stories.c.created_at, stories.c.id)
    for row in connection.execute(query).all():
        fault = ""
        try:
            _check_hashes(connection, row.id, row.length, row.parent_seq)
            _check_replay(connection, row.id, row.head)
        except CorruptStory as error:
            fault = str(error).removeprefix(f"story {row.id}: ")
        yield Verdict(row.id, row.channel, row._mapping["count"], fault)


def matches_hashes(connection: Connection, story_id: str) -> bool:
    try:
        return all(entry.body for entry in replay.everything(connection, story_id))
    except CorruptStory:
        return False


def _check_hashes(connection: Connection, story_id: str, length: int, fork: int | None) -> None:
    """Checks every branch. Numbers have no gaps, except up to the entry that a fork began at."""
    expected = 0 if fork is None else fork
    for entry in replay.everything(connection, story_id):
        if entry.body is None:
            raise CorruptStory(f"the checkpoint at entry {entry.seq} is damaged")
        if entry.seq > expected:
            raise CorruptStory(f"entry {expected} is missing")
        expected = max(expected, entry.seq + 1)
    if expected != length:
        raise CorruptStory(f"entry {length - 1} is missing, or is not the last")


def _check_replay(connection: Connection, story_id: str, head: int | None) -> None:
    view = View()
    for entry in list(replay.backwards(connection, story_id, head))[::-1]:
        body = entry.body
        if isinstance(body, Checkpoint) and (body.revision, body.state_hash) != _facts(view):
            raise CorruptStory(f"the replay disagrees with the checkpoint at entry {entry.seq}")
        view.apply(entry)
    loaded = replay.load(connection, story_id, history_tokens=0)
    if loaded.damaged_checkpoints:
        raise CorruptStory(f"the checkpoint at entry {loaded.damaged_checkpoints[0]} is damaged")
    if (_facts(loaded.view), loaded.view.turns) != (_facts(view), view.turns):
        raise CorruptStory("the replay disagrees with the newest checkpoint")


def _facts(view: View) -> tuple[int, str]:
    return view.books.revision, view.books.state.hash()
