"""The moderator's voice: narrating, speaking as a persona, cueing one, whispering to a player."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from bot.api.cast import member
from bot.api.operations import Operations
from bot.api.players import player_named, player_opening
from bot.api.story import Message, message_of
from bot.api.whispers import groups_of
from bot.chat import Place, Upload
from bot.i18n import NotAllowed, UserError
from bot.library.persona import Persona
from bot.play import directing
from bot.play.facts import describe
from bot.play.intake import understanding
from bot.play.media import receiving
from bot.play.read_only import ReadOnlyTable
from bot.play.table import Table
from bot.story.accounts import account_of, is_narration


class Directing(Operations):
    async def narrate(self, text: str) -> None:
        """Posts it as the game master's. Those present take it as true, and nobody replies."""
        async with self._as_game_master() as table:
            await directing.narrate(table, self._person, _words(table, text))

    async def say(self, persona: str, text: str) -> None:
        """Posts it as a persona, who from then on knows it as a line of its own."""
        async with self._as_game_master() as table:
            await directing.say(table, self._person, _present(table, persona), _words(table, text))

    async def cue(self, persona: str) -> str:
        """Has a persona speak next, without waiting for the reply. Gives its name."""
        async with self._as_game_master() as table:
            if table.current.view.simulation.running:
                raise UserError("scene.no_cues_in_simulation")
            await directing.cue(table, self._person, card := _present(table, persona))
            return card.name

    async def whisper(self, player: str, text: str, picture: Upload | None = None) -> str:
        """Tells or shows one player something in private, and gives that player's name."""
        async with self._as_game_master("scene.only_moderators_whisper") as table:
            to = _player(table, player)
        digest = await receiving.picture(table, picture) if picture else ""
        async with self._as_anyone() as table:
            words = _words(table, text) if text or not picture else ""
            await directing.whisper(table, self._person, to, words, digest)
            return table.current.view.roster.label(to)

    async def last_whisper(self, player: str) -> Message:
        """Gives the last one between the asker and someone else, whichever of them sent it."""
        async with self._as_anyone() as table:
            view, other = table.current.view, _player(table, player)
            pair = {self._person.id, account_of(other)}
            for line in reversed(view.history):
                if (
                    is_narration(line.body)
                    and line.body.text
                    and set(line.entry.audience or ()) == pair
                ):
                    return message_of(table, line)
            raise UserError("scene.no_whisper", name=describe.name(view, other))

    async def player_opening(self, line: str, whole: bool = False) -> tuple[str, str] | None:
        """Parts a line into the id of the player whom it starts with, and the rest.

        With `whole`, the line must be the name and no more.
        """
        async with self._as_anyone() as table:
            if not whole:
                return player_opening(table.current.view.roster, line)
            found = player_named(table.current.view.roster, line)
            return (found, "") if found else None

    async def channel_for(self) -> Place:
        """Gives the channel that a command from a private chat with no story is meant for.

        That is the group where the asker spoke last, among those that they moderate.
        """
        async with self._as_game_master(needs_story=False) as here:
            if here.playing or not here.place.private:
                return here.place
        groups = await groups_of(self._stage, self._person.id)
        for _, group in sorted(groups, key=lambda pair: pair[0], reverse=True):
            if await group.platform.moderates(group.place, self._person.id):
                return group.place
        if not here.story:
            raise UserError("scene.no_group")
        return here.place

    @asynccontextmanager
    async def _as_game_master(
        self, refusal: str = "command.needs_moderator", needs_story: bool = True
    ) -> AsyncIterator[Table]:
        """A private chat's message does not say who moderates a group, so the platform is asked."""
        async with self._as_anyone() as here:
            is_moderator = here.is_moderator(self._person)
        if not (is_moderator or await here.platform.moderates(here.place, self._person.id)):
            raise NotAllowed(refusal)
        async with self._as_anyone() as table:
            if needs_story and not table.playing:
                raise UserError("branch.is_off", id=table.scene().persona.id)
            yield table


def _words(table: ReadOnlyTable, text: str) -> str:
    if not (stored := understanding.stored_text(table, text)):
        raise UserError("scene.no_words")
    return stored


def _player(table: ReadOnlyTable, query: str) -> str:
    if not (found := player_named(table.current.view.roster, query)):
        raise UserError("scene.no_player", name=describe.safe(query, 60))
    return found


def _present(table: ReadOnlyTable, query: str) -> Persona:
    persona = member(table, query)
    if persona.id not in table.current.view.cast.present:
        raise UserError("scene.is_away", name=persona.name, id=persona.id)
    return persona
