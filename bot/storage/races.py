"""Writes that stay right when transactions overlap, as they do on PostgreSQL."""

import hashlib
from collections.abc import Mapping, Sequence
from functools import cache

from sqlalchemy import BigInteger, Connection, Table, TextClause, bindparam, func, select, text

from bot.storage.engines import is_sqlite

_LOCK = select(func.pg_advisory_xact_lock(bindparam("key", type_=BigInteger)))
_REPLACE = 'excluded."{column}"'
_ADD = '"{table}"."{column}" + excluded."{column}"'


def lock(connection: Connection, name: str) -> None:
    """Until this transaction ends, any other that locks the name waits, in any process."""
    if not is_sqlite(connection):  # There, every transaction holds the one write lock.
        key = int.from_bytes(hashlib.sha256(name.encode()).digest()[:8], signed=True)
        connection.execute(_LOCK, {"key": key})


def upsert(connection: Connection, table: Table, row: Mapping[str, object]) -> None:
    """Inserts a whole row, or replaces the one with its primary key."""
    connection.execute(_insert(table, _REPLACE), row)


def add_up(connection: Connection, table: Table, rows: Sequence[Mapping[str, object]]) -> None:
    """Inserts whole rows, or adds each one's numbers to those of the row with its primary key."""
    connection.execute(_insert(table, _ADD), rows)


def insert_new(connection: Connection, table: Table, row: Mapping[str, object]) -> bool:
    """Inserts a whole row. False if its primary key was taken."""
    return connection.execute(_insert(table, ""), row).rowcount == 1


@cache
def _insert(table: Table, new_value: str) -> TextClause:
    """As text: both engines spell it alike, and SQLAlchemy recompiles its own form every time.

    `new_value` is what each column of an existing row becomes. Without it, that row stays.
    """
    names = ", ".join(f'"{column.name}"' for column in table.c)
    values = ", ".join(f":{column.name}" for column in table.c)
    key = ", ".join(f'"{column.name}"' for column in table.primary_key)
    changes = ", ".join(
        f'"{column.name}" = {new_value.format(table=table.name, column=column.name)}'
        for column in table.c
        if not column.primary_key
    )
    action = f"UPDATE SET {changes}" if new_value and changes else "NOTHING"
    sql = f'INSERT INTO "{table.name}" ({names}) VALUES ({values}) ON CONFLICT ({key}) DO {action}'
    return text(sql).bindparams(*(bindparam(c.name, type_=c.type) for c in table.c))
