"""A story's replies as the channel was shown them, for the exports that people read."""

import dataclasses
from collections.abc import Mapping
from functools import partial

from bot.i18n import Language
from bot.library.catalog import Library
from bot.library.macros import Macros
from bot.library.persona import Persona
from bot.library.script_runner import Runner
from bot.library.scripts import Script
from bot.prompt import filters
from bot.prompt.filters import FilterContext
from bot.transfer.chronicle import Chronicle


def rewrite(
    story: Chronicle,
    library: Library,
    language: Language,
    in_force: Mapping[str, tuple[Script, ...]] | None,
) -> None:
    """A persona for whom no scripts are `in_force` has those of its card."""
    user, stopped = next((p.name for p in story.passages if not p.persona), ""), set[Script]()
    for passage in story.passages:
        if not passage.persona:
            user = passage.name
        elif card := library.persona(passage.persona, language):
            scripts = (in_force or {}).get(card.id, _own_scripts(library, card))
            names = {"char": card.macro_name or card.name, "user": user}
            runner = Runner(Macros(names, {}, story.moment(passage)).expand, stopped)
            working = [script for script in scripts if script not in stopped]
            run = partial(runner.run, working, source="reply", step="display", depth=0)
            context = FilterContext(persona=card, scripted=run if scripts else None, fold=_opened)
            text = filters.BUILT_IN.run("display", passage.shown.text, context)
            passage.takes[passage.chosen] = dataclasses.replace(passage.shown, text=text)


def _own_scripts(library: Library, card: Persona) -> tuple[Script, ...]:
    sets = filter(None, map(library.script_set, card.script_sets))
    return (*card.scripts, *(script for each in sets for script in each.scripts))


def _opened(summary: str, content: str) -> str:
    return f"**{summary}**\n" * bool(summary) + content
