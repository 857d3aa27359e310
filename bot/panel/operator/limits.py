"""The caps and allow-lists, beside what each server has used today."""

from dataclasses import dataclass

from aiohttp import web

from bot.api.usage import Bill, figure, price_tag
from bot.i18n import Text
from bot.panel.operator.pages import configuration, page, saved_home
from bot.panel.operator.usage import server_label
from bot.panel.routes import Access, Routes
from bot.panel.visit import NotFound, Visit
from bot.settings.models import Limits, names
from bot.text.words import fold

routes = Routes()

_OWN_PLATFORMS = ("api", "terminal")  # No list or cap of a server's holds there.


@dataclass(frozen=True)
class Guest:
    id: str
    label: str
    is_private: bool
    today: Bill
    is_open: bool  # No list keeps anyone out.
    is_listed: bool
    was_turned_away: bool
    cap: str | None  # The name of its own caps, if it has any.


@routes.get("/limits", Access.OPERATOR)
async def limits(visit: Visit) -> web.Response:
    reader, settings = visit.talekeep.usage(visit.person), (await saved_home(visit)).settings
    wanted = fold(visit.query("q"))
    found = [g for g in await _guests(visit, settings.limits) if wanted in fold(g.id + g.label)]
    found.sort(key=lambda guest: (guest.is_private, not guest.was_turned_away, -guest.today.calls))
    guests, paging = visit.paging(20).cut(found)
    return await page(
        visit,
        "limits",
        limits=settings.limits,
        standing=await reader.standing(),
        guests=guests,
        paging=paging,
        amount=lambda n, of: price_tag(n, settings.currency) if of == "money" else figure(n),
    )


@routes.post("/limits/allowed", Access.OPERATOR)
async def allow(visit: Visit) -> web.Response:
    form, known = await visit.form(), await visit.talekeep.usage(visit.person).servers()
    if not (places := known.get(form.get("server", ""))):
        raise NotFound
    await configuration(visit).allow(places[0].server, places[0].private, form.get("to") == "yes")
    return visit.redirect(visit.came_from or visit.url("/limits"), Text("panel.saved"))


async def _guests(visit: Visit, limits: Limits) -> list[Guest]:
    reader = visit.talekeep.usage(visit.person)
    places, today, away = await reader.servers(), await reader.spent(1), reader.turned_away()
    guests = []
    for server, (place, *_) in places.items():
        if place.platform not in _OWN_PLATFORMS:
            listed = limits.allow_list(place.private)
            guest = Guest(
                server,
                server_label(visit, server, places),
                place.private,
                today.servers.get(server, Bill()),
                is_open=listed is None or "all" in listed,
                is_listed=any(names(entry, server) for entry in listed or ()),
                was_turned_away=server in away,
                cap=next((name for name in limits.servers if names(name, server)), None),
            )
            guests.append(guest)
    return guests
