"""Taking in a card that is already in Talekeep's own YAML or Markdown."""

import tempfile
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from bot.i18n import Text, UserError
from bot.library import documents
from bot.library.cards import load_card
from bot.library.problems import Problem
from bot.text.files import MAX_FILE_BYTES, decode
from bot.text.words import fold_key, slug

_MARKDOWN_CARD = "character.md"
_SIGNS = ("prompt", "description", "greeting")  # Other YAML and Markdown files have a name too.


@dataclass
class NativeCard:
    id: str
    name: str
    fields: dict[str, object]
    body: str
    warnings: list[Text]


def read(content: bytes, file_name: str) -> NativeCard | None:
    """Gives None for a file that is not such a card. One that is, and is broken, is refused."""
    path = PurePosixPath(file_name.lower())
    if path.suffix not in (".yaml", ".yml", ".md") or path.name == "world.md":
        return None
    if len(content) > MAX_FILE_BYTES:
        raise UserError("file.too_large", mib=MAX_FILE_BYTES // 2**20)
    decoded, is_markdown = decode(content), path.suffix == ".md"
    fields, body = documents.parse_source(decoded.text, is_markdown)
    keys = set(map(fold_key, fields))
    is_entry = not keys.isdisjoint(("keys", "keywords", "constant"))
    has_text = not keys.isdisjoint(_SIGNS) or (is_markdown and "name" in keys)
    if is_entry or not (has_text or path.name == _MARKDOWN_CARD):
        return None
    problems: list[Problem] = []
    with tempfile.TemporaryDirectory() as folder:
        stem = "" if path.name == _MARKDOWN_CARD else slug(path.stem)
        named = stem or slug(str(fields.get("name") or "")) or "persona"
        file = Path(folder, named, "CHARACTER.md" if is_markdown else f"{named}.yaml")
        file.parent.mkdir()
        file.write_bytes(content)
        persona = load_card(file, problems)
    # Its portrait and its examples are other files, which have not come with it.
    absent = {"id", "examples", *(() if persona.avatar else ("avatar",))}
    kept = {key: value for key, value in fields.items() if fold_key(key) not in absent}
    warnings = [problem.text for problem in problems if problem.severity != "hint"]
    return NativeCard(slug(persona.id) or "persona", persona.name, kept, body, warnings)
