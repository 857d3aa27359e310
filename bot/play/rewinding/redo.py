"""Retry and continue. The story moves only once the new reply is written, so nothing is lost."""

import dataclasses

from bot.i18n import Text
from bot.llm.model import Message
from bot.play.rewinding import moves
from bot.play.rewinding.last_turn import LastTurn, own_turn
from bot.play.table import Table
from bot.play.turns.scheduler import Redo
from bot.prompt import game_master, transcript
from bot.prompt.scene import Scene
from bot.storage import branches
from bot.storage.outbox import Letter
from bot.story.audience import is_open
from bot.story.cast import Queue
from bot.story.entries import Replied, Said
from bot.story.view import Line, View
from bot.text import tokens
from bot.text.words import is_chinese

_SHOWN_TOKENS = 150  # Of the reply that is being replaced.
_MOST_WAITING = 100  # Lines from the end.


async def without(table: Table, turn: LastTurn) -> View:
    """Gives the story as it would be without the turn's reply. Nothing is moved."""
    move = moves.rebuilding(table, turn.tail, turn.others)
    return await table.services.database.run(branches.preview, table.current, move)


async def prepare(table: Table, turn: LastTurn, redo: Redo) -> Scene:
    """Gives the scene as the reply saw it, with what moderators have settled since."""
    scene = table.scene(turn.reply.persona)
    view = await without(table, turn)
    seen = [line.entry.id for line in view.history]
    if turn.reply.after in seen:
        del view.history[seen.index(turn.reply.after) + 1 :]
        view.messages -= len(seen) - len(view.history)
    _without_unanswered_whispers(view)
    # The persona answers them again, even if it has left since.
    lines = (Line(e, e.body) for e in turn.tail if isinstance(e.body, Said))
    view.waiting = {line.entry.id: line for line in lines if line.entry.id in turn.reply.answers}
    queues = {key: q for key, q in view.cast.queues.items() if scene.persona.id in q.due}
    view.cast.queues = {key: queues.get(key, Queue((scene.persona.id,))) for key in view.waiting}
    language, closing = scene.persona.language, []
    if redo.extend:
        view.books = scene.view.books  # What the reply has changed so far stays changed.
        so_far = tokens.clip(turn.reply.text[::-1], scene.model.prompt_tokens // 6)[::-1]
        closing = [
            Message("assistant", so_far),
            Message("user", Text("prompt.go_on").render(language)),
        ]
    else:
        discarded = tokens.clip(
            turn.reply.text, min(_SHOWN_TOKENS, scene.model.prompt_tokens // 16)
        )
        notes = [Text("prompt.set_aside", text=transcript.indented(discarded))] if discarded else []
        hint = transcript.indented(game_master.unmarked(redo.hint))
        notes += [Text("prompt.hint", hint=hint)] if hint else []
        if notes:
            closing = [Message("user", Text("prompt.notes", notes=notes).render(language))]
    return dataclasses.replace(
        scene,
        view=view,
        closing=tuple(closing),
        generation="continue" if redo.extend else "swipe",
        thrown=turn.rolls,
    )


def _without_unanswered_whispers(view: View) -> None:
    """Such a whisper would be the last line of a prompt for a public reply."""
    answered: set[str] = set()
    for place in range(len(view.history) - 1, max(len(view.history) - _MOST_WAITING, 0) - 1, -1):
        line = view.history[place]
        if isinstance(line.body, Replied):
            answered.update(line.body.answers)
        elif not (is_open(line.entry.audience) or line.entry.id in answered):
            del view.history[place : place + 1]


async def save_redone(table: Table, redo: Redo, reply: Replied, letter: Letter) -> None:
    turn = await own_turn(table, redo.by)  # Read again: a moderator may have decided on it.
    if not redo.extend:
        # Those who have come since did not hear it, and those who have left did.
        heard_by = turn.entry.audience
        await moves.rebuild(
            table, turn.tail, turn.others, reply, letters=[letter], audience=heard_by
        )
        return
    start = turn.reply.text.removesuffix("…")
    text = (start + ("" if is_chinese(start[-20:]) else " ") + reply.text).strip()
    both = {
        "variables": turn.reply.variables | reply.variables,
        "updates": turn.reply.updates + reply.updates,
        "media": turn.reply.media or reply.media,
    }
    whole = reply.reworded(text).model_copy(update=both | {"continued_at": len(start)})
    await moves.reword(table, turn, whole)
