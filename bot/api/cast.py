"""A story's personas, and the asker's own character."""

import asyncio
from dataclasses import dataclass, replace

from bot.api import omissions
from bot.api.library import changing
from bot.api.operations import Operations, everyone_at
from bot.chat import Person
from bot.i18n import Text, UserError
from bot.library import creating, editing
from bot.library.persona import Persona
from bot.play import casting, promotion
from bot.play.facts import describe
from bot.play.read_only import ReadOnlyTable
from bot.play.table import Table
from bot.story import minors
from bot.story.entries import Introduced, MinorAdded, Renamed, Status
from bot.story.records import Minor
from bot.story.roster import plain_name
from bot.text.clean import one_line
from bot.text.words import fold, suggestion

MAX_CAST = 20
MAX_NAME = 40
MAX_DESCRIPTION = 1000


@dataclass(frozen=True)
class CastMember:
    id: str
    name: str
    present: bool
    is_new: bool = False
    narrates: bool = False
    warnings: tuple[Text, ...] = ()  # Of what a newcomer's prompts will lack.


@dataclass(frozen=True)
class Promoted:
    id: str
    name: str
    has_new_card: bool  # Otherwise the library had one of this name.
    nicknames: tuple[str, ...] = ()


@dataclass(frozen=True)
class NewName:
    name: str
    former: str
    had_a_double: bool  # A minor character had the name, and the two are now one.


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
                added = CastMember(card.id, card.name, True, is_new=True, narrates=card.narrator)
            elif card.id not in (seats := table.current.view.cast.seats) and len(seats) >= MAX_CAST:
                raise UserError("cast.full", most=MAX_CAST)
            else:
                added = await self._seat(table, card, "present")
            await casting.note_moderator(table, self._person.id)
            return replace(added, warnings=await omissions.warnings(table, card))

    async def minors(self) -> list[str]:
        """Gives the names of the minor characters whom everyone knows of, oldest first."""
        async with self._as_anyone() as table:
            return _known_minors(table)

    async def add_minor(self, name: str) -> str:
        """Brings in someone who can have state and has no card. Gives their name in the story."""
        async with self._as_moderator() as table:
            view, name = table.current.view, minors.tidied(name)
            if len(name) > minors.MAX_NAME:
                raise UserError("cast.too_long", most=minors.MAX_NAME)
            if len(view.cast.minors) >= minors.MAX_MINORS:
                raise UserError("narrator.too_many_minors", most=minors.MAX_MINORS)
            key = promotion.id_for(table.library, name)
            if key in view.roster.members or view.roster.is_taken(name, key):
                raise UserError("cast.name_taken", name=describe.safe(name))
            narrator = next((each for each in view.cast.seats if table.persona(each).narrator), "")
            await table.record(MinorAdded(minor=Minor(id=key, name=name), narrator=narrator))
            return name

    async def rename(self, who: str, name: str) -> NewName:
        """Renames a minor character, or a persona whose card is the server's. Former names hold.

        If a minor character has that name already, the two become one.
        """
        async with self._as_moderator() as table:
            change = _renaming(table, who, name := minors.tidied(name))
            view = table.current.view
            card = table.persona(change.subject) if change.subject in view.cast.seats else None
            nicknames = promotion.nicknames(view, change.subject, name)
        if card:
            kept = (each for each in (*card.nicknames, *nicknames) if fold(each) != fold(name))
            fields = {"name": name, "nicknames": ", ".join(dict.fromkeys(kept))}
            async with changing(table):
                await table.library.store.save(editing.edit_fields(table.library, card, fields))
        async with self._as_moderator() as table:
            change = _renaming(table, who, name)  # The story may have moved meanwhile.
            former = table.current.view.roster.label(change.subject)
            await casting.keep_minors(table, change.subject, change.double)
            await table.record(change)
            return NewName(name, former, bool(change.double))

    async def promote(self, name: str, description: str = "") -> Promoted:
        """Seats a minor character, or anyone whom replies have named, with a card of its own."""
        if len(description) > MAX_DESCRIPTION:
            raise UserError("cast.too_long", most=MAX_DESCRIPTION)
        async with self._as_moderator() as table:
            key, name = _to_promote(table, name)
            nicknames = promotion.nicknames(table.current.view, key, name)
            prompt = promotion.card_prompt(table.current.view, name, *nicknames)
        async with changing(table):
            if has_new_card := table.library.persona(key, table.language) is None:
                fields = {"description": description, "prompt": prompt}
                fields["nicknames"] = ", ".join(nicknames)
                await table.library.store.save(
                    creating.card_files(table.library, key, name, fields)
                )
        async with self._as_moderator() as table:
            _to_promote(table, name)  # The story may have moved while the card was saved.
            card = table.library.persona(key, table.language)
            names = set(map(fold, (name, *nicknames)))
            if not card or names.isdisjoint(map(fold, (card.name, *card.nicknames))):
                raise UserError("narrator.id_taken", id=key, name=describe.safe(name))
            await casting.seat(table, card, "present", "", promoted=True)
            return Promoted(card.id, card.name, has_new_card, card.nicknames)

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
        changes = {}
        async with self._as_anyone() as table:
            if name is not None:
                changes["name"] = name = name and plain_name(name)
                if len(name) > MAX_NAME:
                    raise UserError("cast.too_long", most=MAX_NAME)
            if description is not None:
                if len(description) > MAX_DESCRIPTION:
                    raise UserError("cast.too_long", most=MAX_DESCRIPTION)
                changes["description"] = one_line(description, MAX_DESCRIPTION)
            return await introduce(table, self._person, changes)

    async def _seat(self, table: Table, card: Persona, status: Status) -> CastMember:
        seat, is_present = table.current.view.cast.seats.get(card.id), status == "present"
        if status == "removed" or not seat or seat.present != is_present:
            await casting.seat(table, card, status, self._player_name(table))
        return CastMember(card.id, card.name, is_present, is_new=not seat, narrates=card.narrator)


