"""What came of importing one file."""

from dataclasses import dataclass, field
from typing import Literal

from bot.i18n import Language, Text

Kind = Literal["card", "world", "chat", "log", "preset", "player", "regex", "unknown"]


@dataclass
class Outcome:
    file: str
    kind: Kind = "unknown"
    id: str | None = None  # In the library, or of the story.
    name: str | None = None
    lore_entries: int = 0
    alternate_greetings: int = 0
    messages: int = 0
    warnings: list[Text] = field(default_factory=list)
    error: Text | None = None
    unchanged: bool = False  # It had been imported before.
    further: list["Outcome"] = field(default_factory=list)  # The same file's other characters.

    def as_json(self, language: Language) -> dict[str, object]:
        warnings = [warning.render(language) for warning in self.warnings]
        error = self.error and self.error.render(language)
        fields = {name: value for name, value in vars(self).items() if name != "further"}
        return fields | {"warnings": warnings, "error": error}
