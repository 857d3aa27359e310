"""What can be recalled of an entry: a message, or a commit's events and memories."""

import hashlib
import json
from typing import Literal, NamedTuple

from bot.library.mvu.blocks import prose_of
from bot.storage.recall_sources import Row
from bot.story import media, rolls
from bot.story.entries import Audience, Decided, Finalized, Replied, Said, Written, read
from bot.story.secrecy import audience_of

Kind = Literal["message", "event", "memory"]
_KNOWN_ENTRIES = ("said", "replied", "finalized", "decided", "written")


class Document(NamedTuple):
    kind: Kind
    text: str  # Empty once it is deleted.
    audience: Audience
    subject: str = ""  # Who said it, or whose memory it is.
    speaker: str = ""  # The name that it was said under.
    message_id: str = ""
    keys: tuple[str, ...] = ()
    is_narration: bool = False


def documents_of(row: Row) -> list[Document]:
    """None for a kind that this release does not know. Damage is the ledger's to report."""
    if row.kind not in _KNOWN_ENTRIES:
        return []
    try:
        body = read(json.loads(row.body), row.version)
        audience = None if row.audience is None else tuple(json.loads(row.audience))
    except (ValueError, TypeError, KeyError):
        return []
    match body:
        case Said(form="post" | "narration"):
            text = body.text if row.edited_text is None else row.edited_text
            shown = media.without_quoted(body.media) if row.is_quote_edited else body.media
            text = rolls.below(media.described(text, media.after_edit(shown, text)), body.rolls)
            found = Document("message", text, audience, body.speaker, body.name, body.message_id)
            return [found._replace(is_narration=body.form == "narration")]
        case Replied():
            return [Document("message", prose_of(body.text), audience, body.persona, body.name)]
        case Finalized() | Decided(skipped=False) | Written(skipped=False) if body.commit:
            return [
                Document("event", event.summary, audience_of(event, audience))
                for event in body.commit.events
            ] + [
                Document("memory", memory.summary, (memory.owner,), memory.owner, keys=memory.keys)
                for memory in body.commit.memories
            ]
    return []


def passage(speaker: str, text: str) -> str:
    """As a model reads it."""
    return f"{speaker}: {text}" if speaker and text else text


def fingerprint(text: str) -> int:
    """Sixty-four bits, as a database stores them. Empty text is zero."""
    digest = hashlib.blake2b(text.encode("utf-8", "replace"), digest_size=8).digest()
    return int.from_bytes(digest, "little", signed=True) if text else 0


def identity(entry_id: str, part: int = 0) -> int:
    """The same on every branch and in every fork."""
    return fingerprint(f"{entry_id}/{part}")
