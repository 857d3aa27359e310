"""The isolated call that proposes a turn's facts when the reply came without them."""

import asyncio
import logging
import time

from bot.i18n import Text
from bot.llm.model import Message, ModelError
from bot.play.facts import finalize
from bot.play.prompting import bookkeeping, transcript
from bot.play.prompting.current_view import state_text
from bot.play.prompting.scene import FINALIZE, Scene
from bot.play.prompting.system_prompt import paragraphs
from bot.play.table import Failure, Table
from bot.play.writer import read_proposal
from bot.storage.ledger import now
from bot.story.validator import Turn
from bot.text import tokens

log = logging.getLogger(__name__)


async def catch_up(table: Table) -> None:
    """Settles every turn that awaits it, such as one that a restart cut short."""
    while table.story and table.story.view.books.awaiting_sidecar() and await _settle_next(table):
        table.wake(table)


async def _settle_next(table: Table) -> bool:
    async with table.open():
        # A reply that is about to be replaced needs no sidecar.
        if not table.playing or table.traits.state_mode == "off" or table.redo:
            return False
        scene = table.scene()
        if not (awaiting := scene.view.books.awaiting_sidecar()):
            return False
        turn_id = awaiting[0]
        turn, shown = await finalize.open_turn(table, turn_id), scene.view.books.state.copy()
        attempt, started = scene.view.books.open_turns[turn_id].attempt, time.monotonic()
        model = table.model("sidecar", (said.speaker for said in turn.asked))
        request = _request(table.scene(turn.persona), turn)
        asking = asyncio.create_task(model.extract(request, FINALIZE))
        table.writing = asking
    try:
        await asyncio.wait([asking])
        async with table.open():
            if table.writing is not asking:
                return False
            elapsed = round((time.monotonic() - started) * 1000)
            attempt = attempt.model_copy(update={"milliseconds": elapsed})
            try:
                extraction = asking.result()
                attempt = attempt.model_copy(update={"route": extraction.route})
                if (proposal := read_proposal(extraction.arguments)) is None:
                    raise ModelError("no_proposal")
            except ModelError as error:
                log.warning(
                    "%s: turn %s is incomplete: %s", table.place.channel, turn.number, error
                )
                table.last_failure = Failure(now(), error.advice, error.detail)
                await finalize.give_up(
                    table, turn, attempt.model_copy(update={"error": error.kind})
                )
            else:
                verdict = finalize.judge(table, turn, proposal, shown)
                await finalize.settle(table, turn, verdict, "sidecar", attempt)
        return True
    finally:
        asking.cancel()
        table.writing = None


def _request(scene: Scene, turn: Turn) -> list[Message]:
    """This turn and the current state: no card, lore or earlier talk."""
    persona, label, room = scene.persona, scene.view.roster.label, scene.model.prompt_tokens // 4
    posts = (*turn.overheard, *turn.asked)
    said = "\n".join(transcript.indented(f"{label(s.speaker)}: {s.text}") for s in posts)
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
