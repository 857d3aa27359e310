"""One turn: prompt, model, check, save. Sending follows, from the outbox."""

import asyncio
import dataclasses
import logging
from contextlib import nullcontext
from datetime import UTC, datetime
from functools import partial

from bot.i18n import Text
from bot.library.problems import has_errors
from bot.llm.model import ModelError
from bot.metering.refusal import LimitReached
from bot.play import trigger, whispers
from bot.play.courier import Draft
from bot.play.facts import finalize, notices, turn_notice
from bot.play.manners import initiative, proxying
from bot.play.prompting import recollection, skills
from bot.play.prompting.lookups import Lookup
from bot.play.prompting.prompt import Outline, Prompt
from bot.play.prompting.scene import Scene
from bot.play.prompting.system_prompt import CardTooLarge
from bot.play.rewinding.last_turn import NotYours, last_turn
from bot.play.rewinding.redo import prepare, save_redone
from bot.play.table import Failure, Redo, Table
from bot.play.writer import Writer, Written
from bot.storage.ledger import now
from bot.story.entries import Replied, Said

log = logging.getLogger(__name__)


async def take_turn(table: Table) -> None:
    """Writes the last reply again if that was asked for, and otherwise the next that is due."""
    async with table.open():
        redo, table.redo = table.redo, None
        table.due = table.due and bool(redo)
        if table.paused or not (table.playing and (scene := await _next_scene(table, redo))):
            return
        _report_library_trouble(table, scene)
        loaded: list[str] = []
        lookups = await _lookups(table, scene, loaded)
        scene = dataclasses.replace(
            scene,
            unasked=not redo and all(line.entry.id in table.unasked for line in scene.answering),
            lookups=tuple(lookup.tool for lookup in lookups),
        )
        try:
            table.last_prompt = prompt = await request(table, scene)
        except CardTooLarge as error:
            _fail(
                table,
                scene,
                scene.view.calls[scene.persona.id],
                error.text,
                Failure(now(), error.text),
            )
            return
        turn = _Turn(table, scene, prompt, redo, lookups, loaded)
    await turn.finish()


class _Turn:
    """A reply that is being written. Make it with the table open, and finish it with it free."""

    def __init__(
        self,
        table: Table,
        scene: Scene,
        prompt: Prompt,
        redo: Redo | None,
        lookups: list[Lookup],
        loaded_skills: list[str],
    ) -> None:
        self._table, self._scene, self._prompt, self._redo = table, scene, prompt, redo
        self._loaded_skills = loaded_skills
        # The view moves on while the model writes, so what the reply has seen is noted now.
        self._asked, self._audience = tuple(scene.asked), scene.audience
        self._answers = answers = tuple(line.entry.id for line in scene.answering)
        self._call = "" if redo else scene.view.calls[scene.persona.id]
        self._last_seen = scene.view.history[-1].entry.id
        self._state_shown = scene.view.books.state.copy()
        self._players = [redo.by.id] if redo else [said.speaker for said in self._asked]

        self._letter = table.letter(scene.persona, reply_to=self._asked[-1].message_id)
        # A reply that is edited in place must stand until the new one is safe.
        in_place = redo and (redo.extend or table.platform.capabilities.edits)
        held, streamed = partial(_is_held, table, answers), not (in_place or scene.is_whisper)
        self._draft = Draft(table.services.database, table.platform, self._letter, held, streamed)
        payers = (initiative.JOINING, []) if scene.unasked else ("reply", self._players)
        writer = Writer(
            table.model(*payers), table.traits.habit, scene, prompt, self._draft, lookups
        )
        self._writing = table.writing = asyncio.create_task(writer.write())
        table.answering, table.windows[scene.persona.id] = answers, prompt.starts_at

    async def finish(self) -> None:
        table = self._table
        typing = nullcontext() if self._scene.is_whisper else table.platform.typing(table.place)
        try:
            async with self._draft, typing:
                await asyncio.wait([self._writing])
                if self._is_wanted:
                    await table.reposts.wait(self._answers)
            async with table.open():
                if self._is_wanted:
                    await proxying.settle(table)
                if self._is_wanted:
                    await self._save(self._writing.result())
        except ModelError as error:
            await self._report(error)
        except NotYours as error:
            table.tell(error.text)
        finally:
            self._writing.cancel()
            table.writing, table.answering = None, ()
            recollection.written(table)
            if self._draft.on_display:
                table.letters.append(self._letter)  # Still without text, it withdraws the draft.

    @property
    def _is_wanted(self) -> bool:
        """It may be interrupted at any wait, even just as the model finishes."""
        return self._table.writing is self._writing

    async def _save(self, written: Written) -> None:
        table, redo, answers, body = self._table, self._redo, self._answers, self._entry(written)
        asked = self._asked if redo else _as_reposted(table, answers) or self._asked
        count = len((await last_turn(table)).siblings) + 1 if redo else 1
        final = notices.reply(table, body, asked, bool(redo), count, count)
        final = dataclasses.replace(final, id=self._letter.id, progress=self._letter.progress)
        if redo:
            await save_redone(table, redo, body, final)
        elif self._scene.is_whisper:
            await whispers.save(table, body, asked[-1].speaker, self._audience)
        else:
            await table.record(body, letters=[final])
        self._draft.became_reply()
        table.unasked.difference_update(answers)
        for player in self._players:
            table.exchanges.answered(player)
        table.last_prompt = self._prompt
        table.due = bool(_next_speaker(table))  # Another persona or a whisper may be next.
        table.wake(table)
        table.may_tell_again("play.model_failed")
        table.answer_whisperers(answers, body)
        await self._settle(written, body, asked)

    async def _settle(self, written: Written, body: Replied, asked: tuple[Said, ...]) -> None:
        table, retried = self._table, bool(self._redo and not self._redo.extend)
        view, persona, shown = table.current.view, self._scene.persona, self._state_shown
        if written.proposal and body.attempt:
            if await finalize.inline(table, persona, written, asked, shown, again=retried):
                return
        elif not body.attempt and view.head and view.head.id in view.books.lapses:
            await turn_notice.refresh(table, {notices.slot_of(table, body): view.head.id})
            return
        if retried:  # The notice of the reply that it replaced goes now, ahead of any sidecar.
            await turn_notice.refresh(table, {notices.slot_of(table, body): None})

    def _entry(self, written: Written) -> Replied:
        persona, prompt, text = self._scene.persona, self._prompt, written.reply.text
        to_finalize = self._table.traits.state_mode != "off" and (text or written.proposal)
        return Replied(
            persona=persona.id,
            name=persona.name,
            text=text,
            answers=self._answers,
            after=self._last_seen,
            calls=_drawn_in(self._table, self._scene, text),
            output=written.reply.output,
            attempt=written.attempt if to_finalize else None,
            timers=prompt.timers,
            variables=prompt.variables,
            skills=(*prompt.skills, *self._loaded_skills),
        )

    async def _report(self, error: ModelError) -> None:
        table, scene = self._table, self._scene
        if isinstance(error, LimitReached):
            if scene.is_whisper or (not scene.unasked and await error.is_news()):
                table.may_tell_again(error.advice.key)
                _fail(table, scene, self._call, error.advice, Failure(now(), error.advice))
            return
        log.warning("%s: no reply: %s (%s)", table.place.channel, error.advice.render("en"), error)
        failed = "faults.model_busy" if error.kind == "busy" else "play.model_failed"
        notice = Text("branch.redo_failed" if self._redo else failed, name=scene.persona.name)
        _fail(table, scene, self._call, notice, Failure(now(), error.advice, error.detail))


