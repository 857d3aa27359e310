"""Recall within a turn: what comes back unasked, and what the model may ask for."""

import asyncio
import logging
from collections.abc import Sequence
from functools import partial

from bot.i18n import Text
from bot.prompt import transcript
from bot.prompt.recaller import LEAST_TOKENS, Recaller
from bot.prompt.scene import Scene
from bot.prompt.tools import Lookup, ToolContext
from bot.recall import query, terms
from bot.recall.query import LONGEST_QUESTION, Hit, Query
from bot.recall.service import Recall
from bot.storage.database import StorageError
from bot.storage.recall_sources import Source
from bot.story.view import MAX_HISTORY, View
from bot.text import tokens

log = logging.getLogger(__name__)

_INDEX_WAIT_SECONDS = 2.0  # A large import's first turns go without, rather than wait.
_UNASKED_HITS = 6
_CLOSE = 0.4  # The share of what was said that a hit has.
_MOST_LOOSE, _LOOSE_TOKENS = 3, 180
_DEMO_TOKENS = 100


async def unasked(recall: Recall, scene: Scene, window_start: int, room: int) -> str:
    """Gives what the persona witnessed that bears on this turn and has left the prompt.

    `window_start` is the time of the prompt's oldest message.
    """
    view, story_id = scene.view, scene.story_id
    chosen = recall.settings.recall
    room = min(room, chosen.unasked_tokens, _DEMO_TOKENS if scene.model.demo else room)
    talk = "\n".join(said.text for said in scene.asked)[-LONGEST_QUESTION:]
    try:
        is_open = await recall.scope(story_id) == "server"
        if room < LEAST_TOKENS or not (talk and (is_open or _has_left(scene, window_start))):
            return ""
        engine = await recall.engine()
        reader = query.persona(scene.persona.id, scene.witness.from_the_start)
        asked = Query(
            story_id, reader, talk, limit=_UNASKED_HITS, before=window_start, unasked=True
        )
        async with asyncio.timeout(_INDEX_WAIT_SECONDS + chosen.unasked_wait_seconds):
            suffices = None if is_open else partial(_reaches, view, window_start)
            hits = (await engine.search(asked, chosen.unasked_wait_seconds, suffices)).hits
    except TimeoutError:
        recall.catch_up(story_id)
        return ""
    except StorageError as error:
        log.warning("story %s: nothing was recalled: %s", story_id, error)
        return ""
    if any(hit.document.kind != "message" for hit in hits):  # The current view offers these.
        offered = {each.summary for each in (*view.books.events, *view.books.memories)}
        hits = [hit for hit in hits if hit.document.text not in offered]
    heading = Text("recall.unasked").render(scene.persona.language)
    room -= tokens.estimate(heading) + 1
    is_by_meaning = recall.settings.embedding and chosen.unasked_wait_seconds
    if not (is_by_meaning or scene.has_question):
        hits, room = _worth_sending(hits, talk, room)
    lines = Recaller(recall, scene, asked).lines(hits, talk, room)
    return "\n".join([heading, *lines]) if lines else ""


def tools(context: ToolContext) -> list[Lookup]:
    """Gives none while everything is still in the prompt, so that short stories pay nothing."""
    recall, scene, story_id = context.recall, context.scene, context.scene.story_id
    if scene.model.demo or not recall.settings.recall.lookups:
        return []
    if not (recall.was_open(story_id) or _has_left(scene, _window_start(context))):
        return []
    # During a retry, the reply that is being replaced is still on the branch.
    began = min((line.entry.at for line in scene.answering), default=None)
    reader = query.persona(scene.persona.id, scene.witness.from_the_start)
    asked = Query(story_id, reader, limit=recall.settings.recall.limit, before=began)
    return Recaller(recall, scene, asked).lookups()


def _worth_sending(hits: Sequence[Hit], talk: str, room: int) -> tuple[list[Hit], int]:
    """Keeps the hits that have much of what was said, and gives the room that they may take.

    Any post shares a rare word or two with something, and the notes are paid for in full on every
    turn. So only the best few of such hits are kept, and in brief.
    """
    weights = terms.of_question(talk)

    def is_close(hit: Hit) -> bool:
        shared = weights.keys() & terms.of_text(hit.document.text)
        return sum(map(weights.__getitem__, shared)) >= _CLOSE * sum(weights.values())

    if not any(closeness := [is_close(hit) for hit in hits]):
        return list(hits[:_MOST_LOOSE]), min(room, _LOOSE_TOKENS)
    return [hit for n, hit in enumerate(hits) if closeness[n] or n < _MOST_LOOSE], room


def _reaches(view: View, window_start: int, indexed: Source) -> bool:
    """Tells whether it was indexed on this branch, with these edits, past the window's start."""
    if (indexed.edited or 0) != sum(edit.at for edit in view.edits.values()):
        return False
    head, seqs, times = indexed.head, view.history.seqs, view.history.times
    return head is not None and head in seqs and times[seqs.index(head)] >= window_start


def _has_left(scene: Scene, window_start: int) -> bool:
    view = scene.view
    if view.unloaded or view.messages > MAX_HISTORY or view.story_so_far(scene.persona.id):
        return True
    earlier = view.witnessed_between(scene.persona.id, 0, window_start)
    return any(view.heard(line).text for line in earlier)


def _window_start(context: ToolContext) -> int:
    """Gives the last prompt's, or after a restart an estimate."""
    if context.last_window is not None:
        return context.last_window
    return transcript.recent(context.scene, context.scene.model.prompt_tokens // 2).starts_at
