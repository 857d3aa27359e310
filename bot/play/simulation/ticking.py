"""The job that plays a tick: when it begins, and what the channel sees until it has ended."""

import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import partial

from bot import clock
from bot.chat import Outgoing
from bot.i18n import Text
from bot.llm.model import ModelError
from bot.metering.refusal import LimitReached
from bot.play.delivery.drafts import Draft
from bot.play.read_only import ReadOnlyTable
from bot.play.rewinding import redo as redoing
from bot.play.rewinding.last_turn import LastTurn, NotYours, last_turn, own_turn
from bot.play.simulation import committing, staging
from bot.play.simulation.models import TickModels, embedder_of
from bot.play.simulation.situation import Situation, situation_of
from bot.play.simulation.tick import Outcome, Tick
from bot.play.table import Table
from bot.play.turns import pending, rounds
from bot.play.turns.jobs import Job
from bot.play.turns.scheduler import Redo
from bot.recall.errors import EmbeddingError
from bot.storage import branches
from bot.storage.outbox import Letter
from bot.story.audience import is_open
from bot.story.entries import Said
from bot.story.simulation.records import NARRATOR, Roll, Ticked
from bot.story.view import Line

log = logging.getLogger(__name__)


async def is_next(table: Table) -> bool:
    """Tells whether what is due is a tick, and not an ordinary reply."""
    if not (table.playing and table.current.view.simulation.setting):
        return False
    if table.turns.redo:
        return bool((await last_turn(table)).tick)
    is_running = table.current.view.simulation.running
    return is_running and bool(pending.called_tick(table) or not _whisper_is_next(table))


async def prepare(table: Table) -> "TickJob | None":
    """Gives None while the tick waits for players, and if it cannot be played."""
    called, redo = pending.called_tick(table), table.turns.take()
    # After a called tick has failed, a retry would write the one before it again.
    way_out = Text("sim.tick_again" if called and not redo else "sim.retry_actions")
    if redo:
        replaced = await last_turn(table)
        assert replaced.tick
        view, answering = await redoing.without(table, replaced), _answered(replaced)
        direction = " ".join(filter(None, (replaced.tick.direction, redo.hint)))
        after, thrown = replaced.reply.after, await _thrown(table, replaced)
    elif await _is_time(table):
        await staging.seat_newcomers(table)
        view, direction = table.current.view, called.direction if called else ""
        answering = [line for line in view.waiting.values() if is_open(line.entry.audience)]
        after, thrown = view.history[-1].entry.id if view.history else None, ()
    else:
        return None
    situation = await situation_of(table, view, answering, direction, thrown)
    try:
        job = TickJob(
            table, situation, answering, after, redo, way_out, called.by if called else ""
        )
    except EmbeddingError as error:
        _report(table, error, way_out)
        return None
    if not redo:
        _announce(table)
    return job


class TickJob(Job[Outcome]):
    failures = (ModelError, EmbeddingError)

    def __init__(
        self,
        table: ReadOnlyTable,
        situation: Situation,
        actions: list[Line],
        after: str | None,
        redo: Redo | None,
        way_out: Text,
        called_by: str = "",
    ) -> None:
        self._table, self._situation, self._actions = table, situation, actions
        self._after, self._redo, self._way_out = after, redo, way_out
        self.answering = tuple(line.entry.id for line in actions)
        players = [redo.by.id] if redo else list(situation.deeds or filter(None, [called_by]))
        self._models = TickModels(table, players, embedder_of(table))
        self._letter = table.letter(table.persona(NARRATOR))
        database, streamed = table.services.database, table.platform.capabilities.edits and not redo
        self._draft = Draft(database, table.platform, self._letter, lambda: table.letters, streamed)

    async def run(self) -> Outcome:
        def show(step: Text) -> None:
            self._draft.show(partial(step.render, self._table.language))

        return await Tick(self._situation, self._models, show).play()

    @asynccontextmanager
    async def showing(self) -> AsyncIterator[None]:
        async with self._draft, self._table.platform.typing(self._table.place):
            yield

    async def commit(self, table: Table, result: Outcome) -> None:
        try:
            replaced = await own_turn(table, self._redo.by) if self._redo else None
        except NotYours as error:
            table.tell(error.text)
            return
        told, leader = (self._actions, self._after, self._letter), self._models.model("leader").info
        await committing.commit(table, self._situation, result, *told, replaced, leader)
        self._draft.became_reply()
        table.turns.note_tick(clock.now())
        table.forget_failure()
        if table.current.view.asking or pending.called_tick(table):
            table.turns.request_reply()

    async def fail(self, table: Table, error: ModelError | EmbeddingError) -> None:
        _report(table, error, self._way_out)

    def clean_up(self) -> None:
        if self._draft.on_display:
            self._table.send(self._letter)  # Still without text, it withdraws the draft.


async def _is_time(table: Table) -> bool:
    """If it is too early, this sees to it that the table is looked at again."""
    view, is_called = table.current.view, bool(pending.called_tick(table))
    actions = [line for line in view.asking if is_open(line.entry.audience)]
    if is_called or not actions:
        await rounds.end(table)
        return is_called
    since = max(actions[0].entry.at, table.turns.last_tick_at)
    return not await rounds.holds(table, since)


def _announce(table: Table) -> None:
    """Where messages can be edited, the tick's draft shows its progress instead."""
    if not table.platform.capabilities.edits:
        news = Text("sim.progress_once").render(table.language)
        table.send(Letter(Outgoing(table.place, news, quiet=True)))


def _report(table: Table, error: ModelError | EmbeddingError, way_out: Text) -> None:
    if isinstance(error, LimitReached):
        table.note_failure(error.advice)
        table.tell(error.advice)
        return
    log.warning("%s: no tick: %s", table.place.channel, error)
    if isinstance(error, EmbeddingError):
        table.note_failure(error.text)
        table.tell(Text("sim.cannot_recall", reason=error.text, again=way_out))
    else:
        table.note_failure(error.advice, error.detail)
        table.tell(Text("sim.failed", again=way_out))


def _whisper_is_next(table: Table) -> bool:
    """One of the cast answers a whisper in an ordinary turn, which goes ahead of later actions."""
    if rounds.is_waiting(table) and rounds.whispered_to(table):
        return True
    view = table.current.view
    able = set(table.turns.able_to_speak(view))
    answerable = (w for w in view.asking if able.intersection(view.cast.queues[w.entry.id].due))
    first = next(answerable, None)
    return first is not None and not is_open(first.entry.audience)


async def _thrown(table: Table, turn: LastTurn) -> tuple[Roll, ...]:
    """Gives the checks of every try at a tick, since one may leave out an earlier one's."""
    database, story = table.services.database, table.current.id
    tries = [await database.run(branches.referring_to, story, each.id) for each in turn.siblings]
    ticks = (entry.body for entries in tries for entry in entries)
    thrown: dict[tuple[int, str, int], Roll] = {}
    for tick in ticks:
        for place, roll in enumerate(tick.rolls if isinstance(tick, Ticked) else ()):
            thrown.setdefault((place, roll.dice, roll.total), roll)
    return tuple(thrown.values())


def _answered(turn: LastTurn) -> list[Line]:
    asked = (entry for entry in turn.tail if entry.id in turn.reply.answers)
    return [Line(entry, entry.body) for entry in asked if isinstance(entry.body, Said)]
