"""SillyTavern's macros. What a macro inserts is never expanded again, so players' text stays text.

A macro that is not known is left as it was written.
"""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property, partial

from bot.library import dice, variable_macros
from bot.library.chance import draw
from bot.library.macro_syntax import Macro, Part, parse, shorthand
from bot.library.template_syntax import has_template, plain_part
from bot.library.variables import Variables

MAX_GROWTH = 200_000  # Characters that macros may add to one prompt.
MAX_STEPS = 20_000  # Macros and dice in one prompt, so that no card holds up other channels.
_CHARACTERS_A_STEP = 8  # Of JSON, which take about as long to read or write as a macro takes.
_WIDEST_INDENT = 200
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
_MOMENT = {"YYYY": "%Y", "YY": "%y", "MMMM": "%B", "MMM": "%b", "MM": "%m", "M": "%m", "DD": "%d"}
_MOMENT |= {"D": "%d", "dddd": "%A", "ddd": "%a", "HH": "%H", "H": "%H", "hh": "%I", "h": "%I"}
_MOMENT |= {"mm": "%M", "m": "%M", "ss": "%S", "s": "%S", "A": "%p"}
_MOMENT_PART = re.compile(r"\[([^\[\]]*)\]|" + "|".join(_MOMENT))
_LONGEST_FORMAT = 200
# Their values come with each prompt, or they are part of the syntax.
_OTHERS = (
    "char bot user group notchar persona lastmessage original description personality scenario "
    "mesexamples else /if lastusermessage lastcharmessage lastmessageid mesexamplesraw charprompt "
    "charinstruction charifnotgroup groupnotmuted model maxprompt summary lastgenerationtype"
)
# SillyTavern has these and we do not, so as a condition none of them is mere text.
_LACKING = (
    "system systemprompt wibefore wiafter lorebefore loreafter anchorbefore anchorafter input "
    "chardepthprompt charcreatornotes charversion authorsnote idleduration ismobile "
    "lastswipeid currentswipeid"
)
_EXPRESSION = re.compile(r"[<>]|[=!]=|&&|\|\||\{\{")
_COMPARISON = re.compile(r"([=!]=|[<>]=?)=?")
_LITERAL_CONDITION = re.compile(r"\{\{\s*+#?if\b[\s:!]*+([^{}]{1,200}+)\}\}", re.IGNORECASE)


def has_macros(text: str) -> bool:
    return bool(_ANY.search(text))


def unknown_macros(text: str) -> set[str]:
    names = {name.lower() for name in re.findall(r"\{\{\s*([A-Za-z_]\w{0,40})", text)}
    conditions = (found.partition("::")[0].strip() for found in _LITERAL_CONDITION.findall(text))
    unknown = {f"if {each}" for each in conditions if _is_unknown_condition(each)}
    return unknown | {name for name in names if not is_built_in(name)}


def _is_unknown_condition(text: str) -> bool:
    """Any other text stands for itself, and is true unless it is a word such as `false`."""
    if shorthand([text]):
        return False
    return (
        text[:1] in (".", "$") or text.lower() in _LACKING.split() or bool(_EXPRESSION.search(text))
    )


def is_built_in(name: str) -> bool:
    return name in BUILT_IN or name in _OTHERS.split()


@dataclass(frozen=True)
class Call:
    """Is one use of a macro. Its arguments are expanded only when they are asked for."""

    macros: "Macros"
    macro: Macro
    seed: str  # Stays the same for this text in this story.
    expand: Callable[[Sequence[Part]], str]
    before: Sequence[str] = ()  # The text that has been written ahead of it, in pieces.

    def column(self) -> int:
        ends = (piece[-_WIDEST_INDENT:] for piece in self.before[-_WIDEST_INDENT:])
        return min(len("".join(ends).rpartition("\n")[2]), _WIDEST_INDENT)

    def texts(self) -> list[str]:
        return [self.expand(argument) for argument in self.macro.arguments]


Function = Callable[[Call], str | None]  # With None, the macro is left as it was written.


