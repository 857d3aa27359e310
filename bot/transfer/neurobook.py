"""Importing a NeuroBook project or a world's own folder. Its files are kept as they are."""

import asyncio
import hashlib
import re
from collections.abc import Collection
from pathlib import PurePosixPath

from bot.i18n import Text, UserError
from bot.library import documents, lorebook, scenario
from bot.library.catalog import Library
from bot.library.editing import free_name
from bot.text.clean import one_line
from bot.text.files import MAX_FILE_BYTES, decode
from bot.text.words import slug
from bot.transfer.outcome import Outcome
from bot.transfer.unpacking import MIB, Found, Limits

_MARK = re.compile(rf"(?:^|(.*)/){scenario.FOLDER}/subjects/[^/]+/(?i:subject\.md|soul\.md)")
_HEAD = "WORLD.md"
_ANY_HEAD = re.compile(r"(?:(.*)/)?world(?: ?\([0-9]+\))?\.md", re.IGNORECASE)  # Phones add `(1)`.
_FOLDERS = (scenario.FOLDER, scenario.CONTEXT, lorebook.FOLDER, "entries")
_PLAIN_NAME = re.compile(r"[^\x00-\x1f\\:*?\"<>|.][^\x00-\x1f\\:*?\"<>|]{0,79}")
_MAX_MIB = 32
_MAX_DEPTH = 10
_MOST_NAMED = 10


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
        if root is None or (name.lower().endswith((".png", ".charx")) and not _is_kept(inner)):
            others.append(file)  # A project's cards are imported as cards.
        else:
            projects[root][inner] = file
    return projects, others


def worlds_among(files: list[Found]) -> tuple[dict[str, dict[str, Found]], list[Found]]:
    """Gives each WORLD.md with its entries, as `projects_among` does, and the other files."""
    named = [(file.origin.replace("\\", "/"), file) for file in files]
    worlds: dict[str, dict[str, Found]] = {}
    for name, file in named:
        if head := _ANY_HEAD.fullmatch(name):
            worlds.setdefault(head[1] or "", {_HEAD: file})
    heads, others = {id(members[_HEAD]) for members in worlds.values()}, []
    for name, file in named:
        root, _, inner = name.rpartition("/entries/")
        if root and root in worlds:
            worlds[root][f"entries/{inner}"] = file
        elif id(file) not in heads:
            others.append(file)
    return worlds, others


async def import_project(
    library: Library, root: str, members: dict[str, Found], limits: Limits
) -> Outcome:
    is_project = any(map(_MARK.fullmatch, members))
    name = PurePosixPath(root).name.removesuffix(".zip") or (
        scenario.FOLDER if is_project else _HEAD
    )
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
                head = decode(files.get(_HEAD, b""))
                wanted = slug(name if is_project else _own_id(head.text, root)) or "world"
                key = free_name(own.root / "worlds", wanted, taken)
                if key != wanted and not is_project:
                    outcome.warnings.append(Text("cards.namesake", taken=wanted, id=key))
                outcome.warnings += head.warnings
                files[_HEAD] = _head(head.text, key, name if root else key, digest)
                await library.store.save({f"worlds/{key}/{n}": data for n, data in files.items()})
                await asyncio.to_thread(library.reload, own_only=True)
                outcome.id = key
        await asyncio.to_thread(_check, library, outcome, is_project)
    except UserError as error:
        outcome.error = error.text
    return outcome


def _read(members: dict[str, Found], limits: Limits, outcome: Outcome) -> dict[str, bytes]:
    wanted = {n: file for n, file in members.items() if _is_kept(n) and _is_wanted(n)}
    outcome.warnings += _passed_over(members)
    if sum(file.size for file in wanted.values()) > _MAX_MIB * MIB:
        raise UserError("file.too_large", mib=_MAX_MIB)
    files = {}
    for name, file in wanted.items():
        parts = name.split("/")
        # These become paths of ours, so a stranger's `..` or drive letter must not pass.
        plain = len(parts) <= _MAX_DEPTH and all(map(_PLAIN_NAME.fullmatch, parts))
        if name == _HEAD and file.size > MAX_FILE_BYTES:
            raise UserError("file.too_large", mib=MAX_FILE_BYTES // MIB)
        if plain and file.size <= MAX_FILE_BYTES:
            files[name] = file.read(limits)
        else:
            outcome.warnings.append(Text("scenario.left_out", file=file.name))
    return files


def _is_kept(name: str) -> bool:
    return name == _HEAD or name.partition("/")[0] in _FOLDERS or scenario.is_migration_note(name)


def _passed_over(names: Collection[str]) -> list[Text]:
    """Names each folder or loose file that play will not read."""
    unread = ("".join(name.partition("/")[:2]) for name in names if not _is_kept(name))
    generated = (n for n in names if n.startswith(scenario.CONTEXT) and n.endswith("/generated.md"))
    shown = sorted(
        {one_line(name, 60) for name in (*unread, *generated) if not name.startswith(".")}
    )
    return [Text("scenario.passed_over", names=tuple(shown[:_MOST_NAMED]))] if shown else []


def _is_wanted(name: str) -> bool:
    """A misnamed file of the scenario comes too, so that the check can point it out."""
    mistakes = (
        scenario.MISTAKEN_SUFFIXES if name.startswith((scenario.FOLDER, scenario.CONTEXT)) else ()
    )
    return name.lower().endswith((*scenario.SUFFIXES, *mistakes))


def _digest(files: dict[str, bytes]) -> str:
    """It starts with a letter, so that YAML never takes it for a number."""
    return "x" + hashlib.sha256(repr(sorted(files.items())).encode()).hexdigest()[:15]


def _own_id(head: str, root: str) -> str:
    """Cards name a world by its id, which is its folder's name unless it states one."""
    fields, folder = documents.parse_source(head)[0], PurePosixPath(root).name
    in_folder = "" if folder.lower().endswith(".zip") else folder
    return str(fields.get("id") or in_folder or fields.get("name") or PurePosixPath(root).stem)


def _head(given: str, world_id: str, name: str, digest: str) -> bytes:
    fields, core = documents.parse_source(given)
    return documents.markdown(
        (fields or {"name": name}) | {"id": world_id, "imported": digest}, core
    )


def _check(library: Library, outcome: Outcome, is_project: bool) -> None:
    world = library.find_world(outcome.id or "")
    problems = [p for p in library.problems_named(world.id) if p.severity != "hint"]
    if is_project:
        scenario.read_scenario(world.file.parent, problems)
    outcome.name, outcome.lore_entries = world.name, len(world.entries)
    outcome.warnings += library.describe(problems)
    if is_project:
        outcome.warnings.append(Text("scenario.imported", id=world.id))
