"""Reading values as models and cards write them: JSON, JavaScript, arithmetic or bare text."""

import ast
import operator
import re
from collections.abc import Callable, Iterator

from pydantic import JsonValue

from bot.text import trees
from bot.text.clean import clean

_MOST_STEPS = 15_000  # Values in one text. Long strings and arithmetic count as several.
_GAP = re.compile(r"(?:[\s,，]++|//[^\n]*+|/\*(?:[^*]|\*(?!/))*+(?:\*/)?)*+")
_COLON = re.compile(r"\s*+[:：]\s*+")
_BARE_KEY = re.compile(r"[^\s:：,{}\[\]][^\n:：,{}\[\]]{0,200}+")
_BARE_PIECE = re.compile(r"[^,()\[\]{}\n]*+")
# Models leave quotes unescaped, so a quote ends its string only where a string could end.
_COULD_END = r"[ \t]*+(?:[,:}\])\n]|[，：][ \t]*+[\"'\d]|//|/\*|\Z)"
_CLOSERS = {'"': '"', "'": "'", "`": "`", "“": "”"}
_STRINGS = {
    opener: re.compile(rf"(?:[^{closer}\\]|\\.|{closer}(?!{_COULD_END}))*+", re.DOTALL)
    for opener, closer in _CLOSERS.items()
}
_ESCAPE = re.compile(r"\\(u[0-9a-fA-F]{4}|.)", re.DOTALL)
_ESCAPED = {"n": "\n", "t": "\t", "r": ""}
_WORDS: dict[str, JsonValue] = {"true": True, "false": False, "null": None, "undefined": None}
_ARITHMETIC = re.compile(r"[-+*/%(). 0-9]{1,100}")
_DATE = re.compile(r"[0-9]{4}([-/])[0-9]{1,2}\1[0-9]{1,2}")
_OPERATORS: dict[type, Callable[..., float]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Mod: operator.mod,
    ast.USub: operator.neg,
    ast.UAdd: operator.pos,
}


class Unreadable(ValueError):
    """A value breaks off, or is too large."""


class Reader:
    """Reads values out of one text, from `place` on, within one limit for all of them."""

    def __init__(self, text: str) -> None:
        self._text, self._steps, self.place = text, 0, 0

    def value(self, depth: int = 0) -> JsonValue:
        self._step()
        if depth > trees.MAX_DEPTH:
            raise Unreadable
        if self._takes("["):
            return self.items("]", depth)
        if self._takes("{"):
            return dict(self._pair(depth) for _ in self._until("}"))
        return self._string() if self._next() in _STRINGS else self._bare()

    def items(self, closer: str, depth: int = 0) -> list[JsonValue]:
        """Reads the rest of a list, or of a call's arguments."""
        return [self.value(depth + 1) for _ in self._until(closer)]

    def _until(self, closer: str) -> Iterator[None]:
        while True:
            self._match(_GAP)
            if self._takes(closer):
                return
            yield

    def _pair(self, depth: int) -> tuple[str, JsonValue]:
        key = self._string() if self._next() in _STRINGS else self._match(_BARE_KEY).strip()
        if not self._match(_COLON):
            raise Unreadable
        return key, self.value(depth + 1)

    def _string(self) -> str:
        opener = self._next()
        self.place += 1
        written = self._match(_STRINGS[opener])
        self._step(written.count("\\"))
        if not self._takes(_CLOSERS[opener]):
            raise Unreadable
        return clean(_ESCAPE.sub(_unescaped, written))

    def _bare(self) -> JsonValue:
        start, brackets = self.place, 0
        while True:
            self._step()
            self._match(_BARE_PIECE)
            if not (self._takes("(") or (brackets and self._takes(")"))):
                break
            brackets += 1 if self._text[self.place - 1] == "(" else -1
        if not (text := self._text[start : self.place].partition(" //")[0].strip()):
            raise Unreadable
        if text.lower() in _WORDS:
            return _WORDS[text.lower()]
        self._step(min(len(text), 100) if trees.number(text) is None else 0)
        return text if (amount := calculated(text)) is None else amount

    def _next(self) -> str:
        return self._text[self.place : self.place + 1]

    def _takes(self, character: str) -> bool:
        is_next = self._next() == character
        self.place += is_next
        return is_next

    def _match(self, pattern: re.Pattern[str]) -> str:
        if not (found := pattern.match(self._text, self.place)):
            return ""
        self.place = found.end()
        self._steps += len(found[0]) // 10
        return found[0]

    def _step(self, count: int = 1) -> None:
        self._steps += count
        if self._steps > _MOST_STEPS:
            raise Unreadable


def whole(text: str) -> JsonValue:
    """Reads a text that is one value, perhaps with comments around it. Raises Unreadable."""
    if len(items := Reader(f"{text}\n]").items("]")) != 1:
        raise Unreadable
    return items[0]


def calculated(value: JsonValue) -> int | float | None:
    """Gives the number that a value is, or that arithmetic such as `(10 + 5) * 2` comes to."""
    if (amount := trees.number(value)) is not None or not isinstance(value, str):
        return amount
    if not _ARITHMETIC.fullmatch(text := value.strip()) or _DATE.fullmatch(text):
        return None
    try:
        return trees.tidy_number(_worked_out(ast.parse(text, mode="eval").body))
    except (SyntaxError, ArithmeticError, Unreadable):
        return None


def _worked_out(node: ast.expr) -> float:
    match node:
        case ast.Constant(int(amount) | float(amount)):
            return float(amount)
        case ast.UnaryOp(sign, operand):
            return _OPERATORS[type(sign)](_worked_out(operand))
        case ast.BinOp(left, sign, right) if type(sign) in _OPERATORS:
            return _OPERATORS[type(sign)](_worked_out(left), _worked_out(right))
    raise Unreadable


def _unescaped(escape: re.Match[str]) -> str:
    code = escape[1]
    return chr(int(code[1:], 16)) if len(code) > 1 else _ESCAPED.get(code, code)
