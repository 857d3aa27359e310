"""World ticks at set times. They pass over a table at which nobody is playing."""

import contextlib
import dataclasses
from functools import partial
from typing import TYPE_CHECKING, Any

from bot.chat import Place
from bot.metering.quota import QuotaReached
from bot.metering.refusal import LimitReached
from bot.play.read_only import ReadOnlyTable
from bot.play.table import Table
from bot.play.turns import pending
from bot.play.turns.scheduler import TurnState
from bot.storage import lookups

if TYPE_CHECKING:
    from bot.play.stage import Stage

_KEY = "timetable"


def minutes_of(table: ReadOnlyTable) -> int:
    stored: Any = table.memo.values.get(_KEY)
    return int(stored["minutes"]) if stored else 0


async def choose(stage: "Stage", table: Table, minutes: int, by: str = "") -> None:
    """0 ends the schedule. Its ticks count as turns of the person that it is set `by`."""
    stored: Any = {"minutes": minutes, "place": dataclasses.asdict(table.place), "by": by}
    await table.keep(table.memo, _KEY, stored if minutes else None)
    _set(stage, table.place, minutes)


async def resume(stage: "Stage", platforms: list[str]) -> None:
    """Sets the timers again after a start."""
    for stored in await stage.services.database.run(lookups.stored_under, _KEY):
        if (place := Place(**stored["place"])).platform in platforms:
            _set(stage, place, stored["minutes"])


def _set(stage: "Stage", place: Place, minutes: int) -> None:
    name = f"tick:{place.channel}"
    if minutes:
        stage.scheduler.every(name, minutes * 60, partial(fire, stage, place))
    else:
        stage.scheduler.cancel(name)


async def fire(stage: "Stage", place: Place) -> None:
    """Players' own actions are not cut short: their tick moves the world too."""
    if not (stage.services.meter.allows(place) and await stage.share.owns(place)):
        return
    async with stage.at(place) as table:
        if (
            not table.playing
            or table.paused
            or table.turns.state is TurnState.WRITING
            or table.turns.redo
        ):
            return
        view, most = table.current.view, stage.services.settings.simulation.unattended_ticks
        simulation = view.simulation
        attended = simulation.awaited and simulation.unattended < most
        if simulation.running and attended and not view.asking:
            await _call_tick(table)


async def _call_tick(table: Table) -> None:
    """Past a limit the world stands still, and nobody is told."""
    stored: Any = table.memo.values.get(_KEY) or {}
    with contextlib.suppress(LimitReached, QuotaReached):
        await table.services.meter.quota.require(table.place)
        if by := stored.get("by", ""):
            await table.services.meter.admit(table.place, by)
        await pending.call_tick(table, by=by)
