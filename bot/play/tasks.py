"""Background tasks of which a table has at most one."""

import asyncio
from collections.abc import Awaitable, Callable

from bot.play.read_only import ReadOnlyTable

PATIENCE_SECONDS = 2.0


class TableTasks(dict[ReadOnlyTable, asyncio.Task[None]]):
    def start(
        self, table: ReadOnlyTable, work: Callable[[ReadOnlyTable], Awaitable[object]]
    ) -> None:
        """Does nothing while the table's earlier task is running."""

        async def run() -> None:
            try:
                await work(table)
            finally:
                del self[table]

        if table not in self:
            self[table] = asyncio.create_task(run())

    async def close(self) -> None:
        """Gives the tasks a moment to end, and then cancels them."""
        if tasks := list(self.values()):
            await asyncio.wait(tasks, timeout=PATIENCE_SECONDS)
            for task in tasks:
                task.cancel()
            await asyncio.wait(tasks)
