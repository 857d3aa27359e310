"""SillyTavern's macros. What a macro inserts is never expanded again, so players' text stays text.

A macro that is not known is left as it was written.
"""

import math
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from functools import partial

from bot.library import dice
from bot.library.chance import draw
from bot.library.macro_syntax import Macro, Part, parse

MAX_GROWTH = 200_000  # Characters that macros may add to one prompt.
MAX_STEPS = 20_000  # Macros and dice in one prompt, so that no card holds up other channels.
MAX_VARIABLES = 200
MAX_VALUE = 8000
_TELLING = 200  # Characters. A longer value is no number, and its start decides a condition.
OUTLET = re.compile("\ue000([^\ue000\ue001]*)\ue001")  # Filled in once the lore is chosen.
_ANY = re.compile(r"\{\{|<(?:bot|char|user)>", re.IGNORECASE)
_TRIM = "\ue002"
_TRIMMED = re.compile(rf"(?<!\n)\n*{_TRIM}[\n{_TRIM}]*")
_FIXED = {"//": "", "comment": "", "hidden_key": "", "noop": "", "newline": "\n", "trim": _TRIM}
_CLOCK: dict[str, Callable[[datetime], str]] = {
    "time": lambda now: f"{now:%I:%M %p}".lstrip("0"),
    "date": lambda now: f"{now:%B} {now.day}, {now.year}",
    "weekday": lambda now: f"{now:%A}",
    "isotime": lambda now: f"{now:%H:%M}",
    "isodate": lambda now: f"{now:%Y-%m-%d}",
}
# Their values come with each prompt, or they are part of the syntax.
_OTHERS = (
    "char bot user group notchar persona lastmessage original description personality scenario "
    "mesexamples else /if"
)


def has_macros(text: str) -> bool:
    return bool(_ANY.search(text))


def unknown_macros(text: str) -> set[str]:
    names = {name.lower() for name in re.findall(r"\{\{\s*([A-Za-z_]\w{0,40})", text)}
    return {name for name in names if not is_built_in(name)}


def is_built_in(name: str) -> bool:
    return name in BUILT_IN or name in _OTHERS.split()


@dataclass(frozen=True)
class Call:
    """Is one use of a macro. Its arguments are expanded only when they are asked for."""

    macros: "Macros"
    macro: Macro
    seed: str  # Stays the same for this text in this story.
    expand: Callable[[Sequence[Part]], str]

    def texts(self) -> list[str]:
        return [self.expand(argument) for argument in self.macro.arguments]


Function = Callable[[Call], str | None]  # With None, the macro is left as it was written.


