"""Whose knowledge a story is read with."""

from dataclasses import dataclass
from typing import Literal

from bot.api.operations import everyone_at
from bot.i18n import UserError
from bot.play.read_only import ReadOnlyTable
from bot.story.accounts import account_of
from bot.story.audience import OPENLY, Audience, Witness, is_player
from bot.story.simulation.records import ENTITY, SUBJECT
from bot.story.view import View

OWN, TABLE, EVERYTHING = "", "table", "everything"

Role = Literal["persona", "player", "minor", "subject", "entity"]


@dataclass(frozen=True)
class Figure:
    """Is someone, or something, that a story keeps facts about."""

    key: str  # Its place in the order of appearance. As a viewpoint, it gives what they know.
    name: str
    role: Role
    portrait: str | None = None  # The id of its card, if that has a picture of its own.


@dataclass(frozen=True)
class Viewpoint:
    key: str
    witness: Witness
    subject: str = ""  # Empty unless it is one character's.

    @property
    def is_all_knowing(self) -> bool:
        return self.key == EVERYTHING


class _AllKnowing(Witness):
    def knows(self, audience: Audience) -> bool:
        return True


def viewpoint(table: ReadOnlyTable, key: str, own: Witness) -> Viewpoint:
    view, open_minds = table.current.view, table.options.open_minds
    general = {
        OWN: own,
        TABLE: everyone_at(table),
        EVERYTHING: _AllKnowing(frozenset(), reads_minds=True),
    }
    if key in general:
        return Viewpoint(key, general[key])
    if not (subject := next((s for s in knowers(view) if figure(table, s).key == key), None)):
        raise UserError("reading.no_such_viewpoint")
    if is_player(subject):
        witness = Witness(frozenset({subject, account_of(subject), OPENLY}), True, open_minds)
    else:
        witness = view.cast.witness(subject, open_minds)
    return Viewpoint(key, witness, subject)


def knowers(view: View) -> list[str]:
    """Gives the cast, a simulation's subjects and the players. A minor has no mind of its own."""
    members = view.roster.members
    players = (key for key, member in members.items() if is_player(key) and member.name)
    return [*view.cast.seats, *(key for key in members if key.startswith(SUBJECT)), *players]


def figure(table: ReadOnlyTable, subject: str) -> Figure:
    view = table.current.view
    member = view.roster.members.get(subject)
    key, name = str(member.seat) if member else "", view.roster.label(subject)
    if is_player(subject):
        return Figure(key, name, "player")
    if subject.startswith(SUBJECT):
        played = view.simulation.subjects.get(subject.removeprefix(SUBJECT))
        card = played.source.removeprefix("personas/") if played else ""
        return Figure(key, name, "subject", with_portrait(table, card))
    if subject.startswith(ENTITY):
        return Figure(key, name, "entity")
    if member and not member.minor:
        return Figure(key, name, "persona", with_portrait(table, subject))
    return Figure(key, name, "minor")


def with_portrait(table: ReadOnlyTable, persona: str) -> str | None:
    """A picture at a web address does not count, since it is never fetched."""
    card = table.library.persona(persona, table.language) if persona else None
    return card.id if card and card.avatar and "://" not in card.avatar else None
