"""Clearing damaged records from beside the ledger, where one could stop a start or a channel."""

import json
import logging
from dataclasses import asdict

from pydantic import TypeAdapter
from sqlalchemy import Connection, Text, cast, select

from bot.chat import Place
from bot.storage import outbox
from bot.storage.schema import channels, settings, stories

log = logging.getLogger(__name__)

_PLACE = TypeAdapter(Place)


def clear_unreadable(connection: Connection) -> None:
    """A setting goes back to its default, a message stays unsent, and a channel is noted anew."""
    for scope, key, value in connection.execute(
        select(settings.c.scope, settings.c.key, cast(settings.c.value, Text))
    ).all():
        if not _is_setting(scope, value):
            log.warning("The setting %s of %s was damaged, and has been dropped", key, scope)
            connection.execute(settings.delete().filter_by(scope=scope, key=key))
    for channel in outbox.drop_unreadable(connection):
        log.warning("%s: an unsent message was damaged, and has been dropped", channel)
    known = select(channels, stories.c.server).outerjoin(stories)
    for row in connection.execute(known).all():
        if not (_is_place(row.place) and row.place["channel"] == row.id):
            log.warning("%s: the record of this channel was damaged, and is made again", row.id)
            place = asdict(Place(str(row.platform), str(row.server), str(row.id)))
            connection.execute(channels.update().filter_by(id=row.id).values(place=place))


def _is_setting(scope: str, stored: str) -> bool:
    """A player's seats are places, and so is a part of each promise and timetable."""
    try:
        value = json.loads(stored)
        if scope.startswith("player:"):
            return _is_place(json.loads(value))
    except (ValueError, TypeError):
        return False
    return not (isinstance(value, dict) and "place" in value) or _is_place(value["place"])


def _is_place(stored: object) -> bool:
    try:
        return isinstance(stored, dict) and _PLACE.validate_python(stored) == Place(**stored)
    except (ValueError, TypeError):
        return False
