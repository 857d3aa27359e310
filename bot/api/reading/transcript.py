"""A branch's messages, a page at a time, and the search of them."""

import asyncio
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from bot.api.reading.opened import SPOKEN, Opened
from bot.api.reading.posts import Note, Post, files_of, post_of
from bot.i18n import UserError
from bot.play.facts import plain
from bot.play.values import wording
from bot.storage.browsing import Sieve
from bot.storage.outlines import Branch
from bot.story import secrecy
from bot.story.audience import player
from bot.story.entries import Decided, Entry, Finalized, LeadChosen, Replied
from bot.story.records import Change, Event, Update
from bot.story.state import State
from bot.text.clean import one_line
from bot.text.prose import Mark

LONGEST_SEARCH = 200
_MOST_WORDS = 8
_MOST_MARKS = 50  # In one message.
# These two keep a page quick, however little of a long story belongs on it.
MOST_READ, FARTHEST_SEARCHED = 300, 40_000  # Entries.


@dataclass(frozen=True)
class Transcript:
    """A page may be short, or empty, and still have more before it."""

    posts: list[Post]  # Oldest first.
    earlier: int | None  # Give it as `until` for the page before.
    later: int | None  # Give it as `since` for the page after.
    turns: range  # Those that the page covers.


async def page(
    story: Opened, branch: Branch, until: int | None, since: int | None, search: str, limit: int
) -> Transcript:
    words, backwards = words_of(search), since is None
    if since is None:
        stretch = branch if until is None else branch.until(until)
        stretch = stretch.since(stretch.last - FARTHEST_SEARCHED) if words and stretch else stretch
    else:
        stretch = branch.since(since)
        stretch = stretch.until(since + FARTHEST_SEARCHED) if words else stretch
    if not stretch:
        raise UserError("reading.no_such_place")
    found, stopped_at = await _read(story, stretch, words, backwards, limit)
    if stopped_at is not None:
        stretch = stretch.since(stopped_at + 1) if backwards else stretch.until(stopped_at - 1)
    found.sort(key=lambda pair: pair[0].seq)
    if found and not story.outline.turn_at(found[0][0].seq):
        found = await _without_former_leads(story, branch, found)
    results = await story.about(branch, [entry.id for entry, post in found if post.turn])
    files = await files_of(story, [entry for entry, _ in found])
    posts = [
        replace(post, notes=(*_notes(story, entry.id, results),), files=files[entry.seq])
        for entry, post in found
    ]
    before, after = branch.until(stretch.first - 1), branch.since(stretch.last + 1)
    turn_at = story.outline.turn_at
    return Transcript(
        posts,
        before.last if await _has_messages(story, before) else None,
        after.first if await _has_messages(story, after) else None,
        range(turn_at(stretch.first), turn_at(stretch.last) + 1),
    )


def start_of_turn(story: Opened, branch: Branch, turn: int) -> int:
    """Gives the position after the reply before it, so that a page opens on what it answers."""
    if (turn := min(turn, story.outline.turn_at(branch.last))) <= 1:
        return branch.first
    return story.outline.reply_of(branch, turn - 1) + 1


def words_of(search: str) -> list[str]:
    words = list(dict.fromkeys(one_line(search, LONGEST_SEARCH).split()))
    if len(search) > LONGEST_SEARCH or len(words) > _MOST_WORDS:
        raise UserError("reading.long_search", words=_MOST_WORDS, characters=LONGEST_SEARCH)
    return words


def marks_of(text: str, words: Sequence[str]) -> tuple[Mark, ...] | None:
    """Gives None unless the text has every word."""
    places = [[*re.finditer(re.escape(word), text, re.IGNORECASE)] for word in words]
    if not all(places):
        return None
    return tuple(Mark(*found.span()) for each in places for found in each[:_MOST_MARKS])


async def _read(
    story: Opened, stretch: Branch, words: Sequence[str], backwards: bool, limit: int
) -> tuple[list[tuple[Entry, Post]], int | None]:
    """Gives the posts in the order of reading, and the entry that was next to be read."""
    edits = story.view.edits
    edited = [key for key, edit in edits.items() if words and marks_of(edit.text, words)]
    sieve = story.witnessed(Sieve(SPOKEN, "text" if words else "", words, edited))
    found: list[tuple[Entry, Post]] = []
    batch: list[Entry] = []
    read = 0
    async for entry in story.along(stretch, sieve, backwards, limit + 1):
        if len(found) + len(batch) == limit:
            found += await asyncio.to_thread(_shown, story, batch, words)
            batch = []
        if len(found) == limit or (read := read + 1) > MOST_READ:
            return found + await asyncio.to_thread(_shown, story, batch, words), entry.seq
        batch.append(entry)
    return found + await asyncio.to_thread(_shown, story, batch, words), None


def _shown(story: Opened, batch: Sequence[Entry], words: Sequence[str]) -> list[tuple[Entry, Post]]:
    return [
        (entry, replace(post, marks=marks))
        for entry in batch
        if (post := post_of(story, entry)) and (marks := marks_of(post.text, words)) is not None
    ]


async def _without_former_leads(
    story: Opened, branch: Branch, found: list[tuple[Entry, Post]]
) -> list[tuple[Entry, Post]]:
    """A lead can be replaced until the first turn, and its greeting then leaves the story."""
    has_turns = story.outline.turn_at(branch.last)
    opening = branch.until(story.outline.reply_of(branch, 1)) if has_turns else branch
    chosen = [entry async for entry in story.along(opening, Sieve(("lead",)))]
    leads = [entry.body.persona for entry in chosen if isinstance(entry.body, LeadChosen)]
    former = set(leads) - set(leads[:1])
    return [
        (entry, post)
        for entry, post in found
        if not (isinstance(entry.body, Replied) and entry.body.persona in former)
        or entry.seq > chosen[0].seq
    ]


async def _has_messages(story: Opened, stretch: Branch) -> bool:
    async for _ in story.along(stretch, story.witnessed(Sieve(SPOKEN)), at_once=4):
        return True
    return False


def _notes(story: Opened, turn_id: str, results: Sequence[Entry]) -> Iterator[Note]:
    everyone = player(reads_minds=story.table.options.open_minds)
    for entry in results:
        match body := entry.body:
            case Finalized() | Decided(skipped=False) if body.turn == turn_id and body.commit:
                for item in body.commit.items:
                    is_news = isinstance(item, Change | Event) or (
                        isinstance(item, Update) and not wording.is_hidden(item)
                    )
                    if is_news and secrecy.may_read(story.viewpoint.witness, item, entry.audience):
                        is_secret = not secrecy.may_read(everyone, item, entry.audience)
                        yield Note(plain.item(story.view, item, State()), is_secret)
