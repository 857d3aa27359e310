"""SillyTavern's macros. What a macro inserts is never expanded again, so players' text stays text.

A macro that is not known is left as it was written.
"""

import math
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime

from bot.library import dice
from bot.library.chance import draw
from bot.library.macro_syntax import Macro, Part, parse

MAX_GROWTH = 200_000  # Characters that macros may add to one prompt.
MAX_STEPS = 20_000  # Macros and dice in one prompt, so that no card holds up other channels.
MAX_VARIABLES = 200
MAX_VALUE = 8000
OUTLET = re.compile("\ue000([^\ue000\ue001]*)\ue001")  # Filled in once the lore is chosen.
_ANY = re.compile(r"\{\{|<(?:bot|char|user)>", re.IGNORECASE)
_TRIM = "\ue002"
_TRIMMED = re.compile(rf"(?<!\n)\n*{_TRIM}[\n{_TRIM}]*")
_VARIABLE = re.compile(r"(set|get|add|inc|dec)(global)?var")
_FIXED = {"//": "", "comment": "", "hidden_key": "", "noop": "", "newline": "\n", "trim": _TRIM}
_CLOCK: dict[str, Callable[[datetime], str]] = {
    "time": lambda now: f"{now:%I:%M %p}".lstrip("0"),
    "date": lambda now: f"{now:%B} {now.day}, {now.year}",
    "weekday": lambda now: f"{now:%A}",
    "isotime": lambda now: f"{now:%H:%M}",
    "isodate": lambda now: f"{now:%Y-%m-%d}",
}
_OTHERS = (
    "char bot user group notchar persona lastmessage original description personality scenario "
    "mesexamples random pick roll reverse outlet if else /if"
)


def has_macros(text: str) -> bool:
    return bool(_ANY.search(text))


def unknown_macros(text: str) -> set[str]:
    known = {*_FIXED, *_CLOCK, *_OTHERS.split()}
    names = {name.lower() for name in re.findall(r"\{\{\s*([A-Za-z_]\w{0,40})", text)}
    return {name for name in names - known if not _VARIABLE.fullmatch(name)}


@dataclass
class Macros:
    """For one prompt. Names are in lower case."""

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

    def expand(self, text: str, original: str = "") -> str:
        if self._steps >= MAX_STEPS or not has_macros(text):
            return text
        return _TRIMMED.sub("", self._run(parse(text), f"{self.story} {draw(text)}", original))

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
                shown.append(shown[-1] and self._holds(run(part.arguments[0]).strip()))
            elif part.name in ("else", "/if") and len(shown) > 1:
                held = shown.pop()
                shown += [shown[-1] and not held] if part.name == "else" else []
            elif shown[-1]:
                text = original if part.name == "original" else self._evaluate(part, seed, run)
                pieces.append(text[: max(self._room, 0)])
                self._room -= len(text)
        return "".join(pieces)

    def _evaluate(self, macro: Macro, seed: str, run: Callable[[Sequence[Part]], str]) -> str:
        name, arguments = macro.name, macro.arguments
        if self._steps > MAX_STEPS:
            return macro.source
        if name in _FIXED:
            return _FIXED[name]
        if name in ("random", "pick") and arguments:
            chance = self._draw() if name == "random" else draw(f"{seed} {macro.offset}")
            return run(arguments[int(chance * len(arguments))]).strip()
        if name == "if" and arguments:
            return run(arguments[1]) if self._holds(run(arguments[0]).strip()) else ""
        texts = [run(argument) for argument in arguments]
        if not texts:
            return macro.source if (value := self._named(name)) is None else value
        if found := _VARIABLE.fullmatch(name):
            key = ("global " if found[2] else "") + texts[0].strip()[:80]
            return self._variable(found[1], key, "::".join(texts[1:]))
        if name == "roll":
            return "" if (total := dice.roll(texts[0], self._draw)) is None else str(total)
        if name == "reverse":
            return "::".join(texts)[::-1]
        return f"\ue000{texts[0].strip()}\ue001" if name == "outlet" else macro.source

    def _named(self, name: str) -> str | None:
        if name in _CLOCK:
            return _CLOCK[name](self.now)
        return self.card_text(name) if name in self.fields else self.values.get(name)

    def _holds(self, condition: str) -> bool:
        name = condition.lstrip("!").strip()
        if name.startswith((".", "$")):
            value = self._get(("global " if name[0] == "$" else "") + name[1:])
        else:
            value = name if (named := self._named(name.lower())) is None else named
        return (value.strip()[:6].lower() in ("", "false", "0", "off")) == condition.startswith("!")

    def _variable(self, verb: str, key: str, value: str) -> str:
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

    def _draw(self) -> float:
        self._draws += 1
        self._steps += 1
        return draw(f"{self.seed} {self._draws}")


def _added(old: str, more: str) -> str:
    """Numbers are summed, and other text is appended."""
    try:
        total = float(old or 0) + float(more)
    except ValueError:
        return old + more
    return f"{total:.15g}" if math.isfinite(total) else old + more
