"""Reading a persona's lines aloud, once its reply is saved and beside the turns that follow."""

import dataclasses
import logging
from collections.abc import Iterable

from bot.chat import Outgoing, Shown
from bot.i18n import Text
from bot.llm.model import ModelError
from bot.media.pictures import Content
from bot.metering.account import Account
from bot.metering.quota import QuotaReached
from bot.metering.refusal import LimitReached
from bot.play import showing
from bot.play.media import amending
from bot.play.read_only import ReadOnlyTable
from bot.play.table import Table
from bot.play.turns.jobs import Job, run_job
from bot.play.turns.scheduler import Lane
from bot.settings.media import VoiceSettings
from bot.storage import media as stored
from bot.storage.changes import Changes
from bot.storage.database import Transaction
from bot.storage.outbox import Letter
from bot.story.accounts import account_of
from bot.story.audience import is_open
from bot.story.entries import Replied, Said
from bot.story.view import View
from bot.text.dialogue import spoken_lines
from bot.text.words import is_chinese

log = logging.getLogger(__name__)

MOST_CHARACTERS = 600
_MOST_IN_CHINESE = 300  # Either takes about a minute.


def follow(table: ReadOnlyTable, reply_id: str, slot: str) -> None:
    """Has a reply that the channel is now shown read aloud, if its persona has a voice."""
    if _is_set_up(table) and table.options.read_aloud:
        table.turns.unspoken.append((reply_id, slot))
        table.wake()


def follow_reply(table: ReadOnlyTable, reply: Replied, slot: str = "") -> None:
    """Does as `follow`, for a reply that has just been saved. By default its id is its slot."""
    lines = reversed(table.current.view.history) if _is_set_up(table) else ()
    if reply_id := next((line.entry.id for line in lines if line.body == reply), None):
        follow(table, reply_id, slot or reply_id)


def withdrawals(table: ReadOnlyTable, slots: Iterable[str]) -> list[Letter]:
    """Takes down the voice messages of replies that have left the branch."""
    beside = map(_beside, slots) if _is_set_up(table) else ()
    return [Letter(Outgoing(table.place, ""), replaces=slot, slot=slot) for slot in beside]


async def catch_up(table: ReadOnlyTable) -> None:
    while table.turns.unspoken:
        await run_job(table, _prepare)
        table.wake()


async def _prepare(table: Table) -> "SpeechJob | None":
    if not table.turns.unspoken:
        return None
    reply_id, slot = table.turns.unspoken.popleft()
    models, reply = table.services.media, _open_reply(table, reply_id)
    if not (models and reply):
        return None
    persona = table.persona(reply.persona)
    if not (voice := models.voice_of(persona)):
        return None
    # A swipe back to a reply, which was read when it was new, costs nothing.
    if earlier := await table.services.database.run(stored.readings, table.current.id, [reply_id]):
        await table.record(letters=[_letter(table, reply, slot, earlier[reply_id])])
        return None
    shown = showing.displayed(table, reply, persona, fold=lambda *_: "")
    if not (
        text := spoken_lines(shown, _MOST_IN_CHINESE if is_chinese(shown) else MOST_CHARACTERS)
    ):
        return None
    return SpeechJob(table, reply_id, reply, slot, text, voice)


class SpeechJob(Job[Content]):
    lane = Lane.SPEECH
    failures = (ModelError, QuotaReached)

    def __init__(
        self,
        table: ReadOnlyTable,
        reply_id: str,
        reply: Replied,
        slot: str,
        text: str,
        voice: VoiceSettings,
    ) -> None:
        self._table, self._story_id, self._reply_id = table, table.current.id, reply_id
        self._reply, self._slot, self._text, self._voice = reply, slot, text, voice
        self._account = Account.at(table.place, _payers(table.current.view, reply), "speech")

    async def run(self) -> Content:
        services = self._table.services
        assert services.media
        await services.meter.quota.require_for_media(self._table.place)
        return await services.media.speak(self._account, self._text, self._voice)

    async def commit(self, table: Table, result: Content) -> None:
        """A reply that has been rewound or erased meanwhile stays unread."""
        reply = self._reply
        if _open_reply(table, self._reply_id) != reply:
            return

        def keep(transaction: Transaction) -> None:
            stored.put_reading(transaction, self._story_id, self._reply_id, reply.speaker, result)

        letter = _letter(table, reply, self._slot, stored.digest_of(result))
        await table.commit(Changes(work=[keep], letters=[letter]))
        table.may_tell_again("media.not_read_aloud")

    async def fail(self, table: Table, error: ModelError | QuotaReached) -> None:
        if isinstance(error, QuotaReached):
            table.tell_once(Text("media.not_read_aloud", reason=error.text))
        elif not isinstance(error, LimitReached):  # The next turn meets that limit, and says so.
            log.warning("%s: a reply was not read aloud: %s", table.place.channel, error)
            table.note_failure(error.advice, error.detail)
            table.tell_once(Text("media.not_read_aloud", reason=error.advice))


def _is_set_up(table: ReadOnlyTable) -> bool:
    return bool(table.services.settings.speech) and table.platform.capabilities.recordings


def _beside(slot: str) -> str:
    return f"{slot}+voice"


def _open_reply(table: ReadOnlyTable, reply_id: str) -> Replied | None:
    line = amending.line_of(table, reply_id) if table.playing else None
    if line and isinstance(line.body, Replied) and is_open(line.entry.audience):
        return line.body
    return None


def _payers(view: View, reply: Replied) -> tuple[str, ...]:
    places = (view.history.place_of(key) for key in reply.answers)
    asked = (view.history[place].body for place in places if place is not None)
    speakers = [said.speaker for said in asked if isinstance(said, Said)] or [reply.speaker]
    return tuple(map(account_of, filter(None, speakers)))


def _letter(table: ReadOnlyTable, reply: Replied, slot: str, digest: str) -> Letter:
    letter = table.letter(table.persona(reply.persona))
    letter.message = dataclasses.replace(letter.message, media=Shown("recording", digest))
    letter.slot = _beside(slot)
    return letter
