"""The files that regex scripts are kept in: a set's own, and what a card was imported from."""

import json
from dataclasses import dataclass
from pathlib import Path

from bot.library import documents
from bot.library.problems import Problem
from bot.library.scripts import MAX_NAME, Script, is_scripts, read_scripts
from bot.text.clean import one_line
from bot.text.files import UnreadableFile, decode

MAIN_FILE = "SCRIPTS.md"
DATA_FILE = "regex.json"
MAX_MIB = 8
MAX_SETS = 50  # Attached to one channel, or to one card.
CARD_SOURCE = "source.json"


@dataclass(frozen=True, eq=False)
class ScriptSet:
    """Is one imported file of scripts."""

    id: str
    name: str
    file: Path
    scripts: tuple[Script, ...]

    @property
    def sources(self) -> tuple[Path, ...]:
        return (self.file.with_name(DATA_FILE),)


def load_set(path: Path, problems: list[Problem]) -> ScriptSet:
    fields, _ = documents.read_markdown(path, problems)
    set_id = one_line(fields.text("id") or path.parent.name, MAX_NAME)
    name = one_line(fields.text("name"), MAX_NAME) or set_id
    fields.report_unknown("imported")
    return ScriptSet(set_id, name, path, read_scripts(read_data(path)))


def read_data(main_file: Path) -> object:
    """Gives the JSON beside a set's main file, which its owner may have edited."""
    try:
        with main_file.with_name(DATA_FILE).open("rb") as file:
            content = file.read(MAX_MIB * 2**20 + 1)
        if len(content) > MAX_MIB * 2**20:
            raise UnreadableFile("file.too_large", mib=MAX_MIB)
        data = json.loads(decode(content, preserve=True).text, strict=False)
    except OSError as error:
        raise UnreadableFile("scripts.bad_data", reason=error.strerror) from error
    except (ValueError, RecursionError) as error:
        raise UnreadableFile("scripts.bad_data", reason=one_line(str(error), 100)) from None
    if not is_scripts(data):
        raise UnreadableFile("scripts.bad_data", reason="findRegex")
    return data


def in_card(card: object) -> object:
    """Gives the part of a card's JSON that holds its scripts."""
    for name in ("data", "extensions"):
        if isinstance(card, dict) and isinstance(card.get(name), dict):
            card = card[name]
    return card.get("regex_scripts") if isinstance(card, dict) else None


def of_card(main_file: Path) -> tuple[Script, ...]:
    try:
        content = main_file.with_name(CARD_SOURCE).read_bytes()
        return read_scripts(in_card(json.loads(content))) if b"findRegex" in content else ()
    except (OSError, ValueError, RecursionError):  # The card plays without that file.
        return ()
