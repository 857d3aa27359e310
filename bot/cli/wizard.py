"""`talekeep init`: a few questions, then a home. Nothing that exists is ever changed."""

import secrets
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import typer
import yaml

from bot.i18n import Language, Text, UserError, render
from bot.library.shelf import WORLD_FOLDER
from bot.llm.providers import OTHER, PRESETS, Provider
from bot.platforms.discord.invite import application_id, invite_link
from bot.settings.configuration import SETTINGS_FILE
from bot.settings.home import SECRETS_FILE, read_secrets
from bot.settings.operation import DiscordSettings, OneBotSettings
from bot.settings.values import InvalidValue, web_address
from bot.text.words import fold

_MODEL_KEY = "MODEL_API_KEY"


class Wizard:
    def __init__(self, folder: Path) -> None:
        self.language: Language = "en"
        self._folder = folder
        self._settings: dict[str, Any] = {}
        self._secrets: dict[str, str] = {}
        self._known: dict[str, str] = {}
        self._next_steps: list[Text] = []

    def run(self) -> None:
        if (self._folder / SETTINGS_FILE).exists():
            self._say(Text("init.exists", file=self._folder / SETTINGS_FILE), "zh")
            raise UserError("init.exists", file=self._folder / SETTINGS_FILE)
        self._known = read_secrets(self._folder)
        languages: tuple[Language, ...] = ("en", "zh")
        self.language = languages[self._pick("init.language", ("English (en)", "中文 (zh)"))]
        self._settings["language"] = self.language
        self._ask_model()
        choices = ("Discord", "QQ", Text("init.both"), Text("init.terminal_only"))
        platforms = self._pick("init.platforms", choices)
        if platforms in (0, 2):
            self._ask_discord()
        if platforms in (1, 2):
            self._set_up_qq()
        if platforms != 3:
            self._settings["backup"] = {"every_hours": 24, "keep": 7}
        try:
            self._write()
        except OSError as error:
            raise UserError("setup.os_error", reason=error) from None
        self._say(Text("init.written", folder=self._folder))
        last = Text("init.next_chat" if platforms == 3 else "init.next_run")
        self._say([*self._next_steps, last])

    def _ask_model(self) -> None:
        providers: list[Provider | None] = [*PRESETS, OTHER, None]
        labels = [*(p.label for p in PRESETS), Text("init.any_url"), Text("init.embedded")]
        if (provider := providers[self._pick("init.provider", labels)]) is None:
            return
        model = self._settings["model"] = {
            "base_url": provider.base_url or self._ask("init.base_url", check=web_address),
            "name": self._ask("init.model_name", provider.suggested_model or None),
            "context_tokens": provider.context_tokens,
        }
        if provider.needs_key:
            question = "init.optional_key" if provider is OTHER else "init.api_key"
            if self._ask_secret(question, _MODEL_KEY, needed=provider is not OTHER):
                model["api_key_env"] = _MODEL_KEY

    def _ask_discord(self) -> None:
        variable = DiscordSettings().token_env
        self._settings["discord"] = {"token_env": variable}
        self._say(Text("init.discord_steps"))
        self._ask_secret("init.discord_token", variable, needed=True)
        token = self._secrets.get(variable) or self._known.get(variable, "")
        application = application_id(token) or self._ask("init.application_id", "")
        link = invite_link(application if application.isdecimal() else "APPLICATION_ID")
        self._next_steps.append(Text("init.invite", link=link))

    def _set_up_qq(self) -> None:
        onebot = OneBotSettings()
        self._settings["onebot"] = onebot.model_dump(exclude={"accounts"})
        if not (token := self._known.get(onebot.token_env)):
            token = self._secrets[onebot.token_env] = secrets.token_hex(16)
        self._next_steps.append(Text("init.napcat", address=onebot.address, token=token))

    def _ask_secret(self, question: str, variable: str, needed: bool) -> bool:
        """Whether the variable will be used. One that `.env` already has is not asked for."""
        if self._known.get(variable):
            return True
        value = self._ask(question, "", hidden=sys.stdin.isatty())
        if needed and not value:
            self._next_steps.append(Text("init.fill_in", name=variable))
        if value or (needed and variable not in self._known):
            self._secrets[variable] = value
        return needed or bool(value)

    def _write(self) -> None:
        for name in ("personas", WORLD_FOLDER, "data"):
            (self._folder / name).mkdir(parents=True, exist_ok=True)
        if self._secrets:
            self._add_secrets(self._folder / SECRETS_FILE)
        with (self._folder / SETTINGS_FILE).open("x", encoding="utf-8") as file:
            yaml.safe_dump(self._settings, file, allow_unicode=True, sort_keys=False)

    def _add_secrets(self, path: Path) -> None:
        lines = [f"{name}={_quoted(value)}" for name, value in self._secrets.items()]
        if path.exists():
            self._next_steps.insert(0, Text("init.add_secrets", lines=lines))
            return
        path.touch(0o600, exist_ok=False)
        path.write_text("\n".join(lines) + "\n", "utf-8")

    def _pick(self, question: str, choices: Sequence[object]) -> int:
        """By number, or by a word of the choice."""
        labels = [render(choice, self.language) for choice in choices]
        self._say(["", Text(question), *(f"  {n}. {label}" for n, label in enumerate(labels, 1))])

        def number(answer: str) -> str:
            for index, label in enumerate(labels):
                words = fold(label).replace("(", " ").replace(")", " ").split()
                if fold(answer) in (str(index + 1), fold(label), *words):
                    return str(index)
            raise InvalidValue("init.pick_a_number", most=len(labels))

        return int(self._ask("init.choice", "1", number))

    def _ask(
        self,
        question: str,
        default: str | None = None,
        check: Callable[[str], str] = str,
        hidden: bool = False,
    ) -> str:
        while True:
            prompt = Text(question).render(self.language)
            answer = typer.prompt(prompt, default, hide_input=hidden, show_default=bool(default))
            try:
                return check(answer.strip())
            except InvalidValue as error:
                self._say(error.text)

    def _say(self, text: object, language: Language | None = None) -> None:
        typer.echo(render(text, language or self.language))


def _quoted(value: str) -> str:
    if value.replace("-", "").replace("_", "").replace(".", "").isalnum() or not value:
        return value
    return "'" + value.replace("\\", "\\\\").replace("'", "\\'") + "'"
