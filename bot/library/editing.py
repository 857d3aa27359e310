"""Changing a card, a world's core or an entry, in a copy that is the library's own."""

import itertools
import os
import re
from collections.abc import Container, Iterable, Mapping
from pathlib import Path
from typing import NamedTuple

from bot.library import card_pictures, documents, rewriting, sections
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
    "voice",
)
_PORTRAIT = "portrait.png"
_EXAMPLES = "examples.md"
_SECRET_LINE = re.compile(r"^(?:secret|秘密) ?[:：]", re.IGNORECASE | re.MULTILINE)
_SYNONYMS = {"nicknames": ("nickname",), "worlds": ("world",), "keys": ("keywords", "aliases")}
_SYNONYMS |= {"name": ("title",), "greeting": ("alternategreetings",), "order": ("priority",)}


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


def edit_fields(library: Library, persona: Persona, changes: Mapping[str, object]) -> Files:
    """None takes a field out, and `budgets.events` is a field within a section."""
    file = persona.file
    fields, body = documents.read_source(file) if file else _built_in(persona)
    parts, folder = sections.divide(body), own_folder(library, "personas", persona.id, file)
    greetings, for_groups = list(persona.greetings), list(persona.group_greetings)
    stays_yaml = _stays_yaml(library, persona)
    files = {}
    if file and not is_own(library, file):
        wanted = (*persona.sources, file.with_name("source.json"))
        files = copies(filter(Path.is_file, wanted), file.parent, folder)
        gallery = folder / card_pictures.FOLDER
        files |= {
            (gallery / path.name).as_posix(): path.read_bytes() for _, path in persona.pictures
        }
        _drop(fields, "pictures")
    for field, value in changes.items():
        text, index = str(value or ""), greeting_index(field)
        if index is not None:
            greetings[index : index + 1] = [text]
            field, texts = "greeting", greetings
        elif field not in ("prompt", *sections.NAMES):
            _set(fields, field, split_list(text) if field in LISTS and value == text else value)
            continue
        else:
            texts = [text, *for_groups[1:]] if field == "groupGreeting" else [text]
        _drop(fields, field)
        if not stays_yaml:
            others, new = [part for part in parts if part[0] != field], [(field, n) for n in texts]
            parts = new + others if field == "prompt" else others + new
            if field == "examples" and not text and _has_examples_beside(persona):
                files[(folder / _EXAMPLES).as_posix()] = b""  # Or they would be read from there.
        elif field == "greeting":
            first, *more = [*filter(None, texts)] or [""]
            fields |= {"greeting": first or None, "alternateGreetings": more or None}
        elif field == "examples" and text and file:
            fields[field] = name = f"{file.stem}.{_EXAMPLES}"
            files[(folder / name).as_posix()] = text.encode()
        else:
            fields[field] = text or None
    if file and stays_yaml:
        return files | {(folder / file.name).as_posix(): rewriting.yaml_file(file, fields)}
    if folder.name != persona.id:
        fields["id"] = persona.id
    name = file.name if file and is_own(library, file) else "CHARACTER.md"
    main = rewriting.markdown_file(file, fields, sections.join(parts))
    return files | {(folder / name).as_posix(): main}


def _stays_yaml(library: Library, persona: Persona) -> bool:
    """The operator's own file keeps its form. A copy is always Markdown."""
    file = persona.file
    return bool(file and is_own(library, file) and file.suffix.lower() != ".md")


def _has_examples_beside(persona: Persona) -> bool:
    return any(source.name == _EXAMPLES for source in persona.sources)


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
    folder, name = own_folder(library, "personas", persona.id, persona.file), _PORTRAIT
    if persona.file and _stays_yaml(library, persona):  # Its folder is shared with other cards.
        name = f"{persona.file.stem}.{_PORTRAIT}"
    return {**edit_card(library, persona, "avatar", name), (folder / name).as_posix(): png}


def edit_core(library: Library, world: World, core: str, entries: Iterable[NewEntry] = ()) -> Files:
    """Replaces the core, and adds these entries. A `Secret:` line begins a secret one."""
    files = dict(edit_world(library, world, {"core": core}))
    added: set[str] = set()
    for keys, text in entries:
        for is_secret, part in enumerate(_SECRET_LINE.split(text, maxsplit=1)):
            if part := part.strip():
                wanted = f"{keys[0]} secret" if is_secret else keys[0]
                added.add((file := new_file(world, wanted, added)).stem)
                fields = {"name": keys[0], "keys": keys, "secret": bool(is_secret) or None}
                files[own_name(library, world, file)] = documents.markdown(fields, part)
    return files


def edit_setting(library: Library, world: World, field: str, value: object) -> Files:
    return edit_world(library, world, {field: value})


