"""The review queue: deciding what waits, and amending it."""

from aiohttp import web

from bot.api.reviews import outcome
from bot.commands.amending import form_value
from bot.commands.json_argument import from_form, read_object
from bot.i18n import NotAllowed, UserError
from bot.panel.paging import Paging
from bot.panel.routes import Access, Routes
from bot.panel.story.pages import opened, show
from bot.panel.visit import Visit

routes = Routes()

_RISKS = ("", "high", "medium")
_FIELD = "field-"  # Before the name of each of an amendment's fields.


@routes.get("/channels/{channel}/review", Access.MODERATOR)
async def queue(visit: Visit) -> web.Response:
    return await _queue(visit)


@routes.post("/channels/{channel}/review", Access.MODERATOR)
async def act(visit: Visit) -> web.Response:
    """Each item is posted with the version that was shown, so none is decided unread."""
    form = await visit.form()
    shown = dict(each.partition(" ")[::2] for each in form.getall("item", ()))
    if (action := form.get("action")) not in ("accept", "reject", "amend"):
        raise UserError("panel.bad_form")
    if not shown:
        visit.flash("panel_story.none_chosen", "note")
    elif action == "amend":
        (key, version), *_ = shown.items()
        typed = {k.removeprefix(_FIELD): v for k, v in form.items() if k.startswith(_FIELD)}
        try:
            await visit.channel.reviews.amend(key, read_object(from_form(typed)), version)
        except NotAllowed:
            raise
        except UserError as error:
            return await _queue(visit, key, typed, error)
        visit.flash("panel_story.amended")
    else:
        decisions = await visit.channel.reviews.decide_from_afar(shown, action == "accept")
        for is_made in (True, False):
            if these := [each for each in decisions if each.is_made == is_made]:
                lines = outcome(these, visit.person.name, visit.language)
                visit.flash(lines, "done" if is_made else "error")
    return visit.redirect(visit.here())


async def _queue(
    visit: Visit,
    refused: str = "",
    typed: dict[str, str] | None = None,
    error: UserError | None = None,
) -> web.Response:
    """`refused` is an item whose amendment is shown again, as it was typed."""
    risk = visit.query("risk") if visit.query("risk") in _RISKS else ""
    async with opened(visit) as story:
        cover = story.cover
        waiting = await story.queue(risk, visit.number("page", 1)) if cover.is_current else None
    items = [item for turn in waiting.turns for item in turn.items] if waiting else []
    fields = {
        item.id: {name: form_value(name, value) for name, value in item.fields.items()}
        for item in items
    }
    if refused in fields:
        fields[refused] = {k: (typed or {}).get(k, v) for k, v in fields[refused].items()}
    elif error:
        visit.flash(error.text, "error")
    return await show(
        visit,
        "review",
        cover,
        422 if error else 200,
        queue=waiting,
        paging=Paging(waiting.page, 1, waiting.pages) if waiting else None,
        risks=_RISKS,
        risk=risk,
        fields=fields,
        errors={refused: error.text} if error else {},
    )
