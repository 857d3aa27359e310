"""Reading `{{name::argument::argument}}` and its older spellings."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice

from bot.caching import cached, flat_size

_MAX_DEPTH = 16
_MAX_MACROS = 5000  # In one text.
_MAX_SEPARATORS = 10_000  # Between the arguments of all its macros.
_TOKEN = re.compile(r"\{\{(?!\{)|\}\}|<(?:bot|char|user)>", re.IGNORECASE)
_HEAD = re.compile(r"\s*(//|[/#]if\b|:else\b|\w+)\s*(::|:)?", re.IGNORECASE)
_SHORTHAND = re.compile(
    r"\s*+([.$][^\W\d](?:[\w-]{0,78}\w)?)\s*+(\+\+|--|\?\?=?|\|\|=?|[-+=!<>]=|[=<>]|\Z)"
)
SHORTHAND = "."  # The name of a macro such as `{{.hp -= 2}}`. It takes `.hp`, `-=` and `2`.
_COMMA = re.compile(r"(?<!\\),")


@dataclass(frozen=True)
class Macro:
    name: str
    arguments: "list[list[Part]]"
    source: str
    offset: int


Part = str | Macro


def _weight(_: list[Part], text: str) -> int:
    """Each macro keeps its own source, and so holds a copy of those within it."""
    macros = min(text.count("{{") + text.count("<"), _MAX_MACROS)
    arguments = text.count("::") + text.count(",") if macros else 0
    return flat_size(text) * (2 + min(macros, _MAX_DEPTH)) + 600 * macros + 150 * arguments


@cached(16, _weight)  # The same card is expanded on every turn.
def parse(text: str) -> list[Part]:
    """Braces that do not pair up are text, as is all that follows the last macro allowed."""
    levels: list[list[Part]] = [[]]
    starts: list[int] = []
    end, separators = 0, _MAX_SEPARATORS
    for token in islice(_TOKEN.finditer(text), 2 * _MAX_MACROS):
        levels[-1].append(text[end : token.start()])
        word, end = token[0], token.end()
        if word == "{{" and len(starts) < _MAX_DEPTH:
            levels.append([])
            starts.append(token.start())
        elif word == "}}" and starts:
            inner, start = levels.pop(), starts.pop()
            macro = _macro(inner, text[start:end], start, separators)
            levels[-1] += [macro] if macro else ["{{", *inner, "}}"]
            separators -= len(macro.arguments[1:]) if macro else 0
        elif word[0] == "<":
            name = "user" if word.lower() == "<user>" else "char"
            levels[-1].append(Macro(name, [], word, token.start()))
        else:
            levels[-1].append(word)
    levels[-1].append(text[end:])
    return [*levels[0], *(part for level in levels[1:] for part in ("{{", *level))]


def _macro(inner: list[Part], source: str, offset: int, separators: int) -> Macro | None:
    """Gives None for what has no name, or has more than this many separators."""
    if not (head := _HEAD.match(first := str(inner[0]))):
        return shorthand(inner, source, offset)
    name, rest = head[1].lower().removeprefix(":"), [first[head.end() :], *inner[1:]]
    by_comma = name in ("random", "pick") and "::" not in source
    arguments: list[list[Part]] = [[]]
    for part in rest:
        if isinstance(part, Macro):
            arguments[-1].append(part)
            continue
        if len(arguments) - 1 + part.count("," if by_comma else "::") > separators:
            return None
        pieces = (
            [p.replace(r"\,", ",") for p in _COMMA.split(part)] if by_comma else part.split("::")
        )
        arguments[-1].append(pieces[0])
        arguments += [[piece] for piece in pieces[1:]]
    return Macro(name, arguments if rest != [""] else [], source, offset)


def shorthand(inner: Sequence[Part], source: str = "", offset: int = 0) -> Macro | None:
    """Reads what is between the braces, or is the condition of an `if`."""
    first, *rest = inner
    if not (isinstance(first, str) and (head := _SHORTHAND.match(first))) or (rest and not head[2]):
        return None
    return Macro(SHORTHAND, [[head[1]], [head[2]], [first[head.end() :], *rest]], source, offset)
