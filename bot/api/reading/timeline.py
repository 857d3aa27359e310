"""A branch's events, a page at a time."""

from collections.abc import Iterator
from dataclasses import dataclass

from bot.api.reading.opened import WITH_COMMITS, Opened
from bot.api.reading.posts import Quotation, how, quotations
from bot.api.reading.transcript import FARTHEST_SEARCHED, MOST_READ, marks_of, words_of
from bot.i18n import Text
from bot.storage.browsing import Sieve
from bot.story import secrecy
from bot.story.audience import is_open
from bot.story.entries import Decided, Entry, Finalized, Written

_WEIGHTY = 0.8


@dataclass(frozen=True)
class Moment:
    id: str
    at: int  # When it was recorded, in Unix milliseconds.
    turn: int  # At which it was recorded.
    summary: str
    is_weighty: bool
    known_to: tuple[str, ...] | None  # Names. None is for what the whole table knows.
    how: Text
    quotations: tuple[Quotation, ...]


@dataclass(frozen=True)
class Timeline:
    moments: list[Moment]  # Newest first.
    earlier: int | None  # Give it as `until` for the next page. This one may be short.


async def timeline(story: Opened, until: int | None, search: str, limit: int) -> Timeline:
    words, whole = words_of(search), story.branch()
    if not (rest := whole if until is None else whole.until(until)):
        return Timeline([], None)
    stretch = rest.since(rest.last - FARTHEST_SEARCHED)
    moments: list[Moment] = []
    read = 0
    sieve = story.witnessed(Sieve(WITH_COMMITS, "events", words))
    async for entry in story.along(stretch, sieve, at_once=limit + 1):
        if len(moments) >= limit or (read := read + 1) > MOST_READ:
            return Timeline(moments, entry.seq)
        moments += (m for m in _moments(story, entry) if marks_of(m.summary, words) is not None)
    before = whole.until(stretch.first - 1)
    return Timeline(moments, before.last if before else None)


def _moments(story: Opened, entry: Entry) -> Iterator[Moment]:
    view = story.view
    match body := entry.body:
        case Finalized() | Decided(skipped=False) | Written(skipped=False) if body.commit:
            for event in reversed(body.commit.events):
                audience = secrecy.audience_of(event, entry.audience)
                if event.summary and story.viewpoint.witness.knows(audience):
                    members = (each for each in audience or () if each in view.roster.members)
                    yield Moment(
                        event.id,
                        entry.at,
                        story.outline.turn_at(entry.seq),
                        event.summary,
                        event.importance >= _WEIGHTY,
                        None if is_open(audience) else (*map(view.roster.label, members),),
                        how(body.commit.source, body.commit.by),
                        quotations(story, event.evidence),
                    )
