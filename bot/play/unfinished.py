"""Work that a crash or an outage has cut short. Call these with the table open.

A waiting message is in the ledger. A retry or a tick that was asked for is not, so a promise of it
is stored until it is done.
"""

import dataclasses
from dataclasses import dataclass

from pydantic import TypeAdapter
from sqlalchemy import Connection

from bot.chat import Place
from bot.i18n import UserError
from bot.play.rewinding.last_turn import last_turn
from bot.play.table import Redo, Table
from bot.storage import channels, lookups
from bot.storage.database import StorageError
from bot.storage.ledger import now

_STILL_WORTH_ANSWERING_MS = 10 * 60 * 1000
_REDO, _TICK = "redo", "tick"


@dataclass(frozen=True)
class _PromisedRedo:
    """Once it is written, the last reply is another."""

    place: Place
    redo: Redo
    reply_id: str
    at: int = dataclasses.field(default_factory=now)


@dataclass(frozen=True)
class PromisedTick:
    """One that waits for no player. Once it is written, the last tick has another number."""

    place: Place
    story_id: str
    after_tick: int
    direction: str
    at: int = dataclasses.field(default_factory=now)


_STORED_REDO, _STORED_TICK = TypeAdapter(_PromisedRedo), TypeAdapter(PromisedTick)


def places(connection: Connection, platforms: list[str]) -> list[Place]:
    found = channels.unfinished(connection, platforms, _oldest_worth_answering())
    for key in (_REDO, _TICK):
        promised = (Place(**each["place"]) for each in lookups.stored_under(connection, key))
        found += [place for place in promised if place.platform in platforms]
    return list({place.channel: place for place in found}.values())


async def promise(table: Table, redo: Redo, reply_id: str) -> None:
    promised = _PromisedRedo(table.place, redo, reply_id)
    await table.keep(table.memo, _REDO, _STORED_REDO.dump_python(promised, mode="json"))


async def call_tick(table: Table, direction: str = "") -> None:
    story = table.current
    promised = PromisedTick(table.place, story.id, story.view.simulation.number, direction)
    await table.keep(table.memo, _TICK, _STORED_TICK.dump_python(promised, mode="json"))
    table.due = True


def called_tick(table: Table) -> PromisedTick | None:
    """The one that is still to be played."""
    if not (table.story and (stored := table.memo.values.get(_TICK))):
        return None
    promised, simulation = _STORED_TICK.validate_python(stored), table.story.view.simulation
    is_next = (promised.story_id, promised.after_tick) == (table.story.id, simulation.number)
    is_recent = promised.at >= _oldest_worth_answering()
    return promised if is_next and is_recent and simulation.running else None


def has_spent_promise(table: Table) -> bool:
    return bool(_spent(table))


async def drop_promise(table: Table) -> None:
    for key in _spent(table):
        await table.keep(table.memo, key, None)


async def take_up(table: Table) -> None:
    since = _oldest_worth_answering()
    if not table.playing or table.writing:
        return
    asked = any(line.entry.at >= since for line in table.current.view.waiting.values())
    table.due = table.due or asked or bool(called_tick(table))
    if _REDO in _spent(table):
        promised = _STORED_REDO.validate_python(table.memo.values[_REDO])
        if promised.at >= since and promised.reply_id == await _last_reply_id(table):
            table.redo = promised.redo


def _spent(table: Table) -> list[str]:
    """The stored promises that the table is no longer working on."""
    wanted = {_REDO: table.redo, _TICK: table.due and called_tick(table)}
    return [key for key in wanted if key in table.memo.values and not wanted[key]]


def _oldest_worth_answering() -> int:
    return now() - _STILL_WORTH_ANSWERING_MS


async def _last_reply_id(table: Table) -> str | None:
    try:
        return (await last_turn(table)).reply_id
    except StorageError:
        raise
    except UserError:
        return None
