"""Trying a persona in a chat, and lore on a sentence."""

from http import HTTPStatus
from weakref import WeakKeyDictionary

from aiohttp import web
from cachetools import TTLCache

from bot.api import Address, Asset, Gone, NotAllowed, Talekeep, TrialChat, UserError
from bot.api.configuration import Configuration
from bot.i18n import Text
from bot.panel.library.addresses import CARD, WORLD, library_of, serving
from bot.panel.library.pages import page
from bot.panel.routes import Routes
from bot.panel.visit import Visit

routes = Routes()

_MOST_CHATS, _CHAT_SECONDS = 100, 2 * 3600
# By sign-in, server and card. Those of a core that has been restarted go with it.
_Chats = TTLCache[tuple[str, str, str], TrialChat]
_CHATS: WeakKeyDictionary[Talekeep, _Chats] = WeakKeyDictionary()


@serving(routes, "GET", [CARD, WORLD], "/tester")
@serving(routes, "POST", [CARD, WORLD], "/tester")
async def tester(visit: Visit, address: Address) -> web.Response:
    """The sentence is posted, since it may be too long for an address. Nothing is changed."""
    library, form = library_of(visit), await visit.form()
    asset = await library.shelves.asset(address.kind, address.id)
    text, persona = form.get("text", ""), form.get("persona", "").strip()
    world, lead = (asset.id, persona) if asset.kind == "world" else ("", asset.id)
    report = error = None
    try:
        if text.strip():
            report = await library.trials.lore(text, world, lead, visit.query("entry"))
    except NotAllowed:
        raise
    except UserError as refusal:
        error = refusal.text
    return await page(
        visit,
        "tester",
        HTTPStatus.UNPROCESSABLE_ENTITY if error else HTTPStatus.OK,
        thing=asset,
        address=address,
        text=text,
        persona=persona,
        report=report,
        error=error,
    )


@serving(routes, "GET", [CARD], "/chat")
async def chat(visit: Visit, address: Address) -> web.Response:
    asset = await library_of(visit).shelves.asset(address.kind, address.id)
    return await _chat_page(visit, asset, await _chat_with(visit, asset))


@serving(routes, "POST", [CARD], "/chat")
async def talk(visit: Visit, address: Address) -> web.Response:
    library, form = library_of(visit), await visit.form()
    asset, text = await library.shelves.asset(address.kind, address.id), form.get("text", "")
    if "restart" in form:
        greeting = form.get("greeting", "")
        number = int(greeting) if greeting.isdecimal() and len(greeting) < 9 else 1
        begun = await library.trials.chat(asset.id, number, form.get("preset", ""))
        _chats(visit)[_key(visit, asset)] = begun
        return visit.redirect(visit.path)
    is_forgotten = _key(visit, asset) not in _chats(visit)
    trial = await _chat_with(visit, asset)
    if is_forgotten:
        return await _chat_page(visit, asset, trial, text, Text("panel_library.chat_forgotten"))
    try:
        await (trial.retry() if "retry" in form else trial.say(text))
    except (Gone, NotAllowed):
        raise
    except UserError as error:
        return await _chat_page(visit, asset, trial, text, error.text)
    return (
        await _chat_page(visit, asset, trial, text)
        if "retry" in form
        else visit.redirect(visit.path)
    )


def _chats(visit: Visit) -> _Chats:
    return _CHATS.setdefault(visit.talekeep, TTLCache(_MOST_CHATS, _CHAT_SECONDS))


def _key(visit: Visit, asset: Asset) -> tuple[str, str, str]:
    assert visit.sign_in
    return visit.sign_in.id, visit.part("server"), asset.id


async def _chat_with(visit: Visit, asset: Asset) -> TrialChat:
    chats, key = _chats(visit), _key(visit, asset)
    chats[key] = trial = chats.get(key) or await library_of(visit).trials.chat(asset.id)
    return trial


async def _chat_page(
    visit: Visit, asset: Asset, trial: TrialChat, text: str = "", error: Text | None = None
) -> web.Response:
    presets = await library_of(visit).shelves.names("preset")
    return await page(
        visit,
        "chat",
        HTTPStatus.UNPROCESSABLE_ENTITY if error else HTTPStatus.OK,
        thing=asset,
        address=Address(asset.kind, asset.id),
        chat=trial,
        lines=list(trial.lines),
        awaits_restart=await _awaits_restart(visit),
        presets=sorted(presets.items(), key=lambda pair: pair[1].casefold()),
        text=text,
        error=error,
    )


async def _awaits_restart(visit: Visit) -> bool:
    """A model that the operator has just saved is not yet the one that answers."""
    if not visit.is_operator:
        return False
    try:
        return await Configuration(visit.host.home, visit.person).awaits_restart()
    except UserError:  # The operator's own pages say what is wrong with the file.
        return False
