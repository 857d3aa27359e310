"""Drawing a story's branches, and going to a place in them. A place's number never changes."""

import asyncio
import re
from collections.abc import Iterator
from dataclasses import dataclass

from sqlalchemy import Connection

from bot.commands.command import Answer, Arguments, Context, Visibility, Who, command
from bot.commands.paging import from_the_end
from bot.i18n import Text, UserError
from bot.play.facts import describe
from bot.play.rewinding import moves
from bot.storage import branches, replay
from bot.storage.branches import Node
from bot.storage.database import Database
from bot.storage.ledger import Story
from bot.text.words import fold

_ROWS_ON_A_PAGE = 12
_EXCERPT = 36


class Where(Arguments):
    n: str = ""


@dataclass(frozen=True)
class _Row:
    place: int  # Where going to it puts the head.
    turn: int
    spoken: int | None  # The message to show of it.
    aside: bool = False  # The tip of another branch.


@command("tree", "分支", Who.MODERATOR, Visibility.QUIET)
async def tree(context: Context, arguments: Where) -> Answer:
    table, story = context.table, context.table.current
    if not (found := re.fullmatch(r"(page|p|页)? ?([0-9]{1,9})|", fold(arguments.n))):
        raise UserError("branch.no_place", number=describe.safe(arguments.n, 20))
    if found[1] or not found[2]:
        return Answer(await _draw(table.services.database, story, int(found[2] or 1)))
    await moves.go(table, int(found[2]))
    view = table.scene().view
    last = describe.excerpt(view, view.history[-1]) if view.history else "—"
    news = Text("branch.moved", number=found[2], turn=view.turns, last=last)
    return Answer(news, visibility=Visibility.PUBLIC)


async def _draw(database: Database, story: Story, wanted: int) -> list[Text]:
    nodes = await database.read(branches.outline, story.id)
    rows = await asyncio.to_thread(list, _rows(nodes, story.head))
    page = from_the_end(len(rows), wanted, _ROWS_ON_A_PAGE)
    # Earlier branch points are why one opens the tree, so the first page has the latest of them.
    earlier = [row for row in rows[: page.start] if row.aside][-4:] if page.number == 1 else []
    shown = [*earlier, *rows[page.start : page.end]]
    lines = await database.run(lambda connection: [_line(connection, story, row) for row in shown])
    if page.start:
        lines.insert(len(earlier), Text("branch.earlier", page=page.number + 1, pages=page.of))
    return [*lines, Text("branch.how_to_move")]


def _rows(nodes: dict[int, Node], head: int | None) -> Iterator[_Row]:
    """The current branch turn by turn, each followed by the branches that leave it there."""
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
    asides: dict[int, list[_Row]] = {}
    for seq in sorted(nodes.keys() - parents - on_path - replaced):
        # Talk is carried to every sibling, so it is the reply that tells branches apart.
        shown = spoken[seq] if replied[seq] is None or replied[seq] in on_path else replied[seq]
        asides.setdefault(leaves_from[seq], []).append(_Row(seq, turns[seq], shown, True))
    yield _Row(path[0], 0, None)
    waiting: list[_Row] = []
    for seq, following in zip(path, [*path[1:], None], strict=True):
        waiting += asides.get(seq, [])
        last_word = spoken[seq]
        answered = last_word is not None and nodes[last_word].kind == "replied"
        if seq != path[0] and (following is None or (answered and spoken[following] != last_word)):
            yield from waiting
            yield _Row(seq, turns[seq], replied[seq] or last_word)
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


def _line(connection: Connection, story: Story, row: _Row) -> Text:
    excerpt: object = Text("branch.start")
    if row.spoken is not None:
        (line,) = replay.lines(connection, story.id, [row.spoken])
        excerpt = describe.excerpt(story.view, line, _EXCERPT)
    key = (
        "branch.aside" if row.aside else "branch.here" if row.place == story.head else "branch.row"
    )
    return Text(key, number=row.place, turn=row.turn, excerpt=excerpt)
