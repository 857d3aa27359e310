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
from bot.platforms.qq.inbound import ask
from bot.platforms.qq.segments import segments_of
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
        self._accounts: dict[str, Bot] = {}  # Those that are connected and signed in to QQ.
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

    async def is_online(self, bot: Bot) -> bool:
        """Tells whether the account has stayed online, which a failed send puts in doubt."""
        if self._accounts.get(bot.self_id) is bot:
            status = await ask(bot, "get_status")
            if status.get("online") is False and self._accounts.get(bot.self_id) is bot:
                self._note_signed_out(bot.self_id)
        return self._accounts.get(bot.self_id) is bot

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
        sender: Any = SimpleNamespace(send=websocket.send_str)  # All that the adapter asks of it.
        self.connections[account] = sender
        self._add(account)
        log.info("QQ: account %s connected", account)
        try:
            async for frame in websocket:
                if frame.type in (WSMsgType.TEXT, WSMsgType.BINARY):
                    self._receive(account, frame.data, self.connections.get(account) is sender)
        finally:
            if self.connections.get(account) is sender:
                del self.connections[account]
                self._drop(account)
                log.info("QQ: account %s disconnected", account)
        return websocket

    def _add(self, account: str) -> None:
        """It is a new `Bot` each time, so that a send can tell that the account has been away."""
        self._accounts[account] = Bot(self, account)
        self._any_connected.set()

    def _drop(self, account: str) -> None:
        self._accounts.pop(account, None)
        if not self._accounts:
            self._any_connected.clear()

    def _note_signed_out(self, account: str) -> None:
        self._drop(account)
        log.error(
            "QQ: account %s has been signed out. Sign in again in its client, such as NapCat's"
            " web page. Replies wait until then.",
            account,
        )

    def _follow_status(self, account: str, data: dict[str, Any]) -> None:
        """A client keeps its socket when QQ signs its account out."""
        online = None
        if data.get("notice_type") == "bot_offline":
            online = False
        elif data.get("meta_event_type") == "heartbeat":
            online = (data.get("status") or {}).get("online")
        elif data.get("post_type") == "message":  # Heartbeats can be turned off.
            online = True
        if online is False and account in self._accounts:
            self._note_signed_out(account)
        elif online and account not in self._accounts:
            self._add(account)
            log.info("QQ: account %s is signed in again", account)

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

    def _receive(self, account: str, frame: str | bytes, is_current: bool) -> None:
        try:
            data = json.loads(frame)
        except ValueError:
            log.warning("QQ: ignored a frame that is not JSON")
            return
        try:
            if is_current:
                self._follow_status(account, data)
            if event := self._event_of(data):
                self._on_event(self._accounts.get(account) or Bot(self, account), event)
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
