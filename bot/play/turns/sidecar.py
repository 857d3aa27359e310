"""The isolated call that proposes a turn's facts when the reply came without them."""

import logging
import time

from pydantic import JsonValue

from bot.i18n import Text
from bot.llm.model import Message, ModelError
from bot.play.facts import finalize
from bot.play.read_only import ReadOnlyTable
from bot.play.table import Table
from bot.play.turns.generation import read_proposals
from bot.play.turns.jobs import Job, run_job
from bot.prompt import bookkeeping, game_master, transcript
from bot.prompt.current_view import state_text
from bot.prompt.scene import FINALIZE, Scene
from bot.prompt.system_prompt import paragraphs
from bot.story import rolls
from bot.story.accounts import is_cue
from bot.story.validator import Turn
from bot.text import tokens

log = logging.getLogger(__name__)


async def catch_up(table: ReadOnlyTable) -> None:
    """Settles every turn that awaits it, such as one that a restart cut short."""
    while table.story and table.story.view.books.awaiting_sidecar():
        if not await run_job(table, _prepare):
            return
        table.wake()


async def _prepare(table: Table) -> "SidecarJob | None":
    # A reply that is about to be replaced needs no sidecar.
    if not table.playing or table.traits.state_mode == "off" or table.turns.redo:
        return None
    awaiting = table.current.view.books.awaiting_sidecar()
    return SidecarJob(table, await finalize.open_turn(table, awaiting[0])) if awaiting else None


class SidecarJob(Job[dict[str, JsonValue]]):
    def __init__(self, table: ReadOnlyTable, turn: Turn) -> None:
        books = table.current.view.books
        self._turn, self._state_shown = turn, books.state.copy()
        self._attempt = books.open_turns[turn.id].attempt
        players = (said.speaker for said in turn.asked)
        self._model = table.model("sidecar", players, table.turns.last_allowance)
        scene = table.scene(turn.persona)
        self._request, self._tool = _request(scene, turn), scene.finalize

    async def run(self) -> dict[str, JsonValue]:
        started = time.monotonic()
        try:
            extraction = await self._model.extract(self._request, self._tool)
        finally:
            self._note(milliseconds=round((time.monotonic() - started) * 1000))
        self._note(route=extraction.route)
        if (proposal := read_proposals((extraction.arguments, *extraction.further))) is None:
            raise ModelError("no_proposal")
        return proposal

    async def commit(self, table: Table, result: dict[str, JsonValue]) -> None:
        verdict = await finalize.judge_politely(table, self._turn, result, self._state_shown)
        await finalize.settle(table, self._turn, verdict, "sidecar", self._attempt)

    async def fail(self, table: Table, error: ModelError) -> None:
        log.warning("%s: turn %s is incomplete: %s", table.place.channel, self._turn.number, error)
        table.note_failure(error.advice, error.detail)
        self._note(error=error.kind)
        await finalize.give_up(table, self._turn, self._attempt)

    def _note(self, **learnt: object) -> None:
        self._attempt = self._attempt.model_copy(update=learnt)


def _request(scene: Scene, turn: Turn) -> list[Message]:
    """The request has this turn and the current state, and no card, lore or earlier talk."""
    persona, room = scene.persona, scene.model.prompt_tokens // 4
    posts = (
        transcript.line_of(game_master.label_of(scene.view, s, persona.language), s.text, s.rolls)
        for s in (*turn.overheard, *turn.asked)
        if not is_cue(s)
    )
    said = "\n".join([*posts, *rolls.lines(turn.rolls)])
    # Only a forced tool brings its description along.
    rules = Text("prompt.sidecar", name=persona.name, rules=FINALIZE.description)
    material = Text(
        "prompt.sidecar_turn",
        state=paragraphs(
            state_text(scene, min(persona.budgets.current_state, room)) or "—",
            bookkeeping.outstanding(scene),
        ),
        said=tokens.clip(said, room),
        name=persona.name,
        reply=tokens.clip(transcript.indented(turn.reply), room),
    )
    return transcript.task(rules, material, persona.language)
