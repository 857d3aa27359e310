"""Reading a story back. Every entry is checked against its hash as it is read."""

import json
import logging
import math
from collections.abc import AsyncIterator, Collection, Iterable, Iterator, Mapping, Sequence
from itertools import takewhile
from sys import getsizeof
from typing import Any

from sqlalchemy import Connection, Text, bindparam, cast, select, type_coerce
from sqlalchemy.exc import DBAPIError
from sqlalchemy.types import NullType

from bot.caching import cached
from bot.storage import edits, engines
from bot.storage.database import Database
from bot.storage.ledger import Story
from bot.storage.queries import Query, Rows
from bot.storage.schema import entries, snapshots, stories
from bot.story import snapshot
from bot.story.entries import Checkpoint, CorruptStory, Entry, Replied, Said, chain_hash, read
from bot.story.history import History
from bot.story.view import Line, View

log = logging.getLogger(__name__)

_FIRST_PAGE, _PAGE, _LONG_PAGE = 16, 64, 500  # Most walks back end within the last turn.
_LEAST_LINES = 64  # However small the prompt, quotes and lore look back this far.
_PARENT, _KIND, _AT, _BODY = 1, 3, 5, 8  # Columns of `ROWS`.
_LARGEST_SEQ = 2**31 - 1  # PostgreSQL refuses to compare the column with more.
_parents = entries.alias("parents")
ROWS = select(
    *(entries.c[name] for name in ("seq", "parent", "id", "kind", "version", "at", "hash")),
    # As text, so that broken JSON is one damaged entry rather than a failed query.
    cast(entries.c.audience, Text).label("audience"),
    cast(entries.c.body, Text).label("body"),
    _parents.c.hash.label("parent_hash"),
).outerjoin(_parents, (_parents.c.story == entries.c.story) & (_parents.c.seq == entries.c.parent))
_OF_STORY = ROWS.where(entries.c.story == bindparam("story"))
_PAGE_UNTIL = (
    _OF_STORY.where(entries.c.seq <= bindparam("seq"))
    .order_by(entries.c.seq.desc())
    .limit(bindparam("size"))
)
_AMONG = _OF_STORY.where(entries.c.seq.in_(bindparam("seqs", expanding=True)))


def load(
    connection: Connection, story_id: str, history_tokens: int, at_hand: History | None = None
) -> Story:
    """From the newest sound checkpoint on the branch, with history enough to fill a prompt.

    `at_hand` is the history of another of the story's branches. What they share is not read again.
    """
    try:
        return _load(connection, story_id, history_tokens, at_hand or History())
    except DBAPIError as error:
        if not engines.is_damage(error.orig):
            raise
        raise CorruptStory(f"story {story_id}: its part of the database file is damaged") from None


def _load(connection: Connection, story_id: str, history_tokens: int, at_hand: History) -> Story:
    row = connection.execute(select(stories).where(stories.c.id == story_id)).first()
    if not (row and isinstance(row.length, int) and isinstance(row.head, int | None)):
        raise CorruptStory(f"story {story_id}: its own record is missing or damaged")
    if row.head is not None and row.head >= row.length:
        raise CorruptStory(f"story {story_id}: its head lies beyond its end")
    story, tail = Story(row.id, row.title, row.active, row.length), []
    for entry in backwards(connection, story_id, row.head):
        if entry.body is None:
            story.damaged_checkpoints.append(entry.seq)
        elif view := _restore(connection, story, entry, history_tokens, at_hand):
            story.view = view
            break
        tail.append(entry)
        if isinstance(entry.body, Said | Replied):
            history_tokens -= Line(entry, entry.body).tokens
    for entry in reversed(tail):
        story.view.apply(entry)
    story.view.edits = edits.of(connection, story_id)
    story.last_at = story.view.head.at if story.view.head else 0
    for seq in story.damaged_checkpoints:
        log.warning("story %s: the checkpoint at entry %s is damaged, and was skipped", row.id, seq)
    return story


