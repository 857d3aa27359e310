"""The one way in which a model's work enters a story: prepare, run, commit.

The table is locked for the first step and the last, and free while the model works.
"""

import asyncio
from abc import ABC, abstractmethod
from collections.abc import Awaitable, Callable
from contextlib import AbstractAsyncContextManager, nullcontext
from typing import Any, ClassVar, Generic, TypeVar

from bot.llm.model import ModelError
from bot.play.read_only import ReadOnlyTable
from bot.play.table import Table
from bot.play.turns.scheduler import Lane

Result = TypeVar("Result")


class Job(ABC, Generic[Result]):
    """Is made with the table locked, and takes from the story all that `run` will need."""

    lane: ClassVar[Lane] = Lane.TURN
    failures: ClassVar[tuple[type[Exception], ...]] = (ModelError,)
    answering: tuple[str, ...] = ()

    @abstractmethod
    async def run(self) -> Result:
        """Asks the model. It may be cancelled at any moment, and so changes nothing."""

    @abstractmethod
    async def commit(self, table: Table, result: Result) -> None:
        """Saves the result. The story may have moved on since the job was made."""

    @abstractmethod
    async def fail(self, table: Table, error: Any) -> None:
        """Takes one of the `failures`. Any other error goes to whoever runs the job."""

    def showing(self) -> AbstractAsyncContextManager[object]:
        """Shows the channel that work is under way, until the job is about to be committed."""
        return nullcontext()

    async def hold_back(self) -> None:
        """Waits, with the table free, for whatever must come before the commit."""
        return

    async def recheck(self, table: Table) -> None:
        """Is the last chance to cancel the job, with the table locked."""
        return

    def clean_up(self) -> None:
        """Is called however the job has ended."""
        return


J = TypeVar("J", bound=Job[Any])


async def run_job(
    table: ReadOnlyTable, prepare: Callable[[Table], Awaitable[J | None]]
) -> J | None:
    """Gives the job once it is committed or has failed, and None if it was not wanted."""
    turns = table.turns
    async with table.open() as locked:
        if (job := await prepare(locked)) is None:
            return None
        task = turns.start(job.lane, job.run(), job.answering)
    try:
        async with job.showing():
            await asyncio.wait([task])
            if turns.is_wanted(task):
                await job.hold_back()
        async with table.open() as locked:
            with locked.finishing():
                return job if await _finish(locked, job, task) else None
    finally:
        turns.finish(task)
        job.clean_up()


async def _finish(table: Table, job: Job[Result], task: asyncio.Task[Result]) -> bool:
    """Gives False if the job is not wanted any more."""
    if table.turns.is_wanted(task):
        await job.recheck(table)
    if not table.turns.is_wanted(task):
        return False
    try:
        result = task.result()
    except job.failures as error:
        await job.fail(table, error)
    else:
        await job.commit(table, result)
    return True
