"""The home that `talekeep init` is putting together. Nothing that exists is ever changed."""

from pathlib import Path
from typing import Any

import yaml

from bot.cli.setup.questions import Questions
from bot.i18n import Text
from bot.library.shelf import WORLD_FOLDER
from bot.settings.configuration import SETTINGS_FILE
from bot.settings.home import SECRETS_FILE, read_secrets, secret_line


class Draft:
    def __init__(self, folder: Path) -> None:
        self.settings: dict[str, Any] = {}
        self.next_steps: list[Text] = []
        self._folder = folder
        self._known = read_secrets(folder)
        self._new: dict[str, str] = {}
        self._needed: list[str] = []

    def secret(self, variable: str) -> str:
        return self._new.get(variable) or self._known.get(variable, "")

    def is_in_env_file(self, variable: str) -> bool:
        return bool(self._known.get(variable))

    def keep_secret(self, variable: str, value: str) -> None:
        self._new[variable] = value

    def ask_secret(self, questions: Questions, question: Text, variable: str, needed: bool) -> bool:
        """Tells whether the variable will be used. One that `.env` already has is not asked for."""
        if self.is_in_env_file(variable):
            return True
        value = questions.ask(question, "", hidden=True) or self.secret(variable)
        if needed and variable not in self._needed:
            self._needed.append(variable)
        if value or (needed and variable not in self._known):
            self.keep_secret(variable, value)
        return needed or bool(value)

    def write(self) -> None:
        for name in ("personas", WORLD_FOLDER, "data"):
            (self._folder / name).mkdir(parents=True, exist_ok=True)
        missing = [name for name in self._needed if not self.secret(name)]
        self.next_steps[:0] = [Text("init.fill_in", name=name) for name in missing]
        if self._new:
            self._add_secrets(self._folder / SECRETS_FILE)
        with (self._folder / SETTINGS_FILE).open("x", encoding="utf-8") as file:
            yaml.safe_dump(self.settings, file, allow_unicode=True, sort_keys=False)

    def _add_secrets(self, path: Path) -> None:
        lines = [secret_line(name, value) for name, value in self._new.items()]
        if path.exists():
            self.next_steps.insert(0, Text("init.add_secrets", lines=lines))
            return
        path.touch(0o600, exist_ok=False)
        path.write_text("\n".join(lines) + "\n", "utf-8")
