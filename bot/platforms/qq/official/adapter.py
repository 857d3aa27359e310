"""Groups and private chats on official QQ."""

import contextlib
import dataclasses
import logging
from collections.abc import Awaitable, Callable
from functools import partial

from cachetools import TTLCache
from nonebot.adapters.qq import Event

from bot.chat import Capabilities, Incoming, Outgoing, Place, Platform, Progress
from bot.commands import parser
from bot.commands.dispatcher import Caller, Dispatcher, Response
from bot.i18n import Language, Text, UserError
from bot.platforms.qq import BUBBLE_WAIT_SECONDS
from bot.platforms.qq.official import inbound, markup
from bot.platforms.qq.official.answers import Answers
from bot.platforms.qq.official.connection import API_ERRORS, Connection, Indexed
from bot.platforms.qq.official.events import Heard, Press
from bot.platforms.qq.official.gateway import Gateway
from bot.platforms.qq.official.letters import Letters
from bot.platforms.qq.official.outbound import Sender
from bot.platforms.qq.official.windows import Window, Windows
from bot.platforms.qq.queues import ChatQueues
from bot.settings.official_qq import OfficialQQSettings
from bot.text.clean import one_line

log = logging.getLogger(__name__)

_FILE_WAIT_SECONDS = 300


class OfficialQQPlatform(Platform):
    name = inbound.PLATFORM

    def __init__(self, settings: OfficialQQSettings, secret: str, dispatcher: Dispatcher) -> None:
        self.capabilities = Capabilities(
            actions=settings.keyboards,
            groups=True,
            bubble_wait=BUBBLE_WAIT_SECONDS,
            pictures=True,
            recordings=True,
        )
        self._dispatcher = dispatcher
        self._connection = connection = Connection(settings, secret)
        self._gateway = Gateway(connection, settings.keyboards, self._on_event, self._drop_buttons)
        self._sender = Sender(connection.bot, settings, self._drop_buttons)
        self._windows = Windows(settings)
        self._members = inbound.Members(connection.bot)
        self._queues = ChatQueues(dispatcher.host)
        self._letters = Letters(dispatcher.host, self._windows, self._sender)
        self._answers = Answers(dispatcher.host, self._windows, self._sender)
        self._wanting_file: TTLCache[tuple[str, str], Incoming] = TTLCache(4096, _FILE_WAIT_SECONDS)

    @property
    def connected(self) -> bool:
        return self._gateway.connected

    async def serve(self) -> None:
        """Until cancelled."""
        try:
            await self._gateway.serve()
        finally:
            self._queues.close()
            await self._connection.aclose()

    async def deliver(self, message: Outgoing, progress: Progress) -> None:
        await self._letters.deliver(message, progress)

    async def is_member(self, place: Place, person_id: str) -> bool:
        return await self._members.is_member(place, person_id.rpartition(":")[2])

    def spelled(self, notice: str, language: Language) -> str:
        return parser.as_typed(notice, language)

    def _drop_buttons(self) -> None:
        log.warning("Official QQ: this bot may not use buttons, so it offers text commands")
        self._sender.keyboards = False
        self.capabilities = dataclasses.replace(self.capabilities, actions=False)

    def _on_event(self, event: Event) -> None:
        job: Callable[[Place, Window], Awaitable[None]]
        if isinstance(event, Heard):
            place, job = inbound.place_of(event), partial(self._hear, event)
            is_ours = event.author.id == self._connection.bot.self_info.id
            window = None if is_ours else self._windows.open(place, "msg_id", event.id)
        elif isinstance(event, Press):
            place, job = inbound.place_of(event), partial(self._press, event)
            window = self._windows.open(place, "event_id", event.event_id or event.id)
            self._queues.start(place, partial(self._acknowledge, event))
        else:
            return
        if window and not self._queues.add(place, event, partial(self._handle, place, window, job)):
            self._windows.release(place, window)  # It lets the bot say that it is busy.

    async def _handle(
        self, place: Place, window: Window, job: Callable[[Place, Window], Awaitable[None]]
    ) -> None:
        try:
            await job(place, window)
        finally:
            self._windows.release(place, window)
        self._queues.start(place, partial(self._answers.catch_up, place))

    async def _hear(self, event: Heard, place: Place, window: Window) -> None:
        indexes = self._connection.indexes
        message = inbound.incoming(self._connection.bot, event, indexes)
        if index := event.message_scene.value("msg_idx"):
            indexes[index] = Indexed(event.id, is_ours=False)
        self._members.note(message)
        # A file is mostly a message of its own, which follows the command that asked for it.
        key = place.channel, message.author.id
        if message.upload and (command := self._wanting_file.pop(key, None)):
            message = dataclasses.replace(command, id=message.id, upload=message.upload)
        elif not parser.is_command(message.typed) and self._dispatcher.host.may_be_playing(place):
            message = await inbound.with_text_file(message)

        async def respond(response: Response) -> None:
            if response.wants_file:
                self._wanting_file[key] = message
            await self._answers.give(place, window, message.author, response)

        await self._dispatcher.receive(message, respond, partial(self._queues.start, place))

    async def _acknowledge(self, event: Press) -> None:
        with contextlib.suppress(*API_ERRORS, UserError):  # It only stops the button's spinner.
            await self._connection.bot.put_interaction(interaction_id=event.id, code=0)

    async def _press(self, event: Press, place: Place, window: Window) -> None:
        command = event.data.resolved.button_data
        person, role_known = await self._members.find(place, event.get_user_id())

        async def respond(response: Response) -> None:
            if not role_known:
                typed = one_line(markup.typed(command))
                hint = Text("official_qq.role_unknown", command=typed).render(response.language)
                response = dataclasses.replace(response, text=f"{response.text}\n{hint}")
            await self._answers.give(place, window, person, response)

        await self._dispatcher.press(Caller(place, person), command, respond)
