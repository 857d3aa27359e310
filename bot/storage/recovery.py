"""Finding how much of a damaged story is sound, and copying that into a new one."""

from contextlib import suppress
from dataclasses import dataclass

from sqlalchemy import Connection, select

from bot.chat import Place
from bot.i18n import Language, Text, UserError
from bot.storage import branches, channels, ledger, replay
from bot.storage.ledger import Story
from bot.storage.schema import entries, snapshots, stories
from bot.story.entries import CorruptStory

_DAMAGED = "damaged"  # A setting of a story that has been recovered.


@dataclass(frozen=True)
class Recovered:
    story_id: str
    title: str
    kept: int  # Messages.
    left_out: int


def is_known_as_damaged(connection: Connection, story_id: str, history_tokens: int) -> bool:
    """Tells whether it cannot be opened, or had to be recovered. It does not read every entry."""
    try:
        replay.load(connection, story_id, history_tokens)
    except CorruptStory:
        return True
    return _DAMAGED in channels.read_settings(connection, f"story:{story_id}")


def copy_sound_part(
    connection: Connection, story_id: str, place: Place, language: Language
) -> Recovered:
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
    is_whole = row and path == branch and (row.head, row.length) == (path[-1], max(outline) + 1)
    if is_whole and _can_be_read(connection, story_id, sorted(outline.keys() - path)):
        raise UserError("backup.not_damaged")
    channels.write_setting(connection, f"story:{story_id}", _DAMAGED, True)
    old_title = (row and row.title) or Text("command.untitled")
    title = Text("backup.recovered_title", title=old_title).render(language)
    copy_id = branches.copy(connection, sound, path, place, title)
    connection.execute(snapshots.delete().where(snapshots.c.story == copy_id))
    ledger.checkpoint(connection, replay.load(connection, copy_id, 0), {})
    later = (outline[seq].kind for seq in branch[len(path) :] if seq in outline)
    left_out = sum(kind in ("said", "replied") for kind in later)
    return Recovered(copy_id, title, sound.view.messages, left_out)


def _can_be_read(connection: Connection, story_id: str, seqs: list[int]) -> bool:
    """Other branches matter too, since a retry or a swipe reads them."""
    try:
        for _ in replay.along(connection, story_id, seqs):
            pass
    except CorruptStory:
        return False
    return True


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
