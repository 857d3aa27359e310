"""What follows when a player edits or deletes a message."""

from bot.i18n import Text
from bot.play.facts import describe, notices
from bot.play.table import Table
from bot.storage import replay
from bot.storage.database import Database
from bot.storage.ledger import Story
from bot.story.entries import Decided, Finalized, Replied, Said
from bot.story.view import Edit

_KINDS = ("said", "replied", "finalized", "decided")


async def apply(table: Table, entry_id: str, edit: Edit) -> None:
    """Brings the table into line with an edit that has been stored."""
    assert table.story
    view = table.story.view
    view.edits[entry_id] = edit
    table.prompts.forget_last()
    table.publish("messages")
    # The reply that is being written has read the old words, unless a repost brings them back.
    if entry_id in table.turns.answering and not table.reposts.expects(entry_id):
        table.turns.cancel_writing()
    await warn_moderators(table, entry_id, edit)


async def warn_moderators(table: Table, entry_id: str, edit: Edit) -> None:
    """Warns if anything on the current branch quotes words that the message no longer has."""
    assert table.story
    view = table.story.view
    speaker, facts = await _undermined(table.services.database, table.story, entry_id, edit)
    if facts:
        key = "branch.evidence_edited" if edit.text else "branch.evidence_deleted"
        text = Text(key, name=describe.name(view, speaker), count=facts)
        await table.record(letters=[notices.for_moderators(table, text)])


async def _undermined(
    database: Database, story: Story, entry_id: str, edit: Edit
) -> tuple[str, int]:
    """Tells who said it, and how many facts and review items quote words that it no longer has."""
    entries = []
    async for entry in replay.read_branch(database, story.id, story.head, _KINDS):
        if entry.at < edit.said_at:
            break
        entries.append(entry)
    if not isinstance(said := next((e.body for e in entries if e.id == entry_id), None), Said):
        return "", 0
    replies = {e.id: e.body for e in reversed(entries) if isinstance(e.body, Replied)}
    overhearing = () if said.addressed else next(iter(replies.values())).answers if replies else ()
    turns = {key for key, reply in replies.items() if {entry_id, *overhearing} & {*reply.answers}}
    results = [e.body for e in entries if isinstance(e.body, Finalized | Decided)]
    items = [item for r in results if r.commit and r.turn in turns for item in r.commit.items]
    items += [r.item for r in story.view.books.reviews.values() if r.turn in turns]
    return said.speaker, sum(
        any(
            e.speaker == said.speaker and e.quote in said.text and e.quote not in edit.text
            for e in item.evidence
        )
        for item in items
    )
