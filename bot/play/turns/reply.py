"""The job that writes a persona's reply, or writes it again."""

import dataclasses
import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, nullcontext
from functools import partial

from bot.i18n import Text
from bot.library.mvu.blocks import prose_of
from bot.library.problems import has_errors
from bot.llm.model import ModelError
from bot.metering.refusal import LimitReached
from bot.play.delivery.drafts import Draft
from bot.play.facts import finalize, notices, turn_notice
from bot.play.intake import addressing, proxies
from bot.play.media import seeing, speaking, stickers
from bot.play.read_only import ReadOnlyTable
from bot.play.rewinding import redo as redoing
from bot.play.rewinding.last_turn import NotYours, last_turn
from bot.play.table import Table
from bot.play.turns import failure_notices, prompting, rounds, unprompted, whispers
from bot.play.turns.generation import GeneratedReply, ReplyGenerator
from bot.play.turns.jobs import Job
from bot.play.turns.scheduler import Redo
from bot.play.values import settling
from bot.prompt.builder import Prompt, PromptBuilder
from bot.prompt.scene import Scene
from bot.prompt.system_prompt import CardTooLarge
from bot.prompt.tools import Lookup
from bot.storage.changes import Changes
from bot.storage.outbox import Letter
from bot.story.entries import Replied, Said
from bot.story.rolls import Throw

log = logging.getLogger(__name__)


async def prepare(table: Table) -> "ReplyJob | None":
    """Takes the redo that was asked for, and otherwise the next reply that is due."""
    redo = table.turns.take()
    if table.paused or not (table.playing and (scene := await _next_scene(table, redo))):
        return None
    _report_library_trouble(table, scene)
    loaded_skills: list[str] = []
    thrown = list(scene.thrown)
    lookups = await prompting.lookups(table, scene, loaded_skills, thrown)
    is_unasked = not redo and all(table.turns.is_unasked(n.entry.id) for n in scene.answering)
    tools = tuple(lookup.tool for lookup in lookups)
    scene = dataclasses.replace(scene, unasked=is_unasked, lookups=tools)
    scene = await seeing.with_pictures(table, scene)
    try:
        builder = await prompting.begin(table, scene)
    except CardTooLarge as error:
        table.note_failure(error.text)
        _stall(table, scene, scene.view.calls[scene.persona.id], error.text)
        return None
    if builder.omissions and not scene.is_whisper:
        table.tell_once(Text("templates.left_out_of_reply", name=scene.persona.name))
    return ReplyJob(table, scene, builder, redo, lookups, loaded_skills, thrown)


