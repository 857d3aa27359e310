"""What a persona's greeting and prompts will lack, for the moderator who is setting up a story."""

import asyncio
from collections.abc import Sequence
from itertools import islice

from bot.api import reading_rights
from bot.i18n import Text
from bot.library.lore import shortfall
from bot.library.lore.records import Hit
from bot.library.mvu.blocks import prose_of
from bot.library.persona import Persona
from bot.play import showing
from bot.play.rewinding import greetings
from bot.play.table import Table
from bot.play.turns import prompting
from bot.prompt.scripting import Scripting
from bot.prompt.system_prompt import CardTooLarge
from bot.prompt.templates.renderer import Omission
from bot.text import tokens

_MOST_REASONS = 3


async def warnings(table: Table, persona: Persona) -> tuple[Text, ...]:
    """Gives those of `of_next_prompt`, or one for a card that does not fit at all."""
    try:
        return await of_next_prompt(table, persona)
    except CardTooLarge as error:
        return (error.text,)


async def of_next_prompt(table: Table, persona: Persona) -> tuple[Text, ...]:
    """Warns of the constant entries and the templates that are left out. Raises CardTooLarge."""
    await table.read_worlds(persona)
    scene = table.scene(persona)
    prompt = (await prompting.begin(table, scene)).prompt()
    dropped = [
        shortfall.Dropped(hit.world.id, _name(table, hit), tokens.estimate(hit.text), hit.limit)
        for hit in prompt.system.lore.hits
        if hit.limit and hit.cause in ("constant", "forced")
    ]
    too_large = shortfall.warnings(dropped, scene.model.context_tokens)
    return (*too_large, *_of_templates(table, prompt.omissions))


async def of_greeting(table: Table, persona: Persona) -> tuple[Text, ...]:
    """Says why the greeting that has just been recorded is not all there."""
    if not (persona.macros and persona.greetings):
        return ()
    body, scripting = greetings.current(table)[1], Scripting(table.scene(persona))

    def lacking() -> tuple[Text, ...]:
        if scripting.lacks_a_page(prose := prose_of(body.text)):
            return (Text("scripts.greeting_is_a_page"),)
        is_blank = prose and not showing.displayed(table, body, persona)
        return (Text("scripts.greeting_is_blank"),) if is_blank else ()

    return await asyncio.to_thread(lacking)


def _of_templates(table: Table, omissions: Sequence[Omission]) -> list[Text]:
    """Gives a warning for each of the first few reasons."""
    alike: dict[str, tuple[Text, list[str]]] = {}
    for file, name, reason in omissions:
        if not (is_open := name and reading_rights.may_read(table, [file])):
            reason = _without_quotes(reason)
        alike.setdefault(repr(reason), (reason, []))[1].append(name if is_open else "")
    return [
        Text("templates.left_out", names=shortfall.listed(names), reason=reason)
        for reason, names in islice(alike.values(), _MOST_REASONS)
    ]


def _without_quotes(reason: Text) -> Text:
    """The engine's error may quote the template."""
    return Text("templates.failed_in_secret") if reason.key == "templates.failed" else reason


def _name(table: Table, hit: Hit) -> str:
    """Players read the warning too."""
    is_open = not hit.entry.secret and reading_rights.may_read(table, [hit.world.file])
    return hit.entry.name if is_open else ""
