"""A NeuroBook project's `lorebook/`, where each note is called for by its title and aliases."""

from pathlib import Path

from bot.library import documents
from bot.library.entry import LoreEntry
from bot.library.problems import Problem
from bot.text.clean import one_line

FOLDER = "lorebook"


def load_note(path: Path, problems: list[Problem]) -> LoreEntry:
    """Its other fields are NeuroBook's own business, and draw no warning."""
    fields = documents.read_frontmatter(path, problems)
    named = path.parent if path.stem.lower() == "index" else path.with_suffix("")
    place = named.as_posix().rpartition(f"/{FOLDER}/")[2] if named.name != FOLDER else FOLDER
    title = one_line(fields.text("title", "name")) or named.name
    keys = (title, *fields.texts("aliases"), *fields.texts("keys", "keywords"))
    enabled = fields.text("status") not in ("pending", "archived")
    return LoreEntry(place, title, path, documents.LazyBody(path), keys, enabled=enabled)
