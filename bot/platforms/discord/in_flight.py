"""Posts whose fate is unknown, after a crash or an answer that never came.

A mark is saved in a part's place before the part is posted. If it is still there at the next try,
the channel's history says whether the post went out.
"""

import contextlib
import zlib
from datetime import timedelta

import discord

from bot.platforms.discord import embeds, inbound

_PREFIX = "?"
_CLOCK_ERROR = timedelta(seconds=1)
_SEARCHED = 100  # One request's worth.


def mark(*texts: str) -> str:
    """For a post that is about to be made with one of these texts."""
    earliest = discord.utils.time_snowflake(discord.utils.utcnow() - _CLOCK_ERROR)
    return _PREFIX + " ".join([str(earliest), *map(_checksum, texts)])


def is_mark(part: str) -> bool:
    return part.startswith(_PREFIX)


async def find(
    client: discord.Client, channel: discord.PartialMessageable, marked: str, later_than: int
) -> discord.Message | None:
    """Without the right to read the history, the post is taken to have failed."""
    earliest, *checksums = marked.removeprefix(_PREFIX).split()
    after = discord.Object(max(int(earliest), later_than))
    found = None
    with contextlib.suppress(discord.Forbidden):
        async for message in channel.history(after=after, limit=_SEARCHED):
            text = message.content or "".join(map(embeds.text_of, message.embeds))
            if inbound.is_ours(message, client) and _checksum(text) in checksums:
                found = message
    return found


def _checksum(text: str) -> str:
    return f"{zlib.crc32(text.strip().encode()):x}"  # Discord trims what it is sent.
