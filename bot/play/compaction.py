"""Summarising history that has left the prompt, in the background and one block at a time."""

import logging
from itertools import takewhile

from sqlalchemy import Connection

from bot.i18n import Text
from bot.llm.model import Message, ModelError
from bot.play.prompting import transcript
from bot.play.prompting.prompt import summary_budget
from bot.play.prompting.scene import Scene
from bot.play.table import Table
from bot.storage import replay
from bot.storage.ledger import Story
from bot.story.entries import CorruptStory, Replied, Said, Summarised
from bot.story.view import Line, View
from bot.text import tokens

log = logging.getLogger(__name__)

_SMALLEST_BLOCK = 4  # Messages.
_TURNS_AFTER_FAILURE = 5


def is_due(table: Table) -> bool:
    return _who_is_due(table) is not None


def _who_is_due(table: Table) -> str | None:
    """Each persona has a summary of her own, of what she witnessed."""
    if not (table.story and table.playing and table.traits.summarises):
        return None
    view = table.story.view
    for persona, start in table.windows.items() if view.turns >= table.no_summary_before else ():
        covered = summary.until if (summary := view.story_so_far(persona)) else 0
        left_out = sum(1 for _ in view.witnessed_between(persona, covered, start))
        if left_out >= _SMALLEST_BLOCK or (view.unloaded and covered < view.history.times[0]):
            return persona
    return None


async def compact(table: Table) -> None:
    """A failure loses nothing: the same messages are tried again some turns later."""
    async with table.open():
        if (persona := _who_is_due(table)) is None:
            return
        story, scene = table.current, table.scene(persona)
        base = scene.view.story_so_far(persona)
        last_edit = max((edit.at for edit in scene.view.edits.values()), default=0)
        span = (base.until if base else 0, table.windows.pop(persona))
        lines = await table.services.database.run(_between, story, *span)
        if not (
            block := _block(scene, [n for n in lines if scene.witness.knows(n.entry.audience)])
        ):
            return
        request = _request(scene, base, block)
    try:
        text = (await table.model("summary").complete(request)).text
        if not text:
            raise ModelError("garbled", "an empty summary")
    except ModelError as error:
        log.warning("%s: no summary yet: %s", table.place.channel, error)
        table.no_summary_before = scene.view.turns + _TURNS_AFTER_FAILURE
        return
    async with table.open():
        if not (current := table.story) or current.id != story.id:
            return
        if current.view.story_so_far(persona) != base:
            return
        if any(edit.at > last_edit for edit in current.view.edits.values()):
            return  # It was written from words that may since have been erased.
        last = block[-1].entry
        if await table.services.database.run(replay.is_on_branch, current, last.seq):
            text = tokens.clip(text, summary_budget(scene.model))
            summary = Summarised(persona=persona, text=text, until=last.at, last_edit=last_edit)
            await table.record(summary, audience=(persona,))
            await _checkpoint(table)


async def _checkpoint(table: Table) -> None:
    """Only if the ledger, read afresh, has the same character, revision and state."""
    story = table.current
    stored = await table.services.database.run(replay.load, story.id, 0)
    if _fingerprint(stored.view) != _fingerprint(story.view):
        raise CorruptStory(f"story {story.id}: its replay differs from what is being played")
    await table.record(checkpoint=True)


def _fingerprint(view: View) -> object:
    return view.lead, view.books.revision, view.books.state.hash()


def _between(connection: Connection, story: Story, after: int, before: int) -> list[Line]:
    spoken = replay.backwards(connection, story.id, story.head, ("said", "replied"), before)
    newer = takewhile(lambda entry: entry.at > after, spoken)
    lines = [Line(e, e.body) for e in newer if isinstance(e.body, Said | Replied)]
    return lines[::-1]


def _block(scene: Scene, lines: list[Line]) -> list[Line]:
    room = scene.model.prompt_tokens // 2
    block: list[Line] = []
    for line in lines:
        room -= line.tokens
        if room < 0 and block:
            break
        block.append(line)
    return block


def _request(scene: Scene, base: Summarised | None, block: list[Line]) -> list[Message]:
    view, persona = scene.view, scene.persona
    heard = [view.heard(line) for line in block]
    spoken = [(b.speaker if isinstance(b, Said) else b.persona, b.text) for b in heard if b.text]
    talk = "\n".join(
        transcript.indented(f"{view.roster.label(who)}: {text}") for who, text in spoken
    )
    rules = Text("prompt.summarise", name=persona.name, words=summary_budget(scene.model) // 2)
    material = Text(
        "prompt.summarise_block",
        summary=base.text if base else "—",
        talk=tokens.clip(talk, scene.model.prompt_tokens * 2 // 3),
    )
    return transcript.task(rules, material, persona.language)
