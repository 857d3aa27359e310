"""Reads that may be long, kept apart from the parsing of their rows."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from sqlalchemy import Connection, Select

T = TypeVar("T")
Rows = Sequence[Sequence[Any]]


@dataclass(frozen=True)
class Query(Generic[T]):
    """Give it to `Database.fetch`, or call it within a transaction.

    Rows may reach `parse` straight from the driver, so cast a JSON column to text.
    """

    statement: "Select[*tuple[Any, ...]]"
    parse: Callable[[Rows], T]

    def __call__(self, connection: Connection) -> T:
        return self.parse(connection.execute(self.statement).all())
