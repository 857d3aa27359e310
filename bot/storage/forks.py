"""Stories that branched off from a channel's, and are played elsewhere."""

from sqlalchemy import Connection, select

from bot.chat import Place
from bot.storage.ledger import Listed
from bot.storage.schema import stories


def from_channel(connection: Connection, place: Place) -> list[Listed]:
    """Oldest first. One that the operator has handed to another server is that server's."""
    sources = stories.alias()
    query = (
        select(*(stories.c[name] for name in Listed._fields))
        .join(sources, sources.c.id == stories.c.parent)
        .where(sources.c.channel == place.channel, stories.c.channel != place.channel)
        .where(stories.c.server == place.server)
        .order_by(stories.c.created_at, stories.c.id)
    )
    return [Listed(*row) for row in connection.execute(query)]
