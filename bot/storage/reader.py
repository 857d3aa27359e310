"""A SQLite connection of its own for long reads, so that no transaction waits for them."""

import asyncio
from pathlib import Path
from typing import Any

import aiosqlite
from sqlalchemy.dialects import sqlite

from bot.storage.engines import lenient_text
from bot.storage.queries import Query, Rows

_DIALECT = sqlite.dialect(paramstyle="named")


class Reader:
    def __init__(self, file: Path) -> None:
        self._file = file
        self._connection: aiosqlite.Connection | None = None
        self._connecting = asyncio.Lock()

    async def rows(self, query: Query[Any]) -> Rows:
        """Raises sqlite3.Error."""
        async with self._connecting:
            if self._connection is None:
                address = f"{self._file.absolute().as_uri()}?mode=ro"
                self._connection = await aiosqlite.connect(address, uri=True)
                self._connection.text_factory = lenient_text
        sql = query.statement.compile(dialect=_DIALECT, compile_kwargs={"render_postcompile": True})
        return list(await self._connection.execute_fetchall(str(sql), sql.params))

    async def aclose(self) -> None:
        if connection := self._connection:
            self._connection = None
            await connection.close()

    def stop(self) -> None:
        """Closes it without waiting. Its thread would otherwise keep the process alive."""
        if connection := self._connection:
            self._connection = None
            connection.stop()
