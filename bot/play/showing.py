"""A stored reply as a channel is shown it."""

import asyncio

from bot.library.persona import Persona
from bot.play.read_only import ReadOnlyTable
from bot.prompt.filters import FilterContext
from bot.prompt.scripting import Scripting
from bot.story.entries import Replied
from bot.text.html.layout import Fold


def displayed(
    table: ReadOnlyTable, body: Replied, persona: Persona, user: str = "", fold: Fold | None = None
) -> str:
    """Gives its text after the display filters. `user` is for a story that nobody has spoken in."""
    if not body.text:
        return ""
    has_scripts = table.story and table.scripts.of(persona)
    context = FilterContext(
        table.place,
        persona,
        table.story.view if table.story else None,
        fields=body.output if table.options_for(persona).client_side_json_rendering else None,
        scripted=Scripting(table.scene(persona), user=user).shown if has_scripts else None,
        fold=fold or table.folded,
    )
    return table.services.extensions.filters.run("display", body.text, context)


async def search_ahead(
    table: ReadOnlyTable, body: Replied, persona: Persona | None = None, user: str = ""
) -> None:
    """Runs a reply's scripts on a thread, where they have more time. Their matches are kept."""
    persona = persona or table.persona(body.persona)
    if table.scripts.of(persona):
        await asyncio.to_thread(displayed, table, body, persona, user)
