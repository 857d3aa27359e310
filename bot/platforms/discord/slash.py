"""`/rp` as Discord registers it, built from the command registry."""

import logging
from typing import Any

from bot.chat import Upload
from bot.commands.command import Command, Parameter
from bot.commands.registry import BUILT_IN, CommandSet
from bot.i18n import Text

log = logging.getLogger(__name__)

Json = dict[str, Any]

_SUBCOMMAND, _GROUP = 1, 2
_OPTION_TYPES = {str: 3, int: 4, bool: 5, Upload: 11}
_IN_GUILDS, _IN_BOT_DMS = 0, 1
_GUILD_INSTALL = 0
_MOST_CHILDREN, _MOST_CHARACTERS = 25, 8000


def definition(commands: CommandSet = BUILT_IN) -> Json:
    children: dict[str, Json] = {}
    for command in commands:
        group, _, name = command.path.rpartition(" ")
        node = _node(_SUBCOMMAND, name, command.description)
        node["options"] = [_option(parameter) for parameter in command.parameters]
        if command.path not in BUILT_IN.by_path and not _has_room(children, group, node):
            log.error("Discord has no room for the plugin command /rp %s", command.path)
        elif group:
            parent: Json = _node(_GROUP, group, Text(f"help.group_{group}")) | {"options": []}
            children.setdefault(group, parent)["options"].append(node)
        else:
            children[name] = node
    root = _node(1, "rp", Text("help.group_rp"))
    # Where only a user has installed the app, the bot could neither hear nor answer.
    where = {"contexts": [_IN_GUILDS, _IN_BOT_DMS], "integration_types": [_GUILD_INSTALL]}
    return root | {"options": list(children.values())} | where


def read(data: Json, commands: CommandSet = BUILT_IN) -> tuple[Command | None, list[Json]]:
    """Gives the command that an interaction names, and its options."""
    words, options = [], data.get("options", [])
    while options and options[0]["type"] in (_SUBCOMMAND, _GROUP):
        words.append(options[0]["name"])
        options = options[0].get("options", [])
    return commands.by_path.get(" ".join(words)), options


def _has_room(children: dict[str, Json], group: str, node: Json) -> bool:
    """Discord refuses all of `/rp` for one command too many."""
    size = sum(map(_size, (*children.values(), node, _node(1, "rp", Text("help.group_rp")))))
    return len(children[group]["options"]) < _MOST_CHILDREN and size <= _MOST_CHARACTERS


def _size(node: Json) -> int:
    """Of a text's translations, only the longest counts."""
    descriptions = (
        node.get("description", ""),
        *node.get("description_localizations", {}).values(),
    )
    own = len(node["name"]) + max(map(len, descriptions)) + len(node.get("value", ""))
    return own + sum(map(_size, (*node.get("options", ()), *node.get("choices", ()))))


def _node(kind: int, name: str, description: Text) -> Json:
    chinese = dict.fromkeys(("zh-CN", "zh-TW"), description.render("zh"))
    english = description.render("en")
    return {
        "type": kind,
        "name": name,
        "description": english,
        "description_localizations": chinese,
    }


def _option(parameter: Parameter) -> Json:
    option = _node(_OPTION_TYPES[parameter.type], parameter.name, parameter.description)
    if parameter.choices:
        option["choices"] = [{"name": choice, "value": choice} for choice in parameter.choices]
    needs_file = parameter.type is Upload and parameter.is_typed  # No file can follow later.
    required = parameter.required or needs_file
    return option | {"required": required, "autocomplete": bool(parameter.suggest)}
