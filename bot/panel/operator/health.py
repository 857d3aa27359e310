"""Starting the bot, and whether it is well: connections, doctor's checks and recent failures."""

from aiohttp import web

from bot.i18n import UserError
from bot.panel.operator import jobs
from bot.panel.operator.jobs import Job
from bot.panel.operator.pages import configuration, page, saved_home
from bot.panel.routes import Access, Routes
from bot.panel.visit import NotFound, Visit

routes = Routes()

_SUBJECTS = ("all", "scene", "model", "discord", "onebot", "official_qq")
_QUICK_START_SECONDS = 3


@routes.get("/health", Access.OPERATOR)
async def health(visit: Visit) -> web.Response:
    machine, found = visit.host.machine, jobs.jobs_of(visit)
    failures, paging = visit.paging(20).cut(machine.failures())
    start = found.get("start")
    return await page(
        visit,
        "health",
        connections=await machine.connections(),
        load=machine.load(),
        failures=failures,
        paging=paging,
        checks=found.get("checks all"),
        is_starting=bool(start and start.is_running),
        problem=visit.host.problem or (start.error if start else None),
        has_platform=(await saved_home(visit)).settings.has_platform,
    )


@routes.post("/health/checks/{subject}", Access.OPERATOR)
async def check(visit: Visit) -> web.Response:
    if (subject := visit.part("subject")) not in _SUBJECTS:
        raise NotFound
    start_checks(visit, subject)
    return visit.redirect(f"{visit.came_from or visit.url('/health')}#checks-{subject}")


@routes.post("/health/start", Access.OPERATOR)
async def start(visit: Visit) -> web.Response:
    await restart(visit, with_bot=True)
    return visit.redirect(visit.url("/health"))


@routes.post("/health/stop", Access.OPERATOR)
async def stop(visit: Visit) -> web.Response:
    await restart(visit, with_bot=False)
    return visit.redirect(visit.url("/health"))


@routes.post("/health/apply", Access.OPERATOR)
async def apply(visit: Visit) -> web.Response:
    """Takes up the saved settings, and leaves the bot playing or not, as it is."""
    await restart(visit, with_bot=visit.host.is_running)
    return visit.redirect(visit.url("/health"))


def start_checks(visit: Visit, subject: str) -> None:
    machine = visit.host.machine

    async def work(job: Job) -> None:
        if subject == "scene":
            await machine.try_out(job.results.append)
        else:
            await machine.examine(() if subject == "all" else (subject,), job.results.append)

    jobs.start(visit, f"checks {subject}", work)


async def restart(visit: Visit, with_bot: bool) -> None:
    """A bot that plays is not stopped for settings that it could not start on."""
    if any(job.is_running and job.uses_bot for job in jobs.jobs_of(visit).values()):
        raise UserError("panel_operator.busy")
    if jobs.is_running(visit, "start"):
        return
    saved = await configuration(visit).saved()
    for model in saved.settings.all_models.values() if with_bot else ():
        if model.api_key_env:
            saved.secret(model.api_key_env)
    job = jobs.start(visit, "start", lambda _: visit.host.restart(with_bot))
    await job.wait(_QUICK_START_SECONDS)
