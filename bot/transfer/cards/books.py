"""A lorebook as a world's files, and a world as a lorebook."""

from collections.abc import Sequence
from pathlib import Path

from bot.i18n import Text, UserError
from bot.library import documents
from bot.library.lore import shortfall
from bot.library.template_marks import DECORATORS, Marks, marks_of
from bot.library.world import World
from bot.text import patterns
from bot.text.clean import one_line
from bot.text.words import slug
from bot.transfer.cards import entry_fields, mvu, scripts
from bot.transfer.cards.containers import Json, json_bytes, read_json
from bot.transfer.cards.loose import Loose, as_it_was, repairs

MAX_ENTRIES = 50_000
SOURCE = "source.json"  # The file as it came, for what we have no field of our own for.


def unwrapped(data: Json) -> Json | None:
    """The book, if that is what the file holds."""
    book = data["data"] if data.get("spec") == "lorebook_v3" and "data" in data else data
    is_book = isinstance(book, dict) and isinstance(book.get("entries"), dict | list)
    return book if is_book and (not book["entries"] or _raw_entries(book)) else None


class Book:
    def __init__(self, data: Json, fallback_name: str) -> None:
        if len(data["entries"]) > MAX_ENTRIES:
            raise UserError("cards.too_many_entries", most=MAX_ENTRIES)
        repaired: list[str] = []
        book = Loose({key: value for key, value in data.items() if value is not None}, repaired)
        self.name = one_line(book.text("name") or fallback_name)
        self._description, self._data = book.text("description"), data
        infos = _entries(data)
        self.entries = {key: entry_fields.to_ours(info, repaired) for key, info in infos.items()}
        self.warnings = repairs([f"entries[].{name}" for name in repaired])
        self.warnings += self._remarks(list(infos.values())) + mvu.problems(self.entries.values())

    def files(self, folder: str, digest: str) -> dict[str, bytes]:
        head = {"name": self.name, "description": self._description or None, "style": "tavern"}
        settings = mvu.WORLD_SETTINGS if mvu.initial_values(self.entries.values()) else {}
        files = {f"entries/{key}.md": documents.markdown(*it) for key, it in self.entries.items()}
        files["WORLD.md"] = documents.markdown(head | settings | {"imported": digest}, "")
        files[SOURCE] = json_bytes(self._data, indent=None)
        return {f"{folder}/{name}": content for name, content in files.items()}

    def _remarks(self, infos: list[Json]) -> list[Text]:
        listed, raw = self._data["entries"], _raw_entries(self._data)
        heads = [fields for fields, _ in self.entries.values()]
        keys = [key for head in heads for key in _listed(head, "keys") if key.startswith("/")]
        decorators = {line.split()[0] for head in heads for line in _listed(head, "decorators")}
        counts = {
            "not_entries": len(listed) - len(raw),
            "not_enabled": sum(
                "keys" in e and not {"enabled", "disable", "key"} & e.keys() for e in raw
            ),
            "vectorized": sum(map(_depends_on_vectors, infos)),
            "automation": sum(bool(info.get("automationId")) for info in infos),
            "bad_patterns": sum(k.count("/") > 1 and not patterns.from_literal(k) for k in keys),
        }
        remarks = [Text(f"cards.{key}", count=count) for key, count in counts.items() if count]
        if ignored := sorted(decorators - {"@@activate", "@@dont_activate"} - DECORATORS):
            remarks.append(Text("cards.decorators", names=tuple(map(one_line, ignored[:10]))))
        for key, purpose in (("pages", "page"), ("injections", "injection")):
            if names := [str(h["name"] or "") for h in heads if marks_in(h).purpose == purpose]:
                remarks.append(Text(f"templates.{key}", names=shortfall.listed(names)))
        marked = ((marks_in(head), body) for head, body in self.entries.values())
        texts = [marks.template(body) for marks, body in marked if marks.is_for_the_model]
        return remarks + scripts.in_texts(texts)


def marks_in(head: dict[str, object]) -> Marks:
    return marks_of(str(head["name"] or ""), _listed(head, "decorators"))


def world_info(world: World) -> Json:
    original = source_of(world.file)
    infos = _entries(original) if unwrapped(original) else {}
    entries = [entry_fields.from_ours(e, world, infos.get(e.id, {})) for e in world.entries]
    if world.core:
        core = {"comment": world.name, "content": world.core, "constant": True, "order": 1000}
        entries.append({"key": [], "keysecondary": [], "disable": False, "position": 0} | core)
    _number(entries)
    named = "name" in original or not original or slug(world.name) != world.id
    head = {"name": world.name if named else "", "description": world.description}
    head = {key: as_it_was(original.get(key), value) for key, value in head.items() if value}
    return original | head | {"entries": {str(entry["uid"]): entry for entry in entries}}


def card_book(worlds: Sequence[World]) -> Json:
    """A card has room for one book, so several worlds are put together."""
    books = [world_info(world) for world in worlds]
    entries = [entry for book in books for entry in book["entries"].values()]
    _number(entries)
    return {"extensions": {}} | books[0] | {"entries": [*map(entry_fields.as_card_entry, entries)]}


def source_of(main_file: Path) -> Json:
    try:
        return read_json(main_file.with_name(SOURCE).read_bytes())
    except (OSError, UserError):
        return {}


def _depends_on_vectors(info: Json) -> bool:
    """Authors' tools mark separators, disabled entries and constants as vectorized too."""
    is_idle = info.get("disable") or info.get("constant") or not info.get("content")
    return info.get("vectorized") is True and not is_idle


def _number(entries: list[Json]) -> None:
    """Ids stay as they are, where they are whole numbers and differ."""
    taken: set[int] = set()
    spare = max((e["uid"] for e in entries if type(e.get("uid")) is int), default=-1)
    for entry in entries:
        if type(entry.get("uid")) is not int or entry["uid"] in taken:
            entry["uid"] = spare = spare + 1
        taken.add(entry["uid"])


def _entries(book: Json) -> dict[str, Json]:
    """As World Info, by ids that keep them in order."""
    raw = _raw_entries(book)
    entries, width = {}, len(str(len(raw)))
    for number, info in enumerate(map(entry_fields.as_world_info, raw), 1):
        loose = Loose(info, [])
        title = loose.text("comment", "name") or next(iter(loose.texts("key")), "")
        entries[f"{number:0{width}}-{slug(title, 32)}".rstrip("-")] = info
    return entries


def _raw_entries(book: Json) -> list[Json]:
    """JavaScript puts an object's numeric keys in order, however they were written."""
    if isinstance(listed := book["entries"], dict):
        keys = sorted(listed, key=lambda key: (0, len(key), key) if key.isdecimal() else (1, 0, ""))
        listed = [listed[key] for key in keys]
    return [e for e in listed if isinstance(e, dict) and {"content", "key", "keys"} & e.keys()]


def _listed(fields: dict[str, object], name: str) -> list[str]:
    return found if isinstance(found := fields[name], list) else []
