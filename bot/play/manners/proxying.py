"""Players who speak through PluralKit or Tupperbox: a repost takes its original's place.

The original is stored and answered like any message, since most are never reposted. Its reply is
only held back for a moment, and written again if the repost turns out to say something else.
"""

import dataclasses

from sqlalchemy import Connection

from bot.chat import Incoming
from bot.play import hearing
from bot.play.manners.reposts import Original
from bot.play.rewinding import retraction
from bot.play.table import Table
from bot.storage import branches, edits, ledger, replay
from bot.storage.ledger import Story
from bot.story import carry
from bot.story.entries import Said
from bot.story.view import Line


async def hear(table: Table, message: Incoming) -> None:
    """A webhook's post that follows from nobody's message is a bot's, and only context."""
    if table.platform.capabilities.proxy_hold is None or message.place.private or not table.playing:
        await hearing.hear(table, message)
    elif not message.author.bot:
        await _hear_original(table, table.reposts.note(message))
    elif message.relayed and (pair := table.reposts.pair(message, table.current.view.roster)):
        await _hear_repost(table, *pair)
    else:
        await hearing.hear(table, message)


async def settle(table: Table) -> None:
    """Once the hold on a reply is over: what was taken for a character's was not."""
    for original in [table.reposts.held[e] for e in table.answering if e in table.reposts.held]:
        table.reposts.release(original)
        if original.guess is not None:
            table.reposts.unlearn(original)
            table.cancel_writing()
            if line := _line_of(table, original):
                await _replace(table, line, original, original.message)


async def _hear_original(table: Table, original: Original) -> None:
    message = original.message
    if original.entry:  # Delivered twice.
        return
    said = await hearing.understood(table, message)
    in_simulation = table.current.view.simulation.running  # A tick is not held back.
    if not in_simulation and (guess := table.reposts.guess(message)):
        expected = await hearing.understood(table, guess[1])
        if expected and expected.addressed and await _admitted(table, original):
            said, original.guess = expected, guess[0]
    if said:
        said = await _counted_once(table, original, said)
        original.entry = await hearing.take(table, message, said)
        if original.entry in table.current.view.waiting and not in_simulation:
            table.reposts.keep_only(table.current.view.waiting)
            table.reposts.hold(original)


async def _hear_repost(table: Table, original: Original, repost: Incoming) -> None:
    line = None if original.reposted else _line_of(table, original)
    original.reposted = True
    table.reposts.release(original)
    if table.current.view.simulation.running:  # There, each account plays one subject.
        repost = dataclasses.replace(repost, author=original.message.author)
    if line:
        await _replace(table, line, original, repost)
    elif said := await hearing.understood(table, repost):
        await hearing.take(table, repost, await _counted_once(table, original, said))


async def _replace(table: Table, line: Line, original: Original, message: Incoming) -> None:
    """The entry keeps its id, which a reply that is under way, or already given, refers to."""
    entry_id, was = line.entry.id, line.body
    assert isinstance(was, Said)
    if not (said := await hearing.understood(table, message)):
        await _blank(table, was.message_id)
        return
    view = table.current.view
    was_answered = was.addressed and (
        entry_id not in view.waiting or view.cast.queues[entry_id].answered
    )
    if was_answered or (entry_id in table.unasked and not said.addressed):
        said = said.model_copy(update={"addressed": was.addressed, "to": was.to})
    else:
        table.unasked.discard(entry_id)
        said = await _counted_once(table, original, said)
    if entry_id in table.answering and was != said.model_copy(
        update={"message_id": was.message_id}
    ):
        table.cancel_writing()

    def rewind(connection: Connection, story: Story) -> Story:
        first, *later = replay.since(connection, story, line.entry.seq)
        assert first.parent is not None
        story = branches.move(connection, story, first.parent, table.services.history_tokens)
        for entry in filter(branches.is_portable, (dataclasses.replace(first, body=said), *later)):
            assert entry.body
            if body := carry.recheck(entry.body, story.view.books, ()):
                ledger.append(connection, story, body, like=entry)
        return story

    is_repost = message is not original.message
    await table.record(rewind=rewind, receipt=message.id if is_repost else None)
    if is_repost and entry_id in view.edits:  # The original's deletion came first.
        await table.services.database.run(edits.record, table.place.server, message.id, said.text)
        table.current.view.edits = await table.services.database.run(edits.of, table.current.id)
    if entry_id in table.current.view.waiting and entry_id not in table.answering:
        table.due = True


async def _blank(table: Table, message_id: str) -> None:
    """Without its tag, the message was out of character or another bot's command."""
    if found := await table.services.database.run(edits.record, table.place.server, message_id, ""):
        await retraction.apply(table, found[0], found[1])


def _line_of(table: Table, original: Original) -> Line | None:
    lines = reversed(table.current.view.history) if original.entry else ()
    return next((line for line in lines if line.entry.id == original.entry), None)


async def _counted_once(table: Table, original: Original, said: Said) -> Said:
    return (
        hearing.uncalled(said) if said.addressed and not await _admitted(table, original) else said
    )


async def _admitted(table: Table, original: Original) -> bool:
    if original.admitted is None:
        original.admitted = await hearing.admitted(table, original.message.author)
    return original.admitted
