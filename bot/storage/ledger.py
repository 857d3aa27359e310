"""Stories and their append-only entries."""

import secrets
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from sqlalchemy import Connection, bindparam, func, literal, select

from bot.chat import Place
from bot.clock import now
from bot.storage.schema import entries, settings, snapshots, stories
from bot.story import snapshot
from bot.story.entries import VERSION, Audience, Body, Entry, chain_hash, reference, stored
from bot.story.view import View

LISTED_IN = "listed_in:"  # With a channel, it is a setting of a fork whose source is deleted.
_SNAPSHOT_BYTES_PER_ENTRY = 300  # So snapshots grow with a story, never with its square.
_INSERT_ENTRY = entries.insert()
_TWIN = select(entries.c.seq).where(
    entries.c.story == bindparam("story"),
    entries.c.seq > bindparam("head"),
    entries.c.hash == bindparam("hash"),
)
_MOVE_HEAD = stories.update().where(
    stories.c.id == bindparam("story"),
    stories.c.length == bindparam("old_length"),
    stories.c.head.is_not_distinct_from(bindparam("old_head")),
)


class HeadMoved(Exception):
    """Another process wrote to the story first."""


def new_id() -> str:
    return secrets.token_hex(8)


class Position(NamedTuple):
    head: int | None
    length: int


@dataclass
class Story:
    id: str = field(default_factory=new_id)
    title: str = ""
    active: bool = True
    length: int = 0  # Entries on all branches.
    view: View = field(default_factory=View)
    damaged_checkpoints: list[int] = field(default_factory=list)
    last_at: int = 0

    @property
    def head(self) -> int | None:
        return self.view.head.seq if self.view.head else None

    @property
    def position(self) -> Position:
        return Position(self.head, self.length)


class Listed(NamedTuple):
    id: str
    title: str
    lead: str | None
    parent: str | None
    parent_seq: int | None


def create(connection: Connection, place: Place, story: Story) -> None:
    row = {"id": story.id, "server": place.server, "channel": place.channel, "title": story.title}
    connection.execute(
        stories.insert(), row | {"created_at": now(), "active": story.active, "length": 0}
    )


def append(
    connection: Connection,
    story: Story,
    body: Body,
    like: Entry | None = None,
    audience: Audience = None,
) -> Entry:
    """After any failure, the story in memory is ahead of the database: load it again.

    With `like`, it is that entry carried over. If it already follows the head, it is used again,
    so swiping to and fro stores nothing.
    """
    stored_at, entry = story.position, _following(story, body, audience, like)
    same = {"story": story.id, "head": story.head, "hash": entry.hash}
    twin = connection.scalar(_TWIN, same) if like else None
    entry = entry if twin is None else replace(entry, seq=twin)
    _move_to(story, entry)
    store(connection, story, stored_at, [entry] if twin is None else [])
    return entry


def advance(story: Story, body: Body, audience: Audience) -> Entry:
    """Appends an entry in memory alone. `store` must follow."""
    _move_to(story, entry := _following(story, body, audience))
    return entry


def store(connection: Connection, story: Story, stored_at: Position, new: Sequence[Entry]) -> None:
    """Brings the database from `stored_at` to where the story in memory stands."""
    view = story.view
    unfinished = [line.entry.at for line in view.waiting.values()]
    unfinished += [view.head.at] if view.head and view.books.awaiting_sidecar() else []
    move = {
        "story": story.id,
        "old_length": stored_at.length,
        "old_head": stored_at.head,
        "head": story.head,
        "length": story.length,
        "lead": view.lead.persona if view.lead else None,
        "waiting_at": max(unfinished, default=None),
    }
    if connection.execute(_MOVE_HEAD, move).rowcount != 1:
        raise HeadMoved(story.id)
    if rows := [row_of(story.id, entry, entry.body) for entry in new if entry.body]:
        connection.execute(_INSERT_ENTRY, rows)


def _following(story: Story, body: Body, audience: Audience, like: Entry | None = None) -> Entry:
    entry_id, at = (like.id, like.at) if like else (new_id(), max(now(), story.last_at + 1))
    audience, head = like.audience if like else audience, story.view.head
    digest = chain_hash(head.hash if head else "", entry_id, at, audience, stored(body))
    return Entry(story.length, story.head, entry_id, at, audience, body, digest)


def _move_to(story: Story, entry: Entry) -> None:
    story.view.apply(entry)
    story.length, story.last_at = max(story.length, entry.seq + 1), max(story.last_at, entry.at)


def checkpoint(connection: Connection, story: Story, assets: dict[str, str]) -> None:
    body, data = snapshot.take(story.view, assets)
    row = {"story": story.id, "seq": append(connection, story, body).seq, "data": data}
    connection.execute(snapshots.insert(), row)
    _thin_snapshots(connection, story.id)


def _thin_snapshots(connection: Connection, story_id: str) -> None:
    """The two newest stay. An older one must be small beside the entries it saves replaying."""
    ours = snapshots.c.story == story_id
    sizes = select(snapshots.c.seq, func.length(snapshots.c.data)).where(ours)
    older = connection.execute(sizes.order_by(snapshots.c.seq.desc()).offset(2).limit(2)).all()
    if older:
        (seq, size), previous = older[0], older[1].seq if len(older) > 1 else 0
        if size > (seq - previous) * _SNAPSHOT_BYTES_PER_ENTRY:
            connection.execute(snapshots.delete().where(ours, snapshots.c.seq == seq))


def set_active(connection: Connection, story_id: str, active: bool) -> None:
    connection.execute(stories.update().where(stories.c.id == story_id).values(active=active))


def in_channel(connection: Connection, channel: str) -> list[Listed]:
    """Oldest first."""
    columns = select(*(stories.c[name] for name in Listed._fields))
    query = columns.where(stories.c.channel == channel).order_by(stories.c.created_at, stories.c.id)
    return [Listed(*row) for row in connection.execute(query)]


def row_of(story_id: str, entry: Entry, body: Body) -> dict[str, object]:
    return {
        "story": story_id,
        "seq": entry.seq,
        "parent": entry.parent,
        "id": entry.id,
        "kind": body.kind,
        "version": VERSION,
        "at": entry.at,
        "audience": entry.audience,
        "body": stored(body),
        "hash": entry.hash,
        "ref": reference(body),
    }


def forks_from(connection: Connection, place: Place) -> list[Listed]:
    """Gives the stories that branched off from a channel's and are played elsewhere, oldest first.

    One that the operator has handed to another server is that server's.
    """
    sources = stories.alias()
    has_source_here = stories.c.parent.in_(
        select(sources.c.id).where(sources.c.channel == place.channel)
    )
    had_source_here = select(settings).where(
        settings.c.scope == literal("story:") + stories.c.id,
        settings.c.key == LISTED_IN + place.channel,
    )
    query = (
        select(*(stories.c[name] for name in Listed._fields))
        .where(has_source_here | had_source_here.exists(), stories.c.channel != place.channel)
        .where(stories.c.server == place.server)
        .order_by(stories.c.created_at, stories.c.id)
    )
    return [Listed(*row) for row in connection.execute(query)]
