"""What is due and what is being written in one channel. Nothing else keeps or changes that.

    IDLE ── a call, a retry or a tick ──▶ DUE ── a job starts ──▶ WRITING ──▶ IDLE or DUE
                                         │  ▲
                    a round lacks posts  ▼  │   any event, or the time is up
                                    WAITING_FOR_PLAYERS

A cancelled job leaves its turn DUE, to be taken up from the story as it then stands. An
interruption leaves it IDLE. A turn stays DUE for a moment while a player sends a burst of bubbles.
"""

import asyncio
import enum
from collections import deque
from collections.abc import Coroutine, Iterable
from dataclasses import dataclass
from typing import Any, TypeVar

from bot.chat import Person
from bot.i18n import Text
from bot.metering.account import Allowance
from bot.play.turns.alarm import Alarm
from bot.play.turns.bursts import Bursts
from bot.story.entries import Replied
from bot.story.view import View

T = TypeVar("T")

_REMEMBERED_CALLS = 64
_MOST_UNSPOKEN = 5


class TurnState(enum.Enum):
    IDLE = "idle"
    DUE = "due"
    WAITING_FOR_PLAYERS = "waiting_for_players"
    WRITING = "writing"


class Lane(enum.Enum):
    """Jobs in different lanes run side by side."""

    TURN = enum.auto()  # A reply, a sidecar or a tick, one at a time.
    IDLE_SPEECH = enum.auto()
    SUMMARY = enum.auto()
    WHISPER = enum.auto()  # To a simulation's subjects, several of whom may answer at once.
    RECAP = enum.auto()  # One for each player who asks.
    SPEECH = enum.auto()
    DRAWING = enum.auto()


@dataclass(frozen=True)
class Redo:
    """Asks for the last reply to be written again or, with `extend`, to be continued."""

    by: Person
    hint: str = ""
    extend: bool = False


