"""Counting. Each counter is changed before it is read, which locks it against other processes."""

from collections.abc import Mapping, Sequence

from sqlalchemy import ColumnElement, Connection, Table, bindparam, func, select, text

from bot.storage import races
from bot.storage.queries import Query
from bot.storage.schema import AMOUNTS, MEASURES, announcements, paces, tallies, usage

Counters = Table  # Either `usage` or `tallies`.
Amounts = Mapping[str, float]
Increments = Mapping[tuple[str, ...], Amounts]  # By primary key.

MINUTE_MS = 60_000

_READ_TALLIES = select(tallies).where(
    tallies.c.day == bindparam("day"), tallies.c.scope.in_(bindparam("scopes", expanding=True))
)
_LOCK_PACE = text(
    "INSERT INTO paces (scope, recent, at) VALUES (:scope, '', :at)"
    " ON CONFLICT (scope) DO UPDATE SET at = :at RETURNING recent"
)
_SET_PACE = text("UPDATE paces SET recent = :recent WHERE scope = :scope")
_CLAIM = text(
    "INSERT INTO announcements (subject, until) VALUES (:subject, :until)"
    " ON CONFLICT (subject) DO UPDATE SET until = :until WHERE announcements.until <= :now"
    " RETURNING until"
)


def add(connection: Connection, table: Table, increments: Increments) -> None:
    """In the order of the keys, so that two processes cannot deadlock."""
    keys, zero = table.primary_key.columns.keys(), dict.fromkeys(table.columns.keys(), 0.0)
    rows = [
        {**zero, **increments[key], **dict(zip(keys, key, strict=True))}
        for key in sorted(increments)
    ]
    if rows:
        races.add_up(connection, table, rows)


def add_all(connection: Connection, batch: Mapping[Table, Increments]) -> None:
    for table in (usage, tallies):
        add(connection, table, batch.get(table, {}))


def read_tallies(connection: Connection, day: str, scopes: Sequence[str]) -> dict[str, Amounts]:
    found: dict[str, Amounts] = dict.fromkeys(scopes, dict.fromkeys(MEASURES, 0.0))
    for _, scope, *amounts in connection.execute(_READ_TALLIES, {"day": day, "scopes": scopes}):
        found[scope] = dict(zip(MEASURES, amounts, strict=True))
    return found


def take_turn(connection: Connection, scope: str, per_minute: int, now: int) -> int | None:
    """Notes a turn. If the last minute had too many already, returns when there is room."""
    stored = connection.scalar(_LOCK_PACE, {"scope": scope, "at": now})
    recent = sorted(at for at in map(int, stored.split()) if abs(now - at) < MINUTE_MS)
    if len(recent) >= per_minute:
        return recent[-per_minute] + MINUTE_MS
    connection.execute(_SET_PACE, {"scope": scope, "recent": " ".join(map(str, [*recent, now]))})
    return None


def claim_announcement(connection: Connection, subject: str, until: int, now: int) -> bool:
    """False if an earlier claim still holds."""
    return connection.scalar(_CLAIM, {"subject": subject, "until": until, "now": now}) is not None


def forget_expired(connection: Connection, oldest_day: str, now: int) -> None:
    connection.execute(tallies.delete().where(tallies.c.day < oldest_day))
    connection.execute(paces.delete().where(paces.c.at < now - MINUTE_MS))
    connection.execute(announcements.delete().where(announcements.c.until < now))


def report(
    connection: Connection, by: Sequence[str], since: str, only: Mapping[str, str]
) -> list[tuple[tuple[str, ...], Amounts]]:
    return summed(by, since, only)(connection)


def summed(
    by: Sequence[str], since: str, only: Mapping[str, str]
) -> Query[list[tuple[tuple[str, ...], Amounts]]]:
    """Sums from the day `since` on, for each combination of the dimensions `by`."""
    groups = [usage.c[name] for name in by]
    query = (
        select(*groups, *(func.coalesce(func.sum(usage.c[name]), 0.0) for name in AMOUNTS))
        .where(usage.c.day >= since, *(_is(usage.c[name], id) for name, id in only.items()))
        .group_by(*groups)
        .order_by(*groups)
    )
    return Query(
        query,
        lambda rows: [
            (tuple(row[: len(by)]), dict(zip(AMOUNTS, row[len(by) :], strict=True))) for row in rows
        ],
    )


def _is(column: ColumnElement[str], written: str) -> ColumnElement[bool]:
    """An id may be whole, or only the platform's own part of it."""
    return column == written if ":" in written else column.endswith(f":{written}", autoescape=True)
