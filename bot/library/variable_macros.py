"""The macros that read and change variables, and their shorthands such as `{{.hp -= 2}}`."""

import json
import operator
import re
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from typing import TYPE_CHECKING

from pydantic import JsonValue

from bot.library.macro_syntax import SHORTHAND
from bot.library.variables import TREE, key_of, without_hidden
from bot.text import trees

if TYPE_CHECKING:
    from bot.library.macros import Call, Function, Macros

_TELLING = 200  # Characters. The start of a longer value decides a condition.
_ORDERS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
_PLAIN = re.compile(r"[^\s\-?:,\[\]{}#&*!|>'\"%@`~](?:[^\n:#]|:(?=\S)|(?<=\S)#)*+(?<!\s)")
_WORDS_OF_YAML = ("true", "false", "null")
_SCOPES = ("message", "chat", "character", "preset", "global")


def is_true(value: str) -> bool:
    return value[:_TELLING].strip().lower() not in ("", "false", "0", "off")


class _Variable:
    """Is one flat variable, as a macro names it."""

    def __init__(self, call: "Call", name: str, is_global: bool) -> None:
        self._macros, self._store = call.macros, call.macros.store
        self._name, self._is_global = name.strip(), is_global
        self._key = key_of(name, is_global)

    def get(self) -> str:
        return self._held() or ""

    def exists(self) -> bool:
        return self._held() is not None

    def set(self, value: str = "") -> str:
        self._store.put(self._key, value)
        return ""

    def delete(self) -> str:
        self._store.put(self._key, None)
        return ""

    def add(self, more: str = "") -> str:
        """Appends to a list, sums numbers, and joins other text."""
        old = self.get()
        if old.startswith("[") and isinstance(items := self._parsed(), list):
            self._store.write((self._name,), [*items, more], self._is_global)
            return ""
        first, second = trees.number(old or 0), trees.number(more)
        total = None if first is None or second is None else trees.tidy_number(first + second)
        return self.set(old + more if total is None else str(total))

    def subtract(self, less: str) -> str:
        if (amount := trees.number(less)) is None or trees.number(self.get() or 0) is None:
            return ""
        return self.add(str(-amount))

    def step(self, by: str) -> str:
        self.add(by)
        return self.get()

    def get_member(self, member: str = "") -> str:
        value = trees.at(self._parsed(), (member.strip(),))
        return "" if value is None else trees.as_text(value)

    def set_member(self, member: str, value: str) -> str:
        held, member = self._parsed(), member.strip()
        if not isinstance(held, dict | list):
            held = [] if member.isdecimal() else {}
        self._store.write((self._name,), trees.with_value(held, (member,), value), self._is_global)
        return ""

    def _parsed(self) -> JsonValue:
        self._macros.count_work(len(text := self.get()))
        return trees.from_text(text)

    def _held(self) -> str | None:
        text = self._store.get(self._key)
        if text is None and self._name.startswith(TREE) and not self._is_global:
            value = _read(self._macros, trees.dotted(self._name), False)
            return None if value is None else trees.as_text(value)
        return text


def _read(macros: "Macros", path: trees.Path, is_global: bool) -> JsonValue:
    store = macros.store
    flat = [store.get(key_of(path[0], is_global)) or ""] if path else store.flat().values()
    macros.count_work(sum(map(len, flat)))
    value = without_hidden(store.read(path, is_global))
    macros.count_work(len(trees.as_text(value)))
    return value


def _said(truth: bool) -> str:
    return "true" if truth else "false"


