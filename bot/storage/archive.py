"""Whole stories: reading one out, listing them all, and moving one to another channel."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from sqlalchemy import Connection, select

from bot.chat import Place
from bot.i18n import UserError
from bot.storage import branches, edits, replay
from bot.storage.database import Database
from bot.storage.queries import Query
from bot.storage.schema import channels, source_fields, stories
from bot.story.entries import Entry, Replied, Said
from bot.story.view import Edit, Line
from bot.text.clean import one_line

_SLICE = 500  # Entries to a transaction.
_SPOKEN = ("said", "replied")


class Overview(NamedTuple):
    id: str
    title: str
    lead: str | None
    server: str
    channel: str
    project: str | None
    created_at: int
    head: int | None
    parent: str | None


@dataclass
class Whole:
    id: str
    title: str
    project: str | None
    edits: dict[str, Edit]
    branch: list[Entry] = field(default_factory=list)
    aside: list[Line] = field(default_factory=list)  # Messages that leave the branch.
    follows: dict[int, str | None] = field(default_factory=dict)  # The message before each entry.
    fields: dict[str, str] = field(default_factory=dict)  # See `source_fields`.

    def lines(self) -> list[Line]:
        """In the order of writing."""
        own = [Line(e, e.body) for e in self.branch if isinstance(e.body, Said | Replied)]
        return sorted(own + self.aside, key=lambda line: line.entry.seq)


_OVERVIEWS = select(*(stories.c[name] for name in Overview._fields)).where(
    stories.c.head.is_not(None)
)


def overviews(connection: Connection) -> list[Overview]:
    """Oldest first."""
    rows = connection.execute(_OVERVIEWS.order_by(stories.c.created_at, stories.c.id))
    return [Overview(*row) for row in rows]


def find(connection: Connection, story_id: str) -> Overview | None:
    row = connection.execute(_OVERVIEWS.where(stories.c.id == story_id)).first()
    return Overview(*row) if row else None


def get(connection: Connection, story_id: str) -> Overview:
    if story := find(connection, story_id):
        return story
    raise UserError("transfer_out.no_story", id=one_line(story_id, 60))


def known_place(connection: Connection, channel: str) -> Place | None:
    found = connection.scalar(select(channels.c.place).where(channels.c.id == channel))
    return Place(**found) if found else None


def known_places(connection: Connection) -> list[Place]:
    """Gives every channel that has had a story."""
    found = connection.scalars(select(channels.c.place).order_by(channels.c.id))
    return [Place(**place) for place in found]


def played_in(connection: Connection, story_id: str) -> str | None:
    channel: str | None = connection.scalar(select(channels.c.id).filter_by(story=story_id))
    return channel


def move(connection: Connection, story_id: str, server: str, channel: str) -> None:
    connection.execute(channels.delete().where(channels.c.story == story_id))
    update = stories.update().where(stories.c.id == story_id)
    connection.execute(update.values(server=server, channel=channel, waiting_at=None))


async def read(database: Database, story_id: str) -> Whole:
    """As it stands now. Entries never change, so play during the reading does no harm."""
    story = await database.run(get, story_id)
    whole = Whole(story.id, story.title, story.project, await database.run(edits.of, story_id))
    whole.branch = [e async for e in replay.read_branch(database, story_id, story.head)][::-1]
    nodes = await database.fetch(branches.outline_of(story_id))
    aside = await asyncio.to_thread(_trace, nodes, whole)
    for start in range(0, len(aside), _SLICE):
        whole.aside += await database.fetch(
            replay.lines_at(story_id, aside[start : start + _SLICE])
        )
    ids = [entry.id for entry in whole.branch] + [line.entry.id for line in whole.aside]
    origin = await database.run(_origin, story)
    for start in range(0, len(ids), _SLICE):
        whole.fields |= await database.fetch(_fields(origin, ids[start : start + _SLICE]))
    return whole


def _trace(nodes: dict[int, branches.Node], whole: Whole) -> list[int]:
    """Fills in `follows`, and gives the messages that leave the branch."""
    for seq, node in nodes.items():
        parent = None if node.parent is None else nodes[node.parent]
        whole.follows[seq] = parent and (
            parent.id if parent.kind in _SPOKEN else whole.follows[parent.seq]
        )
    seqs = {entry.seq for entry in whole.branch}
    ids = {None, *(entry.id for entry in whole.branch)}
    spoken = (node.seq for node in nodes.values() if node.kind in _SPOKEN)
    return [seq for seq in spoken if seq not in seqs and whole.follows[seq] in ids]


def _origin(connection: Connection, story: Overview) -> str:
    """A fork shares the entries, and so the fields, of the story that was imported."""
    while story.parent and (parent := find(connection, story.parent)):
        story = parent
    return story.id


def _fields(story_id: str, ids: Sequence[str]) -> Query[dict[str, str]]:
    columns = select(source_fields.c.entry, source_fields.c.fields)
    query = columns.where(source_fields.c.story == story_id, source_fields.c.entry.in_(ids))
    return Query(query, lambda rows: {row[0]: row[1] for row in rows})
