"""When a tick begins, and what the channel sees until it has ended."""

import asyncio
import logging
from functools import partial
from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary

from bot.chat import Outgoing
from bot.i18n import Text
from bot.llm.model import ModelError
from bot.metering.refusal import LimitReached
from bot.play import unfinished
from bot.play.courier import Draft
from bot.play.facts import describe
from bot.play.rewinding import redo as redoing
from bot.play.rewinding.last_turn import LastTurn, NotYours, last_turn, own_turn
from bot.play.simulation import committing, staging
from bot.play.simulation.situation import situation_of
from bot.play.simulation.tick import Tick
from bot.play.simulation.troupe import Troupe
from bot.play.table import Failure, Table
from bot.recall.errors import EmbeddingError
from bot.settings.recall import EmbeddingSettings
from bot.storage import cards
from bot.storage.ledger import now
from bot.storage.outbox import Letter
from bot.story.audience import is_open
from bot.story.entries import Said
from bot.story.simulation.records import NARRATOR
from bot.story.view import Line

if TYPE_CHECKING:
    from bot.recall.embedder import Embedder

log = logging.getLogger(__name__)


class Conductor:
    def __init__(self) -> None:
        self._ended: WeakKeyDictionary[Table, int] = WeakKeyDictionary()
        self._timers: dict[Table, asyncio.TimerHandle] = {}
        self._local: Embedder | None = None

    async def close(self) -> None:
        for timer in self._timers.values():
            timer.cancel()
        if self._local:
            await self._local.aclose()

    def is_waiting(self, table: Table) -> bool:
        """For other players' actions."""
        return table in self._timers

    def dismiss(self, table: Table) -> None:
        self._stop_waiting(table)
        table.interrupt()

    def embedder(self, table: Table) -> "Embedder | None":
        """None where the operator has chosen keywords. Raises EmbeddingError."""
        services, chosen = table.services, table.options.embedding
        settings = services.settings
        if settings.simulation.recall == "keywords":
            return None
        if chosen or settings.embedding:
            return services.recall.embedder(chosen)
        if settings.model.base_url:
            raise EmbeddingError("sim.no_embedding")
        if not self._local:
            from bot.recall.embedder import Embedder

            model = EmbeddingSettings(name=settings.simulation.local_embedding)
            home = services.library.own.root
            self._local = Embedder(model, "", services.database, services.meter, home)
        return self._local

    async def take(self, table: Table) -> bool:
        """Plays a tick, or waits for one. False if what is due is an ordinary turn."""
        if not (table.playing and table.current.view.simulation.setting):
            return False
        # After a called tick has failed, a retry would write the one before it again.
        called = unfinished.called_tick(table) and not table.redo
        again = Text("sim.tick_again" if called else "sim.retry_actions")
        try:
            return await self._take(table)
        except NotYours as error:
            table.tell(error.text)
        except LimitReached as refusal:
            _fail(table, refusal.advice, Failure(now(), refusal.advice))
        except EmbeddingError as error:
            log.warning("%s: no tick: %s", table.place.channel, error)
            notice = Text("sim.cannot_recall", reason=error.text, again=again)
            _fail(table, notice, Failure(now(), error.text))
        except ModelError as error:
            log.warning("%s: no tick: %s", table.place.channel, error)
            _fail(
                table, Text("sim.failed", again=again), Failure(now(), error.advice, error.detail)
            )
        return True

    async def _take(self, table: Table) -> bool:
        async with table.open():
            if not table.playing:
                return False
            view, redo = table.current.view, table.redo
            replaced = await last_turn(table) if redo else None
            called = unfinished.called_tick(table)
            is_next = view.simulation.running and (called or not _whisper_is_next(table))
            if not (replaced.tick if replaced else is_next):
                return False
            table.redo, table.due = None, table.due and bool(redo)
            if redo and replaced and replaced.tick:
                view, answering = await redoing.without(table, replaced), _answered(replaced)
                direction = " ".join(filter(None, (replaced.tick.direction, redo.hint)))
                after = replaced.reply.after
            elif not self._is_time(table):
                return True
            else:
                await staging.seat_newcomers(table)
                view, direction = table.current.view, called.direction if called else ""
                answering = [w for w in view.waiting.values() if is_open(w.entry.audience)]
                after = view.history[-1].entry.id if view.history else None
            situation = await situation_of(table, view, answering, direction)
            troupe = Troupe(table, [redo.by.id] if redo else situation.deeds, self.embedder(table))
            letter, language = table.letter(table.persona(NARRATOR)), table.language
            edits = table.platform.capabilities.edits
            streamed = edits and not redo
            draft = Draft(
                table.services.database, table.platform, letter, lambda: table.letters, streamed
            )
            if edits and not redo:
                self._show_waiting(table, "")
            elif not redo:
                news = Text("sim.progress_once").render(language)
                table.letters.append(Letter(Outgoing(table.place, news, quiet=True)))
                table.wake(table)
            tick = Tick(situation, troupe, lambda step: draft.show(partial(step.render, language)))
            table.answering = tuple(line.entry.id for line in answering)
            playing = table.writing = asyncio.create_task(tick.play())
        try:
            async with draft, table.platform.typing(table.place):
                await asyncio.wait([playing])
            async with table.open():
                if table.writing is not playing:
                    if table.paused:  # The crew settles nothing at a paused table.
                        await unfinished.drop_promise(table)
                    return True
                outcome, leader = playing.result(), troupe.model("leader").info
                replaced = await own_turn(table, redo.by) if redo else None
                await committing.commit(
                    table, situation, outcome, answering, after, letter, replaced, leader
                )
                draft.became_reply()
                self._ended[table], table.last_failure = now(), None
                table.due = bool(table.current.view.asking or unfinished.called_tick(table))
                table.may_tell_again("sim.waiting")
        finally:
            playing.cancel()
            table.writing, table.answering = None, ()
            if draft.on_display:
                table.letters.append(letter)  # Still without text, it withdraws the draft.
        return True

    def _is_time(self, table: Table) -> bool:
        """If it is too early, this sees to it that the table is looked at again."""
        self._stop_waiting(table)
        if unfinished.called_tick(table):
            return True
        story = table.current
        actions = [line for line in story.view.asking if is_open(line.entry.audience)]
        if not actions:
            return False
        acted = {line.body.speaker for line in actions if isinstance(line.body, Said)}
        missing = [key for key in story.view.simulation.awaited if key not in acted]
        since = max(actions[0].entry.at, self._ended.get(table, 0))
        left = table.services.settings.simulation.wait_seconds - (now() - since) / 1000
        if not missing or left <= 0:
            return True
        self._timers[table] = asyncio.get_running_loop().call_later(left, self._time_up, table)
        names = tuple(describe.name(story.view, key) for key in missing)
        if table.is_news("sim.waiting"):
            self._show_waiting(
                table, table.words(Text("sim.waiting", names=names, seconds=round(left)))
            )
        return False

    def _show_waiting(self, table: Table, text: str) -> None:
        """Without text, it takes the line down."""
        key = cards.notice_key(table.place, "waiting", aside=False)
        letter = Letter(Outgoing(table.place, text), reviews={cards.NOTICE: key})
        letter.replaces = None if text else key
        table.letters.append(letter)
        table.wake(table)

    def _stop_waiting(self, table: Table) -> None:
        if timer := self._timers.pop(table, None):
            timer.cancel()

    def _time_up(self, table: Table) -> None:
        del self._timers[table]
        table.due = True
        table.wake(table)


def _fail(table: Table, notice: Text, failure: Failure) -> None:
    table.last_failure = failure
    table.tell(notice)


def _whisper_is_next(table: Table) -> bool:
    """To one of the cast, who answers in an ordinary turn. One that has failed holds up no tick."""
    view = table.current.view
    able = {persona for persona, call in view.calls.items() if table.stalled.get(persona) != call}
    answerable = (w for w in view.asking if able.intersection(view.cast.queues[w.entry.id].due))
    first = next(answerable, None)
    return first is not None and not is_open(first.entry.audience)


def _answered(turn: LastTurn) -> list[Line]:
    asked = (entry for entry in turn.tail if entry.id in turn.reply.answers)
    return [Line(entry, entry.body) for entry in asked if isinstance(entry.body, Said)]
