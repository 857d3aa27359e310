"""Who has asked to be pinged when a channel waits for them. A rewind leaves the choice alone."""

from bot.play.read_only import ReadOnlyTable
from bot.play.table import Table

_KEY = "pinged"


def wanted_by(table: ReadOnlyTable) -> list[str]:
    """Gives their accounts."""
    stored = table.memo.values.get(_KEY)
    return list(map(str, stored)) if isinstance(stored, list) else []


async def choose(table: Table, account: str, wanted: bool) -> None:
    others = (each for each in wanted_by(table) if each != account)
    await table.keep(table.memo, _KEY, [*others, *[account] * wanted] or None)
