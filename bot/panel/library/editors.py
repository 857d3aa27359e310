"""The form of a card, a world, an entry, a preset, a prompt or a script.

Whatever goes wrong with a save, the answer has all that was typed.
"""

from contextlib import suppress
from http import HTTPStatus

from aiohttp import web

from bot.api import Address, Form, Gone, NotAllowed, NotSaved, UserError
from bot.i18n import Text
from bot.panel.library.addresses import (
    ASSETS,
    NEW,
    PART_FORMS,
    form_link,
    front_link,
    library_of,
    link,
    serving,
)
from bot.panel.library.pages import page
from bot.panel.routes import Routes
from bot.panel.visit import Visit

routes = Routes()

_FORMS = [*ASSETS, *PART_FORMS]
_SEEN = "seen."  # With an input's name, it is the hidden field that has its fingerprint.
_MOST_MIB = 8  # A browser sends a Chinese character as nine bytes.


@serving(routes, "GET", _FORMS)
async def show(visit: Visit, address: Address) -> web.Response:
    try:
        form = await library_of(visit).editor.form(address)
    except (Gone, NotAllowed):
        raise
    except UserError as error:
        return await broken(visit, address, error)
    return await _form_page(visit, form)


@serving(routes, "POST", _FORMS, most_mib=_MOST_MIB)
async def save(visit: Visit, address: Address) -> web.Response:
    typed, seen = await _posted(visit)
    if "try" in (posted := await visit.form()):
        return await _tried(visit, address, posted.get("sample", ""))
    try:
        saved = await library_of(visit).editor.save(address, typed, seen)
    except NotSaved as error:
        status = (
            HTTPStatus.CONFLICT if error.form.has_conflicts else HTTPStatus.UNPROCESSABLE_ENTITY
        )
        return await _form_page(visit, error.form, status, error.text)
    except NotAllowed:
        raise
    except UserError as error:
        return await _refused(visit, address, error)
    target = form_link(visit, saved)
    if not address.id:
        target = front_link(visit, saved.kind, saved.id)
    elif "another" in posted and saved.part:
        target = link(visit, saved.kind, saved.id, saved.part, NEW)
    visit.flash(Text("panel.saved"))
    if visit.is_htmx and target != visit.path:
        return web.Response(status=HTTPStatus.NO_CONTENT, headers={"HX-Redirect": target})
    return visit.redirect(target)


@serving(routes, "POST", _FORMS, "/check", _MOST_MIB)
async def check(visit: Visit, address: Address) -> web.Response:
    """Gives each box's tokens and remarks, as someone types. It saves nothing."""
    form = await library_of(visit).editor.form(address, *await _posted(visit))
    return await page(visit, "checked", form=form)


async def broken(visit: Visit, address: Address, error: UserError) -> web.Response:
    """Says why a thing's files cannot be read, on a page from which it can still be removed."""
    asset = await library_of(visit).shelves.asset(address.kind, address.id)
    return await page(visit, "broken", thing=asset, address=address, error=error.text)


async def _posted(visit: Visit) -> tuple[dict[str, str], dict[str, str]]:
    """A box that is not ticked sends nothing, so the fingerprints say which inputs there were."""
    form = await visit.form()
    seen = {name.removeprefix(_SEEN): form[name] for name in form if name.startswith(_SEEN)}
    return {name: "\n".join(form.getall(name, [])) for name in seen}, seen


async def _tried(visit: Visit, address: Address, sample: str) -> web.Response:
    editor, (typed, seen) = library_of(visit).editor, await _posted(visit)
    try:
        form = await editor.form(address, typed, seen)
    except Gone as error:
        return await _refused(visit, address, error)
    result: str | Text
    try:
        result = await editor.try_script(address, typed, sample)
    except UserError as error:
        result = error.text
    for name, box in form.boxes.items():  # Only a refused save counts as having seen theirs.
        box.seen = seen.get(name, box.seen) if box.is_edited else box.seen
    return await _form_page(visit, form, sample=sample, result=result)


async def _refused(visit: Visit, address: Address, error: UserError) -> web.Response:
    """What has been removed meanwhile is offered as a new one, or else as texts to copy."""
    (typed, seen), text, status = await _posted(visit), error.text, HTTPStatus.UNPROCESSABLE_ENTITY
    if isinstance(error, Gone) and address.key:
        address, text = address._replace(key=""), Text("panel_library.gone_save_anew")
    with suppress(UserError):
        form = await library_of(visit).editor.form(address, typed, seen)
        return await _form_page(visit, form, status, text)
    return await page(visit, "rescue", status, address=address, error=error.text, typed=typed)


async def _form_page(
    visit: Visit,
    form: Form,
    status: int = HTTPStatus.OK,
    error: Text | None = None,
    sample: str | None = None,
    result: str | Text | None = None,
) -> web.Response:
    shelves, address = library_of(visit).shelves, form.address
    asset = await shelves.asset(address.kind, address.id) if address.id else None
    problems = await shelves.problems(asset.kind, asset.id) if asset and not address.part else []
    if sample is None:
        sample = (await visit.form()).get("sample", "")
    return await page(
        visit,
        "form",
        status,
        form=form,
        address=address,
        thing=asset,
        problems=problems,
        error=error,
        sample=sample,
        result=result,
    )
