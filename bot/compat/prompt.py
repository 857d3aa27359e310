"""Released parts of the prompt that took a table, or knew no sections."""

from collections.abc import Sequence
from types import SimpleNamespace
from typing import cast

from bot.library.lore.records import Hit
from bot.library.macros import Macros
from bot.llm.model import Message
from bot.play.table import Table
from bot.prompt import recollection, sections
from bot.prompt.inserts import Outlets, as_message
from bot.prompt.material import Material
from bot.prompt.scene import Scene
from bot.prompt.system_prompt import SystemPrompt
from bot.prompt.tools import Lookup, ToolContext
from bot.story.entries import Noted
from bot.text import tokens


def place(
    scene: Scene, system: SystemPrompt, hits: Sequence[Hit], macros: Macros, note_room: int
) -> tuple[str, list[tuple[int, Message]]]:
    note, outlets = scene.view.note or Noted(), Outlets(hits)
    text = tokens.clip(macros.expand(note.text), note_room)
    parts = SimpleNamespace(scene=scene, system=system, hits=hits, note=note, note_text=text)
    written = (s.write(cast(Material, parts)) for s in sections.BUILT_IN if s.where == "history")
    inserts = [each for group in written for each in group if not isinstance(each, str)]
    placed = (
        outlets.fill(system.text(hits)),
        [(i.depth, as_message(scene, i.role, outlets.fill(i.text))) for i in inserts if i.text],
    )
    outlets.note_unused()
    return placed


async def recollect(table: Table, scene: Scene, window_start: int, room: int) -> str:
    return await recollection.unasked(table.services.recall, scene, window_start, room)


def lookups(table: Table, scene: Scene) -> list[Lookup]:
    window = table.prompts.windows.get(scene.persona.id)
    return recollection.tools(ToolContext(scene, table.services.recall, window))


def written(table: Table) -> None:
    if table.story:
        table.services.recall.written(table.story.id, table.story.length)
