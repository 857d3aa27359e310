"""Finding the channels that have had a story, by server or by id."""

import json

from sqlalchemy import Text, cast, select

from bot.chat import Place
from bot.storage.queries import Query, Rows
from bot.storage.schema import channels, stories

_PLACES = select(cast(channels.c.place, Text)).order_by(channels.c.id)


def everywhere() -> Query[list[Place]]:
    return Query(_PLACES, _parse)


def of_server(server: str) -> Query[list[Place]]:
    playing = _PLACES.join(stories, stories.c.id == channels.c.story)
    return Query(playing.where(stories.c.server == server), _parse)


def with_id(channel: str) -> Query[list[Place]]:
    return Query(_PLACES.where(channels.c.id == channel), _parse)


def _parse(rows: Rows) -> list[Place]:
    return [Place(**json.loads(place)) for (place,) in rows]
