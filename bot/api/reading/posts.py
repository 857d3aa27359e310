"""A stored message as it is read back, and the turn around a quote."""

import asyncio
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from bot.api.reading.opened import SPOKEN, Opened
from bot.api.reading.viewpoints import Figure, figure, with_portrait
from bot.i18n import Text
from bot.play import showing
from bot.play.facts import describe
from bot.storage import media as stored_media
from bot.storage.browsing import Sieve
from bot.storage.outlines import Branch
from bot.story import rolls
from bot.story.accounts import is_cue, is_narration, own_files
from bot.story.audience import is_open
from bot.story.entries import Entry, Replied, Said
from bot.story.records import Evidence, Moderator, Source
from bot.story.simulation.records import CLOCK
from bot.story.view import Line
from bot.text.passages import Searchable
from bot.text.prose import Mark

_FARTHEST_FROM_A_TURN = 150  # Messages. A repair may come twenty turns after its own.
_EMPHASIS = re.compile(r"(?<![\d\s*])\*++|\*(?![\d\s*])|\*{2}")  # `2*3` and `2 * 3` stay.


@dataclass(frozen=True)
class Note:
    """Is something that a turn recorded."""

    what: Text
    is_secret: bool


@dataclass(frozen=True)
class Enclosed:
    """Is a message's picture or recording. `Reader.file` gives its bytes."""

    is_picture: bool
    digest: str
    description: str = ""


@dataclass(frozen=True)
class Post:
    position: int
    at: int  # In Unix milliseconds.
    speaker: Figure  # Under the name that it was said with.
    text: str  # As players are shown it, with any later edit.
    turn: int | None  # Only a reply that answers a message has one.
    is_narration: bool
    whispered_among: tuple[str, ...] | None  # Names. None is for what was said openly.
    marks: tuple[Mark, ...] = ()
    notes: tuple[Note, ...] = ()
    files: tuple[Enclosed, ...] = ()  # Only a transcript's posts have them.


@dataclass(frozen=True)
class Quotation:
    speaker: str  # A name.
    words: str  # Without asterisks for emphasis, of which a quote often has only one end.


def post_of(story: Opened, entry: Entry) -> Post | None:
    """Gives None for a cue, for a deleted message and for one that the viewpoint does not know.

    A card's scripts may be slow, so call it on a thread.
    """
    if not isinstance(entry.body, Said | Replied) or is_cue(entry.body):
        return None
    if not story.viewpoint.witness.knows(entry.audience):
        return None
    table, view = story.table, story.view
    body, turn = view.heard(Line(entry, entry.body)), None
    if isinstance(body, Replied):
        shown = showing.displayed(table, body, table.persona(body.persona), fold=_unfolded)
        text, speaker = rolls.above(shown, body.rolls), body.persona
        turn = story.outline.turn_at(entry.seq) if body.answers else None
    else:
        text, speaker = (
            rolls.below(body.text, body.rolls),
            body.speaker,
        )
    if not text:
        return None
    who = figure(table, speaker)
    if isinstance(body, Replied):  # On another branch, the cast may be another.
        who = Figure(who.key, body.name, "persona", with_portrait(table, speaker))
    elif not who.key:
        who = replace(who, name=body.name)
    among = None if is_open(entry.audience) else (*map(view.roster.label, entry.audience or ()),)
    narrates = is_narration(body) or speaker == CLOCK
    return Post(entry.seq, entry.at, who, text, turn, narrates, among)


async def files_of(story: Opened, entries: Sequence[Entry]) -> dict[int, tuple[Enclosed, ...]]:
    """Gives, by position, those that are still stored. A reply's include its reading."""
    run, story_id = story.table.services.database.run, story.table.current.id
    lines = [Line(entry, entry.body) for entry in entries if isinstance(entry.body, Said | Replied)]
    own = {line.entry.seq: own_files(story.view.heard(line)) for line in lines}
    digests = {each.digest for files in own.values() for each in files}
    kept = await run(stored_media.still_kept, story_id, digests) if digests else set()
    read = await run(stored_media.readings, story_id, [line.entry.id for line in lines])
    return {
        entry.seq: (
            *(
                Enclosed(each.kind == "picture", each.digest, each.description)
                for each in own[entry.seq]
                if each.digest in kept
            ),
            *([Enclosed(False, read[entry.id])] if entry.id in read else []),
        )
        for entry in (line.entry for line in lines)
    }


def quotations(story: Opened, evidence: Sequence[Evidence]) -> tuple[Quotation, ...]:
    label = story.view.roster.label
    quoted = (each for each in evidence if each.quote)
    return tuple(Quotation(label(each.speaker), _EMPHASIS.sub("", each.quote)) for each in quoted)


def how(source: Source, by: Moderator | None) -> Text:
    """Says who approved a fact. Which of the model's calls proposed it is for `inspect`."""
    return describe.how("inline" if source == "sidecar" else source, by)


async def turn_with_quotes(
    story: Opened, branch: Branch, turn_id: str, quotes: Sequence[tuple[str, Evidence]]
) -> list[Post]:
    """Gives a turn that is near the end of a branch, with each quote marked under its label.

    That is its reply, what the reply answers, and any other post that is quoted.
    """
    found: list[Entry] = []
    lacking, passed = {turn_id}, 0
    unseen = {each for _, each in quotes if each.source == "user" and each.quote}
    async for entry in story.along(branch, Sieve(SPOKEN), at_once=8):
        body = entry.body
        quoted = {e for e in unseen if found and isinstance(body, Said) and _has(body, e)}
        if entry.id in lacking or quoted:
            found.append(entry)
            lacking, unseen = lacking - {entry.id}, unseen - quoted
            lacking |= set(body.answers) if isinstance(body, Replied) else set()
        if not (lacking or unseen) or (passed := passed + 1) > _FARTHEST_FROM_A_TURN:
            break
    return await asyncio.to_thread(_marked, story, found[::-1], quotes)


def _has(said: Said, evidence: Evidence) -> bool:
    texts = (said.text, *rolls.lines(said.rolls))
    return said.speaker == evidence.speaker and any(evidence.quote in text for text in texts)


def _marked(
    story: Opened, turn: Sequence[Entry], quotes: Sequence[tuple[str, Evidence]]
) -> list[Post]:
    """A quote is of the stored text, from which the shown one may differ in its markup."""
    posts, unmarked = [], list(quotes)
    for entry in turn:
        if post := post_of(story, entry):
            body, text, marks = entry.body, Searchable(post.text), []
            speaker = body.speaker if isinstance(body, Said) else getattr(body, "persona", "")
            for label, evidence in [each for each in unmarked if each[1].speaker == speaker]:
                if span := _place_of(evidence.quote, text):
                    marks.append(Mark(*span, label))
                    unmarked.remove((label, evidence))
            posts.append(replace(post, marks=tuple(marks)))
    return posts


def _place_of(quote: str, text: Searchable) -> tuple[int, int] | None:
    """Prefers whole words. An imported quote may begin or end within one."""
    if not quote:
        return None
    start = text.text.find(quote)
    exact = (start, start + len(quote)) if start >= 0 else None
    return exact if text.has_exactly(quote) else text.find(quote) or exact


def _unfolded(summary: str, content: str) -> str:
    return f"**{summary}**\n" * bool(summary) + content
