"""Deleting a whole story. Its forks and clones have entries of their own, and stay."""

from sqlalchemy import Connection, select

from bot.storage import sizes
from bot.storage.schema import metadata, settings, source_files, sources, stories


def delete(connection: Connection, story_id: str) -> None:
    """A channel that was playing it is left with no story."""
    sizes.forget(connection, story_id)
    imported = select(sources.c.channel, sources.c.key).where(sources.c.story == story_id)
    for channel, key in connection.execute(imported).all():
        connection.execute(source_files.delete().filter_by(channel=channel, key=key))
    for table in metadata.sorted_tables:
        if "story" in table.c:
            connection.execute(table.delete().where(table.c.story == story_id))
    connection.execute(settings.delete().where(settings.c.scope == f"story:{story_id}"))
    connection.execute(stories.delete().where(stories.c.id == story_id))
