"""Putting right what has failed: a turn without its facts, or a story with a damaged record."""

from collections.abc import Mapping

from pydantic import JsonValue

from bot.api.operations import Operations
from bot.api.stories import Stories
from bot.i18n import UserError
from bot.play.facts import finalize, reviews
from bot.play.facts.repeats import without_repeats
from bot.storage import channels, recovery
from bot.storage.recovery import Recovered
from bot.story.entries import Finalized
from bot.story.records import Attempt
from bot.story.validator import Turn


class Repairs(Operations):
    async def turn(self, number: int | None = None) -> Turn:
        """Gives a turn that can be repaired: by default, the latest."""
        async with self._as_moderator() as table:
            books = table.current.view.books
            found = [k for k in books.repairable() if number in (None, books.open_turns[k].number)]
            if not found:
                for turn in books.open_turns.values():
                    if turn.repair_reviews and number in (None, turn.number):
                        raise UserError("state.repair_waits", turn=turn.number)
                raise UserError("state.nothing_to_repair")
            return await finalize.open_turn(table, found[-1])

    async def submit(
        self, proposal: Mapping[str, JsonValue], number: int | None = None
    ) -> Finalized:
        """Takes what the model's tool takes. Every item must quote the turn."""
        async with self._as_moderator() as table:
            turn, books = await self.turn(number), table.current.view.books
            shown = books.state.as_of(books.open_turns[turn.id].revision)
            judged = finalize.judge(table, turn, dict(proposal), shown, by_hand=True)
            verdict = without_repeats(judged, books)
            if not (verdict.has_news or verdict.refusals):
                raise UserError("state.empty_repair")
            by = reviews.moderator(self._person)
            return await finalize.settle(table, turn, verdict, "repair", Attempt(), by)

    async def recover_story(self, which: str = "") -> Recovered:
        """Carries on in a copy of a damaged story, from its last sound entry.

        It takes a story's number, id or title; by default, the one that the channel plays.
        """
        async with self._as_moderator() as table:
            database = table.services.database
            if which:
                stories = Stories(self._stage, self._place, self._person, self._chosen_language)
                story_id: str | None = (await stories.find_own(which)).id
            else:
                story_id = await database.run(channels.story_id, table.place.channel)
            if not story_id:
                raise UserError("play.nobody_here")
            await table.services.meter.quota.require(table.place)
            copy = await database.run(
                recovery.copy_sound_part, story_id, table.place, table.language
            )
            await table.resume_story(copy.story_id)
            return copy
