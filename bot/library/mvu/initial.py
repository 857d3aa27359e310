"""Reading the values that a card begins with, from its `[initvar]` entries or a greeting."""

import re
from collections.abc import Callable, Iterable, Iterator

from pydantic import JsonValue

from bot.library.mvu import literals, rules
from bot.library.variables import MAX_TREE
from bot.text import trees, yaml_tree
from bot.text.clean import clean, one_line
from bot.text.files import UnreadableFile
from bot.text.trees import Tree

_WRAPPER = re.compile(r"</?initvar>|^[ \t]*+```[\w]{0,8}[ \t]*+$", re.IGNORECASE | re.MULTILINE)
_JSON = re.compile(r"(?:\s++|//[^\n]*+)*+(?:\{|/\*)")
_USER = re.compile(r"\{\{\s{0,9}user\s{0,9}\}\}|<user>", re.IGNORECASE)
_PLAYER = "\ue010"  # Stands for the player until the text is parsed, as a name may be any text.
_FLAGS = {"true": True, "false": False}


class BadValues(ValueError):
    """Its argument is the line at which they go wrong, or 0 if they are too large."""


def names_the_player(text: str) -> bool:
    return bool(_USER.search(text))


def read(texts: Iterable[str], expand: Callable[[str], str]) -> Tree:
    """Merges the texts in order, and leaves the player's name open. Raises BadValues."""
    tree: JsonValue = {}
    room = MAX_TREE
    for text in texts:
        written = clean(text[: room + 1]).removeprefix("\ufeff")
        source = _WRAPPER.sub("", expand(_USER.sub(_PLAYER, written)))
        if (room := room - max(len(text), len(source))) < 0:
            raise BadValues(0)
        tree = trees.merged(tree, _parsed(source))
    assert isinstance(tree, dict)
    if len(trees.as_text(tree)) > MAX_TREE or trees.depth_of(tree) > trees.MAX_DEPTH:
        raise BadValues(0)
    return rules.gathered(tree)


def as_key(name: str) -> str:
    return one_line(name).replace("/", "／")  # A patch's path has no way to spell a slash.


def for_player(tree: Tree, name: str) -> Tree:
    """Fills in the name of the player whom the card calls `{{user}}`."""

    def named(value: JsonValue) -> JsonValue:
        if isinstance(value, dict):
            return {key.replace(_PLAYER, name): named(item) for key, item in value.items()}
        if isinstance(value, list):
            return list(map(named, value))
        return value.replace(_PLAYER, name) if isinstance(value, str) else value

    return {key.replace(_PLAYER, name): named(item) for key, item in tree.items()}


def players_own(tree: Tree, with_texts: bool = False) -> Tree:
    """Gives only what is kept under the player's name, or `with_texts` also what has it."""
    own: Tree = {}
    for key, item in tree.items():
        if _PLAYER in key:
            own[key] = item
        elif isinstance(item, dict):
            own |= {key: inner} if (inner := players_own(item, with_texts)) else {}
        elif with_texts and _PLAYER in trees.as_text(item):
            own[key] = item
    return own


def names_in_texts(first: JsonValue, now: JsonValue) -> Iterator[str]:
    """Gives what now stands for the player in the initial texts, where those are unchanged."""
    if isinstance(first, dict) and isinstance(now, dict):
        for key, item in first.items():
            yield from names_in_texts(item, now.get(key))
    elif count := (written := trees.as_text(first)).count(_PLAYER):
        text, start = trees.as_text(now), written.index(_PLAYER)
        yield text[start : start + 1 + (len(text) - len(written)) // count]


def _parsed(source: str) -> Tree:
    if isinstance(strict := trees.from_text(source.strip()), dict):
        return strict
    try:
        if _JSON.match(source) and isinstance(tree := literals.whole(source), dict):
            return tree
    except literals.Unreadable:
        pass  # YAML reads some of that too, and otherwise names the line.
    try:
        fields = yaml_tree.parse_mapping(source)
    except UnreadableFile as error:
        raise BadValues(error.line or 1) from error
    if sum(node.size for node in fields.values()) > MAX_TREE // 4:
        raise BadValues(0)
    return {key: _typed(node) for key, node in fields.items()}


def _typed(node: yaml_tree.Node) -> JsonValue:
    """As in YAML 1.2, which cards are written for, `no` is a word."""
    match node.value:
        case list(items):
            return list(map(_typed, items))
        case dict(fields):
            return {key: _typed(item) for key, item in fields.items()}
        case str(text) if not node.quoted:
            amount = trees.number(text)
            return _FLAGS.get(text.lower(), text) if amount is None else amount
    return node.value
