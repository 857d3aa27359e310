"""Writing a form's files to disk as they arrive, within limits."""

import asyncio
from dataclasses import dataclass
from pathlib import Path

from aiohttp import BodyPartReader, web
from aiohttp.http import HttpProcessingError

from bot.api.imports import Received
from bot.i18n import UserError
from bot.text.clean import one_line

_MIB = 2**20
_PATIENCE_SECONDS = 60  # For each block. A sender that has gone must not keep the server's turn.


@dataclass(frozen=True)
class Room:
    mib: int
    files: int


async def receive(request: web.Request, folder: Path, room: Room) -> tuple[Received, str]:
    """Gives the files, and the form's `channel`. A file's name never becomes a part of a path."""
    if (request.content_length or 0) > (room.mib + 1) * _MIB + room.files * 500:
        raise UserError("panel.too_large", mib=room.mib)
    if request.content_type != "multipart/form-data":
        raise UserError("panel_operator.no_files")
    try:
        return await _parts(request, folder, room)
    except (ValueError, RuntimeError, TimeoutError, ConnectionError, HttpProcessingError):
        raise UserError("panel_operator.upload_broke") from None
    except OSError as error:
        raise UserError("setup.os_error", reason=error.strerror) from None


async def _parts(request: web.Request, folder: Path, room: Room) -> tuple[Received, str]:
    reader, left, channel = await request.multipart(), room.mib * _MIB, ""
    files: list[tuple[str, Path]] = []
    for number in range(room.files + 2):
        part = await asyncio.wait_for(reader.next(), _PATIENCE_SECONDS)
        if not isinstance(part, BodyPartReader):
            break
        left -= await _write(part, path := folder / str(number), left, room)
        if part.filename:
            files.append((one_line(part.filename, 1000), path))
        elif part.name == "channel":
            with path.open(encoding="utf-8") as file:
                channel = file.read(200)
    if part is not None or len(files) > room.files:
        raise UserError("panel_operator.too_many_files", most=f"{room.files:,}")
    if not files:
        raise UserError("panel_operator.no_files")
    return Received(tuple(files)), channel


async def _write(part: BodyPartReader, path: Path, most: int, room: Room) -> int:
    size = 0
    with path.open("wb") as file:
        while not part.at_eof():
            block = await asyncio.wait_for(part.read_chunk(_MIB), _PATIENCE_SECONDS)
            if (size := size + len(block)) > most:
                raise UserError("panel.too_large", mib=room.mib)
            await asyncio.to_thread(file.write, block)
    return size
