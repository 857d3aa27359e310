"""Taking a character that was made elsewhere as one's own in a story."""

import asyncio
import re
from dataclasses import dataclass

from bot.api import reading_rights
from bot.api.cast import MAX_NAME, Character, introduce
from bot.api.operations import Operations
from bot.chat import Upload
from bot.i18n import Text, UserError
from bot.library.players import PlayerCharacter
from bot.play.read_only import ReadOnlyTable
from bot.story.roster import plain_name
from bot.text.clean import one_line
from bot.text.words import fold, suggestion
from bot.transfer.cards import containers, players

MAX_DESCRIPTION = 4000  # More than may be typed, since people write these at length.
_FILE_MIB = 1
_NAMES = re.compile(r"\{\{(?:(user)|char)\}\}|<(?:(user)|bot|char)>", re.IGNORECASE)


@dataclass(frozen=True)
class Taken:
    character: Character
    warnings: tuple[Text, ...]


class Characters(Operations):
    """What is taken is copied into the story, so a later change to the library leaves it alone."""

    async def offered(self) -> list[PlayerCharacter]:
        async with self._as_anyone() as table:
            return await asyncio.to_thread(offered_at, table)

    async def take(self, character: str) -> Taken:
        """Takes one of the library's, by its id or its name."""
        offered, wanted = await self.offered(), fold(character)
        found = [each for each in offered if fold(each.id) == wanted]
        found = found or [each for each in offered if fold(each.name) == wanted]
        if len(found) == 1:
            return await self._become(found[0].name, found[0].description)
        shown = one_line(character, 60)
        if found:
            ids = tuple(each.id for each in found[:10])
            raise UserError("presets.which_player", name=shown, ids=ids)
        hint = suggestion(character, (each.id for each in offered))
        raise UserError("presets.no_such_player", name=shown, hint=hint)

    async def take_from(self, file: Upload) -> Taken:
        """Takes the default persona of a player's own file, and keeps nothing else of it."""
        if file.size > _FILE_MIB * 2**20:
            raise UserError("file.too_large", mib=_FILE_MIB)
        chosen = await asyncio.to_thread(_default_in, await file.fetch(_FILE_MIB))
        return await self._become(chosen.name, chosen.description)

    async def _become(self, name: str, description: str) -> Taken:
        async with self._as_anyone() as table:
            name = plain_name(name)[:MAX_NAME].strip()
            lead = table.persona(table.current.view.cast.founders[0])
            text = _NAMES.sub(
                lambda macro: name if any(macro.groups()) else lead.macro_name or lead.name,
                description[: 2 * MAX_DESCRIPTION],
            )
            kept = one_line(text, MAX_DESCRIPTION)
            own = await introduce(table, self._person, {"name": name, "description": kept})
        is_cut = max(len(text), len(description)) > MAX_DESCRIPTION
        return Taken(own, (Text("presets.player_cut", most=MAX_DESCRIPTION),) * is_cut)


def offered_at(table: ReadOnlyTable) -> list[PlayerCharacter]:
    found = table.library.players()
    return [each for each in found if reading_rights.may_read(table, [each.file])]


def _default_in(content: bytes) -> players.ImportedPlayer:
    data = {} if containers.is_container(content) else containers.unpack(content).data
    if not players.is_players(data):
        raise UserError("presets.not_players")
    found = players.read_players(data)
    if chosen := [each for each in found if each.is_default or len(found) == 1]:
        return chosen[0]
    raise UserError("presets.no_default_player", count=len(found))
