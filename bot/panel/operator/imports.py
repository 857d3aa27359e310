"""Dropping files in: into a server's library, or into the operator's own."""

import asyncio
import shutil
import tempfile
from pathlib import Path

from aiohttp import web

from bot.api.imports import Outcome, Received, state_of
from bot.i18n import UserError
from bot.panel import names
from bot.panel.operator import jobs
from bot.panel.operator.jobs import Job
from bot.panel.operator.receiving import Room, receive
from bot.panel.routes import Access, Routes
from bot.panel.visit import NotFound, Visit

routes = Routes()

_MODERATORS_ROOM = Room(mib=100, files=5000)
_OPERATORS_ROOM = Room(mib=4096, files=20_000)


@routes.get("/servers/{server}/imports", Access.MODERATOR)
async def imports(visit: Visit) -> web.Response:
    job = jobs.jobs_of(visit).get(_job_name(visit))
    outcomes: list[Outcome] = job.results if job else []
    states = [state_of(each) for each in outcomes]
    shown, paging = visit.paging(50).cut(list(zip(outcomes, states, strict=True)))
    return await visit.page(
        "operator/imports.html",
        job=job,
        outcomes=shown,
        states=states,
        paging=paging,
        room=_room(visit),
        is_own=_is_own(visit),
    )


@routes.post("/servers/{server}/imports", Access.MODERATOR)
async def bring_in(visit: Visit) -> web.Response:
    """Answers once the files have arrived. The import goes on if the page is closed."""
    if jobs.is_running(visit, _server_prefix(visit)):
        raise UserError("transfer.busy")
    arrived = asyncio.Event()

    async def work(job: Job) -> None:
        folder = Path(tempfile.mkdtemp(prefix="talekeep-"))
        try:
            files, channel = await receive(visit.request, folder, _room(visit))
            job.uses_bot = True
            arrived.set()
            outcomes = await _import(visit, files, channel, job)
            job.results = sorted(outcomes, key=lambda each: (not each.error, not each.warnings))
        finally:
            await asyncio.to_thread(shutil.rmtree, folder, ignore_errors=True)

    job = jobs.start(visit, _job_name(visit), work)
    assert job.task
    job.task.add_done_callback(lambda _: arrived.set())
    await arrived.wait()
    return visit.redirect(visit.url("/servers/{server}/imports"))


async def _import(visit: Visit, files: Received, channel: str, job: Job) -> list[Outcome]:
    assert visit.server
    if _is_own(visit):
        return await visit.talekeep.imports(visit.person).into_home(
            files, visit.language, job.advance
        )
    places = [place for place in visit.server.places if channel in ("", place.channel)]
    if not places:
        raise NotFound
    job.channel = places[0].channel
    return await visit.channel_at(places[0]).library.import_files(files, job.advance)


def _is_own(visit: Visit) -> bool:
    return visit.server is not None and visit.server.id == names.OWN_PLACE.server


def _room(visit: Visit) -> Room:
    return _OPERATORS_ROOM if _is_own(visit) else _MODERATORS_ROOM


def _server_prefix(visit: Visit) -> str:
    assert visit.server
    return f"import {visit.server.id} "


def _job_name(visit: Visit) -> str:
    """A report is its sender's alone, since it may name a channel that others do not moderate."""
    return _server_prefix(visit) + visit.person.id
