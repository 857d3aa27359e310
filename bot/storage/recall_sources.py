"""What recall reads: which stories are in scope, how far they have come, and their entries."""

import json
import re
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from typing import Any, Literal, NamedTuple

from sqlalchemy import Connection, Text, bindparam, cast, func, literal, select

from bot.chat import Place
from bot.storage import channels as channel_store
from bot.storage import edits as stored_edits
from bot.storage.queries import Query, Rows
from bot.storage.schema import channels, edits, entries, settings, stories

Scope = Literal["story", "server"]
_SCOPE_KEY = "recallScope"
_QUOTES_A_PICTURE = re.compile(r'"quoted": ?true')
_QUOTED_ID = re.compile(r'"quoted_id": ?"(\w{1,64})"')
_its_edits = edits.c.story == stories.c.id
_SOURCES = (
    select(
        *(stories.c[name] for name in ("id", "server", "channel", "title", "project", "head")),
        entries.c.hash,
        select(func.sum(edits.c.at)).where(_its_edits).scalar_subquery(),
        cast(channels.c.place, Text),
        settings.c.value,
    )
    .select_from(stories)
    .outerjoin(entries, (entries.c.story == stories.c.id) & (entries.c.seq == stories.c.head))
    .outerjoin(channels, channels.c.id == stories.c.channel)
    .outerjoin(
        settings,
        (settings.c.scope == literal("story:") + stories.c.id) & (settings.c.key == _SCOPE_KEY),
    )
)
_ONE = _SOURCES.where(stories.c.id == bindparam("story"))
_OF_SERVER = _SOURCES.where(stories.c.server == bindparam("server")).order_by(
    stories.c.created_at, stories.c.id
)
_CAST_CHANGES = (
    select(stories.c.id, stories.c.lead, entries.c.body)
    .join(stories, stories.c.id == entries.c.story)
    .where(
        entries.c.ref == "cast", entries.c.kind == "cast", stories.c.server == bindparam("server")
    )
)
_ROWS = select(
    *(entries.c[name] for name in ("seq", "parent", "id", "kind", "version", "at", "hash")),
    # As text, so that broken JSON costs one entry, and is parsed off the database's thread.
    cast(entries.c.audience, Text),
    cast(entries.c.body, Text),
).where(entries.c.story == bindparam("story"))
_FROM = (
    _ROWS.where(entries.c.seq >= bindparam("start"))
    .order_by(entries.c.seq)
    .limit(bindparam("count"))
)
_AS_EDITED = (
    _ROWS.add_columns(edits.c.text)
    .outerjoin(edits, (edits.c.story == entries.c.story) & (edits.c.entry == entries.c.id))
    .where(entries.c.seq.in_(bindparam("seqs", expanding=True)))
)


class Source(NamedTuple):
    """A story as it stands."""

    id: str
    server: str
    channel: str
    title: str
    project: str | None
    head: int | None
    head_hash: str | None
    edited: int | None  # Changes with every edit and deletion.
    place: Place | None
    scope: Scope
    latecomers: frozenset[str] = frozenset()  # Personas who joined it. Read for other stories only.

    @property
    def private(self) -> bool:
        return bool(self.place and self.place.private)


class Row(NamedTuple):
    seq: int
    parent: int | None
    id: str
    kind: str
    version: int
    at: int
    hash: str
    audience: str | None
    body: str
    edited_text: str | None  # Only `rows_at` reads it.
    is_quote_edited: bool = False


def in_scope(connection: Connection, story_id: str, scope: Scope | None = None) -> list[Source]:
    """The story itself comes first. Empty if there is no such story."""
    found = [*map(_source, connection.execute(_ONE, {"story": story_id}))]
    if not found or (scope or found[0].scope) != "server":
        return found
    own, late = found[0], defaultdict[str, set[str]](set)
    for other_id, lead, body in connection.execute(_CAST_CHANGES, {"server": own.server}):
        late[other_id] |= {body["persona"]} - {lead}
    return found + [
        other._replace(latecomers=frozenset(late[other.id]))
        for other in map(_source, connection.execute(_OF_SERVER, {"server": own.server}))
        if other.id != own.id
        and (other.channel == own.channel or not (other.place and other.place.private))
    ]


def scope(connection: Connection, story_id: str) -> Scope:
    chosen = channel_store.read_settings(connection, f"story:{story_id}").get(_SCOPE_KEY)
    return "server" if chosen == "server" else "story"


def set_scope(connection: Connection, story_id: str, scope: Scope) -> None:
    value = None if scope == "story" else scope
    channel_store.write_setting(connection, f"story:{story_id}", _SCOPE_KEY, value)


def story_ids(connection: Connection) -> list[str]:
    return list(connection.scalars(select(stories.c.id).order_by(stories.c.created_at)))


def rows_from(connection: Connection, story_id: str, start: int, count: int) -> list[Row]:
    """Gives a few rows of all branches, in the order of writing."""
    wanted = {"story": story_id, "start": start, "count": count}
    return _unedited(connection.execute(_FROM, wanted).all())


def many_rows_from(story_id: str, start: int, count: int) -> Query[list[Row]]:
    return Query(_FROM.params(story=story_id, start=start, count=count), _unedited)


def _unedited(rows: Rows) -> list[Row]:
    return [Row._make((*row, None, False)) for row in rows]


def rows_at(
    connection: Connection, wanted: Mapping[str, Collection[int]]
) -> dict[tuple[str, int], Row]:
    """By story and number, with players' edits."""
    return {
        (story_id, row.seq): _with_quote_checked(connection, story_id, Row(*row))
        for story_id, seqs in wanted.items()
        for row in connection.execute(_AS_EDITED, {"story": story_id, "seqs": list(seqs)})
    }


def _with_quote_checked(connection: Connection, story_id: str, row: Row) -> Row:
    """A message has a copy of each picture that it quotes, which goes if the source is deleted."""
    if not (_QUOTES_A_PICTURE.search(row.body) and (source := _QUOTED_ID.search(row.body))):
        return row
    edit = stored_edits.of(connection, story_id).get(source[1])
    return row._replace(is_quote_edited=bool(edit and edit.voids_quote_at(row.at)))


def said_in(connection: Connection, story_id: str, seq: int) -> Place | None:
    """The channel where an entry was written: a fork's older entries are its parent's."""
    columns = select(stories.c.parent, stories.c.parent_seq, channels.c.place).outerjoin(
        channels, channels.c.id == stories.c.channel
    )
    while row := connection.execute(columns.where(stories.c.id == story_id)).first():
        if not row.parent or row.parent_seq is None or seq > row.parent_seq:
            return Place(**row.place) if row.place else None
        story_id = row.parent
    return None


def _source(row: Sequence[Any]) -> Source:
    *fields, place, chosen = row
    return Source._make(
        (*fields, place and Place(**json.loads(place)), chosen or "story", frozenset())
    )
