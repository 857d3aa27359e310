"""Telling a message that a client delivers late from a new one that a fast clock makes seem old."""

import logging

from bot import clock

log = logging.getLogger(__name__)

_WORTH_ANSWERING_SECONDS = 600  # As for a call that a restart has left unanswered.
_SAME_AGE_SECONDS, _APART_SECONDS = 3, 10


class Lateness:
    """Missed messages come in a burst. New ones come as they are written, and seem equally old."""

    def __init__(self) -> None:
        self._clock_error = 0.0
        self._first: tuple[int, float] | None = None  # When it was written, and how old it was.

    def is_missed(self, written_at: int) -> bool:
        """Takes QQ's own time of a message that has just arrived, in seconds, or 0 for none."""
        age = clock.now() / 1000 - written_at if written_at > 0 else self._clock_error
        self._clock_error = max(min(self._clock_error, age), 0)
        if age - self._clock_error <= _WORTH_ANSWERING_SECONDS:
            self._first = None
            return False
        if self._first is None:
            log.info("QQ: messages over ten minutes old have come, and are context only")
        if self._first is None or abs(age - self._first[1]) > _SAME_AGE_SECONDS:
            self._first = written_at, age
        elif written_at - self._first[0] >= _APART_SECONDS:
            log.warning("QQ: this machine's clock is %.0f minutes fast. Set it.", age / 60)
            self._clock_error, self._first = age, None
            return False
        return True
