"""Sending one part in one window: paced, never twice, and in a form that QQ accepts."""

import asyncio
import contextlib
import logging
import time
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any, Final
from weakref import WeakValueDictionary

from cachetools import LRUCache
from nonebot.adapters.qq import ActionFailed, AuditException, Bot, NetworkError
from nonebot.adapters.qq.models import Media

from bot.chat import Action, File, Outgoing, Place, Undeliverable, Unreachable
from bot.i18n import Language, Text, UserError
from bot.media import sound
from bot.platforms.qq.official import markup
from bot.platforms.qq.official.connection import API_ERRORS, code_of, reason_of
from bot.platforms.qq.official.inbound import openid_of
from bot.platforms.qq.official.windows import Attempt, Window
from bot.settings.official_qq import OfficialQQSettings
from bot.text.bubbles import in_bubbles
from bot.text.split import split

log = logging.getLogger(__name__)

PART_LIMIT = 1500
UNKNOWN_ID = "?"
_TEXT, _MARKDOWN, _MEDIA = 0, 2, 7  # Types of message.
_PICTURE, _VOICE = 1, 3  # Types of file.
_ANY_FILE: Final = 4
_MOST_TRIES = 12
_MOST_BUBBLES = 3  # A message can be answered only a few times, and a notice may follow.
# QQ's error codes.
_DUPLICATE = "40054005"
_LINK_REFUSED = ("304003", "40034028", "40054010")
_IN_REVIEW = ("304023", "304024")
_WINDOW_CLOSED = (
    *("22009", "304027", "304103", "40034005", "40034128"),  # Too late, or too many.
    *("40034024", "40034025", "40034026", "40034027"),  # Not an id that can be answered.
)
_NOT_UNPROMPTED = ("40034100", "40034102", "40034105", "40054013")  # No quota, or no leave.
_NO_BUTTONS = ("50056", "304036", "304037", "40034012", "40034127")  # For this bot, anywhere.
_PASSING = ("40034004", "40034100", "40054006", "40054016", "50055001", "50055002")

Note = Callable[[Attempt], Awaitable[None]]


@dataclass(frozen=True)
class Part:
    text: str
    actions: tuple[Action, ...] = ()
    optional_actions: bool = False  # Not worth spelling out where there are no buttons.
    media: Media | None = None  # In place of text.


def parts_of(
    text: str, actions: tuple[Action, ...], optional_actions: bool = False, bubbles: int = 1
) -> list[Part]:
    pieces = in_bubbles(text, min(bubbles, _MOST_BUBBLES))
    parts = [Part(piece) for piece in pieces or split(text, PART_LIMIT, markdown=False)]
    return parts[:-1] + [Part(last.text, actions, optional_actions) for last in parts[-1:]]


class _Refused(Undeliverable):
    def __init__(self, error: Exception) -> None:
        super().__init__(reason_of(error))
        self.code = code_of(error)


