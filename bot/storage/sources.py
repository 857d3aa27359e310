"""Storing an imported story in bulk, and remembering the file that it came from."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from sqlalchemy import Connection, bindparam, select

from bot.chat import Place
from bot.clock import now
from bot.storage.ledger import HeadMoved, new_id
from bot.storage.queries import Query
from bot.storage.schema import entries, snapshots, source_fields, source_files, sources, stories

Row = Mapping[str, object]
_UNLISTED = ""  # The server and channel of a story whose first import is not finished.
_IMPORTED = select(
    stories.c.id,
    stories.c.title,
    stories.c.project,
    stories.c.length,
    stories.c.created_at,
    sources.c.head,
    sources.c.messages,
).join(stories, stories.c.id == sources.c.story)


class Imported(NamedTuple):
    story: str
    title: str
    project: str | None
    length: int
    created_at: int
    head: int | None
    messages: int


class Stored(NamedTuple):
    seq: int
    at: int
    hash: str


def read_before(connection: Connection, channel: str, digest: str, parser: int) -> Imported | None:
    files = source_files.c
    query = _IMPORTED.where(sources.c.channel == channel, sources.c.key == files.key).where(
        files.channel == channel, files.digest == digest, files.parser == parser
    )
    row = connection.execute(query).first()
    return Imported(*row) if row else None


def begin(
    connection: Connection, channel: str, key: str, title: str, project: str | None
) -> Imported:
    """The story that earlier versions of the file went to, or a new one."""
    query = _IMPORTED.where(sources.c.channel == channel, sources.c.key == key)
    if connection.execute(query).first() is None:
        story_id = new_id()
        row = {"id": story_id, "title": title, "project": project, "created_at": now()}
        nowhere = {"server": _UNLISTED, "channel": _UNLISTED, "active": True, "length": 0}
        connection.execute(stories.insert(), row | nowhere)
        source = {"channel": channel, "key": key, "story": story_id, "messages": 0}
        connection.execute(sources.insert(), source)
    return Imported(*connection.execute(query).one())


def entries_at(story_id: str, seqs: range) -> Query[dict[str, Stored]]:
    columns = select(entries.c.id, entries.c.seq, entries.c.at, entries.c.hash)
    query = columns.where(entries.c.story == story_id, entries.c.seq.between(seqs[0], seqs[-1]))
    newest_first = query.order_by(entries.c.seq.desc())  # So that the first of an id wins.
    return Query(newest_first, lambda rows: {row[0]: Stored(*row[1:]) for row in rows})


def extend(connection: Connection, story_id: str, length: int, rows: Sequence[Row]) -> None:
    """Adds entries off the head's branch, to a story that still has this length."""
    update = stories.update().where(stories.c.id == story_id, stories.c.length == length)
    if connection.execute(update.values(length=length + len(rows))).rowcount != 1:
        raise HeadMoved(story_id)
    connection.execute(entries.insert(), rows)


def keep_fields(connection: Connection, story_id: str, rows: Sequence[Row], again: bool) -> None:
    if again:
        ours = source_fields.delete().where(source_fields.c.story == story_id)
        connection.execute(ours.where(source_fields.c.entry == bindparam("entry")), rows)
    connection.execute(source_fields.insert().values(story=story_id), rows)


def keep_snapshots(connection: Connection, story_id: str, rows: Sequence[Row]) -> None:
    connection.execute(snapshots.insert().values(story=story_id), rows)


def finish(
    connection: Connection, place: Place, before: Imported, head: int, lead: str, messages: int
) -> bool:
    """Moves the head, unless the story has been played since its last import. True if it did."""
    story = stories.update().where(stories.c.id == before.story)
    listed = {"server": place.server, "channel": place.channel}
    connection.execute(story.where(stories.c.channel == _UNLISTED).values(listed))
    unplayed = story.where(stories.c.head.is_not_distinct_from(before.head))
    moved = connection.execute(unplayed.values(head=head, lead=lead)).rowcount == 1
    source = sources.update().where(sources.c.story == before.story)
    connection.execute(source.values(head=head, messages=messages))
    return moved


def note_file(connection: Connection, channel: str, digest: str, parser: int, key: str) -> None:
    file = {"channel": channel, "digest": digest, "parser": parser}
    connection.execute(source_files.delete().filter_by(**file))
    connection.execute(source_files.insert(), file | {"key": key})


def projects_by_story(connection: Connection) -> dict[str, str | None]:
    """Gives every imported story, oldest first, with the folder that it was recorded in."""
    query = _IMPORTED.where(stories.c.channel != _UNLISTED)
    rows = connection.execute(query.order_by(stories.c.created_at, stories.c.id))
    return {row.id: row.project for row in rows}
