"""What Discord has to grant before the bot can play. Asked over REST, without the gateway."""

from collections import defaultdict
from collections.abc import AsyncIterator
from typing import Literal

import aiohttp
import discord

from bot import web
from bot.i18n import Text, UserError
from bot.platforms.discord.invite import invite_link, missing_for_media, missing_permissions
from bot.settings.operation import DiscordSettings
from bot.text.clean import one_line

Results = AsyncIterator[tuple[Literal["fine", "note", "problem"], Text]]

FAULTS = (discord.HTTPException, discord.GatewayNotFound, aiohttp.ClientError, OSError)
_API, _GATEWAY = discord.http.Route.BASE, discord.gateway.DiscordWebSocket.DEFAULT_GATEWAY
_SERVERS_IN_DETAIL = 10
_NAMED_CHANNELS = 8


def prepare_library(settings: DiscordSettings) -> None:
    discord.VoiceClient.warn_nacl = discord.VoiceClient.warn_dave = False
    # A restart may have new settings, and a new token must not go to an old address.
    discord.http.Route.BASE = settings.api_base or _API
    discord.gateway.DiscordWebSocket.DEFAULT_GATEWAY = _GATEWAY


def may_read_messages(application: discord.AppInfo) -> bool:
    flags = application.flags
    return flags.gateway_message_content or flags.gateway_message_content_limited


async def check(settings: DiscordSettings, token: str) -> Results:
    prepare_library(settings)
    intents = discord.Intents(guilds=True)
    try:
        async with discord.Client(intents=intents, connector=web.Connector()) as client:
            await client.login(token)
            async for result in _check(client):
                yield result
    except discord.LoginFailure:
        raise UserError("setup.discord_bad_token", name=settings.token_env) from None
    except FAULTS as error:
        raise UserError("setup.discord_unreachable", reason=one_line(str(error))) from None


async def _check(client: discord.Client) -> Results:
    assert client.application and client.user
    link = invite_link(client.application.id)
    yield "fine", Text("doctor.signed_in", name=one_line(client.user.name))
    if not may_read_messages(client.application):
        yield "problem", Text("setup.discord_needs_intent")
    if client.application.interactions_endpoint_url:
        yield "problem", Text("doctor.interactions_endpoint")
    servers = [server async for server in client.fetch_guilds(limit=_SERVERS_IN_DETAIL + 1)]
    if not servers:
        yield "problem", Text("doctor.no_server", link=link)
    for server in servers[:_SERVERS_IN_DETAIL]:
        async for result in _check_server(await client.fetch_guild(server.id), client.user, link):
            yield result
    if len(servers) > _SERVERS_IN_DETAIL:
        yield "note", Text("doctor.more_servers", count=_SERVERS_IN_DETAIL)


async def _check_server(server: discord.Guild, user: discord.ClientUser, link: str) -> Results:
    me, name = await server.fetch_member(user.id), one_line(server.name)
    if everywhere := missing_permissions(me.guild_permissions.value):
        yield "problem", Text("doctor.server_lacks", server=name, missing=everywhere, link=link)
    else:
        yield "fine", Text("doctor.server_fine", server=name)
    if for_media := missing_for_media(me.guild_permissions.value):
        yield "note", Text("media.doctor_permissions", server=name, missing=for_media, link=link)
    lacking: dict[tuple[str, ...], list[str]] = defaultdict(list)
    for channel in await server.fetch_channels():
        if isinstance(channel, discord.TextChannel | discord.ForumChannel):
            missing = missing_permissions(channel.permissions_for(me).value)
            if only_here := tuple(item for item in missing if item not in everywhere):
                lacking[only_here].append(f"#{one_line(channel.name)}")
    for missing, names in lacking.items():
        shown = (*names[:_NAMED_CHANNELS], *("…" if names[_NAMED_CHANNELS:] else ""))
        yield "note", Text("doctor.channels_lack", server=name, channels=shown, missing=missing)
