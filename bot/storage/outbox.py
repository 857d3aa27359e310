"""Messages that are saved and not yet known to be sent."""

import itertools
from dataclasses import dataclass, field, replace

from pydantic import TypeAdapter
from sqlalchemy import Connection, bindparam, select

from bot.chat import Outgoing, Progress
from bot.clock import now
from bot.storage import races
from bot.storage.ledger import new_id
from bot.storage.schema import outbox

_CONTENT = TypeAdapter(tuple[Outgoing, dict[int, str], str | None, str | None, str | None])
_PARTS = TypeAdapter(list[str])
_order = itertools.count()
_DELETE = outbox.delete().where(outbox.c.id == bindparam("id"))


@dataclass
class Letter:
    """A streamed draft is kept as a letter without text, so that a restart withdraws it."""

    message: Outgoing
    progress: Progress = field(default_factory=Progress)
    reviews: dict[int, str] = field(default_factory=dict)  # Those it shows, by number.
    replaces: str | None = None  # The review whose card, or the turn whose reply, it rewrites.
    slot: str | None = None  # The turn that it is the reply of.
    reader: str | None = None  # The one person who may see it.
    fleeting: bool = False  # A notice, never stored: it may be about the database itself.
    id: str = field(default_factory=lambda: f"{now()}-{next(_order):012}-{new_id()}")  # Sortable.
    created_at: int = field(default_factory=now)


def put(connection: Connection, letter: Letter) -> None:
    mark = letter.progress.saved_mark
    row = {
        "id": letter.id,
        "channel": (letter.message.about or letter.message.place).channel,
        "created_at": letter.created_at,
        "message": _CONTENT.dump_python(
            (letter.message, letter.reviews, letter.replaces, letter.slot, letter.reader),
            mode="json",
        ),
        "parts": letter.progress.ids or ([mark] if mark else []),
    }
    races.upsert(connection, outbox, row)


def remove(connection: Connection, letter: Letter) -> None:
    connection.execute(_DELETE, {"id": letter.id})


def rehearse(connection: Connection, letter: Letter) -> None:
    """Fails while the database could not take it. Nothing stays."""
    put(connection, letter)
    remove(connection, letter)


def unsent(connection: Connection, channel: str) -> list[Letter]:
    query = select(outbox).where(outbox.c.channel == channel).order_by(outbox.c.id)
    letters = []
    for row in connection.execute(query):
        message, reviews, replaces, slot, reader = _CONTENT.validate_python(row.message)
        letter = Letter(message, Progress(row.parts), reviews, replaces, slot, reader)
        letters.append(replace(letter, id=row.id, created_at=row.created_at))
    return letters


def drop_unreadable(connection: Connection) -> list[str]:
    """Gives the channels of the letters that were dropped."""
    dropped = []
    for row in connection.execute(select(outbox)).all():
        try:
            _CONTENT.validate_python(row.message)
            _PARTS.validate_python(row.parts)
        except ValueError:
            connection.execute(_DELETE, {"id": row.id})
            dropped.append(row.channel)
    return dropped
