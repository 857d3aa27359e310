"""Each server's own library, as the files that it would be on disk."""

from collections.abc import Collection, Mapping

from pydantic import JsonValue
from sqlalchemy import ColumnElement, Connection, bindparam, func, select

from bot.storage import channels
from bot.storage.ledger import new_id
from bot.storage.schema import assets

_UNFINISHED = "unfinished"
_DELETE = assets.delete().where(
    assets.c.server == bindparam("server"), assets.c.path == bindparam("path")
)


def version(connection: Connection, server: str) -> str:
    """Changes with every write. Empty for a server that has never had a file."""
    return str(channels.read_settings(connection, _scope(server)).get("version", ""))


def size(connection: Connection, server: str) -> tuple[int, int]:
    """Files and bytes."""
    query = select(func.count(), func.coalesce(func.sum(func.length(assets.c.data)), 0))
    files, total = connection.execute(query.where(assets.c.server == server)).one()
    return files, int(total)


def page(connection: Connection, server: str, after: str, most_bytes: int) -> dict[str, bytes]:
    """The next files in the order of their paths."""
    query = select(assets.c.path, assets.c.data).where(assets.c.server == server)
    files = {}
    with connection.execute(query.where(assets.c.path > after).order_by("path").limit(200)) as rows:
        for path, data in rows:
            files[path] = data
            if (most_bytes := most_bytes - len(data)) < 0:
                break
    return files


def begin(connection: Connection, server: str, folders: Collection[str]) -> None:
    """Before files that take several transactions. New folders stay only if `finish` follows."""
    drop_unfinished(connection, server)
    any_file = select(assets.c.path).where(assets.c.server == server).limit(1)
    new: list[JsonValue] = [f for f in folders if not connection.scalar(any_file.where(_within(f)))]
    channels.write_setting(connection, _scope(server), _UNFINISHED, new)


def finish(connection: Connection, server: str, last_files: Mapping[str, bytes]) -> str:
    channels.write_setting(connection, _scope(server), _UNFINISHED, None)
    return save(connection, server, last_files)


def drop_unfinished(connection: Connection, server: str) -> None:
    if isinstance(
        left := channels.read_settings(connection, _scope(server)).get(_UNFINISHED), list
    ):
        for folder in map(str, left):
            connection.execute(assets.delete().where(assets.c.server == server, _within(folder)))
        channels.write_setting(connection, _scope(server), _UNFINISHED, None)


def save(connection: Connection, server: str, files: Mapping[str, bytes]) -> str:
    """Returns the new version, as `finish` and `remove` do."""
    put(connection, server, files)
    return _touch(connection, server)


def put(connection: Connection, server: str, files: Mapping[str, bytes]) -> None:
    rows = [{"server": server, "path": path, "data": data} for path, data in files.items()]
    connection.execute(_DELETE, [{"server": server, "path": path} for path in files])
    connection.execute(assets.insert(), rows)


def remove(connection: Connection, server: str, folder: str) -> str:
    connection.execute(assets.delete().where(assets.c.server == server, _within(folder)))
    return _touch(connection, server)


def discard(connection: Connection, server: str, paths: Collection[str]) -> str:
    connection.execute(_DELETE, [{"server": server, "path": path} for path in paths])
    return _touch(connection, server)


def _within(folder: str) -> ColumnElement[bool]:
    return assets.c.path.startswith(f"{folder}/", autoescape=True)


def _scope(server: str) -> str:
    return f"library:{server}"


def _touch(connection: Connection, server: str) -> str:
    channels.write_setting(connection, _scope(server), "version", new := new_id())
    return new
