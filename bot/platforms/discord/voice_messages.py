"""Posting a voice message, for which discord.py has no argument."""

import asyncio
import base64
import io
from typing import Any

import discord
from discord.http import MultipartParameters, handle_message_parameters
from discord.utils import MISSING
from discord.webhook.async_ import async_context

from bot.chat import File, Voice
from bot.media import sound
from bot.platforms.discord.webhooks import username, web_avatar

_IS_VOICE_MESSAGE = 1 << 13


class _Recording(discord.File):
    def __init__(self, file: File, heard: sound.Sound) -> None:
        super().__init__(io.BytesIO(file.data), file.name)
        self._heard = heard

    def to_dict(self, index: int) -> dict[str, Any]:
        waveform = base64.b64encode(self._heard.waveform()).decode()
        return super().to_dict(index) | {"duration_secs": self._heard.seconds, "waveform": waveform}


async def as_persona(
    hook: discord.Webhook, thread_id: int | None, voice: Voice, file: File, flagged: bool
) -> str:
    """Gives the message's id. Without being `flagged`, it is a plain audio file."""
    who = {"username": username(voice.name), "avatar_url": web_avatar(voice) or MISSING}
    with await _parameters(file, flagged, **who) as request:
        sent = await async_context.get().execute_webhook(
            hook.id,
            hook.token or "",
            session=hook.session,
            multipart=request.multipart,
            files=request.files,
            thread_id=thread_id,
            wait=True,
        )
    assert sent
    return str(sent["id"])


async def as_the_bot(client: discord.Client, channel_id: int, file: File, flagged: bool) -> str:
    with await _parameters(file, flagged) as request:
        return str((await client.http.send_message(channel_id, params=request))["id"])


async def _parameters(file: File, flagged: bool, **who: Any) -> MultipartParameters:
    if flagged:
        heard = await asyncio.to_thread(sound.decoded, file.data, sound.SPEAKING_RATE)
        flags = discord.MessageFlags._from_value(_IS_VOICE_MESSAGE)
        request = handle_message_parameters(file=_Recording(file, heard), flags=flags, **who)
    else:
        plain = discord.File(io.BytesIO(file.data), file.name)
        request = handle_message_parameters(file=plain, **who)
    assert request.multipart
    request.multipart[-1]["content_type"] = "audio/ogg"
    return request
