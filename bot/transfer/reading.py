"""Telling a story file by its content, and reading it."""

from collections.abc import Callable
from datetime import tzinfo
from itertools import islice
from typing import Literal

from bot.i18n import UserError
from bot.text.files import UnreadableFile, decode
from bot.transfer import jsonl
from bot.transfer.conversation import Conversation, Fields
from bot.transfer.formats import agents, pi, tavern

PARSER_VERSION = 2  # Raise it when a reader would make something else of the same file.
Source = Literal["tavern", "pi", "claude", "codex"]
_SIGNS: dict[Source, Callable[[Fields], bool]] = {
    "tavern": tavern.recognises,
    "pi": pi.recognises,
    "codex": agents.is_codex,
    "claude": agents.is_claude,
}
_LOGS = {"pi": pi.read, "claude": agents.read_claude, "codex": agents.read_codex}
_SNIFFED_LINES = 50
SNIFFED_BYTES = 16 * 2**20  # A header holds whatever extensions have put there.


def source_of(data: bytes) -> Source | None:
    """The program that wrote it, if it is a story."""
    try:
        start = decode(data[:SNIFFED_BYTES], preserve=True).text
    except UnreadableFile:  # A picture or an archive, which may be a card.
        return None
    for _, record in islice(jsonl.lines(start), _SNIFFED_LINES):
        for source, recognises in _SIGNS.items():
            if record and recognises(record):
                return source
    return None


def read(data: bytes, source: Source, zone: tzinfo | None) -> Conversation:
    decoded = decode(data, preserve=True)
    warnings = decoded.warnings
    records = jsonl.records(decoded.text, warnings, strict=source in _LOGS)
    found = _LOGS[source](records) if source in _LOGS else tavern.read(records, zone)
    if not found.messages and source not in _LOGS:
        raise UserError("transfer.no_messages")
    found.warnings += warnings
    return found
