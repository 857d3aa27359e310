"""The platform messages that show a channel's latest turns, so that a rewind can change them."""

from sqlalchemy import Connection, bindparam, select

from bot.storage import races
from bot.storage.schema import posts

_KEPT = 50  # As far back as repeated undos take messages down.
_HERE = posts.c.channel == bindparam("channel")
_NEWEST = select(posts).where(_HERE).order_by(posts.c.at.desc()).limit(1)
_REMOVE = posts.delete().where(_HERE, posts.c.slot == bindparam("slot"))
_PRUNE = posts.delete().where(_HERE, posts.c.at <= bindparam("oldest"))


def parts(connection: Connection, channel: str, slot: str) -> list[str]:
    query = select(posts.c.parts).where(posts.c.channel == channel, posts.c.slot == slot)
    return list(connection.scalar(query) or [])


def note(connection: Connection, channel: str, slot: str, ids: list[str]) -> list[str]:
    """Makes this the channel's newest post, and returns the parts of the one that was."""
    newest = connection.execute(_NEWEST, {"channel": channel}).first()
    if not ids:
        connection.execute(_REMOVE, {"channel": channel, "slot": slot})
        return []
    order = newest.at + 1 if newest else 1
    races.upsert(connection, posts, {"channel": channel, "slot": slot, "parts": ids, "at": order})
    if order % _KEPT == 0:
        connection.execute(_PRUNE, {"channel": channel, "oldest": order - _KEPT})
    return list(newest.parts) if newest and newest.slot != slot else []


def note_beside(connection: Connection, channel: str, slot: str, ids: list[str]) -> None:
    """Notes a post that goes with a reply, which stays the newest and so keeps its buttons."""
    newest = connection.execute(_NEWEST, {"channel": channel}).first()
    row = {"channel": channel, "slot": slot, "parts": ids, "at": newest.at - 1 if newest else 0}
    races.upsert(connection, posts, row)


def forget(connection: Connection, channel: str) -> None:
    """The newest is kept, as no turn's, so that the next reply still takes its buttons."""
    newest = connection.execute(_NEWEST, {"channel": channel}).first()
    connection.execute(posts.delete().where(posts.c.channel == channel))
    if newest:
        races.upsert(connection, posts, {**newest._mapping, "slot": ""})
