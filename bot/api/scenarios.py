"""Getting a world ready to be simulated, and starting its simulation."""

import asyncio
from dataclasses import dataclass
from typing import Any

from bot.api import reading_rights
from bot.api.operations import Operations
from bot.i18n import Text, UserError
from bot.library.catalog import Library
from bot.library.problems import Problem, has_errors
from bot.library.scenario import has_scenario
from bot.library.world import World
from bot.llm.model import ModelError
from bot.play.read_only import ReadOnlyTable
from bot.play.simulation import drafting, staging
from bot.play.simulation.models import TickModels, embedder_of
from bot.recall.errors import EmbeddingError
from bot.story.simulation.records import Staged, Switched
from bot.text.clean import one_line

_CHOSEN, _DRAFT = "sim_world", "sim_draft"
_MAX_PREMISE = 2000


@dataclass(frozen=True)
class Readiness:
    world_id: str | None
    missing: list[str]  # Of `player`, `npc`, `place`, `opening` and `danger`.
    problems: list[Text]  # In the world's files. They may name what players have not met.
    recall_problem: Text | None
    is_ready: bool


@dataclass(frozen=True)
class OpenRole:
    id: str
    name: str
    description: str


@dataclass(frozen=True)
class Begun:
    title: str
    was_resumed: bool
    roles: list[OpenRole]


@dataclass(frozen=True)
class _Survey:
    world: World | None
    staged: Staged
    problems: list[Problem]


class Scenarios(Operations):
    async def check(self, world: str = "") -> Readiness:
        """Says what a world lacks, and remembers it as the one that is being set up here."""
        async with self._as_moderator() as table:
            found = await _survey(table, world or _usual_world(table, remembered=False))
            world_id, recall_problem = found.world.id if found.world else None, None
            await table.keep(table.memo, _CHOSEN, world_id)
            try:
                embedder_of(table)
            except EmbeddingError as error:
                recall_problem = error.text
            missing = staging.missing_from(found.staged)
            is_ready = not (missing or recall_problem or has_errors(found.problems))
            problems = table.library.describe(found.problems)
            return Readiness(world_id, missing, problems, recall_problem, is_ready)

    async def draft(self, premise: str = "") -> dict[str, str]:
        """Has the model write what is missing, and gives the files by path. None is saved yet."""
        async with self._as_moderator() as table:
            found = await _survey(table, str(table.memo.values.get(_CHOSEN, "")))
            world, staged = found.world, found.staged
            reading_rights.check(table, [world.file] if world else [])
            if not (missing := staging.missing_from(staged)):
                raise UserError("sim.nothing_to_draft")
            await table.services.meter.admit(table.place, self._person.id)
            models, premise = (
                TickModels(table, [self._person.id], None),
                one_line(premise, _MAX_PREMISE),
            )
        try:
            idea = await drafting.sketch(models, world, staged, premise, self._language)
        except ModelError as error:
            raise UserError("sim.no_draft", advice=error.advice) from None
        files = drafting.files_for(idea, missing, world, staged)
        stored: Any = {"world": world.id if world else "", "title": idea.title, "files": files}
        async with self._as_moderator() as table:
            await table.keep(table.memo, _DRAFT, stored)
            folder = drafting.destination(table.library, world, idea.title)
        return {f"{folder}/{path}": text for path, text in files.items()}

    async def accept_draft(self) -> str:
        """Saves the last draft to the server's library, and gives the world's id."""
        async with self._as_moderator() as table:
            library = table.library
            stored: Any = table.memo.values.get(_DRAFT)
            if not stored:
                raise UserError("sim.no_draft_yet")
            async with library.changing():
                world = await _world(table, stored["world"])
                reading_rights.check(table, [world.file] if world else [])
                folder = drafting.destination(library, world, stored["title"])
                files = await asyncio.to_thread(drafting.with_copy, library, world, stored["files"])
                await library.store.save({f"{folder}/{path}": data for path, data in files.items()})
                await asyncio.to_thread(library.reload, own_only=True)
            world_id = world.id if world else folder.partition("/")[2]
            await table.keep(table.memo, _DRAFT, None)
            await table.keep(table.memo, _CHOSEN, world_id)
            return world_id

    async def start(self, world: str = "") -> Begun:
        """Starts a world's simulation, or goes on with the one that the story has."""
        async with self._as_moderator() as table:
            table.check_intact()
            if setting := table.story.view.simulation.setting if table.story else None:
                if (named := await _world(table, world)) and named.id != setting.world:
                    raise UserError("sim.other_world", id=setting.world)
                if not table.current.view.simulation.running:
                    await table.record(Switched(running=True))
                await table.set_active(True)
                return Begun(setting.title, True, _open_roles(table))
            found = await _survey(table, world or _usual_world(table, remembered=True))
            if not found.world:
                raise UserError("sim.no_world", worlds=playable(table.library) or "—")
            if has_errors(found.problems) or not found.staged.subjects:
                raise UserError("sim.not_ready", id=found.world.id)
            embedder_of(table)  # Without one, the first tick would fail.
            await staging.start(table, found.staged)
            return Begun(found.world.name, False, _open_roles(table))


def playable(library: Library) -> tuple[str, ...]:
    return tuple(key for key, file in library.world_files().items() if has_scenario(file.parent))


def _open_roles(table: ReadOnlyTable) -> list[OpenRole]:
    free = table.current.view.simulation.free_roles
    return [OpenRole(role.id, role.name, role.description) for role in free]


async def _world(table: ReadOnlyTable, world_id: str) -> World | None:
    return await asyncio.to_thread(table.library.find_world, world_id) if world_id else None


async def _survey(table: ReadOnlyTable, world_id: str) -> _Survey:
    problems: list[Problem] = []
    world = await _world(table, world_id)
    return _Survey(world, await asyncio.to_thread(staging.read, world, problems), problems)


def _usual_world(table: ReadOnlyTable, remembered: bool) -> str:
    """Gives the one last set up here, or else the story's own, preferring one with a scenario."""
    if remembered and (chosen := table.memo.values.get(_CHOSEN)):
        return str(chosen)
    if not (table.story and table.story.view.lead):
        return ""
    if setting := table.story.view.simulation.setting:
        return setting.world
    worlds = sorted(table.scene().worlds, key=lambda world: not has_scenario(world.file.parent))
    return worlds[0].id if worlds else ""