def backwards(
    connection: Connection,
    story_id: str,
    head: int | None,
    kinds: Collection[str] = (),
    before: float = math.inf,
) -> Iterator[Entry]:
    """A branch from its head to the root; with `kinds` or a time, only those."""
    page: dict[int, Any] = {}
    size = _FIRST_PAGE
    while head is not None:
        if head not in page:
            rows = connection.execute(_PAGE_UNTIL, {"story": story_id, "seq": head, "size": size})
            page, size = {row[0]: row for row in rows.all()}, _PAGE
        row = _in_place(story_id, head, page.get(head))
        if row[_AT] < before and (not kinds or row[_KIND] in kinds):
            yield checked(story_id, row)
        head = row[_PARENT]


async def read_branch(
    database: Database, story_id: str, head: int | None, kinds: Collection[str] = ()
) -> AsyncIterator[Entry]:
    """Does as `backwards`, for far back. Entries never change, so the pages fit together."""
    while head is not None:
        found, head = await database.fetch(_page_of_branch(story_id, head, kinds))
        for entry in found:
            yield entry


def _page_of_branch(
    story_id: str, head: int, kinds: Collection[str]
) -> Query[tuple[list[Entry], int | None]]:
    """Reads the entries from `head` back, as far as one page goes, and where the branch goes on."""

    def parse(rows: Rows) -> tuple[list[Entry], int | None]:
        page, found = {row[0]: row for row in rows}, []
        seq: int | None = head
        while seq is not None and (seq == head or seq in page):
            row = _in_place(story_id, seq, page.get(seq))
            found += [checked(story_id, row)] if not kinds or row[_KIND] in kinds else []
            seq = row[_PARENT]
        return found, seq

    newest = ROWS.where(entries.c.story == story_id, entries.c.seq <= head)
    return Query(newest.order_by(entries.c.seq.desc()).limit(_LONG_PAGE), parse)


def _in_place(story_id: str, seq: int, row: Sequence[Any] | None) -> tuple[Any, ...]:
    is_whole = row and isinstance(row[_AT], int) and isinstance(row[_PARENT], int | None)
    if not (row and is_whole) or (row[_PARENT] is not None and row[_PARENT] >= seq):
        raise CorruptStory(f"story {story_id}: entry {seq} is missing or out of place")
    return tuple(row)


def everything(connection: Connection, story_id: str) -> Iterator[Entry]:
    """Every branch, in the order of writing."""
    query = ROWS.where(entries.c.story == story_id).order_by(entries.c.seq)
    return (checked(story_id, tuple(row)) for row in connection.execute(query).all())


def along(connection: Connection, story_id: str, seqs: Sequence[int]) -> Iterator[Entry]:
    """Gives these entries in order, and fails only on reaching one that is damaged."""
    for start in range(0, len(seqs), _LONG_PAGE):
        wanted = seqs[start : start + _LONG_PAGE]
        page = _rows_at(connection, story_id, wanted)
        yield from (checked(story_id, _in_place(story_id, seq, page.get(seq))) for seq in wanted)


def _rows_at(connection: Connection, story_id: str, seqs: Sequence[int]) -> dict[int, Any]:
    rows = connection.execute(_AMONG, {"story": story_id, "seqs": list(seqs)}).all() if seqs else ()
    return {row[0]: row for row in rows}


def since(connection: Connection, story: Story, seq: int) -> list[Entry]:
    """The branch's entries from this number on, oldest first."""
    branch = backwards(connection, story.id, story.head)
    return list(takewhile(lambda entry: entry.seq >= seq, branch))[::-1]


def is_on_branch(connection: Connection, story: Story, seq: int) -> bool:
    """Tells whether the message with this number is on the current branch."""
    if seq in story.view.history.seqs or seq in story.view.unloaded:
        return True
    return any(entry.seq == seq for entry in since(connection, story, seq)[:1])


def has(connection: Connection, story_id: str, seq: int) -> bool:
    query = select(entries.c.seq).where(entries.c.story == story_id, entries.c.seq == seq)
    return 0 <= seq <= _LARGEST_SEQ and connection.scalar(query) is not None


def by_ref(connection: Connection, story_id: str, ref: str) -> list[Entry]:
    # Narrowed here, as SQLite would rather walk the whole story than use the index.
    rows = connection.execute(ROWS.add_columns(entries.c.story).where(entries.c.ref == ref))
    found = [checked(story_id, row[:-1]) for row in rows if row.story == story_id]
    return sorted(found, key=lambda entry: entry.seq)