@dataclass
class Macros:
    """Expands the macros of one prompt. Names are in lower case."""

    values: Mapping[str, str]  # Inserted as they are.
    fields: Mapping[str, str]  # The card's own texts, which have macros in turn.
    now: datetime
    story: str = ""  # Seeds `pick`.
    seed: str = ""  # Seeds `random` and `roll`.
    variables: Mapping[str, str] = field(default_factory=dict)
    changed: dict[str, str] = field(default_factory=dict)
    _draws: int = 0
    _room: int = MAX_GROWTH
    _steps: int = 0
    _expanded: dict[str, str] = field(default_factory=dict)
    functions: Mapping[str, Function] = field(default_factory=lambda: BUILT_IN)

    def expand(self, text: str, original: str = "") -> str:
        if self._steps >= MAX_STEPS or not has_macros(text):
            return text
        expanded = self._run(parse(text), f"{self.story} {draw(text)}", original)
        return _TRIMMED.sub("", expanded) if _TRIM in expanded else expanded

    def card_text(self, name: str) -> str:
        """Expanded once, so that its variables are set once. Within itself it is empty."""
        if name not in self._expanded:
            self._expanded[name] = ""
            self._expanded[name] = self.expand(self.fields[name])
        return self._expanded[name]

    def _run(self, parts: Sequence[Part], seed: str, original: str) -> str:
        pieces: list[str] = []
        shown = [True]  # For the text, and then for each `if` that is open.

        def run(inner: Sequence[Part]) -> str:
            return self._run(inner, seed, original)

        for part in parts:
            self._steps += isinstance(part, Macro)
            if isinstance(part, str):
                pieces.append(part if shown[-1] else "")
            elif part.name == "if" and len(part.arguments) == 1:
                shown.append(shown[-1] and self.holds(run(part.arguments[0]).strip()))
            elif part.name in ("else", "/if") and len(shown) > 1:
                held = shown.pop()
                shown += [shown[-1] and not held] if part.name == "else" else []
            elif shown[-1]:
                text = original if part.name == "original" else self._evaluate(part, seed, run)
                pieces.append(text[: max(self._room, 0)])
                self._room -= len(text)
        return "".join(pieces)

    def _evaluate(self, macro: Macro, seed: str, run: Callable[[Sequence[Part]], str]) -> str:
        if self._steps > MAX_STEPS:
            return macro.source
        if function := self.functions.get(macro.name):
            value = function(Call(self, macro, seed, run))
        else:
            value = None if macro.arguments else self._named(macro.name)
        return macro.source if value is None else value

    def _named(self, name: str) -> str | None:
        if name in _CLOCK:
            return _CLOCK[name](self.now)
        return self.card_text(name) if name in self.fields else self.values.get(name)

    def holds(self, condition: str) -> bool:
        name = condition.lstrip("!").strip()
        if name.startswith((".", "$")):
            value = self._get(("global " if name[0] == "$" else "") + name[1:])
        else:
            value = name if (named := self._named(name.lower())) is None else named
        start = value[:_TELLING].strip().lower()
        return (start in ("", "false", "0", "off")) == condition.startswith("!")

    def use_variable(self, verb: str, key: str, value: str) -> str:
        old = self._get(key)
        if verb == "get":
            return old
        if verb != "set":
            value = _added(old, {"inc": "1", "dec": "-1"}.get(verb, value))
        if value != old and self._has_room_for(key):
            self.changed[key] = value[:MAX_VALUE]
        return value if verb in ("inc", "dec") else ""

    def _has_room_for(self, key: str) -> bool:
        known = key in self.changed or key in self.variables
        return known or len(self.variables.keys() | self.changed.keys()) < MAX_VARIABLES

    def _get(self, key: str) -> str:
        return self.changed.get(key, self.variables.get(key, ""))

    def chance(self) -> float:
        self._draws += 1
        self._steps += 1
        return draw(f"{self.seed} {self._draws}")


def _added(old: str, more: str) -> str:
    """Numbers are summed, and other text is appended."""
    if len(old) > _TELLING:
        return old + more
    try:
        total = float(old or 0) + float(more)
    except ValueError:
        return old + more
    return f"{total:.15g}" if math.isfinite(total) else old + more


def _fixed(text: str, _: Call) -> str:
    return text


def _clock(name: str, call: Call) -> str | None:
    return None if call.macro.arguments else _CLOCK[name](call.macros.now)


def _random(call: Call) -> str | None:
    return _chosen(call, call.macros.chance()) if call.macro.arguments else None


def _pick(call: Call) -> str | None:
    return _chosen(call, draw(f"{call.seed} {call.macro.offset}")) if call.macro.arguments else None


def _chosen(call: Call, chance: float) -> str:
    arguments = call.macro.arguments
    return call.expand(arguments[int(chance * len(arguments))]).strip()


def _if(call: Call) -> str | None:
    if not (arguments := call.macro.arguments):
        return None
    return call.expand(arguments[1]) if call.macros.holds(call.expand(arguments[0]).strip()) else ""


def _roll(call: Call) -> str | None:
    if not (texts := call.texts()):
        return None
    return "" if (total := dice.roll(texts[0], call.macros.chance)) is None else str(total)


def _reverse(call: Call) -> str | None:
    return "::".join(texts)[::-1] if (texts := call.texts()) else None


def _outlet(call: Call) -> str | None:
    return f"\ue000{texts[0].strip()}\ue001" if (texts := call.texts()) else None


def _variable(verb: str, scope: str, call: Call) -> str | None:
    if not (texts := call.texts()):
        return None
    key = f"{scope} {texts[0].strip()[:80]}".removeprefix(" ")
    return call.macros.use_variable(verb, key, "::".join(texts[1:]))


BUILT_IN: Mapping[str, Function] = {
    **{name: partial(_fixed, text) for name, text in _FIXED.items()},
    **{name: partial(_clock, name) for name in _CLOCK},
    **{
        f"{verb}{scope}var": partial(_variable, verb, scope)
        for verb in ("set", "get", "add", "inc", "dec")
        for scope in ("", "global")
    },
    "random": _random,
    "pick": _pick,
    "if": _if,
    "roll": _roll,
    "reverse": _reverse,
    "outlet": _outlet,
}
