"""Backups: the list, making one, and taking one away."""

import asyncio

from aiohttp import web

from bot.i18n import Text, UserError
from bot.panel.machine import Backup
from bot.panel.operator import jobs
from bot.panel.operator.jobs import Job
from bot.panel.operator.pages import page
from bot.panel.routes import Access, Routes
from bot.panel.visit import NotFound, Visit

routes = Routes()

_QUICK_SECONDS = 1


@routes.get("/backups", Access.OPERATOR)
async def backups(visit: Visit) -> web.Response:
    shown, paging = visit.paging(20).cut(await visit.host.machine.backups())
    job, plan = jobs.jobs_of(visit).get("backup"), visit.host.home.settings.backup
    return await page(visit, "backups", backups=shown, paging=paging, job=job, plan=plan)


@routes.post("/backups", Access.OPERATOR)
async def make(visit: Visit) -> web.Response:
    async def work(job: Job) -> None:
        job.uses_bot = True
        if not await visit.host.machine.back_up():
            raise UserError("backup.salvaged")

    if not jobs.is_running(visit, "backup"):
        await jobs.start(visit, "backup", work).wait(_QUICK_SECONDS)
    return visit.redirect(visit.url("/backups"))


@routes.get("/backups/{name}", Access.OPERATOR)
async def download(visit: Visit) -> web.StreamResponse:
    file = (await _named(visit)).file
    headers = {
        "Content-Type": "application/zip",
        "Content-Disposition": f'attachment; filename="{file.name}"',
    }
    return web.FileResponse(file, headers=headers)


@routes.post("/backups/{name}/delete", Access.OPERATOR)
async def delete(visit: Visit) -> web.Response:
    try:
        await asyncio.to_thread((await _named(visit)).file.unlink, missing_ok=True)
    except OSError as error:
        raise UserError("setup.os_error", reason=error.strerror) from None
    return visit.redirect(visit.url("/backups"), Text("panel_operator.backup_deleted"))


async def _named(visit: Visit) -> Backup:
    """The name is only compared with those in the list, and never made into a path."""
    for backup in await visit.host.machine.backups():
        if backup.file.name == visit.part("name"):
            return backup
    raise NotFound