def _known_minors(table: ReadOnlyTable) -> list[str]:
    view = table.current.view
    state = view.books.state
    without_facts = set(view.cast.kept) - state.subjects.keys()
    known = state.known_to(everyone_at(table)).subjects.keys() | without_facts
    return [view.roster.label(key) for key in view.cast.minors if key in known]


def _no_minor(table: ReadOnlyTable, given: str) -> UserError:
    hint = suggestion(given, map(describe.safe, _known_minors(table)))
    return UserError("narrator.no_minor", name=describe.safe(given, 60), hint=hint)


def _renaming(table: ReadOnlyTable, who: str, name: str) -> Renamed:
    """Gives the entry for a new name, if the one who is meant may have it."""
    view = table.current.view
    if not (subject := minors.known_as(who, view.roster)):
        raise _no_minor(table, who)
    file = table.persona(subject).file if subject in view.cast.seats else None
    if not (subject in view.cast.minors or (file and editing.is_own(table.library, file))):
        raise UserError("narrator.not_renamed", name=describe.name(view, subject))
    if len(name) > minors.MAX_NAME:
        raise UserError("cast.too_long", most=minors.MAX_NAME)
    if not any(map(str.isalnum, name)):
        raise UserError("narrator.how_to_rename")
    if not view.roster.is_taken(name, subject):
        return Renamed(subject=subject, name=name)
    if (double := view.roster.find(name) or "") not in view.cast.minors or double == subject:
        raise UserError("cast.name_taken", name=describe.safe(name))
    waiting = (item for review in view.books.reviews.values() for item in review.items)
    if any(double == getattr(item, "subject", getattr(item, "owner", "")) for item in waiting):
        raise UserError("narrator.double_waits", name=describe.name(view, double))
    return Renamed(subject=subject, name=name, double=double)


def _to_promote(table: ReadOnlyTable, given: str) -> tuple[str, str]:
    """Gives the id and the name of whoever is meant, if there is a seat for them."""
    view, name = table.current.view, minors.tidied(given)
    if len(view.cast.seats) >= MAX_CAST:
        raise UserError("cast.full", most=MAX_CAST)
    if key := minors.known_as(given, view.roster):
        if key not in view.cast.minors:
            raise UserError("narrator.not_minor", name=describe.name(view, key))
        return key, view.roster.members[key].name
    if minors.may_be_new(name, view.roster) and promotion.glimpses(view, name):
        return promotion.id_for(table.library, name), name
    raise _no_minor(table, given)


async def introduce(table: Table, person: Person, changes: dict[str, str]) -> Character:
    """Records a new `name` or `description` for a person's character, and gives all of it."""
    view = table.current.view
    if "name" in changes and view.roster.is_taken(changes["name"], person.id):
        raise UserError("cast.name_taken", name=describe.safe(changes["name"]))
    own = view.characters.get(person.id, Introduced(speaker=person.id, account_name=""))
    if changes:
        own = own.model_copy(update=changes | {"account_name": one_line(person.name)})
        await table.record(own)
    return Character(own.name, own.description)


def find_member(table: ReadOnlyTable, query: str) -> Persona | None:
    """Finds one by id, or else by name or nickname."""
    cast = [table.persona(persona) for persona in table.current.view.cast.seats]
    named = (p for p in cast if fold(query) in map(fold, (p.name, *p.nicknames)))
    return next((p for p in cast if fold(p.id) == fold(query)), None) or next(named, None)


def member(table: ReadOnlyTable, query: str) -> Persona:
    if persona := find_member(table, query):
        return persona
    view = table.current.view
    if (name := view.roster.label(view.roster.identify(query) or "")) in _known_minors(table):
        raise UserError("narrator.only_a_minor", name=describe.safe(name))
    names = tuple(table.persona(key).name for key in view.cast.seats)
    raise UserError("cast.no_member", name=one_line(query, 60), names=names)
