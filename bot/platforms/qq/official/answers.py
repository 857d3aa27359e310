"""Answers to commands. They cannot wait for a window as the story does, with the chat held up."""

import logging
from collections import deque
from collections.abc import Iterable
from dataclasses import replace

from cachetools import TTLCache

from bot.caching import flat_size
from bot.chat import Host, Person, Place, Undeliverable, Unreachable
from bot.commands.command import Visibility
from bot.commands.dispatcher import Response
from bot.i18n import Text
from bot.platforms.qq import markdown
from bot.platforms.qq.official import inbound
from bot.platforms.qq.official.outbound import Part, Sender, parts_of
from bot.platforms.qq.official.windows import Window, Windows

log = logging.getLogger(__name__)

_MOST_PARTS_KEPT = 200
_MOST_BYTES = 16 * 2**20  # For all chats.
_LIFE_SECONDS = 3600


def _bytes_of(parts: Iterable[Part]) -> int:
    return 1000 + sum(500 + flat_size(part.text) for part in parts)


class Answers:
    def __init__(self, stage: Host, windows: Windows, sender: Sender) -> None:
        self._host = stage
        self._windows = windows
        self._sender = sender
        self._unsent: TTLCache[str, deque[Part]] = TTLCache(
            _MOST_BYTES, _LIFE_SECONDS, getsizeof=_bytes_of
        )
        self._catching_up: set[str] = set()

    async def give(self, place: Place, window: Window, person: Person, response: Response) -> None:
        if response.visibility is Visibility.SECRET and not place.private:
            notice = await self._give_privately(person, response)
            language = response.language
            response = Response(notice.render(language), "", Visibility.QUIET, language)
        await self._start(place, window, response)

    async def catch_up(self, place: Place) -> None:
        """The story goes first, so that a long answer cannot hold up play."""
        left = self._unsent.get(place.channel)
        if left and place.channel not in self._catching_up:
            self._catching_up.add(place.channel)
            try:
                await self._host.settled(place)
                while left and (window := self._windows.find(place, text=left[0].text)):
                    if not await self._send_some(place, window, left):
                        break
            finally:
                self._catching_up.discard(place.channel)

    async def _give_privately(self, person: Person, response: Response) -> Text:
        """Returns what the group is told. The command has run, and may not bear repeating."""
        private = inbound.private_place(inbound.openid_of(person))
        secret = replace(response, actions=())  # They would act on the private chat's story.
        if window := self._windows.find(private):
            if await self._start(private, window, secret):
                return Text("command.sent_privately")
        elif not secret.file:
            self._keep(private, parts_of(await markdown.text_of_answer(secret), ()))
        is_kept = not secret.file and self._unsent.get(private.channel)
        return Text("official_qq.kept" if is_kept else "official_qq.left_out")

    async def _start(self, place: Place, window: Window, response: Response) -> bool:
        """Whether any of it was sent. What the window has no room for is kept."""
        text = await markdown.text_of_answer(response)
        if response.file:
            try:
                await self._sender.send_file(place, window, response.file)
            except (Unreachable, Undeliverable) as error:
                log.warning("%s: a file could not be sent: %s", place.channel, error)
                text += Text("transfer_out.upload_failed").render(response.language)
        left = deque(parts_of(text, response.actions))
        any_sent = await self._send_some(place, window, left)
        if left:
            self._keep(place, left)
        return any_sent

    def _keep(self, place: Place, parts: Iterable[Part]) -> None:
        kept = self._unsent.get(place.channel, deque(maxlen=_MOST_PARTS_KEPT))
        kept.extend(parts)
        self._unsent[place.channel] = kept

    async def _send_some(self, place: Place, window: Window, left: deque[Part]) -> bool:
        any_sent, language = False, self._host.language_at(place)
        while left:
            try:
                if not await self._sender.send(place, window, left, language):
                    break
                any_sent = True
            except (Unreachable, Undeliverable) as error:
                log.warning("%s: an answer could not be sent: %s", place.channel, error)
                if isinstance(error, Unreachable):
                    break
            left.popleft()
        return any_sent
