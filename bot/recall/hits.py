"""From positions in a corpus to hits. Their text is read from the ledger as it now stands."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import chain, zip_longest

import numpy as np

from bot.recall.block import MESSAGE, Field, Numbers
from bot.recall.corpus import Corpus
from bot.recall.documents import Document, documents_of
from bot.recall.query import Hit
from bot.storage import recall_sources
from bot.storage.database import Database

_LEAD_UP = 2  # From a commit, past its reply, to what that answered.


async def read_hits(
    database: Database, corpus: Corpus, positions: Sequence[int], with_lead_up: bool = False
) -> dict[int, Hit]:
    """By position. What has been deleted in the meantime is left out."""
    before = _lead_ups(corpus, positions) if with_lead_up else {}
    documents = await _read(database, corpus, set(positions).union(*before.values()))
    branches: dict[int, Numbers] = {}
    hits = {}
    for position in filter(documents.__contains__, positions):
        which, number = corpus.locate(position)
        story = corpus.stories[which]
        if which not in branches:
            branches[which] = story.index.messages()
        fields = story.index.documents[:, number].tolist()
        hits[position] = Hit(
            story.source,
            fields[Field.IDENTITY],
            fields[Field.SEQ],
            max(0, int(branches[which].searchsorted(number, "right")) - 1),
            fields[Field.AT],
            documents[position],
            tuple(documents[near] for near in before.get(position, ()) if near in documents),
        )
    return hits


def _lead_ups(corpus: Corpus, positions: Sequence[int]) -> dict[int, list[int]]:
    messages = _messages(corpus)
    return {
        at: _own(corpus, at, messages[: messages.searchsorted(at)][-_LEAD_UP:]) for at in positions
    }


async def _read(database: Database, corpus: Corpus, positions: set[int]) -> dict[int, Document]:
    located, wanted = {}, defaultdict(set)
    for position in positions:
        which, number = corpus.locate(position)
        story = corpus.stories[which]
        seq, part = story.index.documents[[Field.SEQ, Field.PART], number].tolist()
        located[position] = (story.source.id, seq), part
        wanted[story.source.id].add(seq)
    rows = await database.briefly(recall_sources.rows_at, wanted) if wanted else {}
    parts = {key: documents_of(row) for key, row in rows.items()}
    return {
        position: document
        for position, (key, part) in located.items()
        for document in parts.get(key, [])[part : part + 1]
        if document.text
    }


def around(corpus: Corpus, reference: str, radius: int) -> list[int]:
    """The hit that a model calls so, and its story's visible messages on either side.

    The nearest come first.
    """
    try:
        (position, *_) = np.flatnonzero(corpus[Field.IDENTITY] & 0xFFFFFFFF == int(reference, 16))
    except (ValueError, OverflowError):
        return []
    messages = _messages(corpus)
    earlier, later = messages[messages < position][::-1], messages[messages > position]
    sides = (_own(corpus, int(position), side[:radius]) for side in (earlier, later))
    return [int(near) for near in chain([position], *zip_longest(*sides)) if near is not None]


def _messages(corpus: Corpus) -> Numbers:
    return np.flatnonzero(corpus[Field.KIND] == MESSAGE)


def _own(corpus: Corpus, position: int, others: Numbers) -> list[int]:
    """Those that are in the same story."""
    story, _ = corpus.locate(position)
    return [
        near for near in others.tolist() if corpus.starts[story] <= near < corpus.starts[story + 1]
    ]
