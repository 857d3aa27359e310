"""Files for commands. On QQ a file is a message of its own, which cannot carry any text."""

import base64
import dataclasses
from functools import partial
from typing import Any

from cachetools import TTLCache
from nonebot.adapters.onebot.v11 import Bot, Message, MessageEvent

from bot.chat import Attached, Incoming, Place, Upload
from bot.commands import parser
from bot.downloads import fetch
from bot.i18n import UserError
from bot.library.card_pictures import SUFFIXES
from bot.platforms.enclosed import label, text_file
from bot.platforms.qq.inbound import ask, number_of, quoted
from bot.platforms.qq.segments import file_name, stated_size

_PAIRING_SECONDS = 300
_FETCH_SECONDS = 60.0
_MOST_INLINE_BYTES = 10 * 2**20  # In Base64, it must fit one WebSocket message.


class FileDesk:
    """Pairs a command with the file that it quotes, or its author's just before or after."""

    def __init__(self) -> None:
        self._files: TTLCache[tuple[str, str], Upload] = TTLCache(4096, _PAIRING_SECONDS)
        self._commands: TTLCache[tuple[str, str], Incoming] = TTLCache(4096, _PAIRING_SECONDS)

    def await_file(self, command: Incoming) -> None:
        self._commands[_key(command)] = command

    async def pair(
        self, bot: Bot, event: MessageEvent, message: Incoming, playing: bool = False
    ) -> Incoming | None:
        """The message to run: this one, or the command that was waiting for its file.

        Where a story is `playing`, a text file is read into its message. Any other file in a
        private chat gives None, as it would only get a reply about nothing.
        """
        key, place = _key(message), message.place
        if parser.is_command(message.typed):
            self._commands.pop(key, None)
            if not parser.takes_upload(message.typed):
                return message
            earlier = self._files.pop(key, None) if parser.needs_upload(message.typed) else None
            _, quote = await quoted(bot, event.message)
            upload = _upload(bot, place, event.message + quote, "file", "image")
            return dataclasses.replace(message, upload=upload or earlier)
        if key in self._commands and (
            upload := _upload(bot, place, event.message, "file", "image")
        ):
            return dataclasses.replace(self._commands.pop(key), id=message.id, upload=upload)
        if upload := _upload(bot, place, event.message, "file"):  # A picture is likely just talk.
            self._files[key] = upload
            if playing and (text := await text_file(upload)):
                return dataclasses.replace(message, text=text)
            if not place.private and upload.name.lower().endswith(SUFFIXES):  # QQ blurs large ones.
                picture = Attached("picture", label("file", upload.name), upload)
                return dataclasses.replace(message, attached=(picture,))
        return None if upload and place.private and not message.typed.strip() else message


def _key(message: Incoming) -> tuple[str, str]:
    return message.place.channel, message.author.id


def _upload(bot: Bot, place: Place, segments: Message, *kinds: str) -> Upload | None:
    if (segment := next((s for s in segments if s.type in kinds), None)) is None:
        return None
    data, size = segment.data, stated_size(segment.data)
    return Upload(file_name(data), size, partial(_fetch, bot, place, data, size))


async def _fetch(bot: Bot, place: Place, file: dict[str, Any], size: int, most_mib: int) -> bytes:
    """NapCat gives addresses only while its packet service works, and they wear out."""
    file_id, fresh = file.get("file_id"), {}
    if file_id and place.private:
        fresh = await ask(bot, "get_private_file_url", file_id=file_id)
    elif file_id:
        fresh = await ask(bot, "get_group_file_url", group_id=number_of(place), file_id=file_id)
    for url in (fresh.get("url"), file.get("url")):
        if str(url).startswith(("http://", "https://")):  # Never a path on the client's machine.
            return await fetch(str(url), most_mib)
    if file_id and 0 < size <= _MOST_INLINE_BYTES:
        inline = await ask(bot, "get_file", seconds=_FETCH_SECONDS, file_id=file_id)
        if content := inline.get("base64"):
            return base64.b64decode(content)
    raise UserError("transfer.no_address")
