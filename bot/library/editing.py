"""Changing a card, a world's core or an entry, in a copy that is the library's own."""

import itertools
import os
import re
from collections.abc import Container, Iterable, Mapping
from pathlib import Path
from typing import NamedTuple

from bot.library import documents, sections
from bot.library.catalog import Library
from bot.library.entry import LoreEntry
from bot.library.fields import split_list
from bot.library.persona import Persona
from bot.library.store import Files
from bot.library.world import World
from bot.text.words import fold_key, slug

LISTS = ("nicknames", "tags", "worlds", "scripts")
CARD_FIELDS = (
    "nicknames",
    "name",
    "description",
    "prompt",
    *(name for name in sections.NAMES if name != "groupGreeting"),
    *LISTS[1:],
    "macroName",
    "narrator",
)
_PORTRAIT = "portrait.png"
_SYNONYMS = {"nicknames": ("nickname",), "worlds": ("world",), "keys": ("keywords", "aliases")}
_SYNONYMS |= {"name": ("title",), "greeting": ("alternategreetings",)}


class NewEntry(NamedTuple):
    keys: list[str]  # The first is also its name.
    text: str


def greeting_index(field: str) -> int | None:
    """`greeting`, `greeting2` and so on."""
    found = re.fullmatch(r"greeting([1-9][0-9]{0,2})?", field)
    return int(found[1] or 1) - 1 if found else None


def card_value(persona: Persona, field: str) -> str:
    if (index := greeting_index(field)) is not None:
        return next(iter(persona.greetings[index:]), "")
    values: dict[str, str | tuple[str, ...]] = {
        "macroName": persona.macro_name,
        "narrator": str(persona.narrator).lower(),
        "scripts": persona.script_sets,
        "systemPrompt": persona.system_prompt,
        "postHistory": persona.post_history,
        "depthPrompt": persona.depth_prompt.text,
    }
    value = values[field] if field in values else getattr(persona, field)
    return value if isinstance(value, str) else ", ".join(value)


def edit_card(library: Library, persona: Persona, field: str, text: str) -> Files:
    return edit_fields(library, persona, {field: text})


def edit_fields(library: Library, persona: Persona, changes: Mapping[str, str]) -> Files:
    fields, body = documents.read_source(persona.file) if persona.file else _built_in(persona)
    parts, greetings = sections.divide(body), list(persona.greetings)
    folder = _own_folder(library, "personas", persona.id, persona.file)
    for field, text in changes.items():
        _drop(fields, field)
        if (index := greeting_index(field)) is not None:
            _drop(fields, "greeting")
            greetings[index : index + 1] = [text]
            parts = [part for part in parts if part[0] != "greeting"]
            parts += [("greeting", greeting) for greeting in greetings]
        elif field not in ("prompt", *sections.NAMES):
            fields[field] = split_list(text) if field in LISTS else text
        else:
            parts = [part for part in parts if part[0] != field]
            parts.insert(0 if field == "prompt" else len(parts), (field, text))
    if folder.name != persona.id:
        fields["id"] = persona.id
    files = {}
    if persona.file and not is_own(library, persona.file):
        wanted = (*persona.sources, persona.file.with_name("source.json"))
        files = _copies(filter(Path.is_file, wanted), persona.file.parent, folder)
    main = documents.markdown(fields, sections.join(parts))
    return files | {(folder / "CHARACTER.md").as_posix(): main}


def _built_in(persona: Persona) -> tuple[dict[str, object], str]:
    """Gives the source that the built-in narrator's card would have."""
    fields: dict[str, object] = {
        "name": persona.name,
        "nicknames": list(persona.nicknames),
        "description": persona.description,
        "language": persona.language,
        "narrator": True,
    }
    return fields, sections.join([("prompt", persona.prompt), ("greeting", persona.greetings[0])])


def set_portrait(library: Library, persona: Persona, png: bytes) -> Files:
    folder = _own_folder(library, "personas", persona.id, persona.file)
    files = edit_card(library, persona, "avatar", _PORTRAIT)
    return {**files, (folder / _PORTRAIT).as_posix(): png}


