"""Work that a crash or an outage has cut short.

A waiting message is in the ledger. A retry or a tick that was asked for is not, so a promise of it
is stored until it is done. So is one to transcribe a voice message, which calls nobody yet.
"""

import dataclasses
from dataclasses import dataclass

from pydantic import TypeAdapter

from bot.chat import Place
from bot.clock import now
from bot.i18n import UserError
from bot.play.read_only import ReadOnlyTable
from bot.play.rewinding.last_turn import last_turn
from bot.play.table import Table
from bot.play.turns.scheduler import Redo, TurnState
from bot.storage import channels, lookups
from bot.storage.changes import Setting
from bot.storage.database import StorageError, Transaction

_STILL_WORTH_ANSWERING_MS = 10 * 60 * 1000
_REDO, _TICK, _LISTENING = "redo", "tick", "listening"


@dataclass(frozen=True)
class _PromisedRedo:
    """It has been kept once the last reply is another than `reply_id`."""

    place: Place
    redo: Redo
    reply_id: str
    at: int = dataclasses.field(default_factory=now)


@dataclass(frozen=True)
class PromisedTick:
    """Is a tick that waits for no player. It has been kept once `after_tick` is not the last."""

    place: Place
    story_id: str
    after_tick: int
    direction: str
    at: int = dataclasses.field(default_factory=now)
    by: str = ""  # Who called or scheduled it.


_STORED_REDO, _STORED_TICK = TypeAdapter(_PromisedRedo), TypeAdapter(PromisedTick)


def places(connection: Transaction, platforms: list[str]) -> list[Place]:
    found = channels.unfinished(connection, platforms, _oldest_worth_answering())
    if by_post := {
        place.channel for place in lookups.places_with(connection, platforms, "wait_for")
    }:
        found += [p for p in channels.unfinished(connection, platforms, 0) if p.channel in by_post]
    for key in (_REDO, _TICK, _LISTENING):
        promised = (Place(**each["place"]) for each in lookups.stored_under(connection, key))
        found += [place for place in promised if place.platform in platforms]
    return list({place.channel: place for place in found}.values())


async def promise(table: Table, redo: Redo, reply_id: str) -> None:
    promised = _PromisedRedo(table.place, redo, reply_id)
    await table.keep(table.memo, _REDO, _STORED_REDO.dump_python(promised, mode="json"))


async def call_tick(table: Table, direction: str = "", by: str = "") -> None:
    story = table.current
    promised = PromisedTick(table.place, story.id, story.view.simulation.number, direction, by=by)
    await table.keep(table.memo, _TICK, _STORED_TICK.dump_python(promised, mode="json"))
    table.turns.request_reply()


def promise_to_listen(table: ReadOnlyTable) -> Setting:
    """Is saved with a voice message that waits for its words."""
    return Setting(table.memo.scope, _LISTENING, {"place": dataclasses.asdict(table.place)})


def is_listening(table: ReadOnlyTable) -> bool:
    return _LISTENING in table.memo.values


async def stop_listening(table: Table) -> None:
    await table.keep(table.memo, _LISTENING, None)


def called_tick(table: ReadOnlyTable) -> PromisedTick | None:
    """Gives the promised tick, if it is still to be played."""
    if not (table.story and (stored := table.memo.values.get(_TICK))):
        return None
    promised, simulation = _STORED_TICK.validate_python(stored), table.story.view.simulation
    is_next = (promised.story_id, promised.after_tick) == (table.story.id, simulation.number)
    is_recent = promised.at >= _oldest_worth_answering()
    return promised if is_next and is_recent and simulation.running else None


def has_spent_promise(table: ReadOnlyTable) -> bool:
    return bool(_spent(table))


async def drop_promise(table: Table) -> None:
    for key in _spent(table):
        await table.keep(table.memo, key, None)


async def take_up(table: Table) -> None:
    since = _oldest_worth_answering()
    if not table.playing or table.turns.state is TurnState.WRITING:
        return
    oldest = 0 if table.options.wait_for else since  # By post, no call is too old to answer.
    asked = any(line.entry.at >= oldest for line in table.current.view.waiting.values())
    if asked or called_tick(table) or is_listening(table):
        table.turns.request_reply()
    if _REDO in _spent(table):
        promised = _STORED_REDO.validate_python(table.memo.values[_REDO])
        if promised.at >= since and promised.reply_id == await _last_reply_id(table):
            table.turns.request_redo(promised.redo)


def _spent(table: ReadOnlyTable) -> list[str]:
    """Gives the stored promises that the table is no longer working on."""
    wanted = {_REDO: table.turns.redo, _TICK: table.turns.is_reply_due and called_tick(table)}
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
