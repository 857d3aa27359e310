"""A view as bytes, so that replay can start from a checkpoint."""

import hashlib
import zlib
from collections.abc import Mapping
from dataclasses import dataclass, is_dataclass
from typing import Any

from pydantic import TypeAdapter

from bot.caching import cached
from bot.story.entries import SNAPSHOT_VERSION, Checkpoint, Entry
from bot.story.history import History, Line
from bot.story.view import Summary, View

VERSION = SNAPSHOT_VERSION


@dataclass
class Snapshot:
    """Messages are named by their place in the ledger, where they already are."""

    summary: Summary
    history: list[int]
    waiting: list[int]

    def view(
        self, checkpoint: Entry, lines: Mapping[int, Line], newest: History | None = None
    ) -> View:
        """Gives the view after the checkpoint. Its history is `newest`, and what `lines` adds."""
        history = History() if newest is None else newest
        start = len(self.history) - len(history)
        while start and (line := lines.get(self.history[start - 1])):
            history.insert(0, line)
            start -= 1
        view = View(
            **vars(self.summary),
            history=history,
            unloaded=self.history[:start],
            waiting={lines[seq].entry.id: lines[seq] for seq in self.waiting},
        )
        view.mark(checkpoint)
        return view


_SNAPSHOT = TypeAdapter(Snapshot)


def take(view: View, assets: dict[str, str]) -> tuple[Checkpoint, bytes]:
    history = [*view.unloaded, *view.history.seqs]
    waiting = [line.entry.seq for line in view.waiting.values()]
    data = zlib.compress(_SNAPSHOT.dump_json(Snapshot(view, history, waiting)), 1)
    checkpoint = Checkpoint(
        revision=view.books.revision,
        state_hash=view.books.state.hash(),
        assets=assets,
        snapshot_hash=hashlib.sha256(data).hexdigest(),
        snapshot_version=VERSION,
    )
    return checkpoint, data


# Retries and swipes come back to one checkpoint again and again.
@cached(3, lambda parsed, _: 6 * parsed[1])
def _parse(data: bytes) -> tuple[Snapshot, int]:
    """Also gives the length of its JSON."""
    text = zlib.decompress(data)
    return _SNAPSHOT.validate_json(text), len(text)


def _unshared(value: Any) -> Any:
    """A copy of all that the reducer changes. Records and tuples are frozen, and stay shared."""
    if isinstance(value, list):
        return list(value)  # No list here holds anything that changes.
    if isinstance(value, dict):
        return {key: _unshared(item) for key, item in value.items()}
    kind: Any = type(value)
    return kind(**_unshared(vars(value))) if is_dataclass(value) else value


def restore(checkpoint: Checkpoint, data: bytes) -> Snapshot | None:
    """None if it is not what the checkpoint recorded."""
    if not isinstance(data, bytes) or hashlib.sha256(data).hexdigest() != checkpoint.snapshot_hash:
        return None
    snapshot: Snapshot = _unshared(_parse(data)[0])
    books = snapshot.summary.books
    agrees = (books.revision, books.state.hash()) == (checkpoint.revision, checkpoint.state_hash)
    return snapshot if agrees else None