def edit_world(library: Library, world: World, changes: Mapping[str, object]) -> Files:
    """`changes` are to frontmatter fields, which None takes out, and to `core`."""
    files = {} if is_own(library, world.file) else own_copy(library, world)
    file = world.file if world.file.exists() else None
    head, core = documents.read_source(file) if file else ({}, "")
    for field in [field for field in changes if field != "core"]:
        _set(head, field, changes[field])
    core = str(changes.get("core", core) or "")
    main = rewriting.markdown_file(file, head | {"id": world.id}, core)
    return files | {own_name(library, world, world.file): main}


def read_entry(words: str) -> NewEntry | None:
    """Reads `Mill, miller: It burned down.` Gives None unless there are both keys and text."""
    found = re.fullmatch(r"([^:：\n]{1,300})[:：](.+)", words.strip(), re.DOTALL)
    keys = split_list(found[1]) if found else []
    return NewEntry(keys, found[2].strip()) if found and keys else None


def copy_of_world(world: World, folder: Path = Path()) -> dict[str, bytes]:
    """Its files, as paths in `folder`. The id is written out, as the folder's name may differ."""
    home = world.file.parent
    files = copies(documents.files_below(home, ".md", ".json", ".jsonl"), home, folder)
    # A NeuroBook project has no WORLD.md.
    head, core = documents.read_source(world.file) if world.file.exists() else ({}, "")
    main = documents.markdown(head | {"id": world.id}, core)
    return files | {(folder / world.file.name).as_posix(): main}


def own_copy(library: Library, world: World) -> dict[str, bytes]:
    return copy_of_world(world, own_folder(library, "worlds", world.id, world.file))


def is_own(library: Library, file: Path) -> bool:
    return library.origin(file) == library.own.origin


def own_name(library: Library, world: World, file: Path) -> str:
    """Gives the name that one of a world's files has, or would have, in the library's own copy."""
    folder = own_folder(library, "worlds", world.id, world.file)
    return (folder / file.relative_to(world.file.parent)).as_posix()


def edit_entry(
    library: Library, world: World, entry: LoreEntry | None, changes: Mapping[str, object]
) -> Files:
    """`changes` are to frontmatter fields, and to `text`. Without an entry, it adds one."""
    return edit_entries(library, world, [(entry, changes)])


def edit_entries(
    library: Library, world: World, edits: Iterable[tuple[LoreEntry | None, Mapping[str, object]]]
) -> Files:
    home, folder = world.file.parent, own_folder(library, "worlds", world.id, world.file)
    files = {} if is_own(library, world.file) else copy_of_world(world, folder)
    for entry, changes in edits:
        fields, body = documents.read_source(entry.file) if entry else ({}, "")
        for name, value in changes.items():
            if name != "text":
                is_typed_keys = isinstance(value, str) and name.lower().endswith("keys")
                _set(fields, name, read_keys(str(value)) if is_typed_keys else value)
        file = entry.file if entry else new_file(world, str(changes.get("name") or ""))
        body = str(changes.get("text", body) or "")
        written = rewriting.markdown_file(entry.file if entry else None, fields, body)
        files[(folder / file.relative_to(home)).as_posix()] = written
    return files


def keys_text(keys: tuple[str, ...]) -> str:
    """On lines of their own if one of them holds a comma."""
    return ("\n" if split_list(", ".join(keys)) != list(keys) else ", ").join(keys)


def read_keys(text: str) -> list[str]:
    return split_list(text, "\n") if "\n" in text else split_list(text)


def _set(fields: dict[str, object], field: str, value: object) -> None:
    section, _, inner = field.partition(".")
    if inner:
        old = next((v for k, v in fields.items() if fold_key(k) == fold_key(section)), None)
        _set(within := dict(old) if isinstance(old, dict) else {}, inner, value)
        value = within or None
    _drop(fields, section)
    if value is not None:
        fields[section] = value


def _drop(fields: dict[str, object], field: str) -> None:
    spellings = {fold_key(field), *_SYNONYMS.get(field, ())}
    for key in [key for key in fields if fold_key(key) in spellings]:
        del fields[key]


def own_folder(library: Library, kind: str, asset_id: str, file: Path | None) -> Path:
    if file and is_own(library, file):
        return file.parent.relative_to(library.own.root)
    return Path(kind, free_name(library.own.root / kind, slug(asset_id) or kind, set()))


def new_file(world: World, name: str, added: Iterable[str] = ()) -> Path:
    root = world.entry_root or world.file.parent / "entries"
    return root / f"{free_name(root, slug(name) or 'entry', {*world.by_id, *added}, '.md')}.md"


def free_name(folder: Path, wanted: str, taken: Container[str], suffix: str = "") -> str:
    names = (wanted if n == 1 else f"{wanted}-{n}" for n in itertools.count(1))
    return next(n for n in names if n not in taken and not (folder / f"{n}{suffix}").exists())


def copies(files: Iterable[Path], source: Path, target: Path) -> dict[str, bytes]:
    return {
        (target / os.path.relpath(file, source)).as_posix(): file.read_bytes() for file in files
    }
