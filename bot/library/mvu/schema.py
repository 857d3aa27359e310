"""Reading what a card's schema script declares, without running it.

    const Schema = z.object({
      trust: z.coerce.number().transform(v => _.clamp(v, 0, 100)).prefault(35),
      bag: z.record(z.string(), z.object({count: z.number().prefault(1)})).prefault({}),
    });

That gives starting values, ranges, and the defaults of a new member. Other code is passed over.
"""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import islice
from pathlib import Path as File

from pydantic import JsonValue

from bot.library import script_sets
from bot.library.mvu import literals, ranges, rules
from bot.text import trees
from bot.text.trees import Path, Tree

_LONGEST_SCRIPT = 100_000  # Characters.
_MOST_SHAPES = 2000  # A named shape counts at each place where it is used.
_CHARACTERS_A_SHAPE = 20  # Of a default.
_REGISTERED = re.compile(r"registerMvuSchema\(\s{0,9}([\w$]{1,80})")
_TOKEN = re.compile(
    r"""//[^\n]*+|/\*.*?(?:\*/|\Z)|(?P<token>(?P<quote>["'`])(?:\\.|(?!(?P=quote)).)*+(?P=quote)?"""
    r"|-?[0-9][\w.]*+|[\w$]++|=>|\S)",
    re.DOTALL,
)
_CLOSERS = {"(": ")", "[": "]", "{": "}"}


