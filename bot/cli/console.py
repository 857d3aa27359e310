"""What every subcommand starts with: the home, and errors as sentences."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import typer

from bot import web_proxy
from bot.i18n import Language, Text, UserError
from bot.settings.home import Home, home_folder, load_home


@contextmanager
def opened_home() -> Iterator[Home]:
    """Also turns a problem that a person can fix into a sentence and exit code 1."""
    languages: list[Language] = ["en", "zh"]  # Until the settings have said which.
    try:
        home = load_home(home_folder())
        web_proxy.adopt(home)
        languages = [home.settings.language]
        warn(home.warnings, home.settings.language)
        yield home
    except (UserError, OSError) as error:
        text = error.text if isinstance(error, UserError) else Text("setup.os_error", reason=error)
        for language in languages:
            warn([text], language)
        raise typer.Exit(1) from None


def embedded_weights(home: Home) -> Path | None:
    """Gives the embedded model's file, unless an endpoint is configured."""
    from bot.llm.embedded.runner import prepare

    settings = home.settings
    if settings.model.base_url:
        return None
    return prepare(settings.model, home.folder, lambda text: warn([text], settings.language))


def warn(texts: list[Text], language: Language) -> None:
    for text in texts:
        typer.echo(text.render(language), err=True)
