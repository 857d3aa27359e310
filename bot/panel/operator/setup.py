"""The first run: a provider, a model and its test, the platforms, and the start."""

import secrets
from weakref import WeakKeyDictionary

from aiohttp import web

from bot.api.model_choice import ModelChoice, Offer, menu
from bot.i18n import Text, UserError
from bot.panel.operator import filling, health, jobs
from bot.panel.operator.filling import Filling
from bot.panel.operator.pages import configuration, page, saved_home
from bot.panel.routes import Access, Routes
from bot.panel.site import Site
from bot.panel.visit import NotFound, Visit
from bot.settings.configuration import SETTINGS_FILE
from bot.settings.operation import OneBotSettings

routes = Routes()

_ASKED = {
    "discord": ("token_env",),
    "onebot": ("host", "port", "token_env"),
    "official_qq": ("app_id", "secret_env"),
}
# The last provider that was asked. Its key waits here, and so is never in a page.
_offers: WeakKeyDictionary[Site, dict[str, Offer]] = WeakKeyDictionary()


async def first_page(visit: Visit) -> str | None:
    home = visit.host.home
    is_new = not ((home.folder / SETTINGS_FILE).exists() or home.settings.model.base_url)
    return visit.url("/setup") if visit.is_operator and is_new else None


@routes.get("/setup", Access.OPERATOR)
async def providers(visit: Visit) -> web.Response:
    model = (await saved_home(visit)).settings.model
    return await page(visit, "setup_providers", menu=menu.MENU, model=model)


@routes.get("/setup/providers/{number}", Access.OPERATOR)
async def provider(visit: Visit) -> web.Response:
    return await _provider_page(visit, Filling())


@routes.post("/setup/providers/{number}", Access.OPERATOR)
async def ask_provider(visit: Visit) -> web.Response:
    posted, choice, preset = await visit.form(), ModelChoice(configuration(visit)), _preset(visit)
    try:
        if preset is menu.EMBEDDED:
            await choice.choose_embedded(visit.language)
            return _to_test(visit)
        offer = await choice.ask(preset, *(posted.get(k, "") for k in ("address", "key", "proxy")))
    except UserError as error:
        return await _provider_page(visit, filling.refused(posted, error))
    _offers[visit.site] = {(key := secrets.token_hex(8)): offer}
    return visit.redirect(visit.url("/setup/model", offer=key))


@routes.get("/setup/model", Access.OPERATOR)
async def models(visit: Visit) -> web.Response:
    if not (offer := _offer(visit)):
        return _to_providers(visit)
    return await _model_page(visit, offer, Filling())


@routes.post("/setup/model", Access.OPERATOR)
async def choose_model(visit: Visit) -> web.Response:
    posted = await visit.form()
    if not (offer := _offer(visit)):
        return _to_providers(visit)
    name, context, api = (posted.get(key, "") for key in ("name", "context", "api"))
    try:
        await ModelChoice(configuration(visit)).choose(
            offer, name.strip() or posted.get("listed", ""), visit.language, context, api
        )
    except UserError as error:
        return await _model_page(visit, offer, filling.refused(posted, error))
    return _to_test(visit)


@routes.get("/setup/test", Access.OPERATOR)
async def test(visit: Visit) -> web.Response:
    model, found = (await saved_home(visit)).settings.model, jobs.jobs_of(visit)
    return await page(
        visit,
        "setup_test",
        model=model,
        is_cramped=0 < (model.context_tokens or 0) < menu.CRAMPED_CONTEXT,
        checks=found.get("checks model"),
        scene=found.get("checks scene"),
    )


@routes.get("/setup/platforms", Access.OPERATOR)
async def platforms(visit: Visit) -> web.Response:
    parts = [(await configuration(visit).form((name,))).part for name in _ASKED]
    return await page(visit, "setup_platforms", parts=parts)


@routes.get("/setup/platforms/{platform}", Access.OPERATOR)
async def platform(visit: Visit) -> web.Response:
    return await _platform_page(visit, Filling())


