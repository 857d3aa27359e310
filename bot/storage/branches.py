"""Moving a story's head, rebuilding its last turn, and copying a branch into a new story."""

from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import replace
from itertools import groupby
from typing import NamedTuple

from sqlalchemy import ColumnElement, Connection, Table, literal, select

from bot.chat import Place
from bot.storage import ledger, media, races, replay
from bot.storage.ledger import HeadMoved, Story
from bot.storage.queries import Query
from bot.storage.schema import edits, entries, media_uses, snapshots, stories
from bot.story import carry
from bot.story.entries import Archived, Body, Checkpoint, Entry, Summarised
from bot.story.view import View

Move = Callable[[Connection, Story], Story]  # Gives the story with its head elsewhere.


class Node(NamedTuple):
    seq: int
    parent: int | None
    id: str
    kind: str
    ref: str | None


def move(connection: Connection, story: Story, head: int, history_tokens: int) -> Story:
    """The story at another entry. Nothing is deleted."""
    unmoved = (stories.c.head == story.head, stories.c.length == story.length)
    update = stories.update().where(stories.c.id == story.id, *unmoved)
    if connection.execute(update.values(head=head, waiting_at=None)).rowcount != 1:
        raise HeadMoved(story.id)
    moved = replay.load(connection, story.id, history_tokens, story.view.history)
    moved.last_at = max(moved.last_at, story.last_at)
    return moved


def rebuild(
    connection: Connection,
    story: Story,
    tail: Sequence[Entry],
    wanted: Sequence[Entry],
    history_tokens: int,
) -> Story:
    """Replaces the branch's `tail` with `wanted`, in the order in which those first happened."""
    # After much talk, a summary may already cover the very turn that is being replaced.
    covering = [e for e in tail if isinstance(e.body, Summarised) and e.body.until >= tail[0].at]
    queue = sorted((e for e in wanted if is_portable(e) and e not in covering), key=lambda e: e.at)
    head = tail[0].parent
    for entry in tail:
        if queue and entry.id == queue[0].id:
            del queue[0]
        elif is_portable(entry):
            break
        head = entry.seq
    assert head is not None  # A story's root chooses its lead, and is in no turn.
    story = move(connection, story, head, history_tokens)
    carry_over(connection, story, queue, {e.id for e in tail} - {e.id for e in wanted})
    return story


def preview(connection: Connection, story: Story, how: Move) -> View:
    """Gives the story as it would be after a move. Nothing is moved."""
    with connection.begin_nested() as savepoint:
        view = how(connection, story).view
        savepoint.rollback()
    return view


def go_to(connection: Connection, story: Story, seq: int, history_tokens: int) -> Story:
    """Moves to an entry, as the story stood then. The lead stays, however far back that is."""
    lead, moved = story.view.lead, move(connection, story, seq, history_tokens)
    if lead and moved.view.lead != lead and not moved.view.locked:
        ledger.append(connection, moved, lead)
    return moved


def reword(
    connection: Connection, story: Story, seq: int, body: Body, history_tokens: int
) -> Story:
    """Gives an entry another body. It keeps its id, and all that followed it is carried over."""
    first, *later = replay.since(connection, story, seq)
    assert first.parent is not None
    story = move(connection, story, first.parent, history_tokens)
    carry_over(connection, story, filter(is_portable, (replace(first, body=body), *later)))
    media.claim(connection, story.id, body)
    return story


def carry_over(
    connection: Connection, story: Story, kept: Iterable[Entry], discarded: Collection[str] = ()
) -> None:
    """Appends entries under their own ids and times, with each commit drafted anew."""
    for entry in kept:
        assert entry.body
        if body := carry.recheck(entry.body, story.view.books, discarded):
            ledger.append(connection, story, body, like=entry)


def is_portable(entry: Entry) -> bool:
    """Checkpoints and archives describe the branch they are on."""
    return entry.body is not None and not isinstance(entry.body, Checkpoint | Archived)


def referring_to(connection: Connection, story_id: str, ref: str) -> list[Entry]:
    """On any branch, each as it was first written: a turn's replies, or what came of one."""
    first: dict[str, Entry] = {}
    for entry in replay.by_ref(connection, story_id, ref):
        first.setdefault(entry.id, entry)
    return list(first.values())


def outline_of(story_id: str) -> Query[dict[int, Node]]:
    """Reads every entry of every branch, in the order of writing, without its content."""
    columns = select(entries.c.seq, entries.c.parent, entries.c.id, entries.c.kind, entries.c.ref)
    statement = columns.where(entries.c.story == story_id).order_by(entries.c.seq)
    return Query(statement, lambda rows: {row[0]: Node(*row) for row in rows})


def path_to(nodes: dict[int, Node], seq: int | None) -> list[int]:
    path = []
    while seq is not None:
        path.append(seq)
        seq = nodes[seq].parent
    return path[::-1]


def copy(connection: Connection, source: Story, path: list[int], place: Place, title: str) -> str:
    """A new story of one branch. Entries keep their numbers and hashes."""
    story = Story(title=title)
    ledger.create(connection, place, story)
    for _, run in groupby(enumerate(path), lambda pair: pair[1] - pair[0]):
        seqs = [seq for _, seq in run]
        for table in (entries, snapshots):
            _copy_rows(
                connection, table, source.id, story.id, table.c.seq.between(seqs[0], seqs[-1])
            )
    races.lock(connection, f"edits:{place.server}")  # Or one being made now would miss the copy.
    _copy_rows(connection, edits, source.id, story.id)
    _copy_rows(connection, media_uses, source.id, story.id)
    lead = source.view.lead.persona if source.view.lead else None
    place_in_line = {
        "parent": source.id,
        "parent_seq": path[-1],
        "head": path[-1],
        "length": path[-1] + 1,
    }
    update = stories.update().where(stories.c.id == story.id)
    connection.execute(update.values(active=source.active, lead=lead, **place_in_line))
    return story.id


def _copy_rows(
    connection: Connection, table: Table, source: str, target: str, *where: ColumnElement[bool]
) -> None:
    columns = [literal(target) if column.name == "story" else column for column in table.c]
    rows = select(*columns).where(table.c.story == source, *where)
    connection.execute(table.insert().from_select(list(table.c), rows))
