"""Characters that players can take as their own. SillyTavern calls them personas."""

from dataclasses import dataclass
from pathlib import Path

from bot.library import documents
from bot.library.problems import Problem
from bot.text.clean import one_line

MAIN_FILE = "PLAYER.md"
MAX_NAME = 80


@dataclass(frozen=True)
class PlayerCharacter:
    id: str
    name: str
    description: str = ""
    file: Path | None = None


def load_player(path: Path, problems: list[Problem]) -> PlayerCharacter:
    fields, description = documents.read_markdown(path, problems)
    player_id = one_line(fields.text("id") or path.parent.name, MAX_NAME)
    name = one_line(fields.text("name"), MAX_NAME) or player_id
    fields.report_unknown("imported")
    return PlayerCharacter(player_id, name, description, path)
