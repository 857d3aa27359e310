"""The connection to Discord."""

import asyncio
import contextlib
import dataclasses
import logging
import sys
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from typing import Any

import discord
import yarl

from bot import backoff, web
from bot.api import StorageError
from bot.chat import (
    Capabilities,
    Incoming,
    Outgoing,
    Person,
    Place,
    Platform,
    Priority,
    Progress,
    Undeliverable,
    Unreachable,
)
from bot.commands.dispatcher import Dispatcher, Response
from bot.i18n import UserError
from bot.platforms.discord import content, in_flight, inbound, interactions, slash
from bot.platforms.discord.checkup import FAULTS, may_read_messages, prepare_library
from bot.platforms.discord.invite import invite_link
from bot.platforms.discord.outbound import NO_PINGS, Sender, mark, may_pass
from bot.settings.operation import DiscordSettings
from bot.text.clean import one_line

log = logging.getLogger(__name__)

_LONGEST_PAUSE = 120.0
_BAD_TOKEN, _BAD_SHARDS = 4004, (4010, 4011)  # The gateway's close codes.
_VERDICTS = {"✅": True, "❌": False}
_TYPING_SECONDS = 8.0  # The indicator lasts ten.
_NO_BUGS = (*FAULTS, StorageError, Undeliverable, Unreachable)