def _is_held(table: Table, answers: tuple[str, ...]) -> bool:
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
        scene = await prepare(table, await last_turn(table), redo)
    elif speaker := _next_speaker(table):
        scene = table.scene(speaker)
    else:
        return None
    return scene if scene.asked else None


def _next_speaker(table: Table) -> str | None:
    """One who has failed waits to be called again, and holds up nobody meanwhile."""
    calls = table.current.view.calls.items()
    return next((persona for persona, call in calls if table.stalled.get(persona) != call), None)


def _fail(table: Table, scene: Scene, call: str, notice: Text, failure: Failure) -> None:
    """The channel is not told of a failed whisper, or of a failed reply that nobody asked for."""
    table.last_failure = failure
    if not (scene.is_whisper or scene.unasked):
        table.tell_once(notice)
    hers = [key for key, queue in scene.view.cast.queues.items() if scene.persona.id in queue.due]
    table.answer_whisperers(hers, notice)
    table.stalled[scene.persona.id] = call
    table.due = table.due or bool(table.playing and _next_speaker(table))


async def request(table: Table, scene: Scene) -> Prompt:
    """Call this with the table open."""
    make = partial(Outline, scene, datetime.now(UTC))
    outline = await asyncio.to_thread(make) if scene.is_slow else make()
    return outline.prompt(
        await recollection.recollect(table, scene, outline.starts_at, outline.recall_room)
    )


async def _lookups(table: Table, scene: Scene, loaded: list[str]) -> list[Lookup]:
    if scene.model.demo or not table.traits.habit.worth_offering:
        return []
    await table.services.recall.scope(scene.story_id)  # Read once, and known from then on.
    return [*skills.lookups(scene, loaded), *recollection.lookups(table, scene)]


def _drawn_in(table: Table, scene: Scene, text: str) -> tuple[str, ...]:
    """With `banter`, those she names answer too, within the cap on speakers for one message."""
    cast = scene.view.cast
    if not scene.options.banter or scene.is_whisper:
        return ()
    queue = cast.queues.get(scene.answering[-1].entry.id)
    heard = scene.answering[-1].entry.audience
    taken = {*queue.due, *queue.answered} if queue else set(cast.seats)
    others = [table.persona(p) for p in cast.present if cast.witness(p).knows(heard)]
    named = [persona for persona in trigger.named(text, others) if persona not in taken]
    return tuple(named[: max(scene.options.speakers - len(taken), 0)])


def _report_library_trouble(table: Table, scene: Scene) -> None:
    """Without file names or details, which could spoil the story."""
    name = scene.persona.name
    if scene.is_whisper:
        return
    if table.library.persona(scene.persona.id, table.language) is None:
        table.tell_once(Text("play.card_missing", name=name))
    elif has_errors(table.library.problems_of(scene.persona, scene.view.worlds)):
        table.tell_once(Text("play.files_broken", name=name))
    else:
        table.may_tell_again("play.card_missing", "play.files_broken")
