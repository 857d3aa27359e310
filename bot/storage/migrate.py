"""Bringing a database up to date. A migration's file name starts with its revision."""

import logging
import threading
from collections.abc import Callable
from pathlib import Path

from sqlalchemy import Connection, inspect, text

from bot.i18n import UserError
from bot.storage import races
from bot.storage.engines import is_sqlite

log = logging.getLogger(__name__)

_FOLDER = Path(__file__).parent / "migrations"
KNOWN = sorted(path.name[:4] for path in (_FOLDER / "versions").glob("[0-9]*.py"))
_alembic = threading.Lock()  # Its context is global.

NEWEST = KNOWN[-1]


def revision(connection: Connection) -> str | None:
    """None for an empty database. One from a newer release is refused."""
    if not inspect(connection).has_table("alembic_version"):
        return None
    current: str | None = connection.scalar(text("SELECT version_num FROM alembic_version"))
    if current and current not in KNOWN:
        raise UserError("setup.database_too_new")
    return current


def migrate(connection: Connection, back_up: Callable[[], Path] | None = None) -> None:
    if not is_sqlite(connection):
        connection.exec_driver_sql("SET LOCAL lock_timeout = 0")  # Another process may be at it.
    races.lock(connection, "migrations")
    if (current := revision(connection)) != NEWEST:
        if current and back_up:
            log.info("The database was copied to %s, and is being upgraded", back_up())
        upgrade(connection, NEWEST)


def upgrade(connection: Connection, target: str) -> None:
    # Imported late: most starts have nothing to migrate, and Alembic is slow to load.
    from alembic import command
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(_FOLDER).replace("%", "%%"))
    with _alembic:
        command.upgrade(config, target)