@dataclass
class _Block:
    """Is an `if` that has not been closed yet, or else the whole text."""

    is_shown: bool = True
    trims: bool = False
    start: int = 0  # Among the pieces of the text.


@dataclass
class Macros:
    """Expands the macros of one prompt. Names are in lower case."""

    values: Mapping[str, str]  # Inserted as they are.
    fields: Mapping[str, str]  # The card's own texts, which have macros in turn.
    now: datetime
    story: str = ""  # Seeds `pick`.
    seed: str = ""  # Seeds `random` and `roll`.
    variables: Mapping[str, str] = field(default_factory=dict)
    changed: dict[str, str | None] = field(default_factory=dict)
    _draws: int = 0
    _room: int = MAX_GROWTH
    _steps: int = 0
    _expanded: dict[str, str] = field(default_factory=dict)
    functions: Mapping[str, Function] = field(default_factory=lambda: BUILT_IN)
    run_template: "Callable[[Macros, str, str], str] | None" = None
    _unknown: int = 0  # How many macros have been left as they were written.

    @cached_property
    def store(self) -> Variables:
        """Gives the variables as they now stand, to read and to change."""
        return Variables(self.variables, self.changed)

    def expand(self, text: str, original: str = "") -> str:
        if self._steps >= MAX_STEPS or not has_macros(text):
            return text
        expanded = self._run(parse(text), f"{self.story} {draw(text)}", original)
        return _TRIMMED.sub("", expanded) if _TRIM in expanded else expanded

    def render(self, text: str, original: str = "") -> str:
        """Expands one of the card's own texts, which unlike any other may be a template."""
        if not has_template(text):
            return self.expand(text, original)
        if self.run_template:
            return self.run_template(self, text, original)
        return self.expand(plain_part(text), original)

    def card_text(self, name: str) -> str:
        """Expanded once, so that its variables are set once. Within itself it is empty."""
        if name not in self._expanded:
            self._expanded[name] = ""
            self._expanded[name] = self.render(self.fields[name])
        return self._expanded[name]

    def _run(self, parts: Sequence[Part], seed: str, original: str) -> str:
        pieces: list[str] = []
        blocks = [_Block()]

        def run(inner: Sequence[Part]) -> str:
            return self._run(inner, seed, original)

        for part in parts:
            self._steps += isinstance(part, Macro)
            is_shown = blocks[-1].is_shown
            if isinstance(part, str):
                pieces += [part] if is_shown and part else []
            elif part.name in ("if", "#if") and len(part.arguments) == 1:
                holds = is_shown and _holds(Call(self, part, seed, run))
                blocks.append(_Block(holds, part.name == "if", len(pieces)))
            elif part.name in ("else", "/if") and len(blocks) > 1:
                if (ended := blocks.pop()).trims:
                    _trim(pieces, ended.start)
                if part.name == "else":
                    holds = blocks[-1].is_shown and not ended.is_shown
                    blocks.append(_Block(holds, ended.trims, len(pieces)))
            elif is_shown:
                call = Call(self, part, seed, run, pieces)
                text = original if part.name == "original" else self._evaluate(call)
                pieces.append(text[: max(self._room, 0)])
                self._room -= len(text)
        return "".join(pieces)

    def _evaluate(self, call: Call) -> str:
        macro, value = call.macro, None
        if self._steps <= MAX_STEPS:
            if function := self.functions.get(macro.name):
                value = function(call)
            elif not macro.arguments:
                value = self._named(macro.name)
        self._unknown += value is None
        return macro.source if value is None else value

    def _named(self, name: str) -> str | None:
        if name in _CLOCK:
            return _CLOCK[name](self.now)
        return self.card_text(name) if name in self.fields else self.values.get(name)

    def known(self, call: Call, parts: Sequence[Part]) -> str | None:
        """Expands a part of a macro. Gives None if any macro in it is not known."""
        unknown, text = self._unknown, call.expand(parts)
        is_known, self._unknown = self._unknown == unknown, unknown
        return text if is_known else None

    def count_work(self, characters: int) -> None:
        """Counts the reading of a large value as many macros."""
        self._steps += characters // _CHARACTERS_A_STEP

    def chance(self) -> float:
        self._draws += 1
        self._steps += 1
        return draw(f"{self.seed} {self._draws}")


