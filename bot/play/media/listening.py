"""Turning a stored voice message into its sender's words, before the next turn is answered.

The message is stored first, as `[voice]`, so that a slow model holds up no other and a crash loses
none. Its entry then takes the words, and calls whoever they name.
"""

import asyncio
import logging
from itertools import islice

from bot import clock
from bot.chat import SPOKEN, Incoming, Person
from bot.i18n import Text, UserError
from bot.llm.media.hint import repeats_hint
from bot.llm.model import ModelError
from bot.media import sound
from bot.metering.account import Account
from bot.metering.refusal import LimitReached
from bot.play.facts import describe
from bot.play.intake import admission, understanding
from bot.play.media import amending
from bot.play.read_only import ReadOnlyTable
from bot.play.table import Table
from bot.play.turns import pending, unprompted
from bot.play.turns.jobs import Job
from bot.storage import media as stored
from bot.story import media
from bot.story.accounts import account_of
from bot.story.entries import Said
from bot.story.view import Line
from bot.text.clean import one_line

log = logging.getLogger(__name__)

_FARTHEST_BACK = 100  # Messages, such as those of a long pause.
_STILL_A_CALL_MS = 10 * 60 * 1000
_MOST_WORDS = 4000  # Characters.


async def prepare(table: Table) -> "ListeningJob | None":
    """Takes the oldest voice message that waits for its words."""
    if not pending.is_listening(table) or table.paused or table.turns.redo or not table.playing:
        return None
    view, models = table.current.view, table.services.media
    lately = islice(reversed(view.history), _FARTHEST_BACK)
    waiting = [line for line in lately if media.unheard(view.heard(line).media)]
    if not (waiting and models and models.hears):
        await pending.stop_listening(table)
        return None
    return ListeningJob(table, waiting[-1])


class ListeningJob(Job[str]):
    failures = (ModelError, UserError)

    def __init__(self, table: ReadOnlyTable, line: Line) -> None:
        recording = media.unheard(line.body.media)
        assert recording
        self._table, self._entry_id, self._recording = table, line.entry.id, recording
        self._name = describe.safe(line.body.name, 60)
        self._account = Account.at(table.place, (account_of(line.body.speaker),), "hearing")
        cards = map(table.persona, table.current.view.cast.present)
        self._names = [name for card in cards for name in (card.name, *card.nicknames)]

    async def run(self) -> str:
        table, digest = self._table, self._recording.digest
        content = await table.services.database.run(stored.get, table.place.server, digest)
        if not (content and table.services.media):
            return ""
        heard = await asyncio.to_thread(sound.decoded, content.data, sound.HEARING_RATE)
        words = await table.services.media.hear(self._account, heard, self._names, table.language)
        if repeats_hint(words):
            words = await table.services.media.hear(self._account, heard, (), table.language)
        return one_line(words, _MOST_WORDS)

    async def commit(self, table: Table, result: str) -> None:
        if not result:
            table.tell(Text("media.no_words", name=self._name))
        await self._settle(table, result)

    async def fail(self, table: Table, error: ModelError | UserError) -> None:
        if not isinstance(error, LimitReached):
            log.warning("%s: a voice message was not transcribed: %s", table.place.channel, error)
            if isinstance(error, ModelError):
                table.note_failure(error.advice, error.detail)
            table.tell(Text("media.not_transcribed", name=self._name))
        elif await error.is_news():
            table.tell(error.advice)
        await self._settle(table, "")

    async def _settle(self, table: Table, words: str) -> None:
        """Each has one try, so its entry is marked whether or not there are words."""
        if not (line := amending.line_of(table, self._entry_id)):
            return
        assert isinstance(line.body, Said)
        tried = tuple(each.model_copy(update={"awaits_words": False}) for each in line.body.media)
        said = line.body.model_copy(update={"media": tried})
        if words and table.current.view.heard(line).text:
            is_recent = clock.now() - line.entry.at < _STILL_A_CALL_MS
            said = await _worded(table, said, self._recording.label, words, is_recent)
        await amending.amend(table, line, said)


async def _worded(table: Table, said: Said, label: str, words: str, may_call: bool) -> Said:
    """Reads the words as if they had been typed, but for being no command."""
    text = said.text.replace(label, media.filled(label, words), 1)
    author = Person(said.speaker, said.name)
    message = Incoming(table.place, said.message_id, author, text, f"{SPOKEN} {words}")
    if not (cleaned := understanding.cleaned(table, message)):
        return said
    read = await understanding.entry_for(table, *cleaned)
    said = said.model_copy(update={"text": read.text, "variables": read.variables})
    payer = Person(account_of(said.speaker), said.name)
    if read.addressed and may_call and (said.addressed or await admission.admitted(table, payer)):
        await unprompted.heed(table, called=True)
        return said.model_copy(update={"addressed": True, "to": read.to})
    return said
