"""Summarising history that must leave the prompt, in the background and one block at a time."""

import logging
from itertools import islice

from bot.i18n import Text
from bot.llm.model import Message, ModelError
from bot.play.facts.describe import prose_in
from bot.play.read_only import ReadOnlyTable
from bot.play.table import Table
from bot.play.turns.jobs import Job, run_job
from bot.play.turns.scheduler import Lane
from bot.prompt import game_master, summaries, transcript
from bot.prompt.builder import summary_budget
from bot.prompt.scene import Scene
from bot.storage import browsing, replay
from bot.storage.outlines import Branch
from bot.story import media
from bot.story.accounts import is_cue
from bot.story.entries import CorruptStory, Replied, Said, Summarised
from bot.story.view import Line, View
from bot.text import tokens

log = logging.getLogger(__name__)

_SMALLEST_BLOCK = 4  # Messages.
_TURNS_AFTER_FAILURE = 5
_LEAST_ENTRIES = 100  # Between checkpoints. The summaries of a cast come one after another.


def is_due(table: ReadOnlyTable) -> bool:
    return _who_is_due(table) is not None


def _who_is_due(table: ReadOnlyTable) -> str | None:
    """Each persona has a summary of its own, of what it witnessed."""
    if not (table.story and table.playing and table.traits.summarises):
        return None
    view = table.story.view
    for persona in table.prompts.summaries_asked if table.turns.may_summarise(view.turns) else ():
        covered = summary.until if (summary := view.story_so_far(persona)) else 0
        end = table.prompts.to_summarise(persona, covered).stop
        left_out = list(islice(view.witnessed_between(persona, covered, end), _SMALLEST_BLOCK))
        if len(left_out) == _SMALLEST_BLOCK or (view.unloaded and covered < view.history.times[0]):
            return persona
    return None


async def compact(table: ReadOnlyTable) -> None:
    await run_job(table, _prepare)


async def _prepare(table: Table) -> "SummaryJob | None":
    if (persona := _who_is_due(table)) is None:
        return None
    scene = table.scene(persona)
    base = scene.view.story_so_far(persona)
    times = table.prompts.to_summarise(persona, base.until if base else 0)
    del table.prompts.summaries_asked[persona]
    block = await _block(table, scene, times)
    return SummaryJob(table, scene, base, block) if block else None


class SummaryJob(Job[str]):
    lane = Lane.SUMMARY

    def __init__(
        self, table: ReadOnlyTable, scene: Scene, base: Summarised | None, block: list[Line]
    ) -> None:
        self._scene, self._base, self._last = scene, base, block[-1].entry
        self._last_edit = max((edit.at for edit in scene.view.edits.values()), default=0)
        self._talk = _talk(scene, block)
        self._model, self._request = table.model("summary"), _request(scene, base, self._talk)

    async def run(self) -> str:
        text = (await self._model.complete(self._request)).text
        if fault := summaries.fault(text, self._base.text if self._base else "", self._talk):
            raise ModelError("no_summary", fault)
        return tokens.clip(text, summary_budget(self._scene.model))

    async def commit(self, table: Table, result: str) -> None:
        story, persona = table.story, self._scene.persona.id
        if (
            not story
            or story.id != self._scene.story_id
            or story.view.story_so_far(persona) != self._base
        ):
            return
        if any(edit.at > self._last_edit for edit in story.view.edits.values()):
            return  # It was written from words that may since have been erased.
        if self._last.seq in await _branch(table):
            until, last_edit = self._last.at, self._last_edit
            summary = Summarised(persona=persona, text=result, until=until, last_edit=last_edit)
            await table.record(summary, audience=(persona,))
            if not story.view.checkpoint or story.view.since_checkpoint >= _LEAST_ENTRIES:
                await _checkpoint(table)

    async def fail(self, table: Table, error: ModelError) -> None:
        """Nothing is lost, since the same messages are tried again some turns later."""
        log.warning("%s: no summary yet: %s", table.place.channel, error)
        table.note_failure(Text("model.summary_failed", advice=error.advice), error.detail)
        table.turns.put_off_summaries(self._scene.view.turns + _TURNS_AFTER_FAILURE)


async def _checkpoint(table: Table) -> None:
    """Makes one only if the ledger, read afresh, has the same character, revision and state."""
    story = table.current
    stored = await table.services.database.run(replay.load, story.id, 0)
    if _fingerprint(stored.view) != _fingerprint(story.view):
        raise CorruptStory(f"story {story.id}: its replay differs from what is being played")
    await table.record(checkpoint=True)


def _fingerprint(view: View) -> object:
    return view.lead, view.books.revision, view.books.state.hash()


async def _branch(table: Table) -> Branch:
    services, story = table.services, table.current
    outline = await services.outlines.of(services.database, story.id, story.length)
    return outline.branch(story.head or 0)


async def _block(table: Table, scene: Scene, times: range) -> list[Line]:
    """Reads no more than it gives, since an imported story may be 100,000 messages behind."""
    sieve = browsing.Sieve(("said", "replied"), witness=scene.witness, times=times)
    database, branch = table.services.database, await _branch(table)
    room, block = scene.model.prompt_tokens // 2, list[Line]()
    async for entry in browsing.along(database, scene.story_id, branch, sieve, newest_first=False):
        if isinstance(entry.body, Said | Replied) and scene.witness.knows(entry.audience):
            line = Line(entry, entry.body)
            if (room := room - line.tokens) < 0 and block:
                break
            block.append(line)
    return block


def _talk(scene: Scene, block: list[Line]) -> str:
    view = scene.view
    heard = [view.heard(line) for line in block]
    spoken = [body for body in heard if body.text and not is_cue(body)]
    return "\n".join(
        transcript.line_of(
            game_master.label_of(view, body, scene.persona.language),
            media.described(prose_in(body), body.media),
            body.rolls,
        )
        for body in spoken
    )


def _request(scene: Scene, base: Summarised | None, talk: str) -> list[Message]:
    persona = scene.persona
    rules = Text("prompt.summarise", name=persona.name, words=summary_budget(scene.model) // 2)
    material = Text(
        "prompt.summarise_block",
        summary=base.text if base else "—",
        talk=tokens.clip(talk, scene.model.prompt_tokens * 2 // 3),
    )
    return transcript.task(rules, material, persona.language)
