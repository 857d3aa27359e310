"""What is kept about a channel beside its ledger: its story, settings and handled events."""

import dataclasses
import json
from collections.abc import Collection

from pydantic import JsonValue
from sqlalchemy import Connection, select

from bot.chat import Place
from bot.clock import now
from bot.storage import races
from bot.storage.schema import channels, outbox, receipts, settings, stories

# QQ's message ids are short hashes, so an old one can come round again on a new message.
_RECEIPT_LIFE_MS = 24 * 3600 * 1000


def story_id(connection: Connection, channel: str) -> str | None:
    found: str | None = connection.scalar(select(channels.c.story).where(channels.c.id == channel))
    return found


def playing(connection: Connection, story: str) -> Place | None:
    """Gives the channel whose current story this is."""
    place = connection.scalar(select(channels.c.place).where(channels.c.story == story))
    return Place(**place) if place else None


def bind(connection: Connection, place: Place, story: str) -> None:
    row = {"id": place.channel, "platform": place.platform, "place": dataclasses.asdict(place)}
    races.upsert(connection, channels, row | {"story": story})


def unfinished(connection: Connection, platforms: Collection[str], since: int) -> list[Place]:
    """Channels with something unsent, or with a message that has waited no longer than `since`."""
    waiting = stories.c.active & (stories.c.waiting_at >= since)
    query = (
        select(channels.c.place)
        .join(stories, stories.c.id == channels.c.story)
        .where(channels.c.platform.in_(platforms))
        .where(waiting | channels.c.id.in_(select(outbox.c.channel)))
    )
    return [Place(**place) for place in connection.scalars(query)]


def read_settings(connection: Connection, scope: str) -> dict[str, JsonValue]:
    query = select(settings.c.key, settings.c.value).where(settings.c.scope == scope)
    return {row.key: row.value for row in connection.execute(query)}


def write_setting(connection: Connection, scope: str, key: str, value: JsonValue) -> None:
    """None removes it."""
    if value is None:
        connection.execute(settings.delete().filter_by(scope=scope, key=key))
    else:
        races.upsert(connection, settings, {"scope": scope, "key": key, "value": value})


def first_receipt(connection: Connection, channel: str, message: str) -> bool:
    """Notes an event as handled. False if it was already."""
    if races.insert_new(
        connection, receipts, {"channel": channel, "message": message, "at": now()}
    ):
        return True
    this = receipts.update().filter_by(channel=channel, message=message)
    renewal = this.where(receipts.c.at < now() - _RECEIPT_LIFE_MS).values(at=now())
    return connection.execute(renewal).rowcount == 1


def forget_old_receipts(connection: Connection) -> None:
    connection.execute(receipts.delete().where(receipts.c.at < now() - _RECEIPT_LIFE_MS))


def player_scope(player: str) -> str:
    """Names the settings that hold the channels in which someone has played."""
    return f"player:{player}"


def seat(player: str, place: Place) -> tuple[str, str, str]:
    """Gives the scope, key and value of the setting which says that someone has played there."""
    return player_scope(player), place.channel, json.dumps(dataclasses.asdict(place))


def played_by(connection: Connection, player: str) -> list[Place]:
    stored = read_settings(connection, player_scope(player))
    return [Place(**json.loads(str(place))) for place in stored.values()]
