"""A home: its folder, settings and secrets."""

import io
import os
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from urllib.parse import quote, unquote

from dotenv import dotenv_values

from bot.i18n import Text, UserError
from bot.settings import Settings
from bot.settings.configuration import HOME_VARIABLE, SETTINGS_FILE, configure
from bot.text.clean import without_secrets
from bot.text.files import UnreadableFile, read_text
from bot.text.yaml_tree import Node, parse_mapping

SECRETS_FILE = ".env"
SHORTEST_SECRET = 6  # Hiding every `t` for a test token `t` would leave nothing to read.
_PASSWORD = re.compile(r"://[^:/]*:(.*)@|[?&]password=([^&]*)")


@dataclass(frozen=True)
class Home:
    folder: Path
    settings: Settings
    environment: Mapping[str, str]  # The process's, over `.env`.
    warnings: list[Text]

    @property
    def data(self) -> Path:
        return self.folder / "data"

    def secret(self, variable: str) -> str:
        value = self.environment.get(variable, "").strip()
        if not value:
            # Not named if it looks like the secret itself, pasted where its name belongs.
            name = variable if variable.isupper() else "…"
            raise UserError("setup.missing_secret", name=name)
        if not (value.isascii() and value.isprintable()):
            raise UserError("setup.odd_secret", name=variable)
        return value

    def secrets(self) -> list[str]:
        """Longest first, so that hiding one leaves no part of another."""
        names = (*_secret_names(self.settings.model_dump()), "PGPASSWORD")
        values = {self.environment.get(name, "").strip() for name in names}
        settings = self.settings
        proxies = (settings.proxy, *(model.proxy for model in settings.all_models.values()))
        for address in (settings.database, *filter(None, proxies)):
            for password in _PASSWORD.findall(address):
                values |= {"".join(password), unquote("".join(password))}
        return sorted(filter(None, values), key=len, reverse=True)

    def redacted(self, text: str) -> str:
        return without_secrets(text, (s for s in self.secrets() if len(s) >= SHORTEST_SECRET))


def _secret_names(values: Mapping[str, object]) -> Iterator[str]:
    for key, value in values.items():
        if isinstance(value, dict):
            yield from _secret_names(value)
        elif isinstance(value, list | tuple):
            yield from _secret_names({f"{n}{key}": item for n, item in enumerate(value)})
        elif isinstance(value, str) and key.endswith("_env"):
            yield value


def home_folder() -> Path:
    return Path(os.environ.get(HOME_VARIABLE) or ".").expanduser().resolve()


def read_secrets(folder: Path, warnings: list[Text] | None = None) -> dict[str, str]:
    text = read_file(folder / SECRETS_FILE, warnings)
    values = dotenv_values(stream=io.StringIO(text), interpolate=False)
    return {name: value or "" for name, value in values.items()}


def environment_of(folder: Path) -> dict[str, str]:
    return read_secrets(folder) | dict(os.environ)


def secret_line(name: str, value: str) -> str:
    """Writes a line of `.env`, without its line break."""
    if value.replace("-", "").replace("_", "").replace(".", "").isalnum() or not value:
        return f"{name}={value}"
    return f"{name}='" + value.replace("\\", "\\\\").replace("'", "\\'") + "'"


def read_settings(folder: Path, warnings: list[Text] | None = None) -> dict[str, Node]:
    try:
        return parse_mapping(read_file(folder / SETTINGS_FILE, warnings))
    except UnreadableFile as error:
        raise _located(SETTINGS_FILE, error) from None


def load_home(folder: Path) -> Home:
    warnings: list[Text] = []
    secrets = read_secrets(folder, warnings)
    home = home_with(folder, read_settings(folder, warnings), secrets)
    return replace(home, warnings=warnings + home.warnings)


def home_with(folder: Path, nodes: dict[str, Node], secrets: Mapping[str, str]) -> Home:
    """Gives the home as it would be if its two files held these."""
    environment = {**secrets, **os.environ}
    settings, unknown_keys = configure(nodes, environment)
    home = Home(folder, settings, environment, unknown_keys)
    if not (settings.database_password_env and settings.database.startswith("postgres")):
        return home
    password = quote(home.secret(settings.database_password_env), safe="")
    url = f"{settings.database}{'&' if '?' in settings.database else '?'}password={password}"
    return replace(home, settings=settings.model_copy(update={"database": url}))


def read_file(path: Path, warnings: list[Text] | None = None) -> str:
    if not path.exists():
        return ""
    try:
        decoded = read_text(path)
    except UnreadableFile as error:
        raise _located(path.name, error) from None
    if warnings is not None:
        warnings += [
            Text("setup.unreadable", file=path.name, line=1, reason=reason)
            for reason in decoded.warnings
        ]
    return decoded.text


def _located(name: str, error: UnreadableFile) -> UserError:
    return UserError("setup.unreadable", file=name, line=error.line, reason=error.text)
