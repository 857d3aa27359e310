"""Finding how much of a damaged story is sound, and copying that into a new one."""

from contextlib import suppress
from dataclasses import dataclass

from sqlalchemy import Connection, select

from bot.chat import Place
from bot.i18n import UserError
from bot.storage import branches, ledger, replay
from bot.storage.ledger import Story
from bot.storage.schema import entries, snapshots, stories
from bot.story.entries import CorruptStory


@dataclass(frozen=True)
class Recovered:
    story_id: str
    title: str
    kept: int  # Messages.
    left_out: int


def copy_sound_part(connection: Connection, story_id: str, place: Place) -> Recovered:
    """Copies the current branch as far as its first damaged entry. The story itself stays."""
    row = connection.execute(select(stories).where(stories.c.id == story_id)).first()
    columns = select(entries.c.seq, entries.c.parent, entries.c.kind)
    found = connection.execute(columns.where(entries.c.story == story_id))
    outline = {entry.seq: entry for entry in found if isinstance(entry.seq, int)}
    branch = _branch({seq: entry.parent for seq, entry in outline.items()}, row and row.head)
    sound, path = Story(story_id, active=bool(row.active) if row else True), []
    with suppress(CorruptStory):
        for entry in replay.along(connection, story_id, branch):
            sound.view.apply(entry)
            path.append(entry.seq)
    if not sound.view.lead:
        raise UserError("backup.nothing_sound")
    if row and path == branch and (row.head, row.length) == (path[-1], max(outline) + 1):
        raise UserError("backup.not_damaged")
    title = str(row.title) if row else ""
    copy_id = branches.copy(connection, sound, path, place, title)
    connection.execute(snapshots.delete().where(snapshots.c.story == copy_id))
    ledger.checkpoint(connection, replay.load(connection, copy_id, 0), {})
    later = (outline[seq].kind for seq in branch[len(path) :] if seq in outline)
    left_out = sum(kind in ("said", "replied") for kind in later)
    return Recovered(copy_id, title, sound.view.messages, left_out)


def _branch(parents: dict[int, object], head: object) -> list[int]:
    """Gives the numbers from the root to the head, those of lost entries included.

    Where a link is lost, the entry written just before is taken, which is right unless the story
    was rewound at that very point.
    """
    newest = max(parents, default=-1)
    seq = head if isinstance(head, int) and 0 <= head <= newest else newest
    branch = []
    while seq >= 0:
        branch.append(seq)
        if isinstance(parent := parents.get(seq), int) and 0 <= parent < seq:
            seq = parent
        elif seq in parents:
            seq -= 1
        else:
            seq = max((other for other in parents if other < seq), default=-1)
    return branch[::-1]
