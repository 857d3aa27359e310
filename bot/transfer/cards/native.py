"""Taking in a card that is already in Talekeep's own YAML or Markdown."""

import re
import tempfile
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath

from bot.i18n import Text, UserError
from bot.library import documents, portrait
from bot.library.cards import load_card
from bot.library.problems import Problem
from bot.text.files import MAX_FILE_BYTES, decode
from bot.text.words import fold_key, slug

_MARKDOWN_CARD = "character.md"
_SIGNS = ("prompt", "description", "greeting")  # Other YAML and Markdown files have a name too.
_EXAMPLES = "examples.md"
_PLAIN_NAME = re.compile(r"\w[\w .()-]{0,59}\.\w{1,8}")  # It becomes a path of ours.
_PORTRAIT_BYTES = 32 * 2**20

Beside = Callable[[str, int], bytes | None]  # Gives a file next to the card, of up to such a size.


def nothing_beside(name: str, most_bytes: int) -> None:
    """Stands for the neighbours of a card that came alone."""


@dataclass
class NativeCard:
    id: str
    name: str
    fields: dict[str, object]
    body: str
    warnings: list[Text]
    files: dict[str, bytes] = field(default_factory=dict)  # Its portrait and examples, by name.


def read(content: bytes, file_name: str, beside: Beside = nothing_beside) -> NativeCard | None:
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
    given = {fold_key(key): str(value) for key, value in fields.items() if value}
    avatar, examples = given.get("avatar", ""), given.get("examples", _EXAMPLES * is_markdown)
    picture = beside(avatar, _PORTRAIT_BYTES) if _PLAIN_NAME.fullmatch(avatar) else None
    talk = beside(examples, MAX_FILE_BYTES) if _PLAIN_NAME.fullmatch(examples) else None
    with tempfile.TemporaryDirectory() as folder:
        stem = "" if path.name == _MARKDOWN_CARD else slug(path.stem)
        named = stem or slug(str(fields.get("name") or "")) or "persona"
        file = Path(folder, named, "CHARACTER.md" if is_markdown else f"{named}.yaml")
        file.parent.mkdir()
        for name, data in ((avatar, picture), (examples, talk)):
            if data:
                file.with_name(name).write_bytes(data)
        file.write_bytes(content)
        persona = load_card(file, problems)
    # Its portrait and its examples are other files, which may not have come with it.
    absent = {"id", "examples", "pictures", *(() if persona.avatar else ("avatar",))}
    kept = {key: value for key, value in fields.items() if fold_key(key) not in absent}
    warnings = [problem.text for problem in problems if problem.severity != "hint"]
    files = {_EXAMPLES: talk} if talk else {}  # CHARACTER.md finds them by that name.
    if picture and persona.avatar:
        kept = {key: value for key, value in kept.items() if fold_key(key) != "avatar"}
        kept["avatar"] = name = f"portrait.{portrait.format_of(picture)}"
        files[name] = picture
    return NativeCard(slug(persona.id) or "persona", persona.name, kept, body, warnings, files)