def edit_core(library: Library, world: World, core: str, entries: Iterable[NewEntry] = ()) -> Files:
    """Replaces the core, and adds these entries."""
    home, folder = world.file.parent, _own_folder(library, "worlds", world.id, world.file)
    files = {} if is_own(library, world.file) else copy_of_world(world, folder)
    head = documents.read_source(world.file)[0] if world.file.exists() else {}
    files[(folder / world.file.name).as_posix()] = documents.markdown(head | {"id": world.id}, core)
    added: set[str] = set()
    for keys, text in entries:
        added.add((file := _new_file(world, keys[0], added)).stem)
        name = (folder / file.relative_to(home)).as_posix()
        files[name] = documents.markdown({"name": keys[0], "keys": keys}, text)
    return files


def edit_setting(library: Library, world: World, field: str, value: object) -> Files:
    """With None for its value, the field is taken out."""
    folder = _own_folder(library, "worlds", world.id, world.file)
    files = {} if is_own(library, world.file) else copy_of_world(world, folder)
    head, core = documents.read_source(world.file) if world.file.exists() else ({}, "")
    _drop(head, field)
    main = documents.markdown(head | {"id": world.id, field: value}, core)
    return files | {(folder / world.file.name).as_posix(): main}


def read_entry(words: str) -> NewEntry | None:
    """Reads `Mill, miller: It burned down.` Gives None unless there are both keys and text."""
    found = re.fullmatch(r"([^:：\n]{1,300})[:：](.+)", words.strip(), re.DOTALL)
    keys = split_list(found[1]) if found else []
    return NewEntry(keys, found[2].strip()) if found and keys else None


def copy_of_world(world: World, folder: Path = Path()) -> dict[str, bytes]:
    """Its files, as paths in `folder`. The id is written out, as the folder's name may differ."""
    home = world.file.parent
    files = _copies(documents.files_below(home, ".md", ".json", ".jsonl"), home, folder)
    # A NeuroBook project has no WORLD.md.
    head, core = documents.read_source(world.file) if world.file.exists() else ({}, "")
    main = documents.markdown(head | {"id": world.id}, core)
    return files | {(folder / world.file.name).as_posix(): main}


def own_copy(library: Library, world: World) -> dict[str, bytes]:
    return copy_of_world(world, _own_folder(library, "worlds", world.id, world.file))


def is_own(library: Library, file: Path) -> bool:
    return library.origin(file) == library.own.origin


def edit_entry(
    library: Library, world: World, entry: LoreEntry | None, changes: Mapping[str, str]
) -> Files:
    """`changes` are to frontmatter fields, and to `text`. Without an entry, it adds one."""
    home, folder = world.file.parent, _own_folder(library, "worlds", world.id, world.file)
    files = {} if is_own(library, world.file) else copy_of_world(world, folder)
    fields, body = documents.read_source(entry.file) if entry else ({}, "")
    for name in changes.keys() - {"text"}:
        _drop(fields, name)
        fields[name] = _keys(changes[name]) if name.lower().endswith("keys") else changes[name]
    file = entry.file if entry else _new_file(world, changes.get("name", ""))
    name = (folder / file.relative_to(home)).as_posix()
    return files | {name: documents.markdown(fields, changes.get("text", body))}


def keys_text(keys: tuple[str, ...]) -> str:
    """On lines of their own if one of them holds a comma."""
    return ("\n" if split_list(", ".join(keys)) != list(keys) else ", ").join(keys)


def _keys(text: str) -> list[str]:
    return split_list(text, "\n") if "\n" in text else split_list(text)


def _drop(fields: dict[str, object], field: str) -> None:
    spellings = {fold_key(field), *_SYNONYMS.get(field, ())}
    for key in [key for key in fields if fold_key(key) in spellings]:
        del fields[key]


def _own_folder(library: Library, kind: str, asset_id: str, file: Path | None) -> Path:
    if file and is_own(library, file):
        return file.parent.relative_to(library.own.root)
    return Path(kind, free_name(library.own.root / kind, slug(asset_id) or kind, set()))


def _new_file(world: World, name: str, added: Iterable[str] = ()) -> Path:
    root = world.entry_root or world.file.parent / "entries"
    return root / f"{free_name(root, slug(name) or 'entry', {*world.by_id, *added}, '.md')}.md"


def free_name(folder: Path, wanted: str, taken: Container[str], suffix: str = "") -> str:
    names = (wanted if n == 1 else f"{wanted}-{n}" for n in itertools.count(1))
    return next(n for n in names if n not in taken and not (folder / f"{n}{suffix}").exists())


def _copies(files: Iterable[Path], source: Path, target: Path) -> dict[str, bytes]:
    return {
        (target / os.path.relpath(file, source)).as_posix(): file.read_bytes() for file in files
    }
