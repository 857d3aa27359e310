"""A stored reply as a channel is shown it."""

import asyncio
import dataclasses
from collections.abc import Callable
from functools import partial

from bot.library.macros import Macros
from bot.library.mvu import blocks, commands, rules
from bot.library.persona import Persona
from bot.play.read_only import ReadOnlyTable
from bot.play.values.judging import Judge, with_names
from bot.prompt import values
from bot.prompt.filters import FilterContext
from bot.prompt.scene import Scene
from bot.prompt.scripting import Scripting
from bot.story.entries import Replied
from bot.story.values import after
from bot.story.view import View
from bot.text.html.layout import Fold
from bot.text.trees import Tree


@dataclasses.dataclass(frozen=True)
class Posting:
    """Says that a reply is shown as the newest, and so with its card's status bar."""

    before: View | None = None  # The story without the reply, unless the reply is in it already.
    user: str = ""  # For a story in which nobody has spoken.


def displayed(
    table: ReadOnlyTable,
    body: Replied,
    persona: Persona,
    posting: Posting | None = None,
    fold: Fold | None = None,
) -> str:
    """Gives its text after the display filters."""
    if not body.text:
        return ""
    has_scripts = table.story and table.scripts.of(persona)
    context = FilterContext(
        table.place,
        persona,
        table.story.view if table.story else None,
        fields=body.output if table.options_for(persona).client_side_json_rendering else None,
        scripted=_scripted(table.scene(persona), body, posting) if has_scripts else None,
        fold=fold or table.fold,
    )
    return table.services.extensions.filters.run("display", body.text, context)


async def search_ahead(
    table: ReadOnlyTable,
    body: Replied,
    posting: Posting | None = None,
    persona: Persona | None = None,
) -> None:
    """Runs a reply's scripts on a thread, where they have more time. Their matches are kept."""
    persona = persona or table.persona(body.persona)
    if table.scripts.of(persona):
        await asyncio.to_thread(displayed, table, body, persona, posting)


def hiding(table: ReadOnlyTable, body: Replied, persona: Persona) -> Callable[[str], bool] | None:
    """Gives a test for the words of a reply that its scripts keep from the channel."""
    if not table.scripts.of(persona):
        return None
    return Scripting(table.scene(persona)).hides(blocks.prose_of(body.text))


def _scripted(scene: Scene, body: Replied, posting: Posting | None) -> Callable[[str], str]:
    before = posting.before if posting else None
    scene = dataclasses.replace(scene, view=before) if before else scene
    scripting = Scripting(scene, user=posting.user if posting else "")
    scripting.macros.changed.update(body.variables)
    if scene.keeps_values:
        tree = _after(scene, body, scripting.macros) if before else values.kept(scene).shown
        scripting.macros.store.tree = {key: item for key, item in tree.items() if key != rules.KEY}
    return partial(scripting.shown, with_status_bar=bool(posting) and scene.keeps_values)


def _after(scene: Scene, body: Replied, macros: Macros) -> Tree:
    """Gives the values that the whole channel will know once the reply is settled."""
    tree = after(values.kept(scene).shown, body.updates)
    if scene.options.review_variables or not body.answers:
        return tree
    judge = Judge(scene.values_owner, tree, tree, scene.persona.variable_schema)
    judge.take_all(with_names(commands.read(body.text), macros))
    return after(tree, judge.updates)
