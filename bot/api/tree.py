"""A story's branches, and moving among them. A position's number never changes."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import pairwise
from operator import itemgetter

from bot.api.operations import Operations
from bot.api.story import Message, message_of
from bot.play.rewinding import moves
from bot.storage import outlines, replay
from bot.storage.database import Transaction
from bot.storage.outlines import Outline
from bot.story.entries import CorruptStory
from bot.story.view import Line


@dataclass(frozen=True)
class TreeRow:
    position: int  # Where going to it puts the head.
    turn: int
    spoken: int | None  # The position of the message that stands for it.
    aside: bool = False  # It is the tip of another branch.


class Tree(Operations):
    async def rows(self) -> list[TreeRow]:
        """Gives the current branch turn by turn, each with the branches that leave it there."""
        async with self._as_moderator() as table:
            story, database = table.current, table.services.database
            outline = await table.services.outlines.of(database, story.id, story.length)
            messages = await database.fetch(outlines.messages_in(story.id))
            return await asyncio.to_thread(_rows, outline, story.head or 0, *messages)

    async def messages(self, rows: Sequence[TreeRow]) -> dict[int, Message]:
        """Gives the message that each row is known by. A whisper comes without its words.

        One that is damaged is left out.
        """
        async with self._as_moderator() as table:
            wanted = sorted({row.spoken for row in rows if row.spoken is not None})
            database, story_id = table.services.database, table.current.id
            try:
                lines = await database.fetch(replay.lines_at(story_id, wanted))
            except CorruptStory:
                lines = await database.run(_sound_lines, story_id, wanted)
            found = await asyncio.to_thread(
                lambda: {line.entry.seq: message_of(table, line) for line in lines}
            )
            return {n: replace(m, text="") if m.is_whisper else m for n, m in found.items()}

    async def go(self, position: int) -> None:
        """Makes the story stand as it did at a position. Nothing is deleted."""
        async with self._as_moderator() as table:
            await moves.go(table, position)


def _sound_lines(transaction: Transaction, story_id: str, seqs: Sequence[int]) -> list[Line]:
    lines = []
    for seq in seqs:
        with suppress(CorruptStory):
            lines += replay.lines(transaction, story_id, [seq])
    return lines


def _rows(outline: Outline, head: int, said: list[int], replies: list[int]) -> list[TreeRow]:
    """A turn's row stands at the last entry before the message that follows its reply."""
    branch, spoken = outline.branch(head), sorted(said + replies)
    on_branch, is_reply = set(branch).__contains__, set(replies).__contains__
    ends = {
        outline.parent_of(following) or branch.first: seq
        for seq, following in pairwise(filter(on_branch, spoken))
        if is_reply(seq)
    }
    rows = []
    for fork, tip in sorted(outline.tips(branch)):
        # Talk is carried to every sibling, so it is the reply that tells branches apart.
        if (shown := outline.latest(replies, tip)) is None or on_branch(shown):
            shown = outline.latest(spoken, tip)
        rows.append((fork, TreeRow(tip, outline.turn_at(tip), shown, aside=True)))
    last = outline.latest(replies, head) or outline.latest(spoken, head)
    for end, shown in (*ends.items(), (head, last)):
        if end != branch.first:
            rows.append((end, TreeRow(end, outline.turn_at(end), shown)))
    rows.sort(key=itemgetter(0))
    return [TreeRow(branch.first, 0, None), *map(itemgetter(1), rows)]