@routes.post("/setup/platforms/{platform}", Access.OPERATOR)
async def connect(visit: Visit) -> web.Response:
    filled = await filling.save(visit, (name := _platform(visit),))
    if filled.problems:
        return await _platform_page(visit, filled)
    health.start_checks(visit, name)
    return visit.redirect(f"{visit.here()}#checks-{name}")


@routes.get("/setup/start", Access.OPERATOR)
async def last_step(visit: Visit) -> web.Response:
    return await _start_page(visit, Filling())


@routes.post("/setup/start", Access.OPERATOR)
async def finish(visit: Visit) -> web.Response:
    if (filled := await filling.save(visit, ("limits",))).problems:
        return await _start_page(visit, filled)
    await health.restart(visit, with_bot=(await saved_home(visit)).settings.has_platform)
    return visit.redirect(visit.url("/health"))


def _preset(visit: Visit) -> menu.Preset:
    if not 1 <= (number := visit.number("number")) <= len(menu.MENU):
        raise NotFound
    return menu.MENU[number - 1]


def _platform(visit: Visit) -> str:
    if (name := visit.part("platform")) not in _ASKED:
        raise NotFound
    return name


def _offer(visit: Visit) -> Offer | None:
    return _offers.get(visit.site, {}).get(visit.query("offer"))


def _to_providers(visit: Visit) -> web.Response:
    visit.flash(Text("panel_operator.offer_gone"), "note")
    return visit.redirect(visit.url("/setup"))


def _to_test(visit: Visit) -> web.Response:
    _offers.pop(visit.site, None)
    filling.forget_checks(visit)
    health.start_checks(visit, "model")
    return visit.redirect(visit.url("/setup/test"))


async def _provider_page(visit: Visit, filled: Filling) -> web.Response:
    preset, model = _preset(visit), (await saved_home(visit)).settings.model
    return await page(
        visit,
        "setup_provider",
        filled.status,
        preset=preset,
        is_embedded=preset is menu.EMBEDDED,
        has_key=bool(model.api_key_env) and model.base_url == preset.base_url,
        filling=filled,
    )


async def _model_page(visit: Visit, offer: Offer, filled: Filling) -> web.Response:
    suggested = offer.preset.suggestion(offer.listed)
    listed = [each for each in offer.listed if each.chats]
    names = [each.name for each in listed] or ["claude"]  # Without a list, it may be typed.
    return await page(
        visit,
        "setup_model",
        filled.status,
        offer=offer,
        provider=menu.MENU.index(offer.preset) + 1,
        listed=sorted(listed, key=lambda each: not each.answers_to(suggested)),
        suggested=suggested,
        may_be_relay=any(menu.is_relayed_claude(offer.settings(name)) for name in names),
        largest=menu.LARGEST_UNASKED_CONTEXT,
        filling=filled,
    )


async def _platform_page(visit: Visit, filled: Filling) -> web.Response:
    name, home = _platform(visit), await saved_home(visit)
    form = await configuration(visit).form((name,))
    onebot = home.settings.onebot or OneBotSettings.beside(home.settings.model.base_url or "")
    if name == "onebot" and not (form.part.is_on or filled.posted):
        filled = Filling({"onebot.port": str(onebot.port)})
    return await page(
        visit,
        "setup_platform",
        filled.status,
        part=form.part,
        fields=filling.only(form, *(f"{name}.{key}" for key in _ASKED[name])),
        filling=filled,
        checks=jobs.jobs_of(visit).get(f"checks {name}"),
        invite=visit.host.machine.invite_link(home),
        onebot=onebot,
        new_token=secrets.token_hex(16),
    )


async def _start_page(visit: Visit, filled: Filling) -> web.Response:
    settings = (await saved_home(visit)).settings
    cap = f"daily.overall.{'money' if settings.model.price else 'calls'}"
    names = (f"limits.{name}" for name in (cap, "allowed_servers", "allowed_private_chats"))
    fields = filling.only(await configuration(visit).form(("limits",)), *names)
    return await page(
        visit,
        "setup_start",
        filled.status,
        fields=fields,
        filling=filled,
        has_platform=settings.has_platform,
    )