class DiscordPlatform(Platform):
    name = inbound.PLATFORM
    capabilities = Capabilities(
        draft_interval=1.2,
        actions=True,
        forms=True,
        edits=True,
        reactions=True,
        pings=True,
        spoilers=True,
        looks_up_people=True,
        pictures=True,
        recordings=True,
    )

    def __init__(self, settings: DiscordSettings, token: str, dispatcher: Dispatcher) -> None:
        prepare_library(settings)
        hold = settings.proxy_hold_seconds
        self.capabilities = dataclasses.replace(self.capabilities, proxy_hold=hold)
        self._settings = settings
        self._token = token
        self._dispatcher = dispatcher
        self._ready = asyncio.Event()
        self._client = _Client(dispatcher, settings, self._ready)

    @property
    def connected(self) -> bool:
        shards = self._client.shards.values()
        return self._ready.is_set() and not any(shard.is_closed() for shard in shards)

    async def serve(self) -> None:
        """Until cancelled. It waits for a network that is down, and gives up on a refusal."""
        for pause in backoff.pauses(1, _LONGEST_PAUSE):
            try:
                await self._connect()
                break
            except FAULTS as error:
                reason = one_line(str(error) or type(error).__name__)
                if isinstance(error, discord.HTTPException) and not may_pass(error):
                    raise UserError("setup.discord_unreachable", reason=reason) from None
                log.warning("Discord is out of reach; trying again in %.0f s: %s", pause, reason)
            self._ready.clear()
            await asyncio.sleep(pause)
            self._client = _Client(self._dispatcher, self._settings, self._ready)

    async def _connect(self) -> None:
        bad_token = UserError("setup.discord_bad_token", name=self._settings.token_env)
        try:
            async with self._client:
                await self._client.start(self._token)
        except discord.LoginFailure:
            raise bad_token from None
        except discord.PrivilegedIntentsRequired:
            raise UserError("setup.discord_needs_intent") from None
        except discord.ConnectionClosed as error:
            if error.code in _BAD_SHARDS:
                raise UserError("setup.discord_needs_shards") from None
            other = UserError("setup.discord_unreachable", reason=error)
            raise bad_token if error.code == _BAD_TOKEN else other from None

    async def deliver(self, message: Outgoing, progress: Progress) -> None:
        await self._ready.wait()
        await self._client.sender.deliver(message, progress)

    def mark(self, message: Outgoing) -> str | None:
        return mark(message)

    async def private_place(self, place: Place, person_id: str) -> Place:
        await self._ready.wait()
        return await self._client.sender.open_dm(int(person_id.removeprefix("discord:")))

    async def is_member(self, place: Place, person_id: str) -> bool:
        channel = self._client.get_channel(inbound.channel_id(place))
        if isinstance(channel, discord.abc.GuildChannel | discord.Thread):
            with contextlib.suppress(*FAULTS):
                member = await channel.guild.fetch_member(int(person_id.removeprefix("discord:")))
                return channel.permissions_for(member).view_channel
        return False

    async def look_up(self, places: Sequence[Place], person_id: str) -> dict[str, Person]:
        if not self._ready.is_set():
            raise Unreachable("Discord is not connected")
        if not (guild := self._guild(places[0])):
            return {}
        try:
            member = await guild.fetch_member(int(person_id.removeprefix("discord:")))
        except discord.NotFound:
            return {}
        except FAULTS as error:
            raise Unreachable(type(error).__name__) from None
        return {
            place.channel: inbound.person_in(channel, member)
            for place in places
            if (channel := guild.get_channel_or_thread(inbound.channel_id(place)))
            and inbound.may_read(channel, member)
        }

    def server_name(self, place: Place) -> str:
        guild = self._guild(place)
        return (guild and guild.name) or ""

    def _guild(self, place: Place) -> discord.Guild | None:
        if place.private:
            return None
        return self._client.get_guild(int(place.server.removeprefix("discord:")))

    def link(self, place: Place, message_id: str) -> str:
        guild = "@me" if place.private else place.server.removeprefix("discord:")
        return f"https://discord.com/channels/{guild}/{inbound.channel_id(place)}/{message_id}"

    def sibling(self, place: Place, channel_id: str) -> Place | None:
        server = None if place.private else int(place.server.removeprefix("discord:"))
        if server and not inbound.has_arrived(self._client.get_guild(server)):
            return inbound.place_of(int(channel_id), server)  # A delivery checks it.
        channel = self._client.get_channel(int(channel_id))
        if not isinstance(channel, discord.TextChannel | discord.Thread):
            return None
        found = inbound.place_of(channel.id, channel.guild.id, channel.name)
        return found if found.server == place.server else None

    async def drop_actions(self, place: Place, part_id: str) -> None:
        with contextlib.suppress(*FAULTS):
            await self._client.sender.drop_actions(place, part_id)

    async def open_thread(self, place: Place, title: str) -> Place | None:
        channel = self._client.get_channel(inbound.channel_id(place))
        home = channel.parent if isinstance(channel, discord.Thread) else channel
        if not isinstance(home, discord.TextChannel | discord.ForumChannel):
            return None
        with contextlib.suppress(*FAULTS):
            if isinstance(home, discord.ForumChannel):
                tags = _tags_for_fork(home, channel)
                thread, _ = await home.create_thread(name=title, content="🌿", applied_tags=tags)
            else:
                thread = await home.create_thread(
                    name=title, type=discord.ChannelType.public_thread
                )
            return inbound.place_of(thread.id, home.guild.id, title)
        return None

    @contextlib.asynccontextmanager
    async def typing(self, place: Place) -> AsyncIterator[None]:
        task = asyncio.create_task(self._keep_typing(inbound.channel_id(place)))
        try:
            yield
        finally:
            task.cancel()

    async def _keep_typing(self, channel_id: int) -> None:
        await self._ready.wait()
        with contextlib.suppress(*FAULTS):
            while True:
                await self._client.get_partial_messageable(channel_id).typing()
                await asyncio.sleep(_TYPING_SECONDS)


def _tags_for_fork(forum: discord.ForumChannel, post: object) -> list[discord.ForumTag]:
    """Gives the post's own, as far as anyone may apply them. A forum may insist on one."""
    free = [tag for tag in forum.available_tags if not tag.moderated]
    own = [tag for tag in free if tag in getattr(post, "applied_tags", ())]
    return own or (free[:1] if forum.flags.require_tag else [])


