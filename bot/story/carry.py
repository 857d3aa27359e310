"""Taking entries to another branch. Each is checked again against what it now follows."""

import dataclasses
from collections.abc import Container, Sequence
from typing import TypeVar

from bot.story import media, rolls
from bot.story.books import Books
from bot.story.entries import Amended, Body, Decided, Entry, Finalized, Replied, Said, Written
from bot.story.hashing import digest
from bot.story.records import Change, Commit, Item

Judged = TypeVar("Judged", Written, Decided)


def turn_of(entry: Entry) -> str | None:
    """The id of the reply that an entry is, or came from."""
    return entry.id if isinstance(entry.body, Replied) else getattr(entry.body, "turn", None)


def recheck(body: Body, books: Books, discarded: Container[str]) -> Body | None:
    """The entry as it applies here, or None if it is about a review that is not pending."""
    match body:
        case Said() if body.quoted_id in discarded:
            unquoted = {"quoted_id": "", "quoted_author": "", "quoted_text": ""}
            return body.model_copy(update={**unquoted, "media": media.without_quoted(body.media)})
        case Finalized(commit=Commit() as commit):
            return body.model_copy(update={"commit": _redraft(commit, commit.items, books)})
        case Written():
            return _all_or_skipped(body, body.commit, books)
        case Decided() | Amended() if body.review not in books.reviews:
            return None
        case Decided(commit=Commit() as commit):
            return _all_or_skipped(body, commit, books)
    return body


def reworded(own: Sequence[Entry], reply: Replied, reply_id: str) -> list[Entry]:
    """A turn's entries for a sibling with other words, less what those no longer back."""

    words = "\n".join([*rolls.lines(reply.rolls), reply.text])

    def backed(item: Item) -> bool:
        return all(e.source != "assistant" or e.quote in words for e in item.evidence)

    original, *consequences = own
    copies = [dataclasses.replace(original, id=reply_id, body=reply)]
    for entry in consequences:
        assert entry.body
        changes: dict[str, object] = {"turn": reply_id}
        if isinstance(result := entry.body, Finalized):
            reviews = [review for review in result.reviews if all(map(backed, review.items))]
            changes["reviews"] = tuple(r.model_copy(update={"turn": reply_id}) for r in reviews)
            changes["commit"] = result.commit and result.commit.keeping(backed)
            changes["inherited"] = True
        body = entry.body.model_copy(update=changes)
        copies.append(dataclasses.replace(entry, id=digest(reply_id + entry.id)[:16], body=body))
    return copies


def _redraft(commit: Commit, items: Sequence[Item], books: Books) -> Commit | None:
    state, kept, broken = books.state.copy(), [], set[int]()
    for item in items:
        if isinstance(item, Change):
            if state.conflict(item):
                broken |= {item.payment} - {0}
                continue
            state.rehearse(item)
        kept.append(item)
    if broken:  # The other half of a payment goes too, and what follows is checked without it.
        rest = [item for item in items if not (isinstance(item, Change) and item.payment in broken)]
        return _redraft(commit, rest, books)
    if not kept:
        return None
    return books.draft(commit.id, commit.source, kept, commit.by, commit.reason, commit.corrects)


def _all_or_skipped(body: Judged, commit: Commit, books: Books) -> Judged:
    """A skipped entry stays on the branch, so that a later move can apply it again."""
    redrafted = _redraft(commit, commit.items, books)
    return body.model_copy(update={"commit": redrafted or commit, "skipped": not redrafted})
