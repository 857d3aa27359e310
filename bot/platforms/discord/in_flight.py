"""Posts whose fate is unknown, after a crash or an answer that never came.

A mark is saved in a part's place before the part is posted. If it is still there at the next try,
the channel's history says whether the post went out.
"""

import contextlib
import re
import zlib
from datetime import timedelta

import aiohttp
import discord

from bot.platforms.discord import embeds, inbound

_PREFIX = "?"
_CLOCK_ERROR = timedelta(seconds=1)
_SEARCHED = 100  # One request's worth.
_WEBHOOK = re.compile(r"/webhooks/(\d+)/")


class _WebhookServerError(aiohttp.ClientError):
    """Discord failed while it handled a webhook's post."""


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
            text = text or "".join(file.filename for file in message.attachments)
            if inbound.is_ours(message, client) and _checksum(text) in checksums:
                found = message
    return found


def without_blind_retries(client: discord.Client) -> aiohttp.TraceConfig:
    """discord.py repeats a webhook's post after a server's error, though it may have gone out.

    This makes such a post fail instead, so that the next try looks for it first.
    """

    async def check(_session: object, _: object, end: aiohttp.TraceRequestEndParams) -> None:
        if end.method == "POST" and end.response.status >= 500:
            hook = _WEBHOOK.search(end.url.path)
            if hook and int(hook[1]) != client.application_id:  # That one answers commands.
                end.response.release()
                raise _WebhookServerError

    trace = aiohttp.TraceConfig()
    trace.on_request_end.append(check)
    return trace


def _checksum(text: str) -> str:
    return f"{zlib.crc32(text.strip().encode()):x}"  # Discord trims what it is sent.
