"""Drawing a story's branches, and going to a place in them. A place's number never changes."""

import re

from bot.api.story import Message
from bot.api.tree import TreeRow
from bot.commands.command import Answer, Arguments, Context, Visibility, Who, command
from bot.commands.paging import from_the_end
from bot.i18n import Text, UserError
from bot.play.facts import describe, notices
from bot.text.words import fold

_ROWS_ON_A_PAGE = 12
_EXCERPT = 36


class Where(Arguments):
    n: str = ""


@command("tree", "分支", Who.MODERATOR, Visibility.QUIET)
async def tree(context: Context, arguments: Where) -> Answer:
    if not (found := re.fullmatch(r"(page|p|页)? ?([0-9]{1,9})|", fold(arguments.n))):
        raise UserError("branch.no_place", number=describe.safe(arguments.n, 20))
    if found[1] or not found[2]:
        return Answer(await _draw(context, int(found[2] or 1)))
    await context.channel.tree.go(int(found[2]))
    view = context.table.current.view
    last = notices.excerpt(context.table, view.history[-1]) if view.history else "—"
    news = Text("branch.moved", number=found[2], turn=view.turns, last=last)
    return Answer(news, visibility=Visibility.PUBLIC)


async def _draw(context: Context, wanted: int) -> list[Text]:
    rows = await context.channel.tree.rows()
    page = from_the_end(len(rows), wanted, _ROWS_ON_A_PAGE)
    # Earlier branch points are why one opens the tree, so the first page has the latest of them.
    earlier = [row for row in rows[: page.start] if row.aside][-4:] if page.number == 1 else []
    shown = [*earlier, *rows[page.start : page.end]]
    messages, head = await context.channel.tree.messages(shown), context.table.current.head
    lines = [_line(row, messages, head) for row in shown]
    if page.start:
        lines.insert(len(earlier), Text("branch.earlier", page=page.number + 1, pages=page.of))
    return [*lines, Text("branch.how_to_move")]


def _line(row: TreeRow, messages: dict[int, Message], head: int | None) -> Text:
    excerpt: object = Text("branch.start")
    if row.spoken is not None and row.spoken not in messages:
        excerpt = Text("branch.unreadable")
    elif row.spoken is not None:
        message = messages[row.spoken]
        excerpt = "🤫" if message.is_whisper else describe.safe(message.text, _EXCERPT) or "…"
    key = "branch.aside" if row.aside else "branch.here" if row.position == head else "branch.row"
    return Text(key, number=row.position, turn=row.turn, excerpt=excerpt)