class ReplyJob(Job[tuple[Prompt, GeneratedReply]]):
    def __init__(
        self,
        table: ReadOnlyTable,
        scene: Scene,
        builder: PromptBuilder,
        redo: Redo | None,
        lookups: list[Lookup],
        loaded_skills: list[str],
        thrown: list[Throw] | None = None,
    ) -> None:
        self._table, self._scene, self._builder, self._redo = table, scene, builder, redo
        self._lookups, self._loaded_skills = lookups, loaded_skills
        self._thrown = [] if thrown is None else thrown  # The dice tool adds to it.
        # The view moves on while the model writes, so what the reply has seen is noted now.
        self._asked, self._audience = tuple(scene.asked), scene.audience
        self.answering = tuple(line.entry.id for line in scene.answering)
        self._call = "" if redo else scene.view.calls[scene.persona.id]
        self._last_seen = scene.view.history[-1].entry.id
        self._state_shown = scene.view.books.state.copy()
        again_for = redo.by.id if redo else table.turns.retried_by(self.answering[-1])
        self._players = [again_for] if again_for else [said.speaker for said in self._asked]
        most = table.services.settings.limits.calls_per_turn
        allowance = table.turns.allowance_for("" if redo else self.answering[-1], most)
        if scene.unasked:
            payers = unprompted.payers(self._asked[-1])
            self._model = table.model(unprompted.JOINING, payers, allowance, scene.preset)
        else:
            self._model = table.model("reply", self._players, allowance, scene.preset)

        self._letter = table.letter(scene.persona, reply_to=self._asked[-1].message_id)
        # A reply that is edited in place must stand until the new one is safe.
        in_place = redo and (redo.extend or table.platform.capabilities.edits)
        held, streamed = (
            partial(_is_held, table, self.answering),
            not (in_place or scene.is_whisper or scene.options.bubbles > 1),
        )
        self._draft = Draft(
            table.services.database, table.platform, self._letter, held, streamed, self._thrown
        )

    async def run(self) -> tuple[Prompt, GeneratedReply]:
        table, scene = self._table, self._scene
        prompt = await prompting.complete(table, scene, self._builder)
        table.prompts.note_sent(scene.persona.id, prompt)
        generator = ReplyGenerator(
            self._model, table.tool_backoff, scene, prompt, self._draft, self._lookups
        )
        return prompt, await generator.write()

    @asynccontextmanager
    async def showing(self) -> AsyncIterator[None]:
        table = self._table
        typing = nullcontext() if self._scene.is_whisper else table.platform.typing(table.place)
        async with self._draft, typing:
            yield

    async def hold_back(self) -> None:
        await self._table.reposts.wait(self.answering)

    async def recheck(self, table: Table) -> None:
        await proxies.settle(table)

    async def commit(self, table: Table, result: tuple[Prompt, GeneratedReply]) -> None:
        prompt, generated = result
        body = settling.with_macros_run(self._scene, self._entry(prompt, generated))
        if shown := await stickers.kept(table, self._scene, generated.picture):
            body = body.model_copy(update={"media": shown})
        asked = self._asked if self._redo else _as_reposted(table, self.answering) or self._asked
        if self._redo:
            try:
                await self._save_redone(table, self._redo, body)
            except NotYours as error:
                table.tell(error.text)
                return
        elif self._scene.is_whisper:
            await whispers.save(table, body, asked[-1].speaker, self._audience)
        else:
            await self._save_with_facts(table, generated, body, asked)
            self._after_saving(table, prompt, body)
            return
        self._after_saving(table, prompt, body)
        await self._settle_facts(table, generated, body, asked)

    async def fail(self, table: Table, error: ModelError) -> None:
        scene = self._scene
        if isinstance(error, LimitReached):
            if scene.is_whisper or (not scene.unasked and await error.is_news()):
                table.may_tell_again(error.advice.key)
                table.note_failure(error.advice)
                _stall(table, scene, self._call, error.advice)
            return
        log.warning("%s: no reply: %s (%s)", table.place.channel, error.advice.render("en"), error)
        notice = failure_notices.of(error, scene.persona.name, is_redo=bool(self._redo))
        table.note_failure(error.advice, error.detail)
        _stall(table, scene, self._call, notice)

    def clean_up(self) -> None:
        table = self._table
        if table.story:
            table.services.recall.written(table.story.id, table.story.length)
        # Still without text, the letter withdraws a draft that did not become the reply.
        if self._draft.on_display and all(each.id != self._letter.id for each in table.letters):
            table.send(self._letter)

    async def _save_with_facts(
        self, table: Table, generated: GeneratedReply, body: Replied, asked: tuple[Said, ...]
    ) -> None:
        """Saves the reply, its facts, their letters and what they cost in one transaction."""
        letter = self._in_place_of_draft(
            notices.reply(table, body, asked, again=False, before=table.current.view)
        )
        async with table.services.meter.unsaved_usage() as usage, table.together():
            await table.commit(Changes(work=usage, bodies=[body], letters=[letter]))
            await self._settle_facts(table, generated, body, asked)

    async def _save_redone(self, table: Table, redo: Redo, body: Replied) -> None:
        count = len((await last_turn(table)).siblings) + 1
        letter = notices.reply(table, body, self._asked, True, count, count, self._scene.view)
        await redoing.save_redone(table, redo, body, self._in_place_of_draft(letter))

    def _in_place_of_draft(self, letter: Letter) -> Letter:
        return dataclasses.replace(letter, id=self._letter.id, progress=self._letter.progress)

    def _after_saving(self, table: Table, prompt: Prompt, body: Replied) -> None:
        turns = table.turns
        self._draft.became_reply()
        turns.forget_unasked(self.answering)
        turns.answer_listeners(self.answering, body)
        if turns.next_speaker(table.current.view):  # Another persona, or a whisper.
            turns.request_reply()
        for player in self._players:
            table.bot_loops.answered(player)
        table.prompts.note_sent(body.persona, prompt)
        if not (self._scene.is_whisper or (self._redo and self._redo.extend)):
            speaking.follow_reply(table, body, notices.slot_of(table, body))
        table.may_tell_again(*failure_notices.KEYS)
        table.wake()

    async def _settle_facts(
        self, table: Table, generated: GeneratedReply, body: Replied, asked: tuple[Said, ...]
    ) -> None:
        is_retry = bool(self._redo and not self._redo.extend)
        view, persona, shown = table.current.view, self._scene.persona, self._state_shown
        if self._scene.keeps_values and await settling.settle(
            table, body, asked, generated.attempt, is_retry
        ):
            return
        if generated.proposal and body.attempt:
            if await finalize.inline(table, persona, generated, asked, shown, again=is_retry):
                return
        elif not body.attempt and view.head and view.head.id in view.books.lapses:
            await turn_notice.refresh(table, {notices.slot_of(table, body): view.head.id})
            return
        if is_retry:  # The notice of the reply that it replaced goes now, ahead of any sidecar.
            await turn_notice.refresh(table, {notices.slot_of(table, body): None})

    def _entry(self, prompt: Prompt, generated: GeneratedReply) -> Replied:
        persona, text = self._scene.persona, generated.reply.text
        keeps_facts = self._table.traits.state_mode != "off" and not self._scene.keeps_values
        to_finalize = keeps_facts and (text or generated.proposal)
        return Replied(
            persona=persona.id,
            name=persona.name,
            text=text,
            answers=self.answering,
            after=self._last_seen,
            calls=_drawn_in(self._table, self._scene, text),
            output=generated.reply.output,
            attempt=generated.attempt if to_finalize else None,
            timers=prompt.timers,
            variables={**prompt.variables, **generated.variables},
            updates=prompt.updates,
            skills=(*prompt.skills, *self._loaded_skills),
            rolls=tuple(self._thrown),
        )


