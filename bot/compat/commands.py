"""Released parts of commands that read a table, where they now take what `bot.api` gives."""

from bot.api import operations
from bot.api.inspection import records_of
from bot.api.story import status_of
from bot.commands import inspection, sheets
from bot.commands.command import Answer, Context
from bot.i18n import Text
from bot.play.table import Table


def player_name(context: Context) -> str:
    return operations.player_name(context.table, context.person)


def evidence(table: Table) -> Answer:
    return sheets.evidence_page(table.current.view, table.current.view.books)


def audit(table: Table) -> Answer:
    return sheets.audit_page(records_of(table))


def status_lines(table: Table) -> list[Text]:
    return inspection.fact_lines(status_of(table))
