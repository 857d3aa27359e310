"""Settings from `talekeep.yaml` and the environment, with every problem traced to its source."""

import json
import re
import typing
from collections.abc import Iterable, Iterator, Mapping
from types import UnionType
from typing import Annotated, Any, Union, cast

from pydantic import BaseModel, JsonValue, ValidationError
from pydantic_core import ErrorDetails

from bot.i18n import Text, UserError
from bot.settings import Settings
from bot.settings.models import Mismatch
from bot.settings.values import InvalidValue
from bot.text.clean import one_line
from bot.text.words import fold_key, suggestion
from bot.text.yaml_tree import Node

SETTINGS_FILE = "talekeep.yaml"
HOME_VARIABLE = "TALEKEEP_HOME"
_PREFIX = "TALEKEEP_"
_ANY_NAME = "*"  # The key of a section whose parts the operator names, such as `models`.
_QUOTED = re.compile("'(.*?)'")
_NEEDS_TEXT = "setup.needs_text"
_REASONS = (  # By how the name of pydantic's error starts.
    (("int",), "setup.needs_whole_number"),
    (("float", "finite"), "setup.needs_number"),
    (("bool",), "setup.bad_flag"),
    (("model", "dict"), "setup.needs_section"),
    (("list", "tuple", "set", "frozen_set"), "configuration.needs_list"),
    (("missing",), "configuration.missing"),
)

KeyPath = tuple[str, ...]


class BadSettings(UserError):
    """`reasons` says what is wrong with each setting, by its dotted path."""

    def __init__(self, warnings: list[Text], problems: list[Text]) -> None:
        super().__init__("setup.bad_settings", problems=warnings + problems)
        self.reasons = {
            str(each.arguments["key"]): cast(Text, each.arguments["reason"]) for each in problems
        }


def configure(
    nodes: dict[str, Node], environment: Mapping[str, str]
) -> tuple[Settings, list[Text]]:
    """The settings, and a warning for each unknown key."""
    collected = _Collected()
    for path, value, origin in (*_from_yaml(nodes), *_from_environment(environment)):
        collected.add(path, value, origin)
    try:
        settings = Settings.model_validate(collected.values)
    except ValidationError as error:
        problems = [collected.explain(details) for details in error.errors()]
        raise BadSettings(collected.warnings, problems) from None
    return settings, collected.warnings


class _Collected:
    """Settings from all sources, with where each came from."""

    def __init__(self) -> None:
        self.values: dict[str, Any] = {}
        self.warnings: list[Text] = []
        self._origins: dict[KeyPath, str] = {}

    def add(self, path: KeyPath, value: object, origin: str) -> None:
        target = self.values
        kind: object = Settings
        known: KeyPath = ()
        for depth, word in enumerate(path):
            keys = _keys_of(kind)
            if (name := _spelled(word, target if _ANY_NAME in keys else keys)) is None:
                if _ANY_NAME not in keys:
                    self._warn(path[: depth + 1], keys, origin)
                    return
                name = word
            known, kind = (*known, name), keys.get(name, keys.get(_ANY_NAME))
            if depth < len(path) - 1 and _keys_of(kind):
                if not isinstance(target.get(name), dict):
                    target[name] = {}
                target = target[name]
        self._origins[known] = origin
        if value is not None:
            target[known[-1]] = value
        elif _keys_of(kind):
            target.setdefault(known[-1], {})  # A bare `discord:` turns it on, with its defaults.

    def _warn(self, path: KeyPath, known: Iterable[str], origin: str) -> None:
        key, hint = one_line(".".join(path), 60), suggestion(path[-1], known)
        self.warnings.append(Text("setup.unknown_key", origin=origin, key=key, hint=hint))

    def explain(self, details: ErrorDetails) -> Text:
        path = tuple(str(part) for part in details["loc"] if part != "[key]")
        context = details.get("ctx", {})
        cause = context.get("error")
        if isinstance(cause, Mismatch):
            path += cause.at
        reason = (
            cause.text if isinstance(cause, InvalidValue) else _reason(details["type"], context)
        )
        key = one_line(".".join(path), 80)
        return Text("setup.bad_key", origin=self._origin(path), key=key, reason=reason)

    def _origin(self, path: KeyPath) -> str:
        """Of the key, or else of the nearest one above: a list's item has no line of its own."""
        while path:
            if found := [at for key, at in self._origins.items() if key[: len(path)] == path]:
                return self._origins.get(path, found[0])
            path = path[:-1]
        return SETTINGS_FILE


def _reason(kind: str, context: Mapping[str, object]) -> Text:
    if limit := next((key for key in ("ge", "gt", "le") if key in context), None):
        return Text(f"setup.needs_{limit}", limit=context[limit])
    if kind == "literal_error":
        return Text("setup.bad_choice", choices=tuple(_QUOTED.findall(str(context["expected"]))))
    return Text(next((key for starts, key in _REASONS if kind.startswith(starts)), _NEEDS_TEXT))


def _spelled(word: str, names: Iterable[str]) -> str | None:
    return next((name for name in names if fold_key(name) == fold_key(word)), None)


def _keys_of(kind: object) -> dict[str, object]:
    """What each key of a section holds; nothing if it is not a section."""
    if isinstance(kind, type) and issubclass(kind, BaseModel):
        return {name: field.annotation for name, field in kind.model_fields.items()}
    origin, arguments = typing.get_origin(kind), typing.get_args(kind)
    if origin is dict:
        return {_ANY_NAME: arguments[1]} if _keys_of(arguments[1]) else {}
    if origin in (Annotated, Union, UnionType):
        return next(filter(None, map(_keys_of, arguments)), {})
    return {}


def _from_yaml(
    nodes: dict[str, Node], section: object = Settings, above: KeyPath = ()
) -> Iterator[tuple[KeyPath, object, str]]:
    keys = _keys_of(section)
    for key, node in nodes.items():
        path, origin = (*above, key), f"{SETTINGS_FILE}:{node.line}"
        kind = keys.get(_spelled(key, keys) or _ANY_NAME)
        if isinstance(node.value, dict) and _keys_of(kind):
            yield path, {}, origin
            yield from _from_yaml(node.value, kind, path)
        elif isinstance(node.value, dict) and kind == dict[str, JsonValue]:
            yield path, json.dumps(node.typed()), origin  # In the form that a variable gives it.
        else:
            yield path, node.plain(), origin


def overrides(environment: Mapping[str, str]) -> dict[KeyPath, str]:
    """Gives the name of each variable that wins over the file, by its folded path."""
    return {tuple(map(fold_key, path)): name for path, _, name in _from_environment(environment)}


def _from_environment(environment: Mapping[str, str]) -> Iterator[tuple[KeyPath, object, str]]:
    for name, value in environment.items():
        if name.startswith(_PREFIX) and name != HOME_VARIABLE and value:
            yield tuple(name.removeprefix(_PREFIX).lower().split("__")), value, name
