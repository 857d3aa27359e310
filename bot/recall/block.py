"""A run of a story's entries, parsed for searching. It holds numbers and names, and no text."""

import json
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum
from typing import Self, get_args

import numpy as np
from numpy.typing import NDArray

from bot.recall import terms, traits
from bot.recall.documents import Kind, documents_of, fingerprint, identity, passage
from bot.storage.recall_sources import Row
from bot.story.entries import Audience

# Raise it when terms, documents or this format change: stored blocks are then made again.
PARSER_VERSION = 3
KINDS: tuple[Kind, ...] = get_args(Kind)
MESSAGE = KINDS.index("message")
_ORIGINS = {"said": traits.Trait.BY_PLAYER.value, "replied": traits.Trait.BY_PERSONA.value}
Numbers = NDArray[np.int64]
Postings = NDArray[np.uint64]  # Each is a term, then a document, in 32 bits each.


class Field(IntEnum):
    SEQ = 0
    PART = 1  # Its place among its entry's documents.
    KIND = 2
    AT = 3
    LENGTH = 4  # In terms.
    SPEAKER = 5
    AUDIENCE = 6
    IDENTITY = 7
    DIGEST = 8  # Of its passage. Zero if it is empty or deleted.
    TRAITS = 9


@dataclass(frozen=True)
class Block:
    links: Numbers  # A row for each entry: its number, and its parent's or -1.
    documents: Numbers  # A row for each `Field`, and a column for each document.
    postings: Postings
    speakers: list[str]
    audiences: list[Audience]

    @classmethod
    def parse(cls, rows: Sequence[Row]) -> Self:
        columns, texts = [], []
        speakers: dict[str, int] = {}
        audiences: dict[Audience, int] = {}
        for row in rows:
            for part, found in enumerate(documents_of(row)):
                texts.append(terms.of_text(" ".join((found.text, *found.keys))))
                if found.speaker not in speakers:
                    speakers[found.speaker] = fingerprint(found.speaker)
                if found.audience not in audiences:
                    audiences[found.audience] = audience_key(found.audience)
                columns.append(
                    (
                        *(row.seq, part, KINDS.index(found.kind), row.at, len(texts[-1])),
                        *(speakers[found.speaker], audiences[found.audience]),
                        *(identity(row.id, part), fingerprint(passage(found.speaker, found.text))),
                        traits.of_text(found.text) | _ORIGINS.get(row.kind, 0),
                    )
                )
        links = [(row.seq, -1 if row.parent is None else row.parent) for row in rows]
        return cls(
            np.array(links, np.int64).reshape(-1, 2),
            np.array(columns, np.int64).reshape(-1, len(Field)).T,
            postings_of(texts, np.arange(len(texts))),
            list(speakers),
            list(audiences),
        )

    def pack(self) -> bytes:
        header = [self.links.size, self.documents.size, self.speakers, self.audiences]
        arrays = (self.links, self.documents, self.postings)
        numbers = b"".join(array.astype("<i8").tobytes() for array in arrays)
        return zlib.compress(json.dumps(header).encode() + b"\n" + numbers, 1)

    @classmethod
    def unpack(cls, data: bytes) -> Self | None:
        """None if it is damaged."""
        try:
            header, _, rest = zlib.decompress(data).partition(b"\n")
        except (zlib.error, TypeError):
            return None
        links, documents, speakers, audiences = json.loads(header)
        numbers = np.frombuffer(rest, "<i8")
        return cls(
            numbers[:links].reshape(-1, 2),
            numbers[links : links + documents].reshape(len(Field), -1),
            numbers[links + documents :].view(np.uint64),
            speakers,
            [None if audience is None else tuple(audience) for audience in audiences],
        )


def audience_key(audience: Audience) -> int:
    return fingerprint(json.dumps(audience))


def postings_of(texts: Sequence[Sequence[int]], documents: Numbers) -> Postings:
    """A term that is repeated in a document has as many postings."""
    flat = np.array([term for text in texts for term in text], np.uint64)
    owners = np.repeat(documents.astype(np.uint64), [len(text) for text in texts])
    return np.sort(flat << np.uint64(32) | owners)