def _is_held(table: ReadOnlyTable, answers: tuple[str, ...]) -> bool:
    reposts = table.reposts
    return bool(table.letters or reposts.seconds_left(answers)) or any(
        map(reposts.expects, answers)
    )


def _as_reposted(table: Table, answers: tuple[str, ...]) -> tuple[Said, ...]:
    """A repost may have given a message another id since the turn began."""
    view = table.current.view
    heard = (view.heard(view.waiting[key]) for key in answers if key in view.waiting)
    return tuple(said for said in heard if isinstance(said, Said) and said.text)


async def _next_scene(table: Table, redo: Redo | None) -> Scene | None:
    if redo:
        scene = await redoing.prepare(table, await last_turn(table), redo)
    elif not (speaker := table.turns.next_speaker(table.current.view)):
        await rounds.end(table)
        return None
    elif not (table.current.view.simulation.running or await rounds.holds_reply(table, speaker)):
        scene = table.scene(speaker)
    elif listener := rounds.whispered_to(table):
        scene = dataclasses.replace(table.scene(listener), whispers_only=True)
    else:
        return None
    return scene if scene.asked else None


def _stall(table: Table, scene: Scene, call: str, notice: Text) -> None:
    """The channel is not told of a failed whisper, or of a failed reply that nobody asked for."""
    if not (scene.is_whisper or scene.unasked):
        table.tell_once(notice)
    turns, persona = table.turns, scene.persona.id
    waiting = [key for key, queue in scene.view.cast.queues.items() if persona in queue.due]
    turns.answer_listeners(waiting, notice)
    turns.stall(persona, call)
    if table.playing and turns.next_speaker(table.current.view):
        turns.request_reply()


def _drawn_in(table: ReadOnlyTable, scene: Scene, text: str) -> tuple[str, ...]:
    """With `banter`, those whom a reply names answer too, within the cap on speakers."""
    cast = scene.view.cast
    if not scene.options.banter or scene.is_whisper:
        return ()
    queue = cast.queues.get(scene.answering[-1].entry.id)
    heard = scene.answering[-1].entry.audience
    taken = {*queue.due, *queue.answered} if queue else set(cast.seats)
    others = [table.persona(p) for p in cast.present if cast.witness(p).knows(heard)]
    named = [
        persona for persona in addressing.named(prose_of(text), others) if persona not in taken
    ]
    return tuple(named[: max(scene.options.speakers - len(taken), 0)])


def _report_library_trouble(table: Table, scene: Scene) -> None:
    """The notices give no file names or details, which could spoil the story."""
    name = scene.persona.name
    if scene.is_whisper:
        return
    if table.presets.chosen_id and not scene.preset:
        table.tell_once(Text("presets.missing"))
    else:
        table.may_tell_again("presets.missing")
    if table.library.persona(scene.persona.id, table.language) is None:
        table.tell_once(Text("play.card_missing", name=name))
    elif has_errors(table.library.problems_of(scene.persona, scene.view.worlds)):
        table.tell_once(Text("play.files_broken", name=name))
    else:
        table.may_tell_again("play.card_missing", "play.files_broken")
