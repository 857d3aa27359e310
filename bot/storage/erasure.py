"""Erasing a player's text from a story. It is the one thing that rewrites stored entries."""

from collections import defaultdict
from contextlib import suppress
from typing import Any

from sqlalchemy import Connection, Text, bindparam, cast, select

from bot.storage import edits as stored_edits
from bot.storage import engines, ledger, races, replay, sizes
from bot.storage.schema import edits, entries, settings, snapshots, source_fields, stories
from bot.story.accounts import account_of
from bot.story.entries import UPGRADES, VERSION, CorruptStory, read
from bot.story.erasure import Eraser, Stored

_REWRITE = entries.update().where(
    entries.c.story == bindparam("of"), entries.c.seq == bindparam("place")
)


def stories_of(connection: Connection, server: str | None) -> list[tuple[str, str]]:
    """Each with its channel. Without a server, all that there are."""
    query = select(stories.c.id, stories.c.channel)
    rows = connection.execute(query.where(stories.c.server == server) if server else query)
    return [(row.id, row.channel) for row in rows]


def mentions(connection: Connection, story_id: str, player: str) -> bool:
    found = cast(entries.c.body, Text).contains(f'"{player}', autoescape=True)
    query = select(entries.c.seq).where(entries.c.story == story_id, found).limit(1)
    return connection.scalar(query) is not None


def erase(connection: Connection, story_id: str, player: str) -> int:
    """On every branch. Returns how many of their messages still had text.

    In a damaged story it also empties each entry that cannot be read, which may be theirs.
    """
    # Taking the story's row first makes any other writer wait, and then find that it has moved.
    connection.execute(stories.update().where(stories.c.id == story_id).values(id=story_id))
    columns = select(entries.c.seq, entries.c.id, entries.c.at, entries.c.version, entries.c.body)
    query = columns.where(entries.c.story == story_id, entries.c.kind != "checkpoint")
    rows, changed = [], []
    for row in connection.execute(query.order_by(entries.c.seq)).all():
        if _is_readable(row):
            rows.append(row)
        elif row.body != {}:
            changed.append({"of": story_id, "place": row.seq, "body": {}})
    bodies: dict[str, list[Stored]] = defaultdict(list)
    for row in rows:
        bodies[row.id].append(row.body)
    eraser = Eraser(lambda speaker: player in (speaker, account_of(speaker)), bodies)
    count = sum(bool(bodies[key][0]["text"]) for key in eraser.messages)
    first = min(((row.at, row.id) for row in rows if row.id in eraser.messages), default=None)
    for row in rows:
        # A summary may retell anything that it covers. It is written again from what is left.
        retells = row.body["kind"] == "summarised" and first and row.body["until"] >= first[0]
        if body := eraser.erased(row.body, also=("text",) if retells and count else ()):
            changed.append({"of": story_id, "place": row.seq, "body": body})
    if not changed:
        return 0
    connection.execute(_REWRITE, changed)
    sizes.forget(connection, story_id)
    at = stored_edits.next_time(connection, [story_id])  # Before their own edits are gone.
    _erase_beside(connection, story_id, eraser.messages)
    if first:  # As a deletion, it voids those summaries, and any that is being written.
        row_of_edit = {"story": story_id, "entry": first[1], "text": "", "said_at": first[0]}
        races.upsert(connection, edits, row_of_edit | {"at": at})
    connection.execute(snapshots.delete().where(snapshots.c.story == story_id))
    with suppress(CorruptStory):
        story = replay.load(connection, story_id, 0)
        if not replay.has(connection, story_id, story.length):
            ledger.checkpoint(connection, story, {})
    return count


def _is_readable(row: Any) -> bool:
    try:
        read(row.body, row.version if row.version in UPGRADES else VERSION)
    except (ValueError, TypeError, AttributeError):
        return False
    return isinstance(row.at, int) and isinstance(row.id, str)


def forget_seats(connection: Connection, player: str, channels: set[str]) -> None:
    theirs = settings.c.scope == f"player:{player}"
    for channel in channels.intersection(connection.scalars(select(settings.c.key).where(theirs))):
        connection.execute(settings.delete().where(theirs, settings.c.key == channel))


def empty_the_log(connection: Connection) -> None:
    """SQLite's write-ahead log holds the old pages until it is reused."""
    if engines.is_sqlite(connection):
        for statement in ("COMMIT", "PRAGMA wal_checkpoint(TRUNCATE)", "BEGIN"):
            connection.exec_driver_sql(statement).close()


def _erase_beside(connection: Connection, story_id: str, messages: set[str]) -> None:
    """Later wordings, and what an imported file said beside the text."""
    keys: list[dict[str, Any]] = [{"key": key} for key in messages]
    for table in (edits, source_fields) if keys else ():
        theirs = (table.c.story == story_id, table.c.entry == bindparam("key"))
        connection.execute(table.delete().where(*theirs), keys)
