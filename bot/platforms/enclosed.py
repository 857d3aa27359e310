"""How the model is shown what came with a message: a die, a forward, a file and the like."""

import asyncio
import logging
from collections.abc import Iterable, Mapping

from bot.chat import Upload
from bot.i18n import UserError
from bot.text.clean import one_line
from bot.text.files import decode

log = logging.getLogger(__name__)

MOST_CHARACTERS = 8000  # Of one thing. It is about two of Discord's longest messages.
MOST_FORWARDED = 100
_CARD_FIELDS = ("title", "desc", "summary", "nickname", "name", "address", "text")
_FILE_MIB = 1
_FILE_SECONDS = 10.0  # The channel's later messages wait meanwhile.


def label(kind: str, *texts: object) -> str:
    """Gives `[dice: 6]`, or `[dice]` where there is no text. What repeats is said once."""
    kept: list[str] = []
    for text in (str(each).strip() for each in texts if isinstance(each, str | int)):
        if text and not any(text in earlier for earlier in kept):
            kept.append(text)
    whole, kind = " / ".join(kept), one_line(kind, 100)
    if len(whole) > MOST_CHARACTERS:
        whole = whole[:MOST_CHARACTERS] + "…"
    return f"[{kind}: {whole}]" if whole else f"[{kind}]"


def forward_label(lines: Iterable[str], count: int) -> str:
    """Takes the lines of a forward's first `MOST_FORWARDED` messages, and how many it has."""
    rest = [f"… ({count - MOST_FORWARDED} more not shown)"] if count > MOST_FORWARDED else []
    return label("forwarded", "\n".join([*lines, *rest]))


def card_label(prompt: object, views: Iterable[Mapping[str, object]]) -> str:
    """Gives the words of a link, mini program, place or contact that was shared on QQ."""
    return label("card", prompt, *(view.get(key) for view in views for key in _CARD_FIELDS))


async def text_file(file: Upload) -> str:
    """Gives a `.txt` file under its name, or "". Other kinds may be cards, sent to be imported."""
    text = await text_of(file) if file.name.lower().endswith(".txt") else ""
    return text and label(file.name, text)


async def text_of(file: Upload) -> str:
    """Gives "" for a file that is too large, out of reach or no text: its name is still heard."""
    if file.size > _FILE_MIB * 2**20:
        return ""
    try:
        async with asyncio.timeout(_FILE_SECONDS):
            data = await file.fetch(_FILE_MIB)
        return (await asyncio.to_thread(decode, data)).text.strip()
    except (UserError, TimeoutError) as error:
        log.warning("A text file could not be read: %s", str(error) or "it took too long")
        return ""
