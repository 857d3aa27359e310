"""A story's branches, and moving among them. A position's number never changes."""

import asyncio
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from bot.api.operations import Operations
from bot.api.story import Message, message_of
from bot.play.rewinding import moves
from bot.storage import branches, replay
from bot.storage.branches import Node
from bot.storage.database import Transaction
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
            story = table.current
            nodes = await table.services.database.fetch(branches.outline_of(story.id))
            return await asyncio.to_thread(list, _rows(nodes, story.head))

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


def _rows(nodes: dict[int, Node], head: int | None) -> Iterator[TreeRow]:
    path = branches.path_to(nodes, head)
    on_path = set(path)
    turns: dict[int, int] = {}
    spoken: dict[int, int | None] = {}
    replied: dict[int, int | None] = {}
    leaves_from: dict[int, int] = {}
    for seq, node in nodes.items():
        parent = -1 if node.parent is None else node.parent
        turns[seq] = turns.get(parent, 0) + (node.kind == "replied" and bool(node.ref))
        spoken[seq] = seq if node.kind in ("said", "replied") else spoken.get(parent)
        replied[seq] = seq if node.kind == "replied" else replied.get(parent)
        leaves_from[seq] = seq if seq in on_path else leaves_from[parent]
    parents = {node.parent for node in nodes.values()}
    replaced = _replaced(nodes, path)
    asides: dict[int, list[TreeRow]] = {}
    for seq in sorted(nodes.keys() - parents - on_path - replaced):
        # Talk is carried to every sibling, so it is the reply that tells branches apart.
        shown = spoken[seq] if replied[seq] is None or replied[seq] in on_path else replied[seq]
        asides.setdefault(leaves_from[seq], []).append(TreeRow(seq, turns[seq], shown, True))
    yield TreeRow(path[0], 0, None)
    waiting: list[TreeRow] = []
    for seq, following in zip(path, [*path[1:], None], strict=True):
        waiting += asides.get(seq, [])
        last_word = spoken[seq]
        answered = last_word is not None and nodes[last_word].kind == "replied"
        if seq != path[0] and (following is None or (answered and spoken[following] != last_word)):
            yield from waiting
            yield TreeRow(seq, turns[seq], replied[seq] or last_word)
            waiting = []
    yield from waiting


def _replaced(nodes: dict[int, Node], path: list[int]) -> set[int]:
    """Messages that a proxy has reposted, and what followed them, are no branches to go to."""
    refs = {nodes[seq].id: nodes[seq].ref for seq in path if nodes[seq].kind == "said"}
    found: set[int] = set()
    for seq, node in nodes.items():
        if node.parent in found or refs.get(node.id, node.ref) != node.ref:
            found.add(seq)
    return found
