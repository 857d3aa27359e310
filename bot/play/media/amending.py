"""Writing what a model has made of a file into its message's own entry.

It then needs no rules of its own: it has the message's audience, and is rewound, deleted and erased
with it.
"""

from functools import partial

from bot.play.read_only import ReadOnlyTable
from bot.play.table import Table
from bot.storage import branches
from bot.story.entries import Said
from bot.story.view import Line


def line_of(table: ReadOnlyTable, entry_id: str) -> Line | None:
    """Gives a message as it now stands, since a repost may have taken its place meanwhile."""
    history = table.current.view.history
    return None if (place := history.place_of(entry_id)) is None else history[place]


async def amend(table: Table, line: Line, said: Said) -> None:
    if said != line.body:
        room = table.services.history_tokens
        move = partial(branches.reword, seq=line.entry.seq, body=said, history_tokens=room)
        await table.record(rewind=move)
        table.prompts.rendered.clear()
        table.publish("messages")
