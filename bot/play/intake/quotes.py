"""Finding what a message quotes: whose words they are, and whether the model may be shown them."""

import asyncio
import html
import re
from functools import cache
from itertools import islice

from bot.chat import Quote
from bot.i18n import Text
from bot.play import showing
from bot.play.facts.describe import prose_in
from bot.play.intake import addressing
from bot.play.read_only import ReadOnlyTable
from bot.storage import lookups, replay
from bot.story import rolls
from bot.story.accounts import is_narration
from bot.story.audience import is_open
from bot.story.entries import Replied, Said
from bot.story.view import Line, View

_NOT_LETTERS = re.compile(r"[\W_]+")
_NOT_SHOWN = re.compile(
    r"\b[a-z]{2,8}://"  # QQ's own service takes the scheme off an address.
    r"|(?<=\]\()data:[^)\s]*"
    r'|(?<=\S) "[^"\n]{0,200}"(?=\))'  # A link's title.
    r"|\[([^\[\]\s]{1,300})\](?=\(\1\))"  # A link that is named by its address.
    r"|(?<=```)[\w+#-]{1,20}(?=\n)",  # The language of a block of code.
    re.ASCII,
)
_ENDING = 40  # Letters.
_SHOWN_AGAIN = 20  # Replies.
_TELLING = 12  # Fewer letters than this may be part of any reply by chance.


async def find(table: ReadOnlyTable, quote: Quote) -> Line | None:
    """Also finds a recent reply that scripts or HTML made the channel see in other words."""
    view = table.current.view
    if (source := source_of(quote, view)) or not (quote.ours or quote.untraced):
        return source or (await _far_back(table, quote.id) if quote.attached else None)
    if not any(table.scripts.may_have(table.persona(seat)) for seat in view.cast.seats):
        return None
    return await asyncio.to_thread(_by_what_was_shown, table, _letters(quote.text))


async def _far_back(table: ReadOnlyTable, message_id: str) -> Line | None:
    """Finds a message of this branch that has left the prompt, since old maps get asked about."""
    database, story = table.services.database, table.current
    found = await database.run(replay.by_ref, story.id, message_id) if message_id else []
    for entry in reversed(found):
        if isinstance(entry.body, Said):
            outline = await table.services.outlines.of(database, story.id, story.length)
            if entry.seq in outline.branch(story.head or 0):
                line = Line(entry, entry.body)
                return line if story.view.heard(line).text else None
    return None


def _by_what_was_shown(table: ReadOnlyTable, quoted: str) -> Line | None:
    """Its start is compared too, since a status bar at its end may have changed since."""
    public = (n for n in reversed(table.current.view.history) if is_open(n.entry.audience))
    replies = ((line, line.body) for line in public if isinstance(line.body, Replied))
    for line, body in islice(replies, _SHOWN_AGAIN) if quoted else ():
        shown = _letters(showing.displayed(table, body, table.persona(body.persona)))
        words = _without_heading(quoted, body, shown)
        is_part = len(words) >= _TELLING and (words[-_ENDING:] in shown or words[:_ENDING] in shown)
        if is_part or (shown and words.startswith(shown)):
            return line
    return None


def source_of(quote: Quote, view: View) -> Line | None:
    """Gives the entry that is quoted, if it is on this branch."""
    # A reply is found by its words, since one that is edited in place keeps its platform id.
    quoted = _letters(quote.text)
    for line in reversed(view.history):
        if isinstance(line.body, Said) and quote.id and line.body.message_id == quote.id:
            return line
        if not (quoted and is_open(line.entry.audience)):
            continue
        is_reply = isinstance(line.body, Replied) or is_narration(line.body)  # We posted it.
        words = _without_heading(quoted, line.body, line.body.text)
        if quote.untraced:
            whole = _letters(prose_in(line.body))
            if whole in (quoted, words) or (is_reply and len(words) >= _TELLING and words in whole):
                return line
        elif quote.ours and is_reply and words[-_ENDING:] in _letters(line.body.text):
            return line
    return None


def _without_heading(quoted: str, body: Said | Replied, text: str) -> str:
    """A reply is posted below its rolls, and on QQ after its persona's name."""
    if not isinstance(body, Replied):
        return quoted
    rest = quoted.removeprefix(_letters(body.name)).removeprefix(_letters(rolls.shown(body.rolls)))
    is_its_start = rest and rest != quoted and _letters(text).startswith(rest[:_ENDING])
    return rest if is_its_start else quoted


async def persona_of(table: ReadOnlyTable, quote: Quote, source: Line | None) -> str | None:
    """Gives "" for a reply that is not found by its words, and None for anything but a reply."""
    if source and isinstance(source.body, Replied):
        return source.body.persona
    is_reply = quote.ours
    if is_reply and quote.may_be_notice:
        is_reply = await table.services.database.run(
            lookups.is_reply, table.place.channel, quote.id
        )
    return "" if is_reply else None


async def is_news(table: ReadOnlyTable, quote: Quote) -> bool:
    """Tells whether it is talk that no story has heard, and so as good as pasted in.

    What was rewound, deleted or erased must not come back this way.
    """
    if quote.ours or not (quote.id and quote.text) or addressing.is_command(quote.text):
        return False
    return not await table.services.database.run(lookups.was_heard, table.place.server, quote.id)


def _letters(text: str) -> str:
    """A platform shows a reply without its Markdown, or with more at a cut.

    So this leaves out whatever only one of the written and the shown text may have.
    """
    shared = _NOT_SHOWN.sub("", html.unescape(text))
    for remark in _remarks_on_struck_text():
        shared = shared.replace(remark, "")
    return _NOT_LETTERS.sub("", shared) or "".join(text.split())


@cache
def _remarks_on_struck_text() -> tuple[str, str]:
    remark = Text("markdown.struck", text="")
    return remark.render("en").strip(), remark.render("zh").strip()
