"""Work that outlasts a request. A page starts it, and then asks how it is going."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from typing import Any
from weakref import WeakKeyDictionary

from bot import clock
from bot.i18n import Text, UserError
from bot.panel.site import Site
from bot.panel.visit import Visit

log = logging.getLogger(__name__)

_KEPT_MS = 3_600_000
_by_site: WeakKeyDictionary[Site, dict[str, "Job"]] = WeakKeyDictionary()


@dataclass
class Job:
    began: int = field(default_factory=lambda: clock.now())
    results: list[Any] = field(default_factory=list)
    done: int = 0
    total: int = 0
    channel: str = ""  # Where it was done, if that matters.
    error: Text | None = None
    uses_bot: bool = False  # A restart would pull the database from under it.
    task: asyncio.Task[None] | None = None

    @property
    def is_running(self) -> bool:
        return self.task is not None and not self.task.done()

    def advance(self, done: int, total: int) -> None:
        self.done, self.total = done, total

    async def wait(self, seconds: float) -> None:
        """Lets quick work end before its page is shown."""
        if self.task:
            await asyncio.wait([self.task], timeout=seconds)


def jobs_of(visit: Visit) -> dict[str, Job]:
    """Gives the latest job of each name."""
    return _by_site.setdefault(visit.site, {})


def start(visit: Visit, name: str, work: Callable[[Job], Awaitable[object]]) -> Job:
    """Takes the place of the last job of that name, which is stopped if it is still running."""
    jobs = jobs_of(visit)
    forget(visit, name)
    for other, old in list(jobs.items()):
        if not old.is_running and old.began < clock.now() - _KEPT_MS:
            del jobs[other]
    jobs[name] = job = Job()
    job.task = asyncio.create_task(_run(name, job, work))
    return job


def forget(visit: Visit, name: str) -> None:
    if (job := jobs_of(visit).pop(name, None)) and job.task:
        job.task.cancel()


def is_running(visit: Visit, prefix: str) -> bool:
    return any(job.is_running for name, job in jobs_of(visit).items() if name.startswith(prefix))


async def _run(name: str, job: Job, work: Callable[[Job], Awaitable[object]]) -> None:
    try:
        await work(job)
    except UserError as error:
        job.error = error.text
    except OSError as error:
        job.error = Text("setup.os_error", reason=error.strerror)
    except Exception:
        log.exception("The panel's job failed: %s", name)
        job.error = Text("panel.bug")
