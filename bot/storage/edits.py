"""Players' edits and deletions. They hold on every branch, and in every fork."""

from collections.abc import Collection

from sqlalchemy import Connection, func, select

from bot.clock import now
from bot.storage import races
from bot.storage.schema import edits, entries, stories
from bot.story.entries import Entry
from bot.story.view import Edit


def of(connection: Connection, story_id: str) -> dict[str, Edit]:
    rows = connection.execute(select(edits).where(edits.c.story == story_id))
    return {row.entry: Edit(row.text, row.said_at, row.at) for row in rows}


def next_time(connection: Connection, story_ids: Collection[str]) -> int:
    """Gives a time after all of these stories' edits, whatever the clock has done since.

    A summary notes the newest edit that it knew of, and only a later one sets it aside.
    """
    newest = connection.scalar(select(func.max(edits.c.at)).where(edits.c.story.in_(story_ids)))
    return max(now(), newest + 1) if isinstance(newest, int) else now()


def blank(connection: Connection, story_id: str, entry: Entry) -> Edit:
    """Deletes a message from this story alone."""
    edit = Edit("", entry.at, next_time(connection, [story_id]))
    connection.execute(edits.delete().where(edits.c.story == story_id, edits.c.entry == entry.id))
    row = {"story": story_id, "entry": entry.id, "text": "", "said_at": entry.at, "at": edit.at}
    connection.execute(edits.insert(), row)
    return edit


def record(
    connection: Connection, server: str, message_id: str, text: str
) -> tuple[str, Edit, set[str]] | None:
    """The entry's id, the edit, and the stories that have it. None if nothing has changed."""
    races.lock(connection, f"edits:{server}")
    query = (
        select(entries.c.story, entries.c.id, entries.c.at, entries.c.body)
        .join(stories, stories.c.id == entries.c.story)
        .where(entries.c.ref == message_id, entries.c.kind == "said", stories.c.server == server)
    )
    if not (rows := connection.execute(query.order_by(entries.c.at.desc())).all()):
        return None
    said = rows[0]  # The newest, since QQ's ids can repeat.
    original = said.body.get("text") if isinstance(said.body, dict) else None
    earlier = connection.scalar(
        select(edits.c.text).where(edits.c.story == said.story, edits.c.entry == said.id)
    )
    if text == (original if earlier is None else earlier):
        return None
    story_ids = {row.story for row in rows if row.id == said.id}
    edit = Edit(text, said.at, next_time(connection, story_ids))
    connection.execute(edits.delete().where(edits.c.story.in_(story_ids), edits.c.entry == said.id))
    row = {"entry": said.id, "text": text, "said_at": said.at, "at": edit.at}
    connection.execute(edits.insert(), [row | {"story": story_id} for story_id in story_ids])
    return said.id, edit, story_ids
