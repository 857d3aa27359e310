"""A story's personas, and the asker's own character."""

import asyncio
from dataclasses import dataclass

from bot.api.operations import Operations
from bot.i18n import UserError
from bot.library.persona import Persona
from bot.play import casting
from bot.play.facts import describe
from bot.play.read_only import ReadOnlyTable
from bot.play.table import Table
from bot.story.entries import Introduced, Status
from bot.story.roster import plain_name
from bot.text.clean import one_line
from bot.text.words import fold

MAX_CAST = 20
MAX_NAME = 40
MAX_DESCRIPTION = 1000


@dataclass(frozen=True)
class CastMember:
    id: str
    name: str
    present: bool
    is_new: bool = False


@dataclass(frozen=True)
class Character:
    name: str  # Where it is empty, the player goes by the account's name.
    description: str


class Cast(Operations):
    async def members(self) -> list[CastMember]:
        async with self._as_anyone() as table:
            seats = table.current.view.cast.seats
            return [CastMember(key, seat.name, seat.present) for key, seat in seats.items()]

    async def add(self, persona: str) -> CastMember:
        """The first to be added starts the story."""
        async with self._as_moderator() as table:
            card = await asyncio.to_thread(table.library.find, persona, self._language)
            table.check_intact()
            if not (table.story and table.story.view.lead):
                await casting.use(table, card, self._player_name(table))
                return CastMember(card.id, card.name, True, is_new=True)
            seats = table.current.view.cast.seats
            if card.id not in seats and len(seats) >= MAX_CAST:
                raise UserError("cast.full", most=MAX_CAST)
            return await self._seat(table, card, "present")

    async def remove(self, persona: str) -> CastMember:
        async with self._as_moderator() as table:
            card = member(table, persona)
            if len(table.current.view.cast.seats) == 1:
                raise UserError("cast.last_one", name=card.name)
            return await self._seat(table, card, "removed")

    async def set_present(self, persona: str, present: bool) -> CastMember:
        """One who is away neither hears nor answers."""
        async with self._as_moderator() as table:
            return await self._seat(table, member(table, persona), "present" if present else "away")

    async def own_character(
        self, name: str | None = None, description: str | None = None
    ) -> Character:
        """Gives the asker's character, after any change. Empty text clears a field."""
        person, changes = self._person, {}
        async with self._as_anyone() as table:
            view = table.current.view
            if name is not None:
                changes["name"] = name = name and plain_name(name)
                if len(name) > MAX_NAME:
                    raise UserError("cast.too_long", most=MAX_NAME)
                if view.roster.is_taken(name, person.id):
                    raise UserError("cast.name_taken", name=describe.safe(name))
            if description is not None:
                if len(description) > MAX_DESCRIPTION:
                    raise UserError("cast.too_long", most=MAX_DESCRIPTION)
                changes["description"] = one_line(description, MAX_DESCRIPTION)
            own = view.characters.get(person.id, Introduced(speaker=person.id, account_name=""))
            if changes:
                own = own.model_copy(update=changes | {"account_name": one_line(person.name)})
                await table.record(own)
            return Character(own.name, own.description)

    async def _seat(self, table: Table, card: Persona, status: Status) -> CastMember:
        seat, is_present = table.current.view.cast.seats.get(card.id), status == "present"
        if status == "removed" or not seat or seat.present != is_present:
            await casting.seat(table, card, status, self._player_name(table))
        return CastMember(card.id, card.name, is_present, is_new=not seat)


def find_member(table: ReadOnlyTable, query: str) -> Persona | None:
    """Finds one by id, or else by name or nickname."""
    cast = [table.persona(persona) for persona in table.current.view.cast.seats]
    named = (p for p in cast if fold(query) in map(fold, (p.name, *p.nicknames)))
    return next((p for p in cast if fold(p.id) == fold(query)), None) or next(named, None)


def member(table: ReadOnlyTable, query: str) -> Persona:
    if persona := find_member(table, query):
        return persona
    ids = tuple(table.current.view.cast.seats)
    raise UserError("cast.no_member", name=one_line(query, 60), ids=ids)
