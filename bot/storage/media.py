"""Pictures and recordings, stored once in a server by their content, while a story has them."""

import hashlib
from collections.abc import Collection

from sqlalchemy import ColumnElement, Connection, func, select

from bot.clock import now
from bot.media.pictures import Content
from bot.storage import races
from bot.storage.schema import media, media_uses, stories
from bot.story.accounts import account_of, is_post
from bot.story.entries import Body, Replied, Said

UNASKED_KEPT = 100  # In each story. A busy group posts far more than anyone will ask about.
_USES = media_uses.c


def digest_of(content: Content) -> str:
    return hashlib.sha256(content.data).hexdigest()


def put(connection: Connection, server: str, content: Content) -> str:
    """Gives its digest. It is safe from the next `sweep` only once an entry has claimed it."""
    row = {"server": server, "digest": digest_of(content), "size": len(content.data)}
    races.insert_new(connection, media, row | content._asdict())
    return str(row["digest"])


def get(connection: Connection, server: str, digest: str) -> Content | None:
    query = select(media.c.media_type, media.c.data).filter_by(server=server, digest=digest)
    return Content(*row) if (row := connection.execute(query).first()) else None


def of_story(connection: Connection, story_id: str, digest: str) -> Content | None:
    return get(connection, _server_of(connection, story_id), digest)


def size(connection: Connection, server: str) -> int:
    return int(connection.scalar(select(func.sum(media.c.size)).filter_by(server=server)) or 0)


def claim(connection: Connection, story_id: str, body: Body) -> None:
    """Notes that an entry has these files. The oldest that nobody has asked about make room."""
    if not (isinstance(body, Said | Replied) and body.media):
        return
    for each in body.media:
        theirs = {"story": story_id, "digest": each.digest}
        is_unasked = each.kind == "picture" and is_post(body) and not each.description
        if not (each.quoted and isinstance(body, Said) and body.quoted_id):
            use = {"read_aloud": "", "sender": account_of(body.speaker), "unasked_at": now()}
            races.insert_new(connection, media_uses, theirs | use)
        if not is_unasked:
            connection.execute(media_uses.update().filter_by(**theirs).values(unasked_at=None))
    unasked = (_USES.story == story_id, _USES.unasked_at.is_not(None))
    oldest = select(_USES.digest).where(*unasked).order_by(_USES.unasked_at.desc())
    if surplus := connection.scalars(oldest.offset(UNASKED_KEPT)).all():
        connection.execute(media_uses.delete().where(*unasked, _USES.digest.in_(surplus)))
        sweep(connection, _server_of(connection, story_id), media.c.digest.in_(surplus))


def put_reading(
    connection: Connection, story_id: str, reply_id: str, speaker: str, content: Content
) -> None:
    """Keeps a reply as it was read aloud. `speaker` is a moderator who wrote the line."""
    digest = put(connection, _server_of(connection, story_id), content)
    use = {"story": story_id, "read_aloud": reply_id, "digest": digest, "sender": speaker}
    races.insert_new(connection, media_uses, use | {"unasked_at": None})


def readings(
    connection: Connection, story_id: str, reply_ids: Collection[str] | None = None
) -> dict[str, str]:
    """Gives the digest of each of these replies, or of all, that has been read aloud."""
    wanted = _USES.read_aloud != "" if reply_ids is None else _USES.read_aloud.in_(reply_ids)
    query = select(_USES.read_aloud, _USES.digest).where(_USES.story == story_id, wanted)
    return {row.read_aloud: row.digest for row in connection.execute(query)}


def still_kept(connection: Connection, story_id: str, digests: Collection[str]) -> set[str]:
    query = select(_USES.digest).where(_USES.story == story_id, _USES.digest.in_(digests))
    return set(connection.scalars(query))


def erase(connection: Connection, player: str, server: str | None) -> None:
    """Removes all that a player has sent, but for a file that someone else has sent too."""
    where = (
        select(stories.c.id).where(stories.c.server == server) if server else select(stories.c.id)
    )
    connection.execute(media_uses.delete().where(_USES.sender == player, _USES.story.in_(where)))
    sweep(connection, server)


def sweep(connection: Connection, server: str | None, *only: ColumnElement[bool]) -> None:
    """Removes the files that no story of their server has."""
    uses = select(_USES.digest).join(stories, stories.c.id == _USES.story)
    is_used = uses.where(_USES.digest == media.c.digest, stories.c.server == media.c.server)
    here = [media.c.server == server] if server else []
    connection.execute(media.delete().where(*here, *only, ~is_used.exists()))


def _server_of(connection: Connection, story_id: str) -> str:
    return connection.scalar(select(stories.c.server).where(stories.c.id == story_id)) or ""
