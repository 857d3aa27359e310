"""Checking commands against the tree, and making each into updates that the reducer can apply."""

import dataclasses
import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import Any

from pydantic import JsonValue

from bot.library.macros import Macros
from bot.library.mvu import ranges, rules
from bot.library.mvu.commands import MAX_COMMANDS, Command
from bot.library.mvu.literals import calculated
from bot.library.variables import MAX_TREE, TREE
from bot.story import values
from bot.story.records import Issue, Update
from bot.story.targets import Refused
from bot.text import trees
from bot.text.clean import one_line
from bot.text.trees import END, Path, Tree

_FLAGS = {"true": True, "false": False}
_LONGEST_BEFORE = 400  # Characters of a former value that are kept, to be shown.
_NAME = re.compile(r"\{\{(user|char)\}\}|<(user|char)>", re.IGNORECASE)


@dataclass
class Judge:
    """Takes commands in order. One that does not apply is skipped alone."""

    owner: str
    tree: Tree  # As its writer knows it.
    seen: Tree  # As all who will hear of the updates know it.
    creates: bool = False  # A path that is missing is made, as a card's schema script would.
    by_hand: bool = False  # A moderator is not held to what the card asks of the model.
    updates: list[Update] = field(default_factory=list)
    issues: list[Issue] = field(default_factory=list)

    def __post_init__(self) -> None:
        self._reason = ""  # Of the command in hand.
        self._room = MAX_TREE - len(trees.as_text(self.tree))

    def take_all(self, commands: Iterable[Command]) -> None:
        for number, command in enumerate(commands):
            try:
                self.take(command)
            except Refused as refusal:
                where, detail = f"commands[{number}]", one_line(refusal.detail, 120)
                self.issues.append(
                    Issue(kind=refusal.kind, code=refusal.code, item=where, detail=detail,
                          summary=one_line(spelled(command.path), 120))
                )  # fmt: skip

    def take(self, command: Command) -> None:
        """Raises Refused."""
        if command.verb == "unreadable":
            raise Refused("schema", "unreadable_command", command.reason)
        path, value, self._reason = self._checked(command.path), command.value, command.reason
        match command.verb:
            case "set":
                self._set(path, value)
            case "add":
                self._add(path, value)
            case "insert":
                self._insert(path, value)
            case "extend":
                self._extend(self._inner(path), value)
            case "remove":
                self._remove(path)
            case "take":
                self._remove(self._member(self._inner(path), value))
            case "move":
                self._move(path, self._checked(command.target))

    def _checked(self, path: Path) -> Path:
        path = path[1:] if path[:1] == (TREE,) and TREE not in self.tree else path
        if len(path) > trees.MAX_DEPTH:
            raise Refused("schema", "values_too_large")
        is_protected = not self.by_hand and any(step.startswith("_") for step in path)
        if is_protected or rules.KEY in path or "$meta" in path:
            raise Refused("permission", "read_only_variable", spelled(path))
        return path

    def _set(self, path: Path, value: JsonValue) -> None:
        if not (path and (trees.has(self.tree, path) or self._may_make(path))):
            raise Refused("conflict", "no_variable", spelled(path))
        held = trees.at(self.tree, path)
        is_whole_pair = (
            rules.is_pair(value) if self._is_described(held) else isinstance(value, list)
        )
        if rules.is_pair(held) and not is_whole_pair:
            path, held = (*path, "0"), trees.at(held, ("0",))
        if isinstance(value, str) and isinstance(held, bool):
            value = _FLAGS.get(value.strip().lower(), value)
        elif isinstance(value, str) and isinstance(held, int | float):
            value = _number(value, path)
        value = self._in_range(path, value)
        is_same = trees.as_text(value) == trees.as_text(held) and type(value) is type(held)
        if not (is_same and trees.has(self.tree, path)):
            self._keep("set", path, rules.without_marks(value))

    def _add(self, path: Path, value: JsonValue) -> None:
        amount = _number(value, path)
        path = (*path, "0") if rules.is_pair(trees.at(self.tree, path)) else path
        held = trees.at(self.tree, path)
        if not trees.has(self.tree, path):
            self._set(path, amount)
        elif (start := trees.number(held)) is None:
            self._keep("set", path, _later(held, amount, path))
        elif (total := self._in_range(path, start + amount)) != start + amount:
            self._set(path, total)
        elif amount:
            self._keep("add", path, amount)

    def _insert(self, path: Path, value: JsonValue) -> None:
        if not path or (self._is_a_list(path) and not isinstance(value, list | None)):
            self._extend(self._inner(path), value)
            return
        within = self._inner(path[:-1])
        holder, path = trees.at(self.tree, within), (*within, path[-1])
        if isinstance(holder, dict) and path[-1] in holder:
            self._set(path, rules.new_member(self.tree, within, value))
        elif isinstance(holder, dict) and path[-1] == END:
            self._extend(within, value)
        elif holder is None and path[-1] == END:
            self._set(within, [value])
        else:
            self._check_place(path)
            self._keep("insert", path, rules.new_member(self.tree, within, value))

    def _extend(self, path: Path, value: JsonValue) -> None:
        holder = trees.at(self.tree, path)
        if not isinstance(holder, dict):
            self._insert((*path, END), value)
        elif not isinstance(value, dict) or END in value:
            raise Refused("schema", "needs_a_key", spelled(path))
        else:
            for key, item in value.items():
                self._insert(self._checked((*path, key)), trees.merged(holder.get(key), item))

    def _remove(self, path: Path) -> None:
        if not (path and trees.has(self.tree, path)):
            raise Refused("conflict", "no_variable", spelled(path))
        self._keep("remove", path, None)

    def _move(self, path: Path, target: Path) -> None:
        if not (path and trees.has(self.tree, path)):
            raise Refused("conflict", "no_variable", spelled(path))
        if not target or target[: len(path)] == path:
            raise Refused("conflict", "no_variable", spelled(target))
        if len(target) > len(path):  # Measuring its depth takes as long as adding it would.
            self._room -= len(trees.as_text(moved := trees.at(self.tree, path))) // 2
            if self._room < 0 or len(target) + trees.depth_of(moved) > trees.MAX_DEPTH:
                raise Refused("schema", "values_too_large")
        self._check_place(target)
        self._keep("move", path, None, target=target)

    def _member(self, path: Path, wanted: JsonValue) -> Path:
        """Finds a member by its position, its key, or else its value."""
        holder = trees.at(self.tree, path)
        if isinstance(holder, dict):
            keys, key = list(holder), trees.as_text(wanted)
            is_position = type(wanted) is int and key not in holder and 0 <= wanted < len(keys)
            return self._checked((*path, keys[int(key)] if is_position else key))
        if isinstance(holder, list) and type(wanted) is not int and wanted in holder:
            return *path, str(holder.index(wanted))
        return *path, trees.as_text(wanted)

    def _in_range(self, path: Path, value: JsonValue) -> JsonValue:
        if self.by_hand or isinstance(value, bool) or not isinstance(value, int | float):
            return value
        least, most = ranges.of(self.tree, path) or (value, value)
        return min(max(value, least), most)

    def _check_place(self, path: Path) -> None:
        """Checks that a new member can go at this path."""
        holder, key = trees.at(self.tree, path[:-1]), path[-1]
        is_position = isinstance(holder, list) and (key == END or key.isdecimal())
        if not (is_position or isinstance(holder, dict) or self._may_make(path)):
            raise Refused("conflict", "no_variable", spelled(path[:-1]))
        if not (self.by_hand or rules.may_grow(self.tree, path[:-1])):
            raise Refused("permission", "takes_no_members", spelled(path[:-1]))

    def _may_make(self, path: Path) -> bool:
        """A missing path may hang from an object, but never takes the place of another value."""
        found = (trees.at(self.tree, path[:n]) for n in reversed(range(len(path))))
        return self.creates and isinstance(next(each for each in found if each is not None), dict)

    def _is_described(self, held: JsonValue) -> bool:
        return rules.is_described(self.tree) and rules.is_pair(held)

    def _is_a_list(self, path: Path) -> bool:
        """Models insert at a list's own path, and mean its end."""
        is_member = isinstance(trees.at(self.tree, path[:-1]), dict)
        held = trees.at(self.tree, self._inner(path))
        return is_member and isinstance(held, list) and not self._is_described(held)

    def _inner(self, path: Path) -> Path:
        """Gives the path of a list or an object itself, where it is kept with a description."""
        held = trees.at(self.tree, path)
        is_wrapped = self._is_described(held) and isinstance(trees.at(held, ("0",)), list | dict)
        return (*path, "0") if is_wrapped else path

    def _keep(self, op: str, path: Path, value: JsonValue, **more: Any) -> None:
        growth = len(trees.as_text([value, *path, *more.get("target", ())])) * (op != "remove")
        is_too_deep = len(path) + trees.depth_of(value) > trees.MAX_DEPTH
        if growth > self._room or is_too_deep or len(self.updates) >= MAX_COMMANDS:
            raise Refused("schema", "values_too_large")
        before = None if op in ("insert", "move") else trees.at(self.seen, path)
        if isinstance(before, list | dict | str) and len(trees.as_text(before)) > _LONGEST_BEFORE:
            before = None
        update = Update(
            owner=self.owner,
            op=op,
            path=path,
            value=value,
            before=before,
            reason=self._reason,
            **more,
        )
        self._room -= growth
        self.tree, self.seen = values.after(self.tree, [update]), values.after(self.seen, [update])
        self.updates.append(update)


