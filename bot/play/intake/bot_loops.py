"""Ending an exchange with another bot, on a platform that does not say who is one."""

from dataclasses import dataclass

from cachetools import LRUCache

from bot import clock

MOST_IN_A_ROW = 20
_PROMPT_MS = 30_000


@dataclass
class _Run:
    length: int = 0
    answered_at: int | None = None  # Until the account has come back.
    ended_at: int | None = None


class BotLoopGuard:
    """A program comes straight back after every answer. A person sooner or later takes longer."""

    def __init__(self) -> None:
        self._runs: LRUCache[str, _Run] = LRUCache(256)

    def goes_on(self, account: str) -> bool:
        """Notes a call. Once it is False, it stays so until the account has been quiet a while."""
        run, now = self._runs.setdefault(account, _Run()), clock.now()
        if run.ended_at is not None:
            run.length = run.length if now - run.ended_at < _PROMPT_MS else 0
        elif run.answered_at is not None:
            run.length = run.length + 1 if now - run.answered_at < _PROMPT_MS else 0
        run.answered_at, run.ended_at = None, now if run.length >= MOST_IN_A_ROW else None
        return run.ended_at is None

    def answered(self, account: str) -> None:
        if run := self._runs.get(account):
            run.answered_at = clock.now()
