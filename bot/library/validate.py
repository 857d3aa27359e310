"""The thorough check, which also reads every lore body and weighs it against the budgets."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from bot.i18n import Language, Text
from bot.library import documents
from bot.library.catalog import Library
from bot.library.persona import Persona
from bot.library.problems import SEVERITIES, Problem, has_errors
from bot.library.scenario import has_scenario, read_scenario
from bot.library.world import World
from bot.text import tokens
from bot.text.files import UnreadableFile
from bot.text.words import fold


@dataclass(frozen=True)
class Report:
    lines: list[Text]
    failed: bool


def validate(library: Library, language: Language, asset_id: str | None = None) -> Report:
    """The whole library, or one world, or one persona with her worlds."""
    if not asset_id:
        personas, problems = library.cards(), library.problems()
        worlds = list(filter(None, map(library.world, library.world_files())))
    else:
        problems = library.problems_named(asset_id)
        world = library.world(asset_id)
        persona = library.persona(asset_id, language)
        other = library.preset(asset_id) or library.player(asset_id)
        if not (persona or world or other or problems):
            persona = library.find(asset_id, language)
        personas = [persona] if persona else []
        worlds = library.worlds_of(persona) if persona else []
        worlds += [world] if world and world not in worlds else []
        problems += library.problems_of(persona) if persona else []
    for world in worlds:
        problems += _check_entries(world)
        if has_scenario(world.file.parent):
            read_scenario(world.file.parent, problems)
    for persona in personas:
        problems += _check_budgets(persona, library.worlds_of(persona))
    problems = list({(p.file, p.line, repr(p.text)): p for p in problems}.values())
    counts = {severity: sum(p.severity == severity for p in problems) for severity in SEVERITIES}
    summary = Text("library.checked", personas=len(personas), worlds=len(worlds), **counts)
    return Report([*library.describe(problems), summary], has_errors(problems))


def _check_entries(world: World) -> Iterator[Problem]:
    ids = {fold(world.id), *(fold(entry.id) for entry in world.entries)}
    for entry in world.entries:
        if not (entry.body() or world.settings.tavern):
            yield _missing_body(entry.file)
        elif entry.file.suffix.lower() == ".md":
            yield from _doubts_about_the_body(entry.file)
        if unknown := tuple(parent for parent in entry.parents if fold(parent) not in ids):
            line = documents.line_of(entry.file, "parents")
            yield Problem("hint", entry.file, line, Text("library.unknown_parent", ids=unknown))


def _doubts_about_the_body(file: Path) -> list[Problem]:
    """A scan reads only the frontmatter, whose encoding may be certain when the body's is not."""
    problems: list[Problem] = []
    with suppress(UnreadableFile):
        documents.read_plain(file, problems)
    return problems


def _missing_body(file: Path) -> Problem:
    try:
        documents.read_body(file)
    except UnreadableFile as error:
        return Problem("error", file, error.line, Text("library.not_loaded", reason=error.text))
    return Problem("warning", file, 1, Text("library.empty_entry"))


def _check_budgets(persona: Persona, worlds: list[World]) -> Iterator[Problem]:
    budgets = persona.budgets
    for world in worlds:
        texts = [(world.file, world.core, "core_cut", budgets.world_core)]
        for entry in world.entries:
            if entry.enabled and not world.settings.tavern:
                texts.append((entry.file, entry.body(), "entry_too_large", budgets.world_entries))
        for file, text, key, budget in texts:
            budget = min(budget, budgets.context_total)
            if 0 < budget < (size := tokens.estimate(text)):
                about = Text(f"library.{key}", size=size, budget=budget, persona=persona.id)
                yield Problem("warning", file, 1, about)
