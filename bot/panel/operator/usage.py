"""What the models have cost, by day, server, purpose and model."""

from collections.abc import Mapping
from dataclasses import dataclass

from aiohttp import web

from bot.api.usage import Bill, Spent, figure, price_tag
from bot.chat import Place
from bot.i18n import Text, catalog
from bot.panel import names
from bot.panel.operator import charts
from bot.panel.operator.pages import page
from bot.panel.routes import Access, Routes
from bot.panel.visit import Visit

routes = Routes()

_PERIODS = (7, 30, 90)
_MEASURES = ("money", "tokens", "calls")
_COLOURS = 6


@dataclass(frozen=True)
class Row:
    key: str
    label: str
    bill: Bill
    percent: float  # Of the largest.
    series: int = _COLOURS - 1  # The last colour is a neutral one.


@routes.get("/usage", Access.OPERATOR)
async def usage(visit: Visit) -> web.Response:
    days = asked if (asked := visit.number("days")) in _PERIODS else 30
    reader, server = visit.talekeep.usage(visit.person), visit.query("server")
    spent, places = await reader.spent(days, server), await reader.servers()
    measures = _MEASURES if spent.total.money else _MEASURES[1:]
    measure = visit.query("measure") if visit.query("measure") in measures else measures[0]
    currency = visit.host.home.settings.currency

    def amount(value: float, of: str = measure) -> str:
        return price_tag(value, currency) if of == "money" else figure(value)

    purposes = [
        Row(key, _purpose(visit, key), bill, percent, min(number, _COLOURS - 1))
        for number, (key, bill, percent) in enumerate(_ranked(spent.purposes, measure))
    ]
    servers, paging = visit.paging(12).cut(_ranked(spent.servers, measure))
    return await page(
        visit,
        "usage",
        spent=spent,
        days=days,
        periods=_PERIODS,
        measure=measure,
        measures=measures,
        amount=amount,
        axis=lambda value: currency * (measure == "money") + charts.short(value),
        chart=_by_day(spent, purposes, measure),
        colours=_COLOURS,
        purposes=purposes,
        servers=[Row(key, server_label(visit, key, places), bill, n) for key, bill, n in servers],
        models=[Row(key, key, bill, part) for key, bill, part in _ranked(spent.models, measure)],
        paging=paging,
        only=server and server_label(visit, server, places),
    )


def server_label(visit: Visit, server: str, places: Mapping[str, list[Place]]) -> str:
    if not server:
        return visit.say("panel_operator.own_calls")
    # A server whose stories are all deleted is known only by its id.
    known = places.get(server) or [Place(server.partition(":")[0], server, server)]
    return visit.say(names.server_name(visit.talekeep.servers.made_of(known)))


def _ranked(bills: Mapping[str, Bill], measure: str) -> list[tuple[str, Bill, float]]:
    most = max((getattr(bill, measure) for bill in bills.values()), default=0) or 1
    rows = [
        (key, bill, round(100 * getattr(bill, measure) / most, 1)) for key, bill in bills.items()
    ]
    return sorted(rows, key=lambda row: -getattr(row[1], measure))


def _by_day(spent: Spent, purposes: list[Row], measure: str) -> charts.Stacks:
    series = {row.key: row.series for row in purposes}
    values = {day: [0.0] * _COLOURS for day in spent.days}
    for day, bills in spent.days.items():
        for purpose, bill in bills.items():
            values[day][series[purpose]] += getattr(bill, measure)
    return charts.stacks(values, least_step=1e-4 if measure == "money" else 1)


def _purpose(visit: Visit, name: str) -> str:
    is_known = f"for_{name}" in catalog("panel_operator")
    return visit.say(Text(f"panel_operator.for_{name}")) if is_known else name
