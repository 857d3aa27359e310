"""The WebSocket that events come by. NoneBot's own loop retries even a ban, every three seconds."""

import asyncio
import contextlib
import logging
import time
from collections.abc import Callable

import aiohttp
from aiohttp import ClientWebSocketResponse, WSMsgType
from nonebot.adapters.qq import Event, ReadyEvent
from nonebot.adapters.qq.models import (
    Dispatch,
    Heartbeat,
    Hello,
    Identify,
    InvalidSession,
    Payload,
    Reconnect,
    Resume,
)

from bot import backoff, web
from bot.i18n import UserError
from bot.platforms.qq.official import events
from bot.platforms.qq.official.connection import API_ERRORS, Connection, raise_if_lasting, reason_of

log = logging.getLogger(__name__)

_FIRST_PAUSE, _LONGEST_PAUSE = 0.5, 120.0
_HELLO_SECONDS = 30.0
_CLOSING = aiohttp.ClientWSTimeout(ws_close=2)
_STEADY_SECONDS = 60.0  # A session this long was no part of a loop.
_RATE_LIMIT_SECONDS = 60.0  # As Tencent's own SDK waits.
_MISSED_HEARTBEATS = 2.5
_MESSAGES, _INTERACTIONS = 1 << 25, 1 << 26  # Intents.
# Close codes.
_BAD_TOKEN, _RATE_LIMITED = 4004, 4008
_RESUMABLE = (_BAD_TOKEN, _RATE_LIMITED, 4009)
_INTENT_REFUSED = (4013, 4014)
_FINAL = {4914: "official_qq.sandbox_only", 4915: "official_qq.banned"}


class _Closed(ConnectionError):
    """The gateway hung up. Its `code` says whether trying again is any use."""

    def __init__(self, code: int) -> None:
        super().__init__(f"closed with code {code}")
        self.code = code


class Gateway:
    def __init__(
        self,
        connection: Connection,
        buttons: bool,
        on_event: Callable[[Event], None],
        on_no_buttons: Callable[[], None],
    ) -> None:
        self._connection = connection
        self._bot = connection.bot
        self._buttons = buttons
        self._on_event = on_event
        self._on_no_buttons = on_no_buttons
        self.connected = False

    async def serve(self) -> None:
        """Until cancelled, or refused for good."""
        pauses = backoff.pauses(_FIRST_PAUSE, _LONGEST_PAUSE)
        while True:
            started, least_pause = time.monotonic(), 0.0
            try:
                await self._session()
            except (*API_ERRORS, *web.FAULTS) as error:
                raise_if_lasting(error)
                if isinstance(error, _Closed):
                    self._closed(error.code)
                    least_pause = _RATE_LIMIT_SECONDS if error.code == _RATE_LIMITED else 0
                log.warning("Official QQ: not connected, and trying again: %s", reason_of(error))
            if time.monotonic() - started > _STEADY_SECONDS:
                pauses = backoff.pauses(_FIRST_PAUSE, _LONGEST_PAUSE)
            await asyncio.sleep(max(next(pauses), least_pause))

    def _closed(self, code: int) -> None:
        if code in _FINAL:
            raise UserError(_FINAL[code]) from None
        if code in _INTENT_REFUSED:
            if not self._buttons:
                raise UserError("official_qq.needs_intent") from None
            self._buttons = False
            self._on_no_buttons()
        if code == _BAD_TOKEN:
            self._connection.forget_token()
        if code >= 4000 and code not in _RESUMABLE:
            self._bot.reset()

    async def _session(self) -> None:
        url = (await self._bot.shard_url_get()).url
        async with (
            web.session() as session,
            await asyncio.wait_for(
                session.ws_connect(url, timeout=_CLOSING), _HELLO_SECONDS
            ) as socket,
        ):
            hello = await self._receive(socket, _HELLO_SECONDS)
            if not isinstance(hello, Hello):
                raise ValueError("the gateway did not say hello")
            await self._send(socket, await self._greeting())
            interval = hello.data.heartbeat_interval / 1000
            beating = asyncio.create_task(self._beat(socket, interval))
            try:
                await self._listen(socket, max(interval * _MISSED_HEARTBEATS, _HELLO_SECONDS))
            finally:
                self.connected = False
                beating.cancel()

    async def _greeting(self) -> Payload:
        bot = self._bot
        token = (await bot.get_authorization_header())["Authorization"]
        with contextlib.suppress(RuntimeError):  # There is no session to resume.
            session = {"token": token, "session_id": bot.session_id, "seq": bot.sequence}
            return Resume.model_validate({"data": session})
        intents = _MESSAGES | (_INTERACTIONS if self._buttons else 0)
        identity = {"token": token, "intents": intents, "shard": (0, 1), "properties": {}}
        return Identify.model_validate({"data": identity})

    async def _listen(self, socket: ClientWebSocketResponse, patience: float) -> None:
        while not isinstance(payload := await self._receive(socket, patience), Reconnect):
            if isinstance(payload, InvalidSession):
                self._bot.reset()
                # The close code that follows says whether trying again is any use.
                with contextlib.suppress(TimeoutError):
                    await self._receive(socket, 1)
                return
            if isinstance(payload, Dispatch):
                self.connected = True
                self._dispatch(payload)

    def _dispatch(self, payload: Dispatch) -> None:
        try:
            is_ready = payload.type == "READY"
            event = self._connection.payload_to_event(payload) if is_ready else events.read(payload)
        except ValueError:  # Not shown, since it would quote the message.
            log.warning("Official QQ: ignored a malformed event of type %.40r", payload.type)
            return
        if isinstance(event, ReadyEvent):
            self._bot.on_ready(event)
            log.info("Official QQ: connected as %s", event.user.username)
        elif event:
            self._on_event(event)

    async def _beat(self, socket: ClientWebSocketResponse, interval: float) -> None:
        with contextlib.suppress(ConnectionError):
            while True:
                await asyncio.sleep(interval)
                with contextlib.suppress(RuntimeError):  # No event has been numbered yet.
                    await self._send(socket, Heartbeat.model_validate({"data": self._bot.sequence}))

    async def _send(self, socket: ClientWebSocketResponse, payload: Payload) -> None:
        await socket.send_str(self._connection.payload_to_json(payload))

    async def _receive(self, socket: ClientWebSocketResponse, seconds: float) -> Payload | None:
        async with asyncio.timeout(seconds):
            frame = await socket.receive()
        if frame.type not in (WSMsgType.TEXT, WSMsgType.BINARY):
            raise _Closed(frame.data if frame.type is WSMsgType.CLOSE else socket.close_code or 0)
        try:
            return self._connection.data_to_payload(self._bot, frame.data)
        except ValueError:
            log.warning("Official QQ: ignored a frame that is no payload")
            return None
