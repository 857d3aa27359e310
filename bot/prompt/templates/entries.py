"""The lore that a persona's templates can ask for by its title."""

from collections.abc import Sequence
from functools import cached_property

from pydantic import JsonValue

from bot.library.entry import LoreEntry
from bot.library.lore.engine import is_for
from bot.library.persona import Persona
from bot.library.template_marks import values_in
from bot.library.world import World
from bot.text import trees
from bot.text.words import slug


class Entries:
    """Has disabled entries too, which is how authors keep the stages of a character."""

    def __init__(self, worlds: Sequence[World], persona: Persona) -> None:
        self._worlds, self._persona = worlds, persona

    @cached_property
    def titles(self) -> dict[str, list[tuple[World, LoreEntry]]]:
        titles: dict[str, list[tuple[World, LoreEntry]]] = {}
        for world in self._worlds:
            for entry in world.entries:
                if entry.marks.purpose != "page" and is_for(entry, self._persona):
                    titles.setdefault(entry.name, []).append((world, entry))
        return titles

    def find(self, book: str, title: str) -> tuple[World, LoreEntry] | None:
        """Takes the whole title, or else a part. Books get renamed, so theirs only breaks a tie."""
        if not (title := " ".join(title.split())):
            return None
        partly = (found for name, found in self.titles.items() if title in name)
        found = self.titles.get(title) or next(partly, [])
        in_book = (pair for pair in found if slug(book) in (slug(pair[0].id), slug(pair[0].name)))
        return next(in_book, None) or next(iter(found), None)

    @cached_property
    def initial_variables(self) -> JsonValue:
        """Gives the values that a template sees until the story has its own."""
        merged: JsonValue = {}
        for world in self._worlds:
            for entry in world.entries if world.settings.tavern else ():
                if entry.marks.purpose == "variables" and is_for(entry, self._persona):
                    merged = trees.merged(merged, values_in(entry.body()))
        return merged
