"""Importing a NeuroBook project, which becomes a world with its files as they are."""

import asyncio
import hashlib
import re
from pathlib import PurePosixPath

from bot.i18n import Text, UserError
from bot.library import documents, lorebook, scenario
from bot.library.catalog import Library
from bot.library.editing import free_name
from bot.text.files import MAX_FILE_BYTES, decode
from bot.text.words import slug
from bot.transfer.outcome import Outcome
from bot.transfer.unpacking import MIB, Found, Limits

_MARK = re.compile(rf"(?:^|(.*)/){scenario.FOLDER}/subjects/[^/]+/(?i:subject\.md|soul\.md)")
_HEAD = "WORLD.md"
_FOLDERS = (scenario.FOLDER, scenario.CONTEXT, lorebook.FOLDER, "entries")
_PLAIN_NAME = re.compile(r"[^\x00-\x1f\\:*?\"<>|.][^\x00-\x1f\\:*?\"<>|]{0,79}")
_MAX_MIB = 32
_MAX_DEPTH = 10


def projects_among(files: list[Found]) -> tuple[dict[str, dict[str, Found]], list[Found]]:
    """Each project's files by their paths within it, and the files that belong to none."""
    named = [(file.origin.replace("\\", "/"), file) for file in files]
    marks = (_MARK.fullmatch(name) for name, _ in named)
    projects: dict[str, dict[str, Found]] = {mark[1] or "": {} for mark in marks if mark}
    others = []
    for name, file in named:
        root = max((r for r in projects if name.startswith(f"{r}/")), key=len, default=None)
        inner = name[len(root) + 1 :] if root is not None else ""
        inner = _HEAD if inner.lower() == _HEAD.lower() else inner
        if root is not None and (inner == _HEAD or inner.partition("/")[0] in _FOLDERS):
            projects[root][inner] = file
        elif root is None or name.lower().endswith((".png", ".charx")):  # Its cards, and no notes.
            others.append(file)
    return projects, others


async def import_project(
    library: Library, root: str, members: dict[str, Found], limits: Limits
) -> Outcome:
    name = PurePosixPath(root).name.removesuffix(".zip") or scenario.FOLDER
    outcome = Outcome(name, "world", name=name)
    try:
        files = await asyncio.to_thread(_read, members, limits, outcome)
        digest = await asyncio.to_thread(_digest, files)
        async with library.changing():
            own = library.own
            outcome.id = own.worlds.imported.get(digest)
            outcome.unchanged = bool(outcome.id)
            if not outcome.id:
                taken = {*own.personas.by_id, *own.worlds.by_id}
                key = free_name(own.root / "worlds", slug(name) or "world", taken)
                head = decode(files.get(_HEAD, b""))
                outcome.warnings += head.warnings
                files[_HEAD] = _head(head.text, key, name, digest)
                await library.store.save({f"worlds/{key}/{n}": data for n, data in files.items()})
                await asyncio.to_thread(library.reload, own_only=True)
                outcome.id = key
        await asyncio.to_thread(_check, library, outcome)
    except UserError as error:
        outcome.error = error.text
    return outcome


def _read(members: dict[str, Found], limits: Limits, outcome: Outcome) -> dict[str, bytes]:
    wanted = {n: file for n, file in members.items() if _is_wanted(n)}
    if sum(file.size for file in wanted.values()) > _MAX_MIB * MIB:
        raise UserError("file.too_large", mib=_MAX_MIB)
    files = {}
    for name, file in wanted.items():
        parts = name.split("/")
        # These become paths of ours, so a stranger's `..` or drive letter must not pass.
        plain = len(parts) <= _MAX_DEPTH and all(map(_PLAIN_NAME.fullmatch, parts))
        if plain and file.size <= MAX_FILE_BYTES:
            files[name] = file.read(limits)
        else:
            outcome.warnings.append(Text("scenario.left_out", file=file.name))
    return files


def _is_wanted(name: str) -> bool:
    """A misnamed file of the scenario comes too, so that the check can point it out."""
    mistakes = (
        scenario.MISTAKEN_SUFFIXES if name.startswith((scenario.FOLDER, scenario.CONTEXT)) else ()
    )
    return name.lower().endswith((*scenario.SUFFIXES, *mistakes))


def _digest(files: dict[str, bytes]) -> str:
    """It starts with a letter, so that YAML never takes it for a number."""
    return "x" + hashlib.sha256(repr(sorted(files.items())).encode()).hexdigest()[:15]


def _head(given: str, world_id: str, name: str, digest: str) -> bytes:
    fields, core = documents.parse_source(given)
    return documents.markdown(
        (fields or {"name": name}) | {"id": world_id, "imported": digest}, core
    )


def _check(library: Library, outcome: Outcome) -> None:
    world = library.find_world(outcome.id or "")
    problems = [p for p in library.problems_named(world.id) if p.severity != "hint"]
    scenario.read_scenario(world.file.parent, problems)
    outcome.name, outcome.lore_entries = world.name, len(world.entries)
    outcome.warnings += [*library.describe(problems), Text("scenario.imported", id=world.id)]
