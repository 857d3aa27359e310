"""What the models have cost."""

import asyncio
import json
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Annotated

import typer

from bot.cli.console import opened_home
from bot.i18n import Text, UserError
from bot.settings.home import Home
from bot.text.clean import one_line
from bot.text.words import fold, suggestion

if TYPE_CHECKING:
    from bot.metering.account import Bill

app = typer.Typer()

_COUNTS = ("calls", "failed", "input", "cached", "output")

Rows = list[tuple[tuple[str, ...], "Bill"]]


@app.command()
def usage(
    by: Annotated[
        str, typer.Option(help="Any of day, server, channel, player, purpose, model, with commas.")
    ] = "day",
    days: Annotated[int, typer.Option(min=1, max=36500, help="1 is today.")] = 30,
    server: Annotated[str | None, typer.Option(metavar="ID")] = None,
    player: Annotated[str | None, typer.Option(metavar="ID")] = None,
    as_json: Annotated[bool, typer.Option("--json")] = False,
) -> None:
    """Show calls, tokens and cost. / 显示调用次数、token 和费用。"""
    from bot.metering.days import Days

    with opened_home() as home:
        dimensions, since = _dimensions(by), Days(home.settings.time_zone).today(minus=days - 1)
        only = {name: id for name, id in (("server", server), ("player", player)) if id}
        rows = asyncio.run(_read(home, dimensions, since, only))
        if as_json:
            typer.echo(json.dumps([_as_json(dimensions, *row) for row in rows], ensure_ascii=False))
        elif rows:
            _print_table(home, dimensions, rows)
        else:
            typer.echo(Text("spending.nothing", since=since).render(home.settings.language))


def _dimensions(written: str) -> list[str]:
    from bot.storage.schema import DIMENSIONS

    words = fold(written).replace(",", " ").split() or ["day"]
    for word in words:
        if word not in DIMENSIONS:
            hint, shown = suggestion(word, DIMENSIONS), one_line(word, 40)
            raise UserError("spending.bad_dimension", word=shown, choices=DIMENSIONS, hint=hint)
    return list(dict.fromkeys(words))


async def _read(home: Home, by: Sequence[str], since: str, only: Mapping[str, str]) -> Rows:
    from bot.metering.account import Bill
    from bot.storage.database import open_database
    from bot.storage.usage import report

    async with open_database(home.settings.database, home.folder) as database:
        found = await database.run(report, by, since, only)
    return [(key, Bill(**amounts)) for key, amounts in found]


def _as_json(by: Sequence[str], key: Sequence[str], bill: "Bill") -> dict[str, object]:
    amounts = {name: round(amount, 8) for name, amount in bill.amounts().items()}
    whole = {name: int(amount) for name, amount in amounts.items() if amount.is_integer()}
    return {**dict(zip(by, key, strict=True)), **amounts, **whole}


def _print_table(home: Home, by: Sequence[str], rows: Rows) -> None:
    from rich.console import Console
    from rich.table import Table

    from bot.metering.account import Bill, figure, price_tag

    def word(key: str) -> str:
        return Text(f"spending.{key}").render(home.settings.language)

    def cells(bill: Bill) -> list[str]:
        cost = [price_tag(bill.money, home.settings.currency)] if total.money else []
        counts = [figure(getattr(bill, name)) for name in _COUNTS]
        return [*counts, *cost, "≈" * bool(bill.estimated)]

    total, table = Bill(), Table(*map(word, by), box=None, pad_edge=False)
    for _, bill in rows:
        total.add(bill)
    for name in (*_COUNTS, "money") if total.money else _COUNTS:
        table.add_column(word(name), justify="right")
    for key, bill in rows:
        table.add_row(*(one_line(part) or "-" for part in key), *cells(bill))
    table.add_row(word("total"), *[""] * (len(by) - 1), *cells(total), style="bold")
    # Wide enough never to cut an id, and with markup off, since ids and names are not ours.
    console = Console(width=1000, markup=False, emoji=False, highlight=False)
    console.print(table)
    if total.estimated:
        console.print(word("estimates"))
