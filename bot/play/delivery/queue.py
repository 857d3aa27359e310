"""The letters that wait to be sent in one channel, and the notices that it has lately had."""

from collections import deque

from bot import clock
from bot.storage.outbox import Letter

_REPEAT_NOTICE_MS = 10 * 60 * 1000


class SendQueue(deque[Letter]):
    """A letter stays at the front until it has been sent, which holds back later drafts."""

    def __init__(self) -> None:
        super().__init__()
        self._told_at: dict[str, int] = {}

    def claim_notice(self, key: str) -> bool:
        """Tells whether this notice may be given now, and notes that it has been."""
        if is_due := clock.now() - self._told_at.get(key, 0) > _REPEAT_NOTICE_MS:
            self._told_at[key] = clock.now()
        return is_due

    def forget_notices(self, *keys: str) -> None:
        """With no keys, it forgets them all."""
        for key in keys or list(self._told_at):
            self._told_at.pop(key, None)
