"""Questions about a channel's messages and settings that its story in memory cannot answer."""

from collections.abc import Collection
from typing import Any

from sqlalchemy import Connection, literal, select

from bot.chat import Place
from bot.storage.schema import channels, entries, posts, settings, stories

_WITHIN_ENTRIES = 200  # A repost follows within seconds.


def was_reposted(connection: Connection, server: str, message_id: str) -> bool:
    """Whether another platform message has taken this one's place in a story."""
    later = entries.alias()
    soon = later.c.seq.between(entries.c.seq + 1, entries.c.seq + _WITHIN_ENTRIES)
    query = (
        select(later.c.seq)
        .select_from(entries)
        .join(stories, stories.c.id == entries.c.story)
        .join(later, (later.c.story == entries.c.story) & soon & (later.c.id == entries.c.id))
        .where(entries.c.ref == message_id, entries.c.kind == "said", stories.c.server == server)
        .where(later.c.ref != message_id)
    )
    return connection.scalar(query.limit(1)) is not None


def was_heard(connection: Connection, server: str, message_id: str) -> bool:
    """Whether any of the server's stories has had this platform message, on any branch.

    Stories that have been deleted count too.
    """
    deleted = select(settings).filter_by(scope=deleted_messages_scope(server), key=message_id)
    if connection.scalar(deleted) is not None:
        return True
    query = (
        select(entries.c.seq)
        .join(stories, stories.c.id == entries.c.story)
        .where(entries.c.ref == message_id, entries.c.kind == "said", stories.c.server == server)
    )
    return connection.scalar(query.limit(1)) is not None


def deleted_messages_scope(server: str) -> str:
    """Names the settings whose keys are the platform's ids of deleted stories' messages."""
    return f"deleted:{server}"


def is_reply(connection: Connection, channel: str, message_id: str) -> bool:
    """Whether the message shows one of the channel's latest turns. A webhook's id may follow it."""
    posted = connection.scalars(select(posts.c.parts).where(posts.c.channel == channel))
    return any(part.partition("/")[0] == message_id for parts in posted for part in parts)


def places_with(connection: Connection, platforms: Collection[str], key: str) -> list[Place]:
    """The channels that have chosen this setting."""
    query = (
        select(channels.c.place)
        .join(settings, settings.c.scope == literal("channel:") + channels.c.id)
        .where(settings.c.key == key, channels.c.platform.in_(platforms))
    )
    return [Place(**place) for place in connection.scalars(query)]


def stored_under(connection: Connection, key: str) -> list[Any]:
    """Every channel's value, for taking up its schedule or its promises after a start."""
    return list(connection.scalars(select(settings.c.value).where(settings.c.key == key)))


def is_elsewhere(connection: Connection, place: Place) -> bool:
    """Whether the channel is known as another server's."""
    known = connection.scalar(select(channels.c.place).where(channels.c.id == place.channel))
    servers = select(stories.c.server).where(stories.c.channel == place.channel).limit(1)
    server = known["server"] if known else connection.scalar(servers)  # Its story was deleted.
    return server not in (None, place.server)
