"""Leaving players' lines out of a story, as when a provider's filter objects to one."""

from itertools import takewhile

from bot.i18n import UserError
from bot.play.rewinding import retraction
from bot.play.table import Table
from bot.storage import edits
from bot.story.audience import is_open
from bot.story.entries import Said
from bot.story.view import Line, View
from bot.text.words import fold


async def omit(table: Table, words: str) -> list[Said]:
    """Gives what was left out: the newest line with the words or, without any, the suspects."""
    story, omitted = table.current, []
    for line in _with_words(story.view, words) if words.strip() else _suspects(story.view):
        assert isinstance(line.body, Said)
        edit = await table.services.database.run(edits.blank, story.id, line.entry)
        await retraction.apply(table, line.entry.id, edit)
        omitted.append(line.body)
    return omitted


def _with_words(view: View, words: str) -> list[Line]:
    wanted = fold(words).strip("\"'“”「」<>")
    for line in reversed(view.history):
        if wanted and _is_post(view, line) and wanted in fold(view.heard(line).text):
            return [line]
    raise UserError("model.no_such_line")


def _suspects(view: View) -> list[Line]:
    """The last reply's prompt was taken, so the fault is later. The newest call goes last."""
    public = (line for line in reversed(view.history) if is_open(line.entry.audience))
    since = takewhile(lambda line: isinstance(line.body, Said), public)
    if not (posts := [line for line in since if _is_post(view, line)]):
        raise UserError("model.nothing_to_omit")
    call = next((line for line in posts if line.entry.id in view.waiting), None)
    return [line for line in posts if line is not call] or posts


def _is_post(view: View, line: Line) -> bool:
    """A whisper is none, since finding one by its words would tell a moderator that it was made."""
    is_public = isinstance(line.body, Said) and is_open(line.entry.audience)
    return is_public and bool(view.heard(line).text)
