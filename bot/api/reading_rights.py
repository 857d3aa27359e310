"""Keeping the operator's cards and worlds from whoever opens a private chat.

There everyone is a moderator. They may play with the operator's library, but not read it.
"""

from collections.abc import Iterable
from pathlib import Path

from bot.i18n import NotAllowed
from bot.library.editing import is_own
from bot.library.persona import Persona
from bot.play.read_only import ReadOnlyTable


def may_read(table: ReadOnlyTable, files: Iterable[Path | None]) -> bool:
    if table.may_read_operators_library:
        return True
    return all(file is None or is_own(table.library, file) for file in files)


def check(table: ReadOnlyTable, files: Iterable[Path | None]) -> None:
    if not may_read(table, files):
        raise NotAllowed("command.operators_own")


def files_of(
    table: ReadOnlyTable, persona: Persona, attached: tuple[str, ...] = ()
) -> list[Path | None]:
    """A card of one's own may name the operator's world, and so bring its lore along."""
    return [persona.file, *(world.file for world in table.library.worlds_of(persona, attached))]


def files_in_play(table: ReadOnlyTable) -> list[Path | None]:
    """Gives the file of each card, world and preset that the story's prompts are made from."""
    view, library = table.current.view, table.library
    sources = (
        subject.source.removeprefix("personas/") for subject in view.simulation.subjects.values()
    )
    cards = (library.persona(key, table.language) for key in (*view.cast.seats, *sources))
    files = [file for card in cards if card for file in files_of(table, card, view.worlds)]
    staged = [view.simulation.setting.world] if view.simulation.setting else []
    worlds = filter(None, map(library.world, (*view.worlds, *staged)))
    preset = table.presets.chosen
    return [*files, *(world.file for world in worlds), preset.file if preset else None]
