"""Texts that go where a card or a book asks: into an outlet, or among the history."""

from collections.abc import Sequence

from bot.i18n import Text
from bot.library.entry import Role
from bot.library.lore.records import Hit
from bot.library.macros import OUTLET
from bot.llm.model import Message
from bot.prompt.scene import Scene
from bot.prompt.system_prompt import lore_at


class Outlets:
    """Fills each outlet once, since the budget has counted its lore once."""

    def __init__(self, hits: Sequence[Hit]) -> None:
        self._hits = hits
        self._unused = {hit.entry.outlet for hit in hits}

    def fill(self, text: str) -> str:
        return OUTLET.sub(lambda found: self._lore_for(found[1]), text)

    def note_unused(self) -> None:
        for hit in self._hits:
            if hit.entry.position == "outlet" and hit.entry.outlet in self._unused:
                hit.outcome, hit.detail = "no_outlet", hit.entry.outlet

    def _lore_for(self, name: str) -> str:
        named = [hit for hit in self._hits if hit.entry.outlet == name and name in self._unused]
        self._unused.discard(name)
        return OUTLET.sub("", lore_at(named, "outlet"))


def as_message(scene: Scene, role: Role, text: str) -> Message:
    """Many chat templates refuse a system message anywhere but first, so that becomes a note."""
    if role != "system":
        return Message(role, text)
    return Message("user", Text("prompt.notes", notes=text).render(scene.persona.language))
