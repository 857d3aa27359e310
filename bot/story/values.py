"""The tree of values that a card keeps through MVU, as each witness has it."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from pydantic import JsonValue

from bot.story.audience import Audience, is_open
from bot.story.records import Update
from bot.text import trees
from bot.text.trees import Tree

COMPLETE = "*"  # In place of a world's id. An imported chat's values need no initial ones.


@dataclass
class Values:
    """Its trees are never changed in place, so they share what they have in common."""

    shown: Tree = field(default_factory=dict)  # What the whole channel may know.
    aside: dict[str, Tree] = field(default_factory=dict)  # For each who knows of a secret change.
    begun: tuple[str, ...] = ()  # The worlds whose initial values it has taken.

    def known_to(self, subject: str) -> Tree:
        return self.aside.get(subject, self.shown)

    def apply(self, update: Update, audience: Audience) -> None:
        if update.op == "begin":
            self.begun = (*(n for n in self.begun if n not in update.target[2:]), *update.path)
        if is_open(audience) or update.op == "begin":
            self.shown, knowers = after(self.shown, [update]), list(self.aside)
            self.aside = {key: after(self.aside[key], [update]) for key in knowers}
        else:
            self.aside |= {key: after(self.known_to(key), [update]) for key in audience or ()}
        self.aside = {key: tree for key, tree in self.aside.items() if tree != self.shown}


def after(tree: Tree, updates: Iterable[Update]) -> Tree:
    """An update that no longer fits, as on another branch, changes nothing."""
    for update in updates:
        changed = _after(tree, update)
        tree = changed if isinstance(changed, dict) else tree
    return tree


def _after(tree: Tree, update: Update) -> JsonValue:
    path, value = update.path, update.value
    match update.op:
        case "begin" if update.target:
            return _taken_over(tree, value, *update.target[:2])
        case "begin":
            return _filled(tree, value)
        case "set":
            return trees.with_value(tree, path, value)
        case "add":
            held, more = trees.number(trees.at(tree, path)), trees.number(value)
            total = None if held is None or more is None else trees.tidy_number(held + more)
            return tree if total is None else trees.with_value(tree, path, total)
        case "insert":
            return _inserted(tree, path, value)
        case "remove":
            return trees.without(tree, _where_it_is_now(tree, update))
        case "move" if trees.has(tree, path):
            return _inserted(trees.without(tree, path), update.target, trees.at(tree, path))
    return tree


def _filled(tree: JsonValue, initial: JsonValue) -> JsonValue:
    """Adds what the tree lacks, after what it has."""
    if not (isinstance(tree, dict) and isinstance(initial, dict)):
        return tree
    return tree | {k: _filled(tree[k], item) if k in tree else item for k, item in initial.items()}


def _taken_over(tree: JsonValue, own: JsonValue, former: str, name: str) -> JsonValue:
    """Renames a player in keys, and in texts that are still the first. `own` shows where."""
    if not (isinstance(tree, dict) and isinstance(own, dict)):
        is_renamed = former in (text := trees.as_text(tree)) and type(tree) is type(own)
        return own if is_renamed and text.replace(former, name) == trees.as_text(own) else tree
    names = {key.replace(name, former): key for key in own if name in key and key not in tree}
    renamed = {
        names.get(key, key): _taken_over(item, own.get(names.get(key, key)), former, name)
        for key, item in tree.items()
    }
    return renamed | {key: item for key, item in own.items() if name in key and key not in renamed}


def _inserted(tree: JsonValue, path: trees.Path, value: JsonValue) -> JsonValue:
    if not isinstance(items := trees.at(tree, path[:-1]), list):
        return trees.with_value(tree, path, value)
    index = len(items) if (found := trees.position(items, path[-1])) is None else found
    return trees.with_value(tree, path[:-1], [*items[:index], value, *items[index:]])


def _where_it_is_now(tree: Tree, removal: Update) -> trees.Path:
    """An item may have moved along its list while its removal waited for review."""
    items = trees.at(tree, removal.path[:-1])
    if not isinstance(items, list) or removal.before in (None, trees.at(tree, removal.path)):
        return removal.path
    return (*removal.path[:-1], str(items.index(removal.before))) if removal.before in items else ()