class Sender:
    def __init__(
        self, bot: Bot, settings: OfficialQQSettings, on_no_buttons: Callable[[], None]
    ) -> None:
        self.keyboards = settings.keyboards
        self._bot = bot
        self._settings = settings
        self._on_no_buttons = on_no_buttons
        self._turns: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()
        self._last_sent: LRUCache[str, float] = LRUCache(4096)

    async def send(
        self,
        place: Place,
        window: Window,
        parts: Sequence[Part],
        language: Language,
        note: Note | None = None,
    ) -> str | None:
        """Sends the first of the parts. Returns its id, or None if the window has closed.

        `note` is told of each attempt before it is made.
        """
        async with self._turns.setdefault(place.channel, asyncio.Lock()):
            due = self._last_sent.get(place.channel, 0) + self._settings.send_gap_seconds
            await asyncio.sleep(max(0, due - time.monotonic()))
            if not window.is_open:
                return None
            ending = ""
            if len(parts) > 1 and window.replies_left == 1:
                ending = "\n\n" + Text("official_qq.more", count=len(parts) - 1).render(language)
            try:
                return await self._send(place, window, parts[0], ending, note)
            finally:
                self._last_sent[place.channel] = time.monotonic()

    async def send_file(self, place: Place, window: Window, file: File) -> None:
        upload = self._bot.post_c2c_upload if place.private else self._bot.post_group_upload
        try:
            stored = await upload(openid_of(place), _ANY_FILE, file.name, file.data, False)
            part = Part("", media=Media(file_info=stored.file_info or ""))
        except (*API_ERRORS, UserError) as error:
            raise _Refused(error) from None
        if not await self.send(place, window, [part], "en"):
            raise Undeliverable("the reply window has closed")

    async def uploaded(self, place: Place, message: Outgoing) -> Media:
        """Uploads a message's picture or recording. That uses none of a window's replies."""
        if file := message.recording:
            kind, data = _VOICE, await asyncio.to_thread(sound.as_wav, file.data)
        else:
            assert message.picture
            kind, data = _PICTURE, message.picture.data
        try:
            fields = {"file_type": kind, "file_data": data, "srv_send_msg": False}
            stored = await self._call(place, "post_{}_files", **fields)
        except (*API_ERRORS, UserError) as error:
            raise _Refused(error) from None
        return Media(file_info=stored.file_info or "")

    async def recall(self, place: Place, message_id: str) -> None:
        with contextlib.suppress(*API_ERRORS, UserError):  # QQ allows it for two minutes.
            await self._call(place, "delete_{}_message", message_id=message_id)

    async def _send(
        self, place: Place, window: Window, part: Part, ending: str, note: Note | None
    ) -> str | None:
        """Gives up one thing after another that QQ objects to."""
        buttons, links = bool(part.actions) and self.keyboards, True
        for _ in range(_MOST_TRIES):
            repeated = window.unconfirmed.pop(part.text, None)
            sequence = repeated or window.next_sequence()
            content = self._content(replace(part, text=part.text + ending), buttons, links)
            answering = {window.kind: window.id, "msg_seq": sequence} if window.id else {}
            if note and answering:
                await note(Attempt(window.kind, window.id, sequence))
            try:
                sent = await self._post(place, answering | content)
            except Unreachable:
                window.unconfirmed[part.text] = sequence
                raise
            except _Refused as refusal:
                if refusal.code in _WINDOW_CLOSED + (() if answering else _NOT_UNPROMPTED):
                    break
                if refusal.code in _PASSING:
                    window.unconfirmed[part.text] = sequence
                    raise Unreachable(refusal) from None
                if refusal.code == _DUPLICATE:
                    if not repeated:  # Used before a restart.
                        continue
                elif refusal.code in _LINK_REFUSED and links:
                    links = False
                    continue
                elif buttons:
                    buttons = False
                    if refusal.code in _NO_BUTTONS:
                        self._on_no_buttons()
                    continue
                elif answering:
                    raise
                else:  # A reply may yet be taken, whatever the reason was.
                    break
                sent = UNKNOWN_ID  # The earlier try had arrived.
            window.replies_left -= 1
            return sent
        else:
            raise Undeliverable("QQ took every msg_seq for a duplicate")
        window.replies_left = 0
        return None

    def _content(self, part: Part, buttons: bool, links: bool) -> dict[str, Any]:
        if part.media:
            return {"msg_type": _MEDIA, "media": part.media}
        text = markup.plain(part.text, self._settings.registered_urls)
        if not (buttons or part.optional_actions):
            typed = (f"\n{action.label}: {markup.typed(action.command)}" for action in part.actions)
            text += markup.plain("".join(typed), ())
        text = text if links else markup.unlinked(text)
        if not buttons:
            return {"msg_type": _TEXT, "content": text}
        keyboard = markup.keyboard(part.actions)
        return {"msg_type": _MARKDOWN, "markdown": markup.markdown(text), "keyboard": keyboard}

    async def _post(self, place: Place, fields: dict[str, Any]) -> str:
        try:
            return (await self._call(place, "post_{}_messages", **fields)).id or UNKNOWN_ID
        except (AuditException, ValueError):  # Taken, to be reviewed or without a readable receipt.
            return UNKNOWN_ID
        except (NetworkError, UserError) as error:
            raise Unreachable(reason_of(error)) from None
        except API_ERRORS as error:
            status = error.status_code if isinstance(error, ActionFailed) else 0
            if (code := code_of(error)) in _IN_REVIEW:
                return UNKNOWN_ID
            understood = code in (_DUPLICATE, *_LINK_REFUSED, *_WINDOW_CLOSED, *_NOT_UNPROMPTED)
            if (status in (401, 408, 429) or status >= 500) and not understood:
                raise Unreachable(reason_of(error)) from None
            raise _Refused(error) from None

    async def _call(self, place: Place, api: str, **fields: Any) -> Any:
        kind, target = ("c2c", "openid") if place.private else ("group", "group_openid")
        return await self._bot.call_api(api.format(kind), **{target: openid_of(place)}, **fields)
