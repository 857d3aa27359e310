"""Released parts of intake and of the turn loop that have no counterpart of the same shape."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from operator import attrgetter
from typing import TYPE_CHECKING

from bot.chat import Person
from bot.compat.table import aside
from bot.play.intake import understanding
from bot.play.intake.pace import FLOOD, Pace
from bot.play.services import ModelProfile
from bot.play.simulation import ticking, whispering
from bot.play.simulation.models import embedder_of
from bot.play.stage import Stage
from bot.play.table import Table
from bot.play.turns.jobs import run_job
from bot.play.turns.prompts import ToolBackoff
from bot.play.turns.scheduler import Lane, TurnState
from bot.play.turns.workers import Workers
from bot.storage.changes import Changes
from bot.story.entries import Replied
from bot.story.simulation.records import Subject
from bot.text.asides import in_character
from bot.text.clean import clean

if TYPE_CHECKING:
    from bot.recall.embedder import Embedder

crew = property(attrgetter("workers"))
unsent = property(attrgetter("senders.unsent"))
conductor = property(lambda _: Conductor())


def hush(self: Workers, table: Table) -> None:
    table.turns.cancel(Lane.SUMMARY)


async def cards_posted(self: Workers) -> None:
    await self.senders.cards_posted()


@asynccontextmanager
async def event(self: Pace, waiting: int) -> AsyncIterator[None]:
    if waiting > FLOOD:
        await self.slow_down()
    yield


def storable(text: str) -> str:
    return in_character(clean(text)[: understanding.MAX_MESSAGE]).strip()


async def note(table: Table, person: Person) -> None:
    if not person.bot and (seat := table.seat_of(person.id)):
        await table.commit(Changes(settings=seat))


async def confide(
    stage: Stage, table: Table, person: Person, subject: Subject, text: str
) -> Replied:
    async with aside(table):
        return await whispering.whisper_to(table, person, subject, text)


@dataclass(frozen=True)
class Traits(ModelProfile):
    habit: ToolBackoff = field(default_factory=ToolBackoff)


class Conductor:
    async def close(self) -> None:
        """Its timers and its embedding model are now closed with the stage."""

    def is_waiting(self, table: Table) -> bool:
        return table.turns.state is TurnState.WAITING_FOR_PLAYERS

    def dismiss(self, table: Table) -> None:
        table.turns.interrupt()

    def embedder(self, table: Table) -> "Embedder | None":
        return embedder_of(table)

    async def take(self, table: Table) -> bool:
        async with table.open():
            is_tick = await ticking.is_next(table)
        if is_tick:
            await run_job(table, ticking.prepare)
        return is_tick