def _trim(pieces: list[str], start: int) -> None:
    """Trims the text that begins at this piece, without copying all of it."""
    while len(pieces) > start and not pieces[-1].strip():
        pieces.pop()
    if len(pieces) > start:
        pieces[-1] = pieces[-1].rstrip()
        first = next(n for n in range(start, len(pieces)) if pieces[n].strip())
        pieces[start : first + 1] = [pieces[first].lstrip()]


def _holds(call: Call) -> bool:
    """A condition that cannot be worked out does not hold, with a `!` before it or without."""
    first, *rest = call.macro.arguments[0]
    opening = str(first).lstrip()
    text, macros = opening.lstrip("! "), call.macros
    value: str | None
    if variable := shorthand([text, *rest]):
        value = macros.known(call, [variable])
    elif rest:  # What a macro gives is text, and never names another.
        value = _worked_out(call, [text, *rest])
    elif (value := macros.known(call, [Macro(text.strip().lower(), [], "", 0)])) is None:
        value = None if _is_unknown_condition(text.strip()) else text
    return value is not None and variable_macros.is_true(value) != opening.startswith("!")


def _worked_out(call: Call, parts: list[Part]) -> str | None:
    """Expands a condition that has macros in it, and may compare two things."""
    signed = [
        n for n, part in enumerate(parts) if isinstance(part, str) and _EXPRESSION.search(part)
    ]
    if not signed:
        return call.macros.known(call, parts)
    pieces = _COMPARISON.split(str(parts[signed[0]]))
    if len(signed) > 1 or len(pieces) != 3 or _EXPRESSION.search(f"{pieces[0]} {pieces[2]}"):
        return None
    sides = [*parts[: signed[0]], pieces[0]], [pieces[2], *parts[signed[0] + 1 :]]
    left, right = (call.macros.known(call, side) for side in sides)
    if left is None or right is None:
        return None
    return str(variable_macros.compares(left.strip(' "'), pieces[1], right.strip(' "')))


def _fixed(text: str, _: Call) -> str:
    return text


def _clock(name: str, call: Call) -> str | None:
    return None if call.macro.arguments else _CLOCK[name](call.macros.now)


def _formatted_time(call: Call) -> str | None:
    """Takes a format of Moment.js. Its brackets hold text, and what is not known stays too."""

    def part(found: re.Match[str]) -> str:
        if found[1] is not None:
            return found[1]
        text = now.strftime(_MOMENT[found[0]])
        return text.removeprefix("0") if len(found[0]) == 1 else text

    now = call.macros.now
    return (
        _MOMENT_PART.sub(part, "::".join(texts)[:_LONGEST_FORMAT])
        if (texts := call.texts())
        else None
    )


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
    return call.expand(arguments[1]) if _holds(call) else ""


def _roll(call: Call) -> str | None:
    if not (texts := call.texts()):
        return None
    return "" if (total := dice.roll(texts[0], call.macros.chance)) is None else str(total)


def _reverse(call: Call) -> str | None:
    return "::".join(texts)[::-1] if (texts := call.texts()) else None


def _outlet(call: Call) -> str | None:
    return f"\ue000{texts[0].strip()}\ue001" if (texts := call.texts()) else None


BUILT_IN: Mapping[str, Function] = {
    **{name: partial(_fixed, text) for name, text in _FIXED.items()},
    **{name: partial(_clock, name) for name in _CLOCK},
    **variable_macros.FUNCTIONS,
    "datetimeformat": _formatted_time,
    "random": _random,
    "pick": _pick,
    "if": _if,
    "roll": _roll,
    "reverse": _reverse,
    "outlet": _outlet,
}
