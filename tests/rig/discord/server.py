"""The listening server, its guild, and the switches that make it misbehave."""

import asyncio
from collections.abc import Sequence
from typing import Self

from aiohttp import web

from ..patience import PATIENCE
from . import wire
from .application_routes import ApplicationRoutes
from .channel_routes import ChannelRoutes
from .commands import Commands
from .gateway import Intent
from .guild import Channel, Permission, User, snowflake
from .interactions import Interaction
from .messages import Message, Webhook
from .rest import PREFIX, Fault, Rest
from .webhook_routes import WebhookRoutes
from .world import World


class Server:
    """``timeout`` bounds every wait; ``settle`` is the silence that ends an interaction."""

    def __init__(
        self,
        port: int = 0,
        *,
        token: str = "rig-token",
        timeout: float = PATIENCE,
        settle: float = 0.1,
    ) -> None:
        self.port = port
        self.token = token
        self.timeout = timeout
        self.settle = settle
        self._world = world = World(token)
        self._commands = Commands(world)
        self._interactions: dict[str, Interaction] = {}
        routes = ApplicationRoutes(world, self._commands, self._interactions).table()
        routes |= ChannelRoutes(world).table() | WebhookRoutes(world).table()
        self._rest = Rest(routes, token, world.violations)
        self.violations = world.violations
        self.calls = self._rest.calls
        self.guild = world.guild
        self.bot = self.guild.bot
        self.owner = self.guild.owner
        self.moderator = self.guild.moderator
        self.players = [self.add_player(name) for name in ("alice", "bob", "carol", "dave")]
        self.channels = [self.add_channel(name) for name in ("general", "tavern")]
        self.threads = [self.add_thread(self.channels[0], "side-quest")]
        app = web.Application(client_max_size=128 * 2**20)
        app.router.add_get("/gateway{slash:/?}", world.gateway.accept)
        app.router.add_get(r"/attachments/{id:\d+}/{name}", self._download)
        app.router.add_route("*", "/{path:.*}", self._rest.handle)
        self._runner = web.AppRunner(app, access_log=None, shutdown_timeout=1)

    @property
    def api_base(self) -> str:
        return f"{self._world.wire.origin}{PREFIX}"

    @property
    def gateway_url(self) -> str:
        return self._world.gateway.url

    @property
    def connected(self) -> bool:
        return self._world.gateway.connected

    @property
    def shards(self) -> set[int]:
        """Those that are connected."""
        return self._world.gateway.shards

    async def __aenter__(self) -> Self:
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", self.port, backlog=1024).start()
        self.port = self._runner.addresses[0][1]
        self._world.wire.origin = f"http://127.0.0.1:{self.port}"
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._world.gateway.drop(1001)
        await self._runner.cleanup()

    async def ready(self, timeout: float = PATIENCE) -> None:
        """Wait for a live, identified bot with commands. As on Discord, they outlast a restart."""
        try:
            async with asyncio.timeout(timeout):
                while not (self._commands.available() and await self._world.gateway.caught_up()):
                    await asyncio.sleep(0.01)
        except TimeoutError:
            state = f"connected={self.connected}, commands={len(self._commands.available())}"
            raise TimeoutError(f"the bot is not ready: {state}, {self.violations}") from None

    def add_player(self, name: str, *, locale: str = "en-US") -> User:
        user = self.guild.join(User(name, locale=locale))
        self._world.emit("GUILD_MEMBER_ADD", Intent.MEMBERS, **wire.member(user))
        return user

    def add_channel(self, name: str) -> Channel:
        return self._world.add_channel(Channel(name))

    def add_forum(self, name: str, tags: Sequence[str] = ()) -> Channel:
        """Its posts are threads. If it has tags, each post needs one."""
        tagged = {snowflake(): tag for tag in tags}
        return self._world.add_channel(Channel(name, forum=True, tags=tagged))

    def open_dm(self, user: User) -> Channel:
        return self._world.dm(user)

    def redeliver(self, message: Message) -> None:
        """Send its creation event again."""
        self._world.announce("MESSAGE_CREATE", message)

    def add_thread(self, parent: Channel, name: str, tags: Sequence[str] = ()) -> Channel:
        applied = {key: tag for key, tag in parent.tags.items() if tag in tags}
        return self._world.add_channel(Channel(name, parent, tags=applied))

    def add_webhook(self, channel: Channel, name: str) -> Webhook:
        """Another application's: listed without its token, and counted towards the 15."""
        return self._world.add_webhook(Webhook(name, channel.parent or channel, snowflake()))

    def webhooks(self, channel: Channel) -> list[Webhook]:
        return self._world.webhooks_in(channel.parent or channel)

    def delete_webhook(self, webhook: Webhook) -> None:
        """Its next use gets 404."""
        self._world.remove_webhook(webhook)

    def deny(self, permission: Permission = Permission.MANAGE_WEBHOOKS) -> None:
        """Take a permission from the bot's role: 403. Webhooks it already holds still work."""
        role = self.guild.bot_role
        role.permissions = int(role.permissions) & ~int(permission)
        self._world.emit("GUILD_ROLE_UPDATE", Intent.GUILDS, role=wire.role(role))

    def rate_limit(self, pattern: str = "", *, times: int = 1, retry_after: float = 0.1) -> None:
        """Answer 429 to the next requests whose "METHOD /path" contains the regex."""
        self._rest.faults.append(Fault(pattern, times, 429, retry_after))

    def fail(self, pattern: str, status: int, *, times: int = 1, but_do_it: bool = False) -> None:
        """As ``rate_limit``, with a server's error."""
        self._rest.faults.append(Fault(pattern, times, status, takes_effect=but_do_it))

    def delay_answers(self, seconds: float) -> None:
        """A request takes effect at once, and its sender learns of it this much later."""
        self._rest.latency = seconds

    def archive(self, thread: Channel) -> None:
        """Edits there fail until a new message unarchives it."""
        self._world.archive(thread, True)

    def expire_interactions(self) -> None:
        """As if 15 minutes had passed for every interaction token so far."""
        for interaction in self._interactions.values():
            interaction.expires = float("-inf")

    def hold_guild(self) -> None:
        """A bot that signs in does not get the guild until ``send_guild``."""
        self._world.gateway.guild_is_late = True

    def send_guild(self) -> None:
        self._world.gateway.send_guild()

    async def drop_gateway(self) -> None:
        """Close the connection. A bot that resumes is sent what it missed."""
        await self._world.gateway.drop(4000)

    async def _download(self, http: web.Request) -> web.Response:
        file = self._world.files.get(int(http.match_info["id"]))
        if file is None:
            raise web.HTTPNotFound
        return web.Response(body=file.data)
