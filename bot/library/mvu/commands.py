"""Reading the commands in a reply, in both of MVU's styles: JSON Patch, and calls of `_.set`."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Literal

from pydantic import JsonValue

from bot.library.mvu import blocks
from bot.library.mvu.literals import Reader, Unreadable
from bot.text import trees
from bot.text.clean import one_line
from bot.text.trees import Path

Verb = Literal["set", "add", "insert", "extend", "remove", "take", "move", "unreadable"]

MAX_COMMANDS = 200  # In one reply.
_START = re.compile(
    blocks.CALL.pattern + r"|\{(?=\s*+[\"'“]?(?:op|path|value|from|to|reason)[\"'”]?\s*+[:：])"
)
_CALL_END = re.compile(r"\s{0,9}[;；][ \t]*+(?://([^\n]*+))?")
_PATCH_VERBS: dict[str, Verb] = {
    "replace": "set",
    "set": "set",
    "delta": "add",
    "insert": "insert",
    "add": "insert",
    "remove": "remove",
    "delete": "remove",
    "move": "move",
}


@dataclass(frozen=True)
class Command:
    """With `extend` and `take`, the path is a list's or an object's, and the value is a member."""

    verb: Verb
    path: Path = ()
    value: JsonValue = None
    target: Path = ()  # Where a `move` goes.
    reason: str = ""


def read(text: str) -> list[Command]:
    """Gives them in order. Calls count anywhere, and a patch only in its block."""
    return list(islice(_commands(text), MAX_COMMANDS))


def _commands(text: str) -> Iterator[Command]:
    found_blocks, reader, place = list(blocks.find(text)), Reader(text), 0
    for _ in range(MAX_COMMANDS * 2):
        if not (start := _START.search(text, place)):
            return
        block, place = next((b for b in found_blocks if b.end > start.start()), None), start.end()
        inside = block.name if block and block.start <= start.start() else ""
        if inside == "initvar" or not (inside or start[1]):
            continue
        try:
            command = _call(text, reader, start) if start[1] else _operation(reader, start)
            place = reader.place
        except Unreadable:
            line = text[start.start() : start.start() + 80].partition("\n")[0]
            command = Command("unreadable", reason=line)
        yield command


def _operation(reader: Reader, start: re.Match[str]) -> Command:
    reader.place = start.start()
    fields = reader.value()
    assert isinstance(fields, dict)
    verb = _PATCH_VERBS.get(str(fields.get("op")).lower())
    path, target = fields.get("path"), None
    if verb == "move":
        path, target = fields.get("from"), fields.get("to", path)
    is_whole = isinstance(target, str) if verb == "move" else verb == "remove" or "value" in fields
    if not (verb and isinstance(path, str) and is_whole):
        raise Unreadable
    reason = one_line(str(fields.get("reason") or ""))
    return Command(verb, path_in(path), fields.get("value"), path_in(str(target or "")), reason)


def _call(text: str, reader: Reader, start: re.Match[str]) -> Command:
    reader.place = start.end()
    written, *rest = reader.items(")")
    if not (end := _CALL_END.match(text, reader.place)):
        raise Unreadable
    path, reason = trees.dotted(str(written)), one_line((end[1] or "").partition("</")[0])
    match start[1], rest:
        case "set", [*_, value]:
            return Command("set", path, value, reason=reason)
        case "add", [value]:
            return Command("add", path, value, reason=reason)
        case "insert" | "assign", [value]:
            return Command("extend", path, value, reason=reason)
        case "insert" | "assign", [str() | int() as key, value]:
            return Command("insert", (*path, str(key)), value, reason=reason)
        case "remove" | "unset" | "delete", []:
            return Command("remove", path, reason=reason)
        case "remove" | "unset" | "delete", [value]:
            return Command("take", path, value, reason=reason)
    raise Unreadable


def path_in(text: str) -> Path:
    """Reads `/bag/0`, which has no escapes, or else `bag[0]`."""
    if "/" not in text:
        return trees.dotted(text)
    return tuple(filter(None, map(str.strip, text.split("/"))))