# Each is given the variable, and the arguments that follow its name.
_VERBS: Mapping[str, Callable[[_Variable, list[str]], str]] = {
    "set{}var": lambda variable, rest: variable.set("::".join(rest)),
    "get{}var": lambda variable, _: variable.get(),
    "add{}var": lambda variable, rest: variable.add("::".join(rest)),
    "inc{}var": lambda variable, _: variable.step("1"),
    "dec{}var": lambda variable, _: variable.step("-1"),
    **dict.fromkeys(("has{}var", "{}varexists"), lambda variable, _: _said(variable.exists())),
    **dict.fromkeys(("delete{}var", "flush{}var"), lambda variable, _: variable.delete()),
    **dict.fromkeys(
        ("get{}varkey", "get{}varindex"), lambda variable, rest: variable.get_member(*rest[:1])
    ),
    **dict.fromkeys(
        ("set{}varkey", "set{}varindex"),
        lambda variable, rest: variable.set_member(rest[0], "::".join(rest[1:])) if rest else "",
    ),
}


def _by_verb(verb: str, is_global: bool, call: "Call") -> str | None:
    if not (texts := call.texts()):
        return None
    return _VERBS[verb](_Variable(call, texts[0], is_global), texts[1:])


def _shorthand(call: "Call") -> str | None:
    """Its value is expanded only if it is needed, as after `??`."""
    if not call.macro.arguments:
        return None
    name, sign = (str(argument[0]) for argument in call.macro.arguments[:2])
    variable = _Variable(call, name[1:], name[0] == "$")

    def value() -> str:
        return call.expand(call.macro.arguments[2]).strip()

    if sign in ("??", "??=", "||", "||="):
        if variable.exists() if sign[0] == "?" else is_true(variable.get()):
            return variable.get()
        fallback = value()
        return (variable.set(fallback) if sign.endswith("=") else "") + fallback
    if sign in ("++", "--"):
        return variable.step(f"{sign[0]}1")
    if change := {"=": variable.set, "+=": variable.add, "-=": variable.subtract}.get(sign):
        return change(value())
    return _said(compares(variable.get(), sign, value())) if sign else variable.get()


def compares(left: str, sign: str, right: str) -> bool:
    """Only numbers are in any order. An unset variable counts as 0 there."""
    first, second = trees.number(left or 0), trees.number(right)
    if sign in _ORDERS:
        return first is not None and second is not None and _ORDERS[sign](first, second)
    are_equal = left == right or bool(left and first is not None and first == second)
    return are_equal == (sign == "==")


def _by_path(as_yaml: bool, is_global: bool, call: "Call") -> str | None:
    if not (texts := call.texts()):
        return None
    value = _read(call.macros, trees.dotted(texts[0]), is_global)
    if not as_yaml or isinstance(value, str):
        return trees.as_text(value)
    return f"\n{' ' * call.column()}".join(_yaml(value))


def _yaml(value: JsonValue) -> Iterator[str]:
    """Gives lines. PyYAML's writer would take longer than all the rest of a turn."""
    if not (value and isinstance(value, dict | list)):
        yield _scalar(value)
    elif isinstance(value, list):
        for item in value:
            yield from (f"{'  ' if n else '- '}{line}" for n, line in enumerate(_yaml(item)))
    else:
        for key, item in value.items():
            if item and isinstance(item, dict | list):
                yield f"{_scalar(key)}:"
                yield from (f"  {line}" for line in _yaml(item))
            else:
                yield f"{_scalar(key)}: {_scalar(item)}"


def _scalar(value: JsonValue) -> str:
    text = value if isinstance(value, str) else ""
    is_ambiguous = trees.number(text) is not None or text.lower() in _WORDS_OF_YAML
    is_plain = _PLAIN.fullmatch(text) and not is_ambiguous
    return text if is_plain else json.dumps(value, ensure_ascii=False)


FUNCTIONS: Mapping[str, "Function"] = {
    SHORTHAND: _shorthand,
    **{
        verb.format(scope): partial(_by_verb, verb, bool(scope))
        for verb in _VERBS
        for scope in ("", "global")
    },
    **{
        f"{verb}_{scope}_variable": partial(_by_path, verb == "format", scope == "global")
        for verb in ("get", "format")
        for scope in _SCOPES
    },
}
