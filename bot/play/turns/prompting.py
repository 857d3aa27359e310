"""Building a table's prompt in two steps, so that recall is not waited for under the lock."""

from functools import partial

from bot import clock
from bot.play import templating
from bot.play.read_only import ReadOnlyTable
from bot.play.table import Table
from bot.prompt import recollection
from bot.prompt.builder import Prompt, PromptBuilder
from bot.prompt.preset_builder import PresetPromptBuilder
from bot.prompt.scene import FINALIZE, Scene
from bot.prompt.tools import Lookup, ToolContext
from bot.story.rolls import Throw


async def lookups(
    table: Table, scene: Scene, loaded_skills: list[str], thrown: list[Throw] | None = None
) -> list[Lookup]:
    """Gives the tools for one reply. Of two with the same name, the earlier source's is kept."""
    if scene.model.demo or not table.tool_backoff.takes_tools:
        return []
    recall = table.services.recall
    await recall.scope(scene.story_id)  # It is read once, and known from then on.
    window = table.prompts.windows.get(scene.persona.id)
    context = ToolContext(scene, recall, window, loaded_skills, [] if thrown is None else thrown)
    offered: dict[str, Lookup] = {}
    for source in table.services.extensions.tools:
        for lookup in source.offer(context):
            offered.setdefault(lookup.tool.name, lookup)
    return [lookup for name, lookup in offered.items() if name != FINALIZE.name]


async def begin(table: Table, scene: Scene) -> PromptBuilder:
    """Takes from the story all that the prompt needs. Raises CardTooLarge."""
    builder = PresetPromptBuilder if scene.preset else PromptBuilder
    make = partial(builder, now=clock.moment(), sections=table.services.extensions.sections)
    return await templating.run(table, scene, make, scene.is_slow)


async def complete(table: ReadOnlyTable, scene: Scene, builder: PromptBuilder) -> Prompt:
    """Adds what is recalled, which may take an embedding model's answer."""
    recall, room = table.services.recall, builder.recall_room
    return builder.prompt(await recollection.unasked(recall, scene, builder.starts_at, room))


async def request(table: Table, scene: Scene) -> Prompt:
    """Takes both steps at once, for a prompt that is only to be shown."""
    return await complete(table, scene, await begin(table, scene))