@dataclass(frozen=True)
class Shape:
    members: dict[str, "Shape"] = field(default_factory=dict)
    each: "Shape | None" = None  # Of the members of a record or a list.
    default: JsonValue = None
    limits: tuple[float, float] | None = None
    size: int = 1  # Counts the shapes and the defaults within it too.
    depth: int = 0

    def filled(self, value: JsonValue) -> JsonValue:
        """Gives the value with a default wherever it lacks something."""
        if not isinstance(value := self.default if value is None else value, dict):
            return value
        if each := self.each:
            first = islice(value.items(), _MOST_SHAPES // self.size)
            return value | {key: each.filled(item) for key, item in first}
        filled = {key: shape.filled(value.get(key)) for key, shape in self.members.items()}
        return value | {key: item for key, item in filled.items() if item is not None}

    def walk(self, path: Path = ()) -> Iterator[tuple[Path, "Shape"]]:
        yield path, self
        for key, shape in ({ranges.ANY: self.each} if self.each else self.members).items():
            yield from shape.walk((*path, key))


def beginning(schema: Shape, tree: Tree) -> Tree:
    """Gives the card's initial values, completed by its schema and with that one's rules."""
    places = list(schema.walk())
    clamps: JsonValue = [[[[k] for k in path], *s.limits] for path, s in places if s.limits]
    templates: Tree = {
        rules.name_of(path): defaults
        for path, shape in places
        if shape.each and ranges.ANY not in path and (defaults := shape.each.filled({}))
    }
    filled = schema.filled(tree)
    assert isinstance(filled, dict)
    return filled | {rules.KEY: {ranges.CLAMPS: clamps, "templates": templates}}


def of_card(main_file: File) -> Shape | None:
    try:
        return in_card(json.loads(main_file.with_name(script_sets.CARD_SOURCE).read_bytes()))
    except (OSError, ValueError, RecursionError):  # The card plays without that file.
        return None


def in_card(card: JsonValue) -> Shape | None:
    """Gives None where the script is only an address, or nothing of it can be read."""
    scripts = (
        code
        for _, node in trees.nodes(card)
        if isinstance(node, dict) and node.get("enabled") is not False and "keys" not in node
        if isinstance(code := node.get("content"), str) and _REGISTERED.search(code)
    )
    return next(map(read, scripts), None)


def read(script: str) -> Shape | None:
    if len(script) > _LONGEST_SCRIPT or not (registered := _REGISTERED.search(script)):
        return None
    code, named = _nested(script), dict[str, Shape]()
    for place, word in enumerate(code[:-3]):
        if word in ("const", "let") and isinstance(name := code[place + 1], str):
            named[name] = _shape(code, named, place + 3)
    schema = named.get(registered[1], Shape())
    return schema if schema.members else None


@dataclass
class _Brackets:
    opener: str
    code: "Code"

    def parts(self) -> list["Code"]:
        """Gives what stands between its commas."""
        parts: list[Code] = [[]]
        for item in self.code:
            if item == ",":
                parts.append([])
            else:
                parts[-1].append(item)
        return [part for part in parts if part]


Code = list[str | _Brackets]


def _nested(script: str) -> Code:
    opened = [_Brackets("", [])]
    for token in filter(None, (found["token"] for found in _TOKEN.finditer(script))):
        if token == _CLOSERS.get(opened[-1].opener):
            opened.pop()
        elif token not in _CLOSERS:
            opened[-1].code.append(token)
        elif len(opened) > 2 * trees.MAX_DEPTH:
            return []
        else:
            opened[-1].code.append(brackets := _Brackets(token, []))
            opened.append(brackets)
    return opened[0].code


def _shape(code: Code, named: dict[str, Shape], start: int = 0) -> Shape:
    """Reads a name, and the calls that are chained to it."""
    first, place = code[start], start + 1
    shape = named.get(first, Shape()) if isinstance(first, str) else Shape()
    while code[place : place + 1] == ["."]:
        match code[place + 1 : place + 3]:
            case [str(method), _Brackets("(") as arguments]:
                shape, place = _called(shape, method, arguments.parts(), named), place + 3
            case _:
                place += 2
    return shape


def _called(shape: Shape, method: str, arguments: list[Code], named: dict[str, Shape]) -> Shape:
    match method, arguments:
        case "object" | "looseObject" | "strictObject" | "extend", [[_Brackets("{") as fields], *_]:
            added = {key: _shape(code, named) for key, code in _fields(fields)}
            size = shape.size + sum(each.size for each in added.values())
            depth = max([shape.depth, *(each.depth + 1 for each in added.values())])
            shape = replace(shape, members=shape.members | added, size=size, depth=depth)
        case "record" | "partialRecord" | "array", [*_, code]:
            shape = Shape(
                each=(each := _shape(code, named)), size=each.size + 1, depth=each.depth + 1
            )
        case "prefault" | "default" | "catch", [code]:
            default = _literal(code)
            size = shape.size + len(trees.as_text(default)) // _CHARACTERS_A_SHAPE
            shape = replace(shape, default=default, size=size)
        case "transform", [[_, "=>", "_", ".", "clamp", _Brackets() as given]]:
            match [trees.number(_literal(code)) for code in given.parts()[1:]]:
                case [int(least) | float(least), int(most) | float(most)] if least < most:
                    shape = replace(shape, limits=(least, most))
    return shape if shape.size <= _MOST_SHAPES and shape.depth < trees.MAX_DEPTH // 2 else Shape()


def _fields(brackets: _Brackets) -> Iterator[tuple[str, Code]]:
    """Leaves out a key that is computed, or that is a player's name."""
    for part in brackets.parts():
        match part:
            case [str(key), ":", _, *_] if "{{" not in key:
                yield key.strip("\"'`"), part[2:]
            case [str(name)]:
                yield name, part


def _literal(code: Code) -> JsonValue:
    """Gives None for a value that would have to be worked out."""
    match code:
        case [_Brackets("(", []), "=>", *body]:
            return _literal(body)
        case [_Brackets("(", inner)]:
            return _literal(inner)
        case [_Brackets("[") as items]:
            return [_literal(each) for each in items.parts()]
        case [_Brackets("{") as fields]:
            return {key: _literal(each) for key, each in _fields(fields)}
        case ["true" | "false" as flag]:
            return flag == "true"
        case [str(text)] if text[0] in "\"'`":
            try:
                return literals.whole(text)
            except literals.Unreadable:
                return None
        case [str(digits)]:
            return trees.number(digits)
    return None
