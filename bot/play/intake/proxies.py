"""Players who speak through PluralKit or Tupperbox: a repost takes its original's place.

The original is stored and answered like any message, since most are never reposted. Its reply is
only held back for a moment, and written again if the repost turns out to say something else.
"""

import dataclasses
from functools import partial
from typing import NamedTuple

from bot.chat import Incoming
from bot.play.intake import admission, dice, understanding
from bot.play.intake.reposts import Original, Tag
from bot.play.rewinding import retraction
from bot.play.table import Table
from bot.storage import branches, edits
from bot.story import media
from bot.story.entries import Said
from bot.story.view import Line


class Guess(NamedTuple):
    """Is the repost that a tag has promised."""

    tag: Tag
    said: Said


def attribute(table: Table, message: Incoming) -> tuple[Original | None, Incoming | None]:
    """Gives the person's message that this is or follows from, and this as a repost if it is one.

    A webhook's post that follows from nobody's message is a bot's, and only context.
    """
    if table.platform.capabilities.proxy_hold is None or message.place.private or not table.playing:
        return None, None
    if not message.author.bot:
        return table.reposts.note(message), None
    view = table.current.view
    if not (message.relayed and (pair := table.reposts.pair(message, view.roster))):
        return None, None
    original, repost = pair
    if view.simulation.running:  # There, each account plays one subject.
        repost = dataclasses.replace(repost, author=original.message.author)
    return original, repost


async def is_in_story(table: Table, original: Original, repost: Incoming | None) -> bool:
    """Tells whether the message has its entry already. A first repost takes that entry over."""
    if repost is None:
        return bool(original.entry)
    line = None if original.reposted else _line_of(table, original)
    original.reposted = True
    table.reposts.release(original)
    if line:
        await _replace(table, line, original, repost)
    return line is not None


async def expected_repost(table: Table, message: Incoming) -> Guess | None:
    """Gives the call that a tag promises, if its player has used it before."""
    if table.current.view.simulation.running or not (guess := table.reposts.guess(message)):
        return None
    said = await _entry_for(table, guess[1])
    return Guess(guess[0], said) if said and said.addressed else None


def await_repost(table: Table, original: Original, guess: Guess | None) -> None:
    """Notes the entry of a message that has just been stored, and holds its reply back."""
    view = table.current.view
    newest = view.history[-1] if view.history else None
    if not (newest and getattr(newest.body, "message_id", None) == original.message.id):
        return
    original.entry, original.guess = newest.entry.id, guess.tag if guess else None
    if original.entry in view.waiting and not view.simulation.running:  # A tick is not held back.
        table.reposts.keep_only(view.waiting)
        table.reposts.hold(original)


async def settle(table: Table) -> None:
    """Once the hold on a reply is over, takes back each guess that no repost has borne out."""
    held = table.reposts.held
    for original in [held[entry] for entry in table.turns.answering if entry in held]:
        table.reposts.release(original)
        if original.guess is not None:
            table.reposts.unlearn(original)
            table.turns.cancel_writing()
            if line := _line_of(table, original):
                await _replace(table, line, original, original.message)


async def _replace(table: Table, line: Line, original: Original, message: Incoming) -> None:
    """The entry keeps its id, which a reply that is under way, or already given, refers to."""
    entry_id, was, turns = line.entry.id, line.body, table.turns
    assert isinstance(was, Said)
    if not (said := await _entry_for(table, message)):
        await _blank(table, was.message_id)
        return
    view, said = table.current.view, dice.carried_to(table, said, was.rolls)
    described = {each.digest: each.description for each in was.media}
    said = said.model_copy(update={"media": media.with_descriptions(said.media, described)})
    if is_spoken := any(each.kind == "recording" for each in was.media):  # It is heard only once.
        said = said.model_copy(update={"text": was.text, "media": was.media})
    was_answered = was.addressed and (
        entry_id not in view.waiting or view.cast.queues[entry_id].answered
    )
    if was_answered or is_spoken or (turns.is_unasked(entry_id) and not said.addressed):
        said = said.model_copy(update={"addressed": was.addressed, "to": was.to})
    else:
        turns.forget_unasked([entry_id])
        if said.addressed and original.admitted is None:
            original.admitted = await admission.admitted(table, original.message.author)
        said = said if original.admitted else understanding.uncalled(said)
    is_reworded = was != said.model_copy(update={"message_id": was.message_id})
    if is_reworded and entry_id in turns.answering:
        turns.cancel_writing()

    tokens, is_repost = table.services.history_tokens, message is not original.message
    reword = partial(branches.reword, seq=line.entry.seq, body=said, history_tokens=tokens)
    await table.record(rewind=reword, receipt=message.id if is_repost else None)
    if is_repost and entry_id in view.edits:  # The original's deletion came first.
        await table.services.database.run(edits.record, table.place.server, message.id, said.text)
        table.current.view.edits = await table.services.database.run(edits.of, table.current.id)
    if entry_id in table.current.view.waiting and entry_id not in turns.answering:
        turns.request_reply()


async def _entry_for(table: Table, message: Incoming) -> Said | None:
    clean = understanding.cleaned(table, message)
    return await understanding.entry_for(table, *clean) if clean else None


async def _blank(table: Table, message_id: str) -> None:
    """Without its tag, the message was out of character or another bot's command."""
    if found := await table.services.database.run(edits.record, table.place.server, message_id, ""):
        await retraction.apply(table, found[0], found[1])


def _line_of(table: Table, original: Original) -> Line | None:
    lines = reversed(table.current.view.history) if original.entry else ()
    return next((line for line in lines if line.entry.id == original.entry), None)
