"""QQ groups and private chats."""

import dataclasses
import logging
from collections.abc import Sequence
from functools import partial

from cachetools import LRUCache
from nonebot.adapters.onebot.v11 import (
    Bot,
    Event,
    FriendRecallNoticeEvent,
    GroupRecallNoticeEvent,
    MessageEvent,
    NoticeEvent,
    PokeNotifyEvent,
)

from bot.chat import (
    Capabilities,
    Incoming,
    Outgoing,
    Person,
    Place,
    Platform,
    Progress,
    Undeliverable,
    Unreachable,
)
from bot.chat import Event as Job
from bot.commands import parser
from bot.commands.command import Visibility
from bot.commands.dispatcher import Dispatcher, Response
from bot.i18n import Language, Text
from bot.platforms.qq import BUBBLE_WAIT_SECONDS, faces, inbound, markdown
from bot.platforms.qq.connection import Connections
from bot.platforms.qq.files import FileDesk
from bot.platforms.qq.lateness import Lateness
from bot.platforms.qq.outbound import Sender
from bot.platforms.qq.queues import ChatQueues
from bot.settings.operation import OneBotSettings

log = logging.getLogger(__name__)


class QQPlatform(Platform):
    name = inbound.PLATFORM
    capabilities = Capabilities(
        reactions=True,
        file_mib=20,
        groups=True,
        pings=True,
        bubble_wait=BUBBLE_WAIT_SECONDS,
        looks_up_people=True,
        pictures=True,
        recordings=True,
        faces=tuple(faces.IDS),
    )

    def __init__(self, settings: OneBotSettings, token: str, dispatcher: Dispatcher) -> None:
        self._settings = settings
        self._dispatcher = dispatcher
        self._connections = Connections(token, self._on_event)
        self._sender = Sender(self._connections, settings.send_gap_seconds)
        self._files = FileDesk()
        self._queues = ChatQueues(dispatcher.host)
        self._serving_account: LRUCache[str, str] = LRUCache(4096)
        self._lateness = Lateness()

    @property
    def connected(self) -> bool:
        return bool(self._connections.accounts)

    async def serve(self) -> None:
        """Until cancelled."""
        try:
            await self._connections.serve(self._settings)
        finally:
            self._queues.close()

    async def deliver(self, message: Outgoing, progress: Progress) -> None:
        await self._sender.deliver(message, progress)

    async def private_place(self, place: Place, person_id: str) -> Place:
        return inbound.private_place(int(person_id.removeprefix("qq:")), place.account)

    async def is_member(self, place: Place, person_id: str) -> bool:
        bot, user = await self._connections.bot(place.account), int(person_id.removeprefix("qq:"))
        return await inbound.is_member(bot, inbound.number_of(place), user)

    async def moderates(self, place: Place, person_id: str) -> bool:
        bot, user = await self._connections.bot(place.account), int(person_id.removeprefix("qq:"))
        return await inbound.is_moderator(bot, inbound.number_of(place), user)

    async def look_up(self, places: Sequence[Place], person_id: str) -> dict[str, Person]:
        if not self.connected:
            raise Unreachable("no client is connected")
        return {
            place.channel: Person(person_id, "", await self.moderates(place, person_id))
            for place in places
        }

    def spelled(self, notice: str, language: Language) -> str:
        return parser.as_typed(notice, language)

    def _on_event(self, bot: Bot, event: Event) -> None:
        job: Job
        if isinstance(event, MessageEvent):
            place, user = inbound.place_of(event), event.user_id
            job = partial(self._hear, bot, event, self._lateness.is_missed(event.time))
        elif isinstance(event, PokeNotifyEvent) and inbound.pokes_us(event):
            if self._lateness.is_missed(event.time):
                return
            place, user = inbound.place_of(event), event.user_id
            job = partial(self._poke, bot, event)
        elif isinstance(event, NoticeEvent) and (reaction := inbound.reaction(event)):
            place, user, job = reaction.place, reaction.user_id, partial(self._react, bot, reaction)
        elif isinstance(event, GroupRecallNoticeEvent | FriendRecallNoticeEvent):
            place, user = inbound.place_of(event), event.user_id
            job = partial(self._dispatcher.host.revise, place, str(event.message_id), "")
        else:
            return
        is_ours = self._connections.is_connected(str(user))
        if not is_ours and (place.private or self._serves(bot, place)):
            self._queues.add(place, event, job)

    def _serves(self, bot: Bot, place: Place) -> bool:
        """Two of our accounts in one group both hear it, and only one may answer."""
        if not self._connections.is_connected(self._serving_account.get(place.channel, "")):
            self._serving_account[place.channel] = bot.self_id
        return self._serving_account[place.channel] == bot.self_id

    async def _hear(self, bot: Bot, event: MessageEvent, is_missed: bool) -> None:
        playing = self._dispatcher.host.may_be_playing(inbound.place_of(event))
        heard = await inbound.incoming(bot, event, playing)
        if is_missed:
            message: Incoming | None = dataclasses.replace(heard, missed=True)
        else:
            message = await self._files.pair(bot, event, heard, playing)
        if message is None:
            return

        async def respond(response: Response) -> None:
            if response.wants_file:
                self._files.await_file(message)
            await self._respond(message.place, event.user_id, response)

        await self._dispatcher.receive(message, respond, partial(self._queues.start, message.place))

    async def _poke(self, bot: Bot, event: PokeNotifyEvent) -> None:
        place = inbound.place_of(event)
        if place.private or self._dispatcher.host.may_be_playing(place):
            await self._dispatcher.receive(
                await inbound.poke(bot, event), partial(self._respond, place, event.user_id)
            )

    async def _react(self, bot: Bot, reaction: inbound.Reaction) -> None:
        if card := await self._dispatcher.card(reaction.place, reaction.message_id):
            person = await inbound.member(bot, reaction.place, reaction.user_id)
            respond = partial(self._respond, reaction.place, reaction.user_id)
            await self._dispatcher.react(card, person, reaction.accept, respond)

    async def _respond(self, place: Place, user_id: int, response: Response) -> None:
        text = await markdown.text_of_answer(response)
        if response.visibility is Visibility.SECRET and not place.private:
            private = inbound.private_place(user_id, place.account)
            try:
                if response.file:
                    await self._sender.upload(private, response.file)
                await self.deliver(Outgoing(private, text, about=place), Progress())
                text = Text("command.sent_privately").render(response.language)
            except Undeliverable:
                text = Text("command.cannot_send_privately").render(response.language)
        elif response.file:
            try:
                await self._sender.upload(place, response.file)
            except Undeliverable as error:
                log.warning("%s: a file could not be sent: %s", place.channel, error)
                text += Text("transfer_out.upload_failed").render(response.language)
        await self.deliver(Outgoing(place, text), Progress())
