"""Drafting what a world lacks for the smallest scene. Nothing that exists is written over."""

import asyncio
from pathlib import Path

from bot.i18n import Language, Text
from bot.library import documents, scenario
from bot.library.catalog import Library
from bot.library.editing import copy_of_world, free_name, is_own
from bot.library.world import World
from bot.llm.model import Message
from bot.play.simulation.answers import Sketch
from bot.play.simulation.models import TickModels
from bot.prompt.system_prompt import paragraphs
from bot.story.simulation.records import Staged
from bot.text import tokens
from bot.text.words import slug


async def sketch(
    troupe: TickModels, world: World | None, staged: Staged, premise: str, language: Language
) -> Sketch:
    known = [f"{subject.name}: {subject.description}" for subject in staged.subjects]
    about = paragraphs(
        premise, world.core if world else "", staged.setting.scene if staged.setting else "", *known
    )
    if world and (notes := await asyncio.to_thread(scenario.migration_notes, world.file.parent)):
        about = paragraphs(about, Text("scenario.migration_notes", text=notes).render(language))
    room = troupe.model("leader").info.prompt_tokens // 3
    request = [
        Message("system", Text("tick.sketch").render(language)),
        Message("user", tokens.clip(about, room) or Text("tick.any_premise").render(language)),
    ]
    return await troupe.ask("leader", request, troupe.tools("leader").sketch(), Sketch)


def files_for(
    idea: Sketch, missing: list[str], world: World | None, staged: Staged
) -> dict[str, str]:
    """By their paths within the world."""
    files: dict[str, bytes] = {}
    home = world.file.parent if world else None
    taken = {slug(subject.id) for subject in staged.subjects}

    def add_subject(name: str, kind: str, soul: str, secret: str = "") -> None:
        people = (home or Path("-")) / scenario.FOLDER / "subjects"
        taken.add(key := free_name(people, slug(name) or kind, taken))
        fields = {"id": key, "name": name, "kind": kind}
        files[f"{scenario.FOLDER}/subjects/{key}/subject.md"] = documents.markdown(fields, secret)
        files[f"{scenario.FOLDER}/subjects/{key}/soul.md"] = f"{soul}\n".encode()

    if world is None:
        files["WORLD.md"] = documents.markdown({"name": idea.title}, idea.place)
    if "player" in missing:
        add_subject(idea.player_name, "player", idea.player_soul)
    if "npc" in missing:
        add_subject(idea.npc_name, "npc", idea.npc_soul, idea.npc_secret)
    first = staged.past[0].folder if staged.past else "000000-initial-state"
    for need, path, text in (
        ("place", f"{scenario.FOLDER}/runs/current.md", idea.place),
        ("opening", f"{scenario.FOLDER}/runs/ticks/{first}/prose.md", idea.opening),
        ("danger", f"{scenario.LEADER}/context.md", idea.danger),
    ):
        if need in missing:
            files[path] = f"{text}\n".encode()
    return {path: data.decode() for path, data in files.items()}


def destination(library: Library, world: World | None, title: str) -> str:
    """The folder, in the server's own library."""
    if world and is_own(library, world.file):
        return f"worlds/{world.file.parent.name}"
    taken = set() if world else set(library.world_files())
    wanted = slug(world.id if world else title) or "scene"
    return f"worlds/{free_name(library.own.root / 'worlds', wanted, taken)}"


def with_copy(library: Library, world: World | None, drafted: dict[str, str]) -> dict[str, bytes]:
    """The operator's world is not a server's to change, so the server gets a copy of it."""
    files = copy_of_world(world) if world and not is_own(library, world.file) else {}
    return files | {path: text.encode() for path, text in drafted.items()}
