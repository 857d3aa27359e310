"""The OneBot v11 reverse WebSocket. NoneBot's process-wide state stays in this module."""

import asyncio
import contextlib
import hmac
import json
import logging
import socket
from collections.abc import Callable
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import nonebot
from aiohttp import WSMsgType, web
from nonebot.adapters.onebot.v11 import Adapter, Bot, Event, GroupMessageEvent, MessageEvent

from bot.i18n import UserError
from bot.platforms.qq.inbound import segments_of
from bot.settings.operation import ONEBOT_PATH, OneBotSettings

log = logging.getLogger(__name__)

_PATHS = (ONEBOT_PATH, f"{ONEBOT_PATH}/", "/onebot/v11/")
_LARGEST_FRAME = 16 * 2**20  # A client may hand over a file inside an answer.
_PING_SECONDS = 30.0


def listen(settings: OneBotSettings) -> socket.socket:
    host, port = settings.host, settings.port
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, port), family=family)
    except OSError as error:
        reason = str(error.strerror).partition(" (")[0]  # The rest repeats the address.
        raise UserError("setup.cannot_listen", host=host, port=port, reason=reason) from None


class Connections(Adapter):
    """Hands events straight to a callback, and opens no HTTP route: no token would guard one.

    It serves the socket itself, which spares the start and the memory of a second web stack.
    """

    def __init__(self, token: str, on_event: Callable[[Bot, Event], None]) -> None:
        nonebot.logger.remove()  # It would log every message's text.
        # NoneBot reads the current folder's .env, which is ours and may not be UTF-8.
        with contextlib.chdir(Path(__file__).parent):
            nonebot.init(driver="~none")
            super().__init__(nonebot.get_driver())
        self._token = token
        self._on_event = on_event
        self._accounts: dict[str, Bot] = {}
        self._welcome: tuple[str, ...] = ()
        self._any_connected = asyncio.Event()

    @property
    def accounts(self) -> list[str]:
        return list(self._accounts)

    def is_connected(self, account: str) -> bool:
        return account in self._accounts

    async def bot(self, account: str) -> Bot:
        """That account or, if it is away, another. Waits while there is none."""
        while not self._accounts:
            await self._any_connected.wait()
        return self._accounts.get(account) or next(iter(self._accounts.values()))

    async def serve(self, settings: OneBotSettings) -> None:
        """Until cancelled."""
        listener, self._welcome = listen(settings), settings.accounts
        application = web.Application()
        application.add_routes(web.get(path, self._converse) for path in _PATHS)
        runner = web.AppRunner(application, access_log=None, shutdown_timeout=0.1)
        await runner.setup()
        try:
            await web.SockSite(runner, listener).start()
            log.info("QQ: waiting for a client at %s", settings.address)
            await asyncio.Event().wait()
        finally:
            await runner.cleanup()

    def _setup(self) -> None:
        """In place of the adapter's own routes."""

    async def _converse(self, request: web.Request) -> web.WebSocketResponse:
        account = self._admit(request)
        websocket = web.WebSocketResponse(
            heartbeat=_PING_SECONDS, max_msg_size=_LARGEST_FRAME, compress=False
        )
        await websocket.prepare(request)
        # A client that reconnects replaces its old socket, which may not have noticed yet.
        bot = self._accounts[account] = Bot(self, account)
        sender: Any = SimpleNamespace(send=websocket.send_str)  # All that the adapter asks of it.
        self.connections[account] = sender
        self._any_connected.set()
        log.info("QQ: account %s connected", account)
        try:
            async for frame in websocket:
                if frame.type in (WSMsgType.TEXT, WSMsgType.BINARY):
                    self._receive(bot, frame.data)
        finally:
            if self.connections.get(account) is sender:
                del self.connections[account], self._accounts[account]
                log.info("QQ: account %s disconnected", account)
            if not self._accounts:
                self._any_connected.clear()
        return websocket

    def _admit(self, request: web.Request) -> str:
        account = request.headers.get("x-self-id", "")
        offered = request.headers.get("authorization", "").partition(" ")[2]
        is_ours = hmac.compare_digest(offered.encode(errors="replace"), self._token.encode())
        if not (account.isdecimal() and is_ours):
            log.warning("QQ: refused a client without the right token, or without X-Self-ID")
            raise web.HTTPForbidden
        if self._welcome and account not in self._welcome:
            log.warning("QQ: refused account %s, which is not in onebot.accounts", account)
            raise web.HTTPForbidden
        return account

    def _receive(self, bot: Bot, frame: str | bytes) -> None:
        try:
            data = json.loads(frame)
        except ValueError:
            log.warning("QQ: ignored a frame that is not JSON")
            return
        try:
            if event := self._event_of(data):
                self._on_event(bot, event)
        except (AttributeError, LookupError, TypeError, ValueError):  # It must not cost the socket.
            log.warning("QQ: ignored a malformed event")

    def _event_of(self, data: Any) -> Event | None:
        """NoneBot builds a validator anew for a message and each segment, doubling its cost."""
        if not (isinstance(data, dict) and data.get("post_type") == "message"):
            return self.json_to_event(data)
        kind = GroupMessageEvent if data.get("message_type") == "group" else MessageEvent
        event = kind.model_validate(data | {"message": ""})
        event.message = segments_of(data["message"])
        return event