class _Client(discord.AutoShardedClient):
    def __init__(
        self, dispatcher: Dispatcher, settings: DiscordSettings, ready: asyncio.Event
    ) -> None:
        super().__init__(
            intents=discord.Intents(
                guilds=True, messages=True, reactions=True, message_content=True
            ),
            allowed_mentions=NO_PINGS,
            connector=web.Connector(),
            http_trace=in_flight.without_blind_retries(self),
            max_messages=None,
            guild_ready_timeout=0.5,
        )
        if settings.shard_count:
            self.shard_count, self.shard_ids = settings.shard_count, list(settings.shards) or None
        self._dispatcher = dispatcher
        self._gateway_url = settings.gateway_url
        self.sender = Sender(self)
        self.connected = ready

    async def setup_hook(self) -> None:
        assert self.application and self.application_id
        # Before the gateway says so: Discord allows only so many sign-ins there in a day.
        if not may_read_messages(self.application):
            raise discord.PrivilegedIntentsRequired(None)
        if self._gateway_url:
            # Once it knows the shard count, discord.py dials the default instead of asking.
            discord.gateway.DiscordWebSocket.DEFAULT_GATEWAY = yarl.URL(self._gateway_url)
            self.shard_count = self.shard_count or (await self.http.get_bot_gateway())[0]
        definitions: list[Any] = [slash.definition(self._dispatcher.commands)]
        await self.http.bulk_upsert_global_commands(self.application_id, definitions)
        log.info(
            "Discord: signed in as %s. Invite: %s", self.user, invite_link(self.application_id)
        )

    async def on_guild_available(self, _: discord.Guild) -> None:
        self.connected.set()

    async def on_ready(self) -> None:
        self.connected.set()

    async def on_message(self, message: discord.Message) -> None:
        if message.is_system() or inbound.is_ours(message, self):
            return
        await self._read(message, self._dispatcher.receive_talk)

    async def on_raw_message_edit(self, event: discord.RawMessageUpdateEvent) -> None:
        message = event.message
        is_result = inbound.is_late_result(message)

        async def take(edited: Incoming) -> None:
            if is_result:
                await self._dispatcher.host.hear(edited)
            await self._dispatcher.host.revise(edited.place, edited.id, edited.text)

        if (message.edited_at or is_result) and not inbound.is_ours(message, self):
            await self._read(message, take)

    async def _read(
        self, message: discord.Message, take: Callable[[Incoming], Awaitable[None]]
    ) -> None:
        """A message keeps its place in the channel's queue while its text files are fetched."""
        heard, host = inbound.incoming(message, self), self._dispatcher.host

        async def take_with_files() -> None:
            await take(await content.with_text_files(heard, message))

        if content.text_files(message) and host.may_be_playing(heard.place):
            host.enqueue(heard.place, take_with_files, Priority.TALK)
        else:
            await take(heard)

    async def on_raw_message_delete(self, event: discord.RawMessageDeleteEvent) -> None:
        place = inbound.place_of(event.channel_id, event.guild_id)
        await self._dispatcher.host.revise(place, str(event.message_id), "")

    async def on_raw_bulk_message_delete(self, event: discord.RawBulkMessageDeleteEvent) -> None:
        place = inbound.place_of(event.channel_id, event.guild_id)
        for message_id in event.message_ids:
            await self._dispatcher.host.revise(place, str(message_id), "")

    async def on_raw_reaction_add(self, event: discord.RawReactionActionEvent) -> None:
        accept = _VERDICTS.get(str(event.emoji).rstrip("\ufe0f"))
        place = inbound.place_of(event.channel_id, event.guild_id)
        if accept is None or not (
            card := await self._dispatcher.card(place, str(event.message_id))
        ):
            return

        async def respond(response: Response) -> None:
            await self.sender.deliver(Outgoing(place, response.text), Progress())

        channel = self.get_channel(event.channel_id) or await self.fetch_channel(event.channel_id)
        user = event.member or await self.fetch_user(event.user_id)
        await self._dispatcher.react(card, inbound.person_in(channel, user), accept, respond)

    async def on_interaction(self, interaction: discord.Interaction) -> None:
        await interactions.handle(interaction, self._dispatcher)

    async def on_error(self, event: str, /, *arguments: Any, **keywords: Any) -> None:
        """Only a bug is worth a traceback."""
        if isinstance(error := sys.exception(), _NO_BUGS):
            log.warning("Discord: %s could not be answered: %s", event, one_line(str(error)))
        else:
            await super().on_error(event, *arguments, **keywords)
