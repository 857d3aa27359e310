"""All that can be read of one open story."""

import asyncio
from dataclasses import dataclass

from bot.api.reading import branches, minds, queue, sheets, ticks, timeline, transcript, viewpoints
from bot.api.reading.opened import SPOKEN, Opened
from bot.api.reading.posts import Post, files_of, post_of
from bot.api.reading.sheets import Provenance
from bot.api.reading.ticks import Report
from bot.api.reading.viewpoints import Figure
from bot.i18n import Language, Text, UserError
from bot.media.pictures import Content
from bot.play.facts import notices, numbering
from bot.play.rewinding import moves
from bot.play.shelved import ShelvedTable
from bot.play.turns.scheduler import TurnState
from bot.storage import media
from bot.storage.browsing import Sieve


@dataclass(frozen=True)
class Cover:
    story_id: str
    title: str  # Its lead's name, if it has no other.
    is_current: bool  # Otherwise it can be read, and not changed.
    is_playing: bool
    is_paused: bool
    is_being_written: bool
    turns: int
    messages: int
    waiting: int  # Items, for review.
    is_simulation: bool
    characters: list[Figure]  # Each can be a viewpoint. The cast comes first.


class Reader:
    """Is good within the block that opened it.

    A position names an entry, and never changes. A `tip` is the position at which a branch ends,
    and is by default the head.
    """

    def __init__(self, story: Opened, language: Language) -> None:
        self._story, self._language = story, language

    @property
    def cover(self) -> Cover:
        table, view = self._story.table, self._story.view
        is_current, setting = not isinstance(table, ShelvedTable), view.simulation.setting
        lead = view.roster.label(view.cast.founders[0])
        return Cover(
            story_id=table.current.id,
            title=table.current.title or (setting and setting.title) or lead,
            is_current=is_current,
            is_playing=is_current and table.playing,
            is_paused=table.paused,
            is_being_written=table.turns.state is TurnState.WRITING,
            turns=view.turns,
            messages=view.messages,
            waiting=len(view.books.reviews),
            is_simulation=setting is not None,
            characters=[viewpoints.figure(table, each) for each in viewpoints.knowers(view)],
        )

    async def last_words(self) -> Post | None:
        """Gives the newest message that the viewpoint knows."""
        story = self._story
        async for entry in story.along(story.branch(), story.witnessed(Sieve(SPOKEN)), at_once=4):
            if post := await asyncio.to_thread(post_of, story, entry):
                return post
        return None

    async def transcript(
        self,
        *,
        until: int | None = None,
        since: int | None = None,
        turn: int | None = None,
        search: str = "",
        tip: int | None = None,
        limit: int = 40,
    ) -> transcript.Transcript:
        """Gives the newest messages, or those up to a position, or those from a position or a turn.

        A search keeps the messages that have all of its words, and marks those.
        """
        branch = self._story.branch(tip)
        if turn is not None:
            since = transcript.start_of_turn(self._story, branch, turn)
        return await transcript.page(self._story, branch, until, since, search, limit)

    async def file(self, position: int, digest: str) -> Content:
        """Gives one of a message's files, if the viewpoint knows the message."""
        story = self._story
        entry = (await story.at([position])).get(position) if position in story.outline else None
        if entry is not None and await asyncio.to_thread(post_of, story, entry) is not None:
            run, story_id = story.table.services.database.run, story.table.current.id
            is_its_own = any(f.digest == digest for f in (await files_of(story, [entry]))[position])
            if is_its_own and (content := await run(media.of_story, story_id, digest)):
                return content
        raise UserError("reading.no_such_place")

    async def tree(self, tip: int | None = None, last_turn: int | None = None) -> branches.Drawing:
        """Gives a branch up to a turn, with the others that leave it."""
        return await branches.draw(self._story, tip, last_turn)

    async def go(self, position: int, tip: int | None = None) -> None:
        """Makes the story stand as it did after a message, and tells the channel."""
        async with self._story.table.open() as table:
            end = await branches.end_of_turn(self._story, tip, position)
            await moves.go(table, end)
            view = table.current.view
            last = notices.excerpt(table, view.history[-1]) if view.history else "—"
            await table.announce(Text("branch.moved", number=end, turn=view.turns, last=last))

    async def queue(self, risk: str = "", page: int = 1) -> queue.Queue:
        """Gives what waits for review, oldest first. `risk` may be `medium` or `high`."""
        async with self._story.table.open() as table:
            waiting = [r for r in table.current.view.books.reviews.values() if risk in ("", r.risk)]
            pages = queue.pages_of(waiting)
            page = min(max(page, 1), len(pages))
            turns = await queue.turns_of(self._story, await numbering.of(table, pages[page - 1]))
            return queue.Queue(turns, page, len(pages), len(waiting))

    async def sheets(
        self, domain: str = "", search: str = "", skip: int = 0, limit: int = 200
    ) -> sheets.Sheets:
        """`domain` keeps one part of the state, such as `relationship`."""
        arguments = (self._story, self._language, domain, search, skip, limit)
        return await asyncio.to_thread(sheets.sheets, *arguments)

    async def provenance(self, revision: int, about: str, path: str) -> Provenance:
        """Gives where a fact came from, by a sheet line's revision, subject's key and path."""
        return await sheets.provenance(self._story, revision, about, path)

    def mind(self) -> minds.Mind:
        """Gives an empty one unless the viewpoint is a character's."""
        return minds.mind(self._story)

    async def timeline(
        self, until: int | None = None, search: str = "", limit: int = 40
    ) -> timeline.Timeline:
        return await timeline.timeline(self._story, until, search, limit)

    async def ticks(self, until: int | None = None, limit: int = 40) -> ticks.Ticks:
        if not self._story.view.simulation.setting:
            raise UserError("sim.not_running")
        return await ticks.ticks(self._story, until, limit)

    async def report(self, position: int) -> Report:
        """Gives a tick's secrets and thoughts, whatever the viewpoint."""
        return await ticks.report(self._story, position)
