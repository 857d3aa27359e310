"""Recall's settings in two lines, which hold no key, path or endpoint."""

import os
from pathlib import PureWindowsPath

from bot.i18n import Text
from bot.settings import Settings


def settings_summary(settings: Settings) -> list[Text]:
    recall, embedding, chosen = settings.recall, settings.embedding, settings.recall.filter
    managed = bool(chosen and chosen.managed)
    config = Text(
        "recall.summary_config",
        filter=_model(chosen.name if chosen else ""),
        obsidian=_switch(bool(recall.obsidian_vault)),
        ollama=_switch(managed),
        embedding=_model(embedding.name if embedding else ""),
        reranker=_model(recall.reranker),
        limit=recall.limit,
    )
    # A key that is named and not set stops the bot from starting.
    variables: list[object] = [_variable(name, True) for name in settings.recall_secrets()]
    if chosen and not chosen.api_key_env:
        variables.append(Text("recall.placeholder_key"))
    variables.append(_variable("TALEKEEP_DATABASE", bool(os.environ.get("TALEKEEP_DATABASE"))))
    host = _variable("OLLAMA_HOST", bool(os.environ.get("OLLAMA_HOST")))
    variables.append(Text("recall.overridden", variable=host) if managed else host)
    return [config, Text("recall.summary_environment", variables=tuple(variables))]


def _switch(on: bool) -> Text:
    return Text("recall.on" if on else "recall.off")


def _model(name: str) -> Text:
    """A local model's name may be a path."""
    return Text("recall.on_with", name=PureWindowsPath(name).name) if name else _switch(False)


def _variable(name: str, is_set: bool) -> Text:
    return Text("recall.is_set" if is_set else "recall.is_unset", name=name)
