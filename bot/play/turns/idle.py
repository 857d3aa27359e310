"""Speaking after a silence. A channel has one timer for it, which messages never have to move."""

import dataclasses
import logging
from collections.abc import Awaitable, Callable
from functools import partial

from bot import clock
from bot.chat import Place
from bot.i18n import Text
from bot.llm.model import Message, ModelError
from bot.play.facts import notices
from bot.play.media import speaking
from bot.play.read_only import ReadOnlyTable
from bot.play.table import Table
from bot.play.turns import prompting, unprompted
from bot.play.turns.generation import ReplyGenerator
from bot.play.turns.jobs import Job, run_job
from bot.play.turns.scheduler import Lane
from bot.play.turns.unprompted import SILENCE
from bot.prompt.builder import PromptBuilder
from bot.prompt.scene import Scene
from bot.prompt.system_prompt import CardTooLarge
from bot.settings import times
from bot.storage import scheduler
from bot.storage.scheduler import Scheduler
from bot.story.audience import is_open
from bot.story.entries import Replied

log = logging.getLogger(__name__)

_MOST_UNHEEDED = 3
_LOOK_AGAIN_MS = 10 * 60 * 1000  # After quiet hours, a pause or the like have stood in the way.


class Silences:
    def __init__(
        self, timers: Scheduler, owned_table: Callable[[Place], Awaitable[ReadOnlyTable | None]]
    ) -> None:
        self._timers = timers
        self._owned_table = owned_table
        self._watched: dict[str, object] = {}  # Each channel's setting, as it was when set.

    def keep_watch(self, table: ReadOnlyTable) -> None:
        """Is cheap enough to call for every message."""
        setting = table.channel.values.get("speak_after")
        if setting and self._watched.get(table.place.channel) != setting and _is_wanted(table):
            self._watched[table.place.channel] = setting
            self.look(table.place, clock.now() + 1)

    def look(self, place: Place, at: int) -> None:
        self._timers.once(f"silence:{place.channel}", at, partial(self._look, place))

    async def _look(self, place: Place) -> None:
        look = _Look()
        try:
            if table := await self._owned_table(place):
                await run_job(table, look.prepare)
        except Exception:
            self.look(place, clock.now() + _LOOK_AGAIN_MS)
            raise
        if look.again_in is None:
            self._watched.pop(place.channel, None)
        else:
            self.look(place, clock.now() + look.again_in)


class _Look:
    again_in: int | None = None  # Milliseconds. With None, the next look can wait for a message.

    async def prepare(self, table: Table) -> "IdleSpeechJob | None":
        options, unheeded = table.options, unprompted.unheeded(table, SILENCE)
        if not (options.speak_after and _is_wanted(table)):
            return None
        view, now = table.current.view, clock.now()
        self.again_in = wait = round(times.seconds_in(options.speak_after) * 1000)
        spoken = (line.entry.at for line in reversed(view.history) if is_open(line.entry.audience))
        if now < (due := next(spoken, now) + wait * 2**unheeded):
            self.again_in = min(due - now, wait)  # A person's message would end the back-off.
            return None
        if view.asking or not (view.turns and unprompted.is_free(table, options)):
            self.again_in = min(wait, _LOOK_AGAIN_MS)
            return None
        job = f"spoken:{table.place.channel}"
        is_ours = await table.services.database.run(scheduler.claim, job, due)
        if not (is_ours and await unprompted.attempt(table, SILENCE, unprompted.last_said(view))):
            return None
        scene = table.scene(unprompted.last_speaker(view))
        cue = Message("user", Text("prompt.after_silence").render(scene.persona.language))
        scene = dataclasses.replace(scene, offers_tool=False, closing=(cue,))
        try:
            return IdleSpeechJob(table, scene, await prompting.begin(table, scene))
        except CardTooLarge as error:
            _log_failure(table, error)
            return None


class IdleSpeechJob(Job[Replied]):
    """Its words answer nobody and change no facts. Anyone's message makes it drop them."""

    lane = Lane.IDLE_SPEECH

    def __init__(self, table: ReadOnlyTable, scene: Scene, builder: PromptBuilder) -> None:
        self._table, self._scene, self._builder = table, scene, builder
        self._head = scene.view.head
        payers = unprompted.payers(unprompted.last_said(scene.view))
        self._model = table.model(SILENCE, payers, preset=scene.preset)

    async def run(self) -> Replied:
        table, scene = self._table, self._scene
        prompt = await prompting.complete(table, scene, self._builder)
        generator = ReplyGenerator(self._model, table.tool_backoff, scene, prompt, None, ())
        reply = (generated := await generator.write()).reply
        return Replied(
            persona=scene.persona.id,
            name=scene.persona.name,
            text=reply.text,
            output=reply.output,
            timers=prompt.timers,
            variables={**prompt.variables, **generated.variables},
            updates=prompt.updates,
        )

    async def commit(self, table: Table, result: Replied) -> None:
        if result.text and table.current.view.head == self._head:
            letter = table.letter(self._scene.persona, notices.shown_text(table, result))
            letter.message = dataclasses.replace(letter.message, bubbles=table.options.bubbles)
            await table.record(result, letters=[letter])
            speaking.follow_reply(table, result)
            table.wake()

    async def fail(self, table: Table, error: ModelError) -> None:
        _log_failure(table, error)


def _is_wanted(table: ReadOnlyTable) -> bool:
    return table.playing and unprompted.unheeded(table, SILENCE) < _MOST_UNHEEDED


def _log_failure(table: ReadOnlyTable, error: Exception) -> None:
    log.warning("%s: a silence was not broken: %s", table.place.channel, error)
