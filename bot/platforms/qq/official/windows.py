"""QQ lets a bot answer a message a few times, and for a while.

A chat may also let it speak unprompted, within quotas. Only trying shows whether it does.
"""

import asyncio
import contextlib
import math
import sys
import time
from dataclasses import dataclass, field
from typing import Literal
from weakref import WeakValueDictionary

from cachetools import TTLCache

from bot.chat import Place, Unreachable
from bot.settings.official_qq import OfficialQQSettings

_WINDOWS_A_CHAT = 64
_SEQUENCE_RANGE = 60_000
_MOST_CHATS_WAITING = 500  # Each keeps its story in memory.
_PATIENCE_SECONDS = 3600.0
_UNPROMPTED_SECONDS = 600.0  # After this long, a chat that refused is tried again.

Kind = Literal["msg_id", "event_id"]


@dataclass(frozen=True)
class Attempt:
    """A send, as QQ tells one from another. It takes each only once."""

    kind: Kind
    id: str
    sequence: int


@dataclass
class Window:
    kind: Kind
    id: str  # It is empty for speaking unprompted.
    replies_left: int
    closes_at: float
    last_sequence: int = 0
    held: bool = False  # For the answer to a command, which goes before what has been waiting.
    # The `msg_seq` of each text that may or may not have arrived.
    unconfirmed: dict[str, int] = field(default_factory=dict)

    @property
    def is_open(self) -> bool:
        return self.replies_left > 0 and time.monotonic() < self.closes_at

    def next_sequence(self) -> int:
        self.last_sequence += 1
        return self.last_sequence


class Windows:
    def __init__(self, settings: OfficialQQSettings) -> None:
        self._settings = settings
        longest = max(settings.group_window_seconds, settings.private_window_seconds)
        self._chats: TTLCache[str, dict[str, Window]] = TTLCache(16384, longest)  # Oldest first.
        self._unprompted: TTLCache[str, Window] = TTLCache(16384, _UNPROMPTED_SECONDS)
        self._released: WeakValueDictionary[str, asyncio.Event] = WeakValueDictionary()

    def open(self, place: Place, kind: Kind, id: str) -> Window | None:
        """Held, until `release`. None if the event has come before."""
        windows = self._chats.get(place.channel, {})
        if id in windows:
            return None
        windows[id] = window = self._new(place, kind, id)
        window.held = True
        self._unprompted.pop(place.channel, None)  # Its owner may have allowed it since.
        if len(windows) > _WINDOWS_A_CHAT:
            del windows[next(iter(windows))]
        self._chats[place.channel] = windows  # Its time to live starts again.
        return window

    def release(self, place: Place, window: Window) -> None:
        window.held = False
        if waiting := self._released.pop(place.channel, None):
            waiting.set()

    def restore(self, place: Place, attempt: Attempt, text: str) -> None:
        """So that a text which may have arrived is next tried in the same way."""
        windows = self._chats.get(place.channel, {})
        if attempt.id not in windows:
            windows = {attempt.id: self._inherited(place, attempt.kind, attempt.id)} | windows
            self._chats[place.channel] = windows
        windows[attempt.id].unconfirmed[text] = attempt.sequence

    def find(self, place: Place, reply_to: str | None = None, text: str = "") -> Window | None:
        """That of the message answered, or else the newest. Using all would flood the chat."""
        if reply_to and place.channel not in self._chats:
            self._chats[place.channel] = {reply_to: self._inherited(place, "msg_id", reply_to)}
        windows = self._chats.get(place.channel, {})
        free = [window for window in windows.values() if not window.held]
        tried = [window for window in free if text in window.unconfirmed]
        candidates = (*tried, *(w for w in free if w.id == reply_to), *free[-1:])
        return next((window for window in candidates if window.is_open), None)

    def unprompted(self, place: Place) -> Window | None:
        """Gives None after a refusal, and while a window is held, as that is about to be free."""
        if any(window.held for window in self._chats.get(place.channel, {}).values()):
            return None
        fresh = Window("msg_id", "", sys.maxsize, math.inf)
        window = self._unprompted.setdefault(place.channel, fresh)
        return window if window.is_open else None

    async def wait(self, place: Place, reply_to: str | None, text: str) -> Window:
        """For as long as it takes, unless so many chats are waiting that some must give up."""
        while not (window := self.find(place, reply_to, text)):
            released = self._released.setdefault(place.channel, asyncio.Event())
            while not released.is_set():
                with contextlib.suppress(TimeoutError):
                    async with asyncio.timeout(_PATIENCE_SECONDS):
                        await released.wait()
                if not released.is_set() and len(self._released) > _MOST_CHATS_WAITING:
                    raise Unreachable("nobody has written to the bot there")
        return window

    def _inherited(self, place: Place, kind: Kind, id: str) -> Window:
        """From before a restart. QQ knows if it is open; its numbers must be ones not yet used."""
        window = self._new(place, kind, id)
        window.last_sequence = 100 + int(time.time() * 10) % _SEQUENCE_RANGE
        return window

    def _new(self, place: Place, kind: Kind, id: str) -> Window:
        s = self._settings
        replies, seconds = (
            (s.private_replies, s.private_window_seconds)
            if place.private
            else (s.group_replies, s.group_window_seconds)
        )
        return Window(kind, id, replies, time.monotonic() + seconds)
