"""What a moderator makes the personas remember: pinned facts, and each one's summary."""

from dataclasses import dataclass

from bot.api.cast import member
from bot.api.operations import Operations
from bot.i18n import UserError
from bot.play.facts.describe import safe
from bot.play.read_only import ReadOnlyTable
from bot.prompt import pins
from bot.prompt.builder import summary_budget
from bot.story.entries import Pinned, Summarised, Unpinned
from bot.text import tokens
from bot.text.clean import clean


@dataclass(frozen=True)
class StorySoFar:
    name: str  # The persona's.
    text: str  # It is empty while all of the story is still in the prompt.


class Memory(Operations):
    async def pins(self) -> list[str]:
        """Gives the pinned facts, oldest first."""
        async with self._as_moderator() as table:
            return _pinned(table)

    async def pin(self, fact: str) -> list[str]:
        """Puts a fact into every persona's prompts, and gives all that are then pinned."""
        async with self._as_moderator() as table:
            if not (fact := " ".join(clean(fact).split())):
                raise UserError("recall.empty_pin")
            if fact not in (pinned := _pinned(table)):
                if tokens.estimate(pins.listed([*pinned, fact])) > pins.room(table.traits.info):
                    raise UserError("recall.no_room_to_pin")
                await table.record(Pinned(summary=fact))
                table.prompts.forget_last()
            return _pinned(table)

    async def unpin(self, number: int) -> list[str]:
        """Takes one out by its place in the list, from 1, and gives those that are left."""
        async with self._as_moderator() as table:
            ids = list(table.current.view.pins)
            if not 1 <= number <= len(ids):
                raise UserError("recall.no_such_pin", number=number)
            await table.record(Unpinned(pin=ids[number - 1]))
            table.prompts.forget_last()
            return _pinned(table)

    async def summary(self, persona: str = "") -> StorySoFar:
        """Gives a persona's summary, or without a name the lead's. It may tell of whispers."""
        async with self._as_moderator() as table:
            who = member(table, persona) if persona else table.scene().persona
            known = table.current.view.story_so_far(who.id)
            return StorySoFar(who.name, known.text if known else "")

    async def correct_summary(self, persona: str, text: str, instead_of: str = "") -> StorySoFar:
        """Replaces the words `instead_of`, or else the whole. Later summaries build on it."""
        async with self._as_moderator() as table:
            who = member(table, persona) if persona else table.scene().persona
            view = table.current.view
            if not (known := view.story_so_far(who.id)):
                raise UserError("recall.no_summary", name=safe(who.name))
            if instead_of not in known.text:
                raise UserError("recall.not_in_summary", words=safe(instead_of))
            text = clean(known.text.replace(instead_of, text) if instead_of else text).strip()
            if not text:
                raise UserError("recall.empty_summary")
            if tokens.estimate(text) > summary_budget(table.traits.info):
                raise UserError("recall.summary_too_long")
            last_edit = max((edit.at for edit in view.edits.values()), default=0)
            corrected = Summarised(
                persona=who.id, text=text, until=known.until, last_edit=last_edit
            )
            await table.record(corrected, audience=(who.id,))
            table.prompts.forget_last()
            return StorySoFar(who.name, text)


def _pinned(table: ReadOnlyTable) -> list[str]:
    return list(table.current.view.pins.values())
