"""Listing a server's stories without opening them."""

import json
from contextlib import suppress
from typing import NamedTuple

from sqlalchemy import Text, cast, select

from bot.storage.queries import Query, Rows
from bot.storage.schema import channels, entries, stories


class StoryRow(NamedTuple):
    id: str
    channel: str
    title: str
    lead: str  # The name of its lead.
    is_current: bool  # Its channel is playing it.
    last_at: int  # When it was last written to, in Unix milliseconds.


def of_server(server: str) -> Query[list[StoryRow]]:
    """Reads them with those in play first, and then by how lately they were played."""
    root, head = entries.alias(), entries.alias()
    own = (stories.c[name] for name in ("id", "channel", "title", "lead", "created_at"))
    statement = (
        select(*own, channels.c.story, head.c.at, cast(root.c.body, Text))
        .select_from(stories)
        .outerjoin(channels, channels.c.id == stories.c.channel)
        .outerjoin(head, (head.c.story == stories.c.id) & (head.c.seq == stories.c.length - 1))
        .outerjoin(root, (root.c.story == stories.c.id) & (root.c.seq == 0))
        .where(stories.c.server == server, stories.c.head.is_not(None))
    )
    return Query(statement, _parse)


def _parse(rows: Rows) -> list[StoryRow]:
    found = [
        StoryRow(key, channel, title, _name(lead or "", root), playing == key, at or created_at)
        for key, channel, title, lead, created_at, playing, at, root in rows
    ]
    return sorted(found, key=lambda story: (not story.is_current, -story.last_at, story.id))


def _name(lead: str, root: str | None) -> str:
    """A story's first entry names its first lead. One who came later is known by id."""
    with suppress(ValueError, TypeError, KeyError):  # A damaged story is still listed.
        if (chosen := json.loads(root or ""))["persona"] == lead:
            return str(chosen["name"])
    return lead