def lines(connection: Connection, story_id: str, seqs: Sequence[int]) -> list[Line]:
    return list(_lines_in(story_id, seqs, _rows_at(connection, story_id, seqs)))


def lines_at(story_id: str, seqs: Sequence[int]) -> Query[list[Line]]:
    return Query(
        ROWS.where(entries.c.story == story_id, entries.c.seq.in_(seqs)),
        lambda rows: list(_lines_in(story_id, seqs, {row[0]: row for row in rows})),
    )


def _lines_in(story_id: str, seqs: Iterable[int], rows: Mapping[int, Any]) -> Iterator[Line]:
    for seq in seqs:
        entry = checked(story_id, tuple(rows[seq])) if seq in rows else None
        if not (entry and isinstance(entry.body, Said | Replied)):
            raise CorruptStory(f"story {story_id}: entry {seq} is missing")
        yield Line(entry, entry.body)


def unload(view: View, history_tokens: int) -> None:
    """Lets go of history that `load` would not have read."""
    start = len(view.history)
    while start > 0 and history_tokens >= 0:
        start -= 1
        history_tokens -= view.history.tokens[start]
    if (start := min(start, len(view.history) - _LEAST_LINES)) > 0:
        view.unloaded += view.history.seqs[:start]
        del view.history[:start]


def _restore(
    connection: Connection, story: Story, entry: Entry, room: int, at_hand: History
) -> View | None:
    body = entry.body
    if not isinstance(body, Checkpoint) or body.snapshot_version != snapshot.VERSION:
        return None
    where = (snapshots.c.story == story.id, snapshots.c.seq == entry.seq)
    if (
        data := connection.scalar(select(type_coerce(snapshots.c.data, NullType)).where(*where))
    ) is None:
        return None
    if (saved := snapshot.restore(body, data)) is None:
        story.damaged_checkpoints.append(entry.seq)
        return None
    loaded = lines(connection, story.id, saved.waiting)
    newest = at_hand.ending(saved.history)
    older = _lines_back(connection, story.id, saved.history[: len(saved.history) - len(newest)])
    least = _LEAST_LINES - len(newest) if room >= 0 else 0
    room -= sum(newest.tokens)
    while (room >= 0 or len(loaded) < least) and (line := next(older, None)):
        loaded.append(line)
        room -= line.tokens
    return saved.view(entry, {line.entry.seq: line for line in loaded}, newest)


def _lines_back(connection: Connection, story_id: str, seqs: Sequence[int]) -> Iterator[Line]:
    """Checks a row only when it is reached, since that costs far more than fetching it."""
    for end in range(len(seqs), 0, -_PAGE):
        page = seqs[max(0, end - _PAGE) : end]
        yield from _lines_in(story_id, reversed(page), _rows_at(connection, story_id, page))


def checked(story_id: str, row: tuple[Any, ...]) -> Entry:
    """Reads one of `ROWS`, which must match its hash."""
    try:
        return _entry_in(row)
    except (ValueError, TypeError, LookupError, AttributeError) as error:
        seq, parent, entry_id, kind, _, at, own_hash, *_ = row
        if kind == "checkpoint":
            return Entry(seq, parent, entry_id, at, None, None, own_hash)
        # Only our own words: a parser's may quote the story.
        reason = error if type(error) is ValueError else "it cannot be read"
        raise CorruptStory(f"story {story_id}: entry {seq}: {reason}") from None


def _weight(_: Entry, row: tuple[Any, ...]) -> int:
    """The body is held twice: as it is stored, and as it was read."""
    return 1200 + 3 * getsizeof(row[_BODY])


# By the whole row, so damage is still seen. Rewinds, and a story's copies, read the same rows.
@cached(4, _weight)
def _entry_in(row: tuple[Any, ...]) -> Entry:
    seq, parent, entry_id, kind, version, at, own_hash, witnesses, source, parent_hash = row
    data = json.loads(source)
    audience = witnesses and tuple(json.loads(witnesses))
    if own_hash != chain_hash(parent_hash or "", entry_id, at, audience, data):
        raise ValueError("it does not match its hash")
    if data["kind"] != kind:
        raise ValueError("it is filed as another kind")
    return Entry(seq, parent, entry_id, at, audience, read(data, version), own_hash)
