"""Saving changes to `talekeep.yaml` and `.env`, if the result can be used."""

import io
import os
import re
import shutil
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path

from dotenv.parser import parse_stream

from bot.i18n import Text, UserError
from bot.settings import Settings, keys
from bot.settings.configuration import SETTINGS_FILE, BadSettings, KeyPath
from bot.settings.home import SECRETS_FILE, Home, home_with, read_file, read_secrets, secret_line
from bot.settings.schema import section_in
from bot.text import yaml_edit
from bot.text.words import fold_key
from bot.text.yaml_tree import Node, parse_mapping

_LONGEST_KEY = 4096


class Unsaved(UserError):
    """Nothing was saved. `problems` has the reasons, by the dotted path of each setting."""

    def __init__(self, problems: Mapping[str, Text]) -> None:
        lines = [Text("configuration.at", key=key, reason=why) for key, why in problems.items()]
        super().__init__("configuration.unsaved", problems=lines)
        self.problems = dict(problems)


@dataclass
class Edits:
    values: dict[KeyPath, Node | None] = field(default_factory=dict)  # None removes a setting.
    # By the path of the setting that names the key's variable. An empty one removes the key.
    keys: dict[KeyPath, str] = field(default_factory=dict, repr=False)


def save(folder: Path, text: str, before: Settings, edits: Edits) -> Home:
    """`text` is the file that the edits were made against, and `before` says where keys go now."""
    stored, changed = read_secrets(folder), text
    for path, value in edits.values.items():
        changed = _edited(changed, path, value)
    typed: dict[str, str] = {}
    for path, key in edits.keys.items():
        check_key(path, key)
        changed = _with_variable(changed, path, key, stored, typed)
    after = _checked(folder, changed, stored | typed)
    if moved := [path for path, name in keys.diverted(before, after) if name not in typed]:
        raise Unsaved({".".join(path): Text("configuration.key_again") for path in moved})
    if read_file(folder / SETTINGS_FILE) != text:
        raise UserError("configuration.changed_meanwhile")
    try:
        if typed:  # First, so that a kill never leaves an old key with a new address.
            _replace(folder / SECRETS_FILE, _with_secrets(read_file(folder / SECRETS_FILE), typed))
        if changed != text:
            _replace(folder / SETTINGS_FILE, changed)
    except OSError as error:
        raise UserError("setup.os_error", reason=error) from None
    return after


def variable_at(nodes: dict[str, Node], path: KeyPath) -> str | None:
    """Gives the variable that a setting names, or else the one that it stands for when unset."""
    node = yaml_edit.find(nodes, path)
    return node.value if node and isinstance(node.value, str) else _default_variable(path)


def _default_variable(path: KeyPath) -> str | None:
    section = section_in(Settings.model_fields[path[0]]) if len(path) == 2 else None
    default: str | None = section.model_fields[path[1]].default if section else None
    return default


def _edited(text: str, path: KeyPath, value: Node | None) -> str:
    try:
        return yaml_edit.edited(text, path, value)
    except yaml_edit.Entangled:
        raise Unsaved({".".join(path): Text("configuration.entangled")}) from None


def check_key(path: KeyPath, key: str) -> None:
    if not (key.isascii() and key.isprintable() and len(key) <= _LONGEST_KEY):
        raise Unsaved({".".join(path): Text("configuration.odd_key")})


def _with_variable(
    text: str,
    path: KeyPath,
    key: str,
    stored: Mapping[str, str],
    typed: dict[str, str],
) -> str:
    """Adds the key to `typed`, and has the setting name its variable.

    The variable is a new one if another part uses the old, or if the process's environment has it,
    since that wins over `.env`. Either way a key would go to an address that it is not meant for.
    """
    nodes = parse_mapping(text)
    variable, others = variable_at(nodes, path), _named_elsewhere(nodes, path)
    is_own = bool(variable) and variable not in others and variable not in os.environ
    if variable and is_own and (key or variable in stored):
        typed[variable] = key
    if not key:
        return _edited(text, path, None)
    if variable and is_own:
        return text
    taken = {*others, *os.environ, *typed, *(name for name in stored if stored[name])}
    variable = _unused(_default_variable(path) or _name_for(path), taken)
    typed[variable] = key
    return _edited(text, path, Node(variable, 0))


def _named_elsewhere(nodes: dict[str, Node], path: KeyPath) -> set[str]:
    own = yaml_edit.find(nodes, path)

    def named(fields: dict[str, Node]) -> Iterator[str]:
        for name, node in fields.items():
            if isinstance(node.value, dict):
                yield from named(node.value)
            elif node is not own and fold_key(name).endswith("env"):
                yield str(node.value)

    return set(named(nodes))


def _name_for(path: KeyPath) -> str:
    """`model.api_key_env` gets `MODEL_API_KEY`."""
    return re.sub(r"[^A-Z0-9]+", "_", "_".join(path).removesuffix("_env").upper())


def _unused(name: str, taken: Collection[str]) -> str:
    names = (f"{name}_{number}" if number > 1 else name for number in count(1))
    return next(each for each in names if each not in taken)


def _checked(folder: Path, text: str, secrets: Mapping[str, str]) -> Home:
    try:
        return home_with(folder, parse_mapping(text), secrets)
    except BadSettings as error:
        raise Unsaved(error.reasons) from None


def _with_secrets(text: str, secrets: Mapping[str, str]) -> str:
    lines, left = [], dict(secrets)
    for binding in parse_stream(io.StringIO(text)):
        written = binding.original.string
        if binding.key and binding.key in secrets:
            left.pop(binding.key, None)
            gap = written[: len(written) - len(written.lstrip())]
            remark = re.search(r"[ \t]{1,8}#[^\n'\"]{0,200}$", written)
            key = secrets[binding.key]
            line = secret_line(binding.key, key) if key else ""
            written = gap + (line + (remark[0] if remark else "")).lstrip()
        lines.append(written if written.endswith("\n") else written + "\n")
    return "".join(lines) + "".join(f"{secret_line(*each)}\n" for each in left.items())


def _replace(path: Path, text: str) -> None:
    """Keeps the file's permissions, its line ends and a link to it. A new file is private."""
    path = path.resolve()
    partial = path.with_name(f".{path.name}.{os.getpid()}.partial")
    line_end = "\r\n" if path.exists() and b"\r\n" in path.read_bytes() else "\n"
    try:
        partial.touch(0o600)
        partial.write_text(text, "utf-8", newline=line_end)
        if path.exists():
            shutil.copymode(path, partial)
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)
