"""Deleting a whole story. Its forks and clones have entries of their own, and stay."""

from sqlalchemy import Connection, select

from bot.storage import channels, ledger, lookups, media, races, sizes
from bot.storage.schema import entries, metadata, settings, source_files, sources, stories


def delete(connection: Connection, story_id: str) -> None:
    """A channel that was playing it is left with no story."""
    if story := connection.execute(select(stories).where(stories.c.id == story_id)).first():
        races.lock(connection, f"edits:{story.server}")  # A fork has the same messages.
        _keep_message_ids(connection, story_id, story.server)
        _keep_forks_listed(connection, story_id, story.channel, story.parent)
    sizes.forget(connection, story_id)
    imported = select(sources.c.channel, sources.c.key).where(sources.c.story == story_id)
    for channel, key in connection.execute(imported).all():
        connection.execute(source_files.delete().filter_by(channel=channel, key=key))
    for table in metadata.sorted_tables:
        if "story" in table.c:
            connection.execute(table.delete().where(table.c.story == story_id))
    connection.execute(settings.delete().where(settings.c.scope == f"story:{story_id}"))
    connection.execute(stories.delete().where(stories.c.id == story_id))
    if story:
        media.sweep(connection, story.server)


def _keep_message_ids(connection: Connection, story_id: str, server: str) -> None:
    """Without them, a quote would bring the story's words back, even those that were erased."""
    scope = lookups.deleted_messages_scope(server)
    is_kept = select(settings).where(settings.c.scope == scope, settings.c.key == entries.c.ref)
    said = select(entries.c.ref).where(entries.c.story == story_id, entries.c.kind == "said")
    ids = connection.scalars(said.where(~is_kept.exists()).distinct())
    if rows := [{"scope": scope, "key": each, "value": True} for each in ids if each]:
        connection.execute(settings.insert(), rows)


def _keep_forks_listed(
    connection: Connection, story_id: str, channel: str, parent: str | None
) -> None:
    """A fork is found through its source, so it takes over the lists that the source was in."""
    own = channels.read_settings(connection, f"story:{story_id}")
    above = connection.scalars(select(stories.c.channel).where(stories.c.id == parent))
    lists = {ledger.LISTED_IN + each for each in (channel, *above)}
    lists |= {key for key in own if key.startswith(ledger.LISTED_IN)}
    for fork in connection.scalars(select(stories.c.id).where(stories.c.parent == story_id)).all():
        for key in lists:
            channels.write_setting(connection, f"story:{fork}", key, True)
