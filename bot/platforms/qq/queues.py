"""Reading or answering an event may mean asking QQ, so each chat has a queue to keep its order."""

import asyncio
import logging
from collections import deque
from collections.abc import Awaitable, Callable
from functools import partial

from nonebot.adapters import Event

from bot.chat import Place, Undeliverable, Unreachable
from bot.commands import parser
from bot.play import inbox
from bot.play.pace import FLOOD
from bot.play.stage import Stage

log = logging.getLogger(__name__)

Job = Callable[[], Awaitable[None]]


class ChatQueues:
    def __init__(self, stage: Stage) -> None:
        self._stage = stage
        self._queues: dict[str, deque[Job]] = {}
        self._tasks: set[asyncio.Task[None]] = set()

    def add(self, place: Place, event: Event, job: Job) -> bool:
        """False if too many are waiting there. The chat is then told that the bot is busy."""
        if place.channel not in self._queues:
            self._queues[place.channel] = deque()
            self.start(place, partial(self._drain, place))
        queue = self._queues[place.channel]
        if not _has_room(len(queue), event):
            inbox.turn_away(self._stage.table(place))
            return False
        if len(queue) > FLOOD and _is_message(event) and parser.silences(event.get_plaintext()):
            queue.appendleft(job)
        else:
            queue.append(job)
        return True

    def start(self, place: Place, job: Job) -> None:
        """Beside the queue, for work that must not hold it up."""
        self._tasks.add(task := asyncio.create_task(_attempt(place, job)))
        task.add_done_callback(self._tasks.discard)

    def close(self) -> None:
        for task in self._tasks:
            task.cancel()

    async def _drain(self, place: Place) -> None:
        queue = self._queues[place.channel]
        while queue:
            if len(queue) > FLOOD:
                await self._stage.table(place).pace.slow_down()
            await _attempt(place, queue.popleft())
        del self._queues[place.channel]


def _has_room(waiting: int, event: Event) -> bool:
    """Commands, presses and recalls have more, so that a moderator can still stop a flood."""
    if waiting < inbox.MOST_IN_LINE:
        return True
    is_talk = _is_message(event) and not parser.is_command(event.get_plaintext())
    return not is_talk and waiting < 2 * inbox.MOST_IN_LINE


def _is_message(event: Event) -> bool:
    return event.get_type() == "message"


async def _attempt(place: Place, job: Job) -> None:
    try:
        await job()
    except (Undeliverable, Unreachable) as error:
        log.warning("%s: an answer could not be sent: %s", place.channel, error)
    except Exception:  # A malformed event must not hold up those behind it.
        log.exception("%s: an event could not be handled", place.channel)
