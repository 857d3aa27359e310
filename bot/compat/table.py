"""Released members of a table, which now belong to its scheduler, its intake and its prompts."""

import asyncio
from collections.abc import AsyncIterator, Iterable
from contextlib import asynccontextmanager
from operator import attrgetter

from bot.chat import Person
from bot.i18n import Text
from bot.play.intake import admission
from bot.play.table import Table
from bot.play.turns.scheduler import Lane
from bot.story.entries import Replied

due = property(attrgetter("turns.is_reply_due"))
redo = property(attrgetter("turns.redo"))
answering = property(attrgetter("turns.answering"))
last_prompt = property(attrgetter("prompts.last"))
windows = property(attrgetter("prompts.windows"))
exchanges = property(attrgetter("bot_loops"))
writing = property(lambda table: table.turns.is_running(Lane.TURN) or None)
murmur = property(lambda table: table.turns.is_running(Lane.IDLE_SPEECH) or None)


@asynccontextmanager
async def aside(self: Table) -> AsyncIterator[None]:
    """A task that is cancelled before it has the lock back is no holder, and releases nothing."""
    self._holder = None
    self._lock.release()
    try:
        yield
    finally:
        await self._lock.acquire()
        self._holder = asyncio.current_task()


def answer_whisperers(self: Table, messages: Iterable[str], answer: Replied | Text) -> None:
    self.turns.answer_listeners(messages, answer)


def interrupt(self: Table) -> None:
    self.turns.interrupt()


def cancel_writing(self: Table) -> None:
    self.turns.cancel_writing()


async def admit(self: Table, person: Person) -> None:
    await admission.require(self, person)


def keeps_talking_to(self: Table, person: Person) -> bool:
    return admission.keeps_talking_to(self, person)
