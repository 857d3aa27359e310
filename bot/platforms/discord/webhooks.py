"""The webhooks that personas speak through.

A message can name its avatar only by a public address. So a portrait from a file is uploaded as a
webhook's own avatar, and a channel has a few webhooks, each named after the portrait it wears.
"""

import asyncio
import contextlib
import hashlib
import logging
import re
import time
from collections.abc import AsyncIterator
from dataclasses import dataclass, field
from pathlib import Path

import discord
from cachetools import LRUCache

from bot.caching import cached, flat_size
from bot.chat import Voice
from bot.library.portrait import square_png

log = logging.getLogger(__name__)

Home = discord.TextChannel | discord.ForumChannel | discord.VoiceChannel | discord.StageChannel
_CHANNEL_LIMIT = 15
_OUR_SHARE = 5  # Other bots need some too.
_NAME = "Talekeep"
_RETRY_SECONDS = 60.0
_ATTACHMENT = re.compile(r"https?://(?:cdn|media)\.discordapp\.(?:com|net)/attachments/")
_FORBIDDEN = re.compile(r"(cl)(yde)|(disc)(ord)|^(every)(one)$|^(he)(re)$", re.IGNORECASE)


def username(name: str) -> str:
    """Discord refuses some words in a name; a hair space inside them is enough."""
    return _FORBIDDEN.sub(lambda found: "\u200a".join(filter(None, found.groups())), name)[:80]


def web_avatar(voice: Voice) -> str | None:
    """The query of a link to a Discord attachment expires. Discord itself needs none."""
    if not (voice.avatar and re.match("https?://", voice.avatar)):
        return None
    return voice.avatar.partition("?")[0] if _ATTACHMENT.match(voice.avatar) else voice.avatar


@dataclass
class _Pool:
    hooks: list[discord.Webhook] | None = None  # Least recently used first.
    lock: asyncio.Lock = field(default_factory=asyncio.Lock)
    foreign: int = 0
    refused_until: float = 0.0


class Webhooks:
    def __init__(self, client: discord.Client) -> None:
        self._client = client
        self._pools: LRUCache[int, _Pool] = LRUCache(2048)

    @contextlib.asynccontextmanager
    async def wearing(self, home: Home, voice: Voice) -> AsyncIterator[discord.Webhook | None]:
        """A webhook that keeps this portrait during the block, or None if there can be none."""
        pool = self._pools.setdefault(home.id, _Pool())
        local = voice.avatar if not web_avatar(voice) else None
        picture = await asyncio.to_thread(_picture, local) if local else None
        async with pool.lock:
            hook = None
            if time.monotonic() >= pool.refused_until and _may_manage(home):
                try:
                    hook = await self._dress(home, pool, picture)
                except discord.HTTPException as error:
                    log.warning("Channel %s: no webhook could be made: %s", home.id, error)
                if hook is None:
                    pool.hooks, pool.refused_until = None, time.monotonic() + _RETRY_SECONDS
            yield hook

    async def find(self, home: Home, webhook_id: int) -> discord.Webhook | None:
        pool = self._pools.setdefault(home.id, _Pool())
        with contextlib.suppress(discord.Forbidden):
            return discord.utils.get(await self._hooks(home, pool), id=webhook_id)
        return None

    def forget(self, home: Home) -> None:
        self._pools.pop(home.id, None)

    async def _hooks(self, home: Home, pool: _Pool) -> list[discord.Webhook]:
        if pool.hooks is None:
            listed = await home.webhooks()
            pool.hooks = [hook for hook in listed if hook.token and hook.user == self._client.user]
            pool.foreign = len(listed) - len(pool.hooks)
        return pool.hooks

    async def _dress(
        self, home: Home, pool: _Pool, picture: bytes | None
    ) -> discord.Webhook | None:
        name = f"{_NAME} {hashlib.sha256(picture).hexdigest()[:8]}" if picture else _NAME
        hooks = await self._hooks(home, pool)
        hook = discord.utils.get(hooks, name=name)
        if hook is None and len(hooks) < min(_OUR_SHARE, _CHANNEL_LIMIT - pool.foreign):
            try:
                hook = await home.create_webhook(name=name, avatar=picture)
            except discord.HTTPException:  # The server may have all it is allowed.
                if not hooks:
                    raise
        if hook is None:
            if not hooks:
                return None
            hook = await hooks[0].edit(name=name, avatar=picture)
        pool.hooks = [*(other for other in hooks if other.id != hook.id), hook]
        return hook


def _may_manage(home: Home) -> bool:
    return home.permissions_for(home.guild.me).manage_webhooks


def _picture(file: str) -> bytes | None:
    try:
        return _square(Path(file), Path(file).stat().st_mtime_ns)
    except OSError:
        return None


@cached(8, flat_size)
def _square(path: Path, _modified: int) -> bytes | None:
    return square_png(path)