class TurnScheduler:
    def __init__(self, alarm: Alarm | None = None) -> None:
        """The `alarm` has the table looked at again when a wait for players runs out."""
        self.bursts = Bursts()
        # The replies to be read aloud, with their slots. A slow voice skips the older ones.
        self.unspoken: deque[tuple[str, str]] = deque(maxlen=_MOST_UNSPOKEN)
        self._looked_for = ""  # The last call and pictures that a model was asked about.
        self._is_reply_due = False
        self._redo: Redo | None = None
        self._running: dict[asyncio.Task[Any], Lane] = {}
        self._answering: tuple[str, ...] = ()
        self._alarm = alarm or Alarm()
        self._unasked: set[str] = set()
        self._stalled: dict[str, str] = {}  # Personas, with the call that each failed on.
        self._listeners: dict[str, asyncio.Future[Replied | Text]] = {}  # By their whisper.
        self._retried_by: dict[str, str] = {}
        self._allowances: dict[str, Allowance] = {}  # By the message that called. Newest last.
        self._no_summary_before = 0  # A turn's number.
        self._last_tick_at = 0

    @property
    def state(self) -> TurnState:
        if self.is_running(Lane.TURN):
            return TurnState.WRITING
        if self.is_due:
            return TurnState.DUE
        return TurnState.WAITING_FOR_PLAYERS if self._alarm.is_set else TurnState.IDLE

    @property
    def is_due(self) -> bool:
        return self._is_reply_due or self._redo is not None

    @property
    def is_reply_due(self) -> bool:
        return self._is_reply_due

    @property
    def redo(self) -> Redo | None:
        return self._redo

    @property
    def answering(self) -> tuple[str, ...]:
        """Gives the messages that the turn under way answers."""
        return self._answering

    def request_reply(self, unasked: str = "") -> None:
        """`unasked` is a message that a persona answers without having been called."""
        self._is_reply_due = True
        if unasked:
            self._unasked.add(unasked)

    def request_redo(self, redo: Redo) -> None:
        self.cancel_writing()
        self._redo = redo

    def take(self) -> Redo | None:
        """Begins what is due. A redo goes first, and leaves a reply that is due for later."""
        redo, self._redo = self._redo, None
        self._is_reply_due = self._is_reply_due and redo is not None
        return redo

    def drop_due(self) -> None:
        self._is_reply_due, self._redo = False, None

    def start(
        self, lane: Lane, work: Coroutine[Any, Any, T], answering: tuple[str, ...] = ()
    ) -> asyncio.Task[T]:
        self._running[task := asyncio.create_task(work)] = lane
        if lane is Lane.TURN:
            self._answering = answering
        return task

    def is_running(self, lane: Lane) -> bool:
        return lane in self._running.values()

    def is_wanted(self, task: asyncio.Task[Any]) -> bool:
        """A job may be cancelled at any wait, even just as its model finishes."""
        return task in self._running

    def finish(self, task: asyncio.Task[Any]) -> None:
        task.cancel()
        if self._running.pop(task, None) is Lane.TURN:
            self._answering = ()

    def cancel(self, *lanes: Lane) -> None:
        for task in [task for task, lane in self._running.items() if lane in lanes]:
            self.finish(task)

    def cancel_writing(self) -> None:
        """Drops the turn under way and any redo. What that turn was for is due again."""
        self._redo = None
        self._is_reply_due = self._is_reply_due or self.is_running(Lane.TURN)
        self._looked_for = ""
        self.cancel(Lane.TURN)

    def interrupt(self) -> None:
        """Abandons what is being written for the channel, and whatever was to follow it."""
        self.cancel(Lane.TURN, Lane.IDLE_SPEECH, Lane.WHISPER, Lane.RECAP)
        self.cancel(Lane.SPEECH, Lane.DRAWING)
        self.drop_due()
        self.unspoken.clear()
        self.bursts.forget()
        self.stop_waiting()
        self.answer_listeners(list(self._listeners), Text("cast.whisper_waits"))

    def begin_another_story(self) -> None:
        self.interrupt()
        self.cancel(Lane.SUMMARY)
        self._no_summary_before = 0

    def next_speaker(self, view: View) -> str | None:
        return next(iter(self.able_to_speak(view)), None)

    def able_to_speak(self, view: View) -> list[str]:
        """A persona that has failed waits to be called again, and holds up nobody meanwhile."""
        return [key for key, call in view.calls.items() if self._stalled.get(key) != call]

    def stall(self, persona: str, call: str) -> None:
        self._stalled[persona] = call

    def retry_stalled(self, by: str = "", calls: Iterable[str] = ()) -> None:
        self._retried_by = dict.fromkeys(calls, by)
        self._stalled.clear()
        self._allowances.clear()
        self._looked_for = ""
        self.request_reply()

    def retried_by(self, call: str) -> str | None:
        """Gives who has asked again for the reply to a message, and so pays for it."""
        return self._retried_by.get(call)

    def allowance_for(self, call: str, most: int) -> Allowance:
        """All who answer one message share an allowance. Without a message, it is a new one."""
        earlier = self._allowances.pop(call, None)
        self._allowances[call] = earlier if earlier and call else Allowance(most)
        if len(self._allowances) > _REMEMBERED_CALLS:
            del self._allowances[next(iter(self._allowances))]
        return self._allowances[call]

    @property
    def last_allowance(self) -> Allowance | None:
        """Gives that of the reply which was begun last."""
        return next(reversed(self._allowances.values()), None)

    def first_look(self, call: str, pictures: Iterable[str]) -> bool:
        """Tells whether a call's pictures have yet to be tried, and notes that they now are."""
        wanted = " ".join((call, *pictures))
        is_first, self._looked_for = wanted != self._looked_for, wanted
        return is_first

    def is_unasked(self, message: str) -> bool:
        return message in self._unasked

    def forget_unasked(self, messages: Iterable[str]) -> None:
        self._unasked.difference_update(messages)

    def wait_for_players(self, until: float) -> None:
        """Takes the time at which the wait runs out, which may be infinite."""
        self._alarm.set(until)

    def stop_waiting(self) -> None:
        self._alarm.clear()

    @property
    def last_tick_at(self) -> int:
        return self._last_tick_at

    def note_tick(self, ended_at: int) -> None:
        self._last_tick_at = ended_at

    def may_summarise(self, turn: int) -> bool:
        return turn >= self._no_summary_before

    def put_off_summaries(self, until_turn: int) -> None:
        self._no_summary_before = until_turn

    def listen_for_reply(self, whisper: str) -> asyncio.Future[Replied | Text]:
        """Gives the reply to come, or the notice that says why there is none."""
        self._listeners[whisper] = asyncio.get_running_loop().create_future()
        return self._listeners[whisper]

    @property
    def listened_to(self) -> set[str]:
        return {whisper for whisper, listener in self._listeners.items() if not listener.done()}

    def answer_listeners(self, whispers: Iterable[str], answer: Replied | Text) -> None:
        for whisper in whispers:
            if (listener := self._listeners.pop(whisper, None)) and not listener.done():
                listener.set_result(answer)