def spelled(path: Path) -> str:
    return "/" + "/".join(path) if path else ""


def _number(value: JsonValue, path: Path) -> int | float:
    if (amount := calculated(value)) is None:
        raise Refused("schema", "needs_a_number", spelled(path))
    return amount


def _later(held: JsonValue, milliseconds: float, path: Path) -> str:
    """Moves a date on, and keeps the way in which it was written."""
    try:
        text = trees.as_text(held)
        moment = datetime.fromisoformat(text) + timedelta(milliseconds=milliseconds)
    except (ValueError, OverflowError):
        raise Refused("conflict", "holds_no_number", spelled(path)) from None
    if len(text) <= len("2000-01-01") and moment.time() == datetime.min.time():
        return moment.date().isoformat()
    has_seconds = moment.second or text[16:17] == ":"
    precision = "milliseconds" if "." in text else "seconds" if has_seconds else "minutes"
    written = moment.isoformat(" " if " " in text else "T", precision)
    return written.replace("+00:00", "Z") if text.endswith("Z") else written


def with_names(found: Iterable[Command], macros: Macros) -> Iterable[Command]:
    """Names are filled in once a command is read, so that no name can add to it."""

    def named(text: str) -> str:
        return _NAME.sub(lambda macro: macros.values[(macro[1] or macro[2]).lower()], text)

    for each in found:
        value: JsonValue = named(each.value) if isinstance(each.value, str) else each.value
        path, target = (tuple(map(named, steps)) for steps in (each.path, each.target))
        yield dataclasses.replace(each, path=path, value=value, target=target)
