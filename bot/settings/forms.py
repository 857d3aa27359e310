"""A section of the settings as a form: what the file says of each field, and never a key."""

import json
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Literal, get_args, get_origin

from pydantic import BaseModel
from pydantic.fields import FieldInfo

from bot.i18n import UserError
from bot.settings import Settings, keys
from bot.settings.configuration import KeyPath, overrides
from bot.settings.editing import variable_at
from bot.settings.home import SHORTEST_SECRET
from bot.settings.models import Price
from bot.settings.schema import bare, description, fields_of, is_by_name, owner_of, section_in
from bot.settings.values import InvalidValue
from bot.text import yaml_edit
from bot.text.clean import clean
from bot.text.words import fold_key, parse_flag
from bot.text.yaml_tree import Node, parse_mapping

Kind = Literal["text", "number", "flag", "choice", "list", "mapping", "key"]

_KINDS: dict[object, Kind] = {
    bool: "flag",
    int: "number",
    float: "number",
    Literal: "choice",
    tuple: "list",
    dict: "mapping",
}
_EMPTY_LIST = "[]"  # An empty allow-list lets nobody in, and an unset one everybody.
_LONGEST = 100_000


@dataclass(frozen=True)
class Field:
    path: KeyPath
    declared: str  # Its model and name, such as `Cap.turns`.
    about: str
    kind: Kind
    value: str  # As the file has it, with passwords hidden. For a key, its variable, if it is set.
    default: str
    choices: tuple[str, ...]
    is_required: bool
    overridden_by: str  # The variable that wins over the file.

    @property
    def name(self) -> str:
        return ".".join(self.path)

    def node(self, typed: str) -> Node | None:
        """Gives what to write in the file, which is nothing for a field left empty."""
        if len(typed) > _LONGEST:
            raise InvalidValue("configuration.too_long", most=f"{_LONGEST:,}")
        if keys.HIDDEN in typed:
            raise InvalidValue("configuration.password_again")
        if not (typed := clean(typed).strip()):
            return None
        if self.kind == "list":
            return Node([Node(word, 0) for word in re.findall(r"[^\s,，、;；\[\]]+", typed)], 0)
        return _mapping(typed) if self.kind == "mapping" else Node(" ".join(typed.split("\n")), 0)


@dataclass(frozen=True)
class Group:
    path: KeyPath
    declared: str
    about: str
    fields: list[Field]


@dataclass(frozen=True)
class Part:
    """Is a section with a form of its own."""

    path: KeyPath
    declared: str
    about: str
    is_on: bool
    is_optional: bool = False
    names: list[str] | None = None  # Those that it has, if it holds sections by name.


@dataclass(frozen=True)
class Form:
    part: Part
    groups: list[Group]  # The first has the section's own fields.
    parts: list[Part]

    @property
    def fields(self) -> list[Field]:
        return [field for group in self.groups for field in group.fields]


@dataclass(frozen=True)
class Forms:
    nodes: dict[str, Node]
    environment: Mapping[str, str]
    secrets: list[str]

    def at(self, path: KeyPath) -> Form:
        """The empty path gives the top-level settings."""
        section: type[BaseModel] = Settings
        part, rest = Part((), "", "", is_on=True), list(path)
        while rest:
            field = section.model_fields.get(name := rest.pop(0))
            if not (field and (inner := section_in(field))) or (is_by_name(field) and not rest):
                raise UserError("configuration.no_section")
            part = self._part(section, name, part.path)
            if is_by_name(field):
                at = (*part.path, rest.pop(0))
                part = Part(at, part.declared, part.about, self._has(at), is_optional=True)
            section = inner
        below = (name for name, field in fields_of(section) if _stands_apart(field, path))
        parts = [self._part(section, name, path) for name in below]
        return Form(part, list(self._groups(section, part)), parts)

    def _has(self, path: KeyPath) -> bool:
        return yaml_edit.find(self.nodes, path) is not None or bool(self._override(path))

    def _override(self, path: KeyPath) -> str:
        folded, variables = tuple(map(fold_key, path)), overrides(self.environment)
        return next((name for at, name in variables.items() if at[: len(path)] == folded), "")

    def _part(self, section: type[BaseModel], name: str, above: KeyPath) -> Part:
        path, field = (*above, name), section.model_fields[name]
        node, is_optional = yaml_edit.find(self.nodes, path), field.default is None
        held = list(node.value) if node and isinstance(node.value, dict) else []
        is_on, names = self._has(path) or not is_optional, held if is_by_name(field) else None
        return Part(
            path, _declared(section, name), description(section, name), is_on, is_optional, names
        )

    def _groups(self, section: type[BaseModel], part: Part) -> Iterator[Group]:
        own = [
            self._field(section, (*part.path, name), field)
            for name, field in fields_of(section)
            if not section_in(field)
        ]
        yield Group(part.path, part.declared, part.about, own)
        for name, field in fields_of(section):
            if (inner := section_in(field)) and not _stands_apart(field, part.path):
                yield from self._groups(inner, self._part(section, name, part.path))

    def _field(self, section: type[BaseModel], path: KeyPath, field: FieldInfo) -> Field:
        name, annotation = path[-1], bare(field.annotation)
        kind = _KINDS.get(get_origin(annotation) or annotation, "text")
        overridden_by, default = self._override(path), "" if field.is_required() else field.default
        if name.endswith("_env"):
            kind, value, default = "key", self._variable(path), ""
        else:
            node = yaml_edit.find(self.nodes, path)
            written = Node(self.environment[overridden_by], 0) if overridden_by else node
            value = self._hiding_secrets(_shown(written, kind))
        return Field(
            path,
            _declared(section, name),
            description(section, name),
            kind,
            value,
            str(default).lower() if isinstance(default, bool) else _plain(default),
            get_args(annotation) if kind == "choice" else (),
            field.is_required(),
            overridden_by,
        )

    def _variable(self, path: KeyPath) -> str:
        """Only one that has a value is named, so a key pasted in place of its name is not."""
        named = self.environment.get(self._override(path)) or variable_at(self.nodes, path) or ""
        return named if self.environment.get(named, "").strip() else ""

    def _hiding_secrets(self, text: str) -> str:
        text = keys.without_passwords(text)
        for secret in self.secrets:
            text = text.replace(secret, keys.HIDDEN) if len(secret) >= SHORTEST_SECRET else text
        return text


def _stands_apart(field: FieldInfo, above: KeyPath) -> bool:
    """A price is optional too, but means nothing when it is empty, so it needs no switch."""
    if (inner := section_in(field)) is None or inner is Price:
        return False
    return not above or is_by_name(field) or field.default is None


def _declared(section: type[BaseModel], name: str) -> str:
    return f"{owner_of(section, name).__name__}.{name}"


def _plain(default: object) -> str:
    return "" if default in (None, (), {}) else str(default)


def _shown(node: Node | None, kind: Kind) -> str:
    match node and node.value:
        case str(text):
            flag = parse_flag(text) if kind == "flag" else None
            return text if flag is None else str(flag).lower()
        case list(items):
            return ", ".join(str(item.plain()) for item in items) or _EMPTY_LIST
        case dict() if node:
            return json.dumps(node.typed(), ensure_ascii=False)
    return ""


def _mapping(typed: str) -> Node:
    """JSON is YAML, and a quoted value stays quoted. Keys need no quotes in the file."""
    try:
        return Node(parse_mapping(typed), 0)
    except UserError:
        raise InvalidValue("configuration.needs_mapping") from None
