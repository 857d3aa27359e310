"""Reading a dice formula, in one pass. docs/dice.md describes the notation."""

import re
import string
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from bot.i18n import UserError
from bot.text.clean import one_line

MAX_LENGTH = 200
MAX_DEPTH = 10
MAX_SIDES = 1_000_000
MAX_REPEATS = 10

# One character for one, so that a place in the narrowed text is the same in what was typed.
_NARROW = str.maketrans(
    "".join(map(chr, range(0xFF01, 0xFF5F))) + string.ascii_uppercase + "\u3000×÷−【】",
    "".join(map(chr, range(0x21, 0x7F))).lower() + string.ascii_lowercase + " */-[]",
)
_REPEATS = re.compile(r"\s*([0-9]+)\s*#")
_COMPARISON = re.compile(r"\s*([<>=!]=|[<>=≥≤≠])")
_SUM = re.compile(r"\s*([+-])")
_PRODUCT = re.compile(r"\s*(//|[*/%]|x(?=\s*[0-9(]))")
_OPEN, _COMMA, _CLOSE = (re.compile(rf"\s*{mark}") for mark in (r"\(", ",", r"\)"))
_DICE = re.compile(r"\s*([0-9]*)d([0-9]+|%|f(?![a-z]))")
_LETTER_DICE = re.compile(r"\s*(?:([df])|([bp])([0-9]*))(?![^\W\d])")
_NUMBER = re.compile(r"\s*([0-9]*\.[0-9]+|[0-9]+)")
_NAME = re.compile(r"\s*(?:\{([^{}]+)\}|[@$]?([^\W\d]\w*(?:\.[^\W\d]\w*)*))")
_LABEL = re.compile(r"\s*\[[^\W\d][^\[\]=<>→🎲\n]*\]")
_RULE = re.compile(
    r"(?P<verb>rr|ro|ra|mi|ma|e|k|p)(?P<how>[hl<>=]?)(?P<number>[0-9]+)"
    r"|(?P<short>[kd][hl]|q)(?P<count>[0-9]*)|!(?!=)|优势|劣势"
)
_EDGE_WORDS = "(?:(adv(?:antage)?|优势)|dis(?:advantage)?|劣势)"
_EDGE = re.compile(rf"\s*{_EDGE_WORDS}(?![a-z])")
_CLOSING_EDGE = re.compile(r"\s(?:(adv)|dis)\Z")
_DIFFICULTY = re.compile(r"\s*(?:dc|vs\.?|难度)\s*([0-9]+)(?![0-9a-z])")
# A reason that starts like this is more likely a part of the formula that has gone astray.
_STRAY = re.compile(
    r"[)\[#!]|(?:[0-9]*d[0-9%]\S*|[0-9]+|(?:[kd][hl]|r[roa]|m[ia]|[ekpqd])[<>]?[0-9]+)(?!\S)"
)
_SHORT_RULES = {"kh": "kh", "kl": "kl", "q": "kl", "dh": "ph", "dl": "pl"}
_SPELLINGS = {"x": "*", "=": "==", "≥": ">=", "≤": "<=", "≠": "!="}


class BadFormula(UserError):
    """A formula cannot be read or thrown."""


class Selector(NamedTuple):
    how: str  # `h` or `l` picks so many dice. `<`, `>` or `=` picks by value.
    number: int


class Rule(NamedTuple):
    verb: str  # As it is typed: `k`, `p`, `rr`, `ro`, `ra`, `e`, `mi` or `ma`.
    selectors: list[Selector]


@dataclass
class Dice:
    count: int
    faces: range
    rules: list[Rule] = field(default_factory=list)


@dataclass
class Percentile:
    """A d100 with further tens dice, of which the best or the worst counts."""

    extra: int
    is_bonus: bool


@dataclass
class Group:
    members: list["Term"]
    rules: list[Rule] = field(default_factory=list)


@dataclass
class Arithmetic:
    sign: str
    left: "Term | None"  # A sign that stands alone has none.
    right: "Term"


Term = Dice | Percentile | Group | Arithmetic | int | float | str  # A text names a sheet's number.


@dataclass(frozen=True)
class Formula:
    text: str
    term: Term
    repeats: int
    reason: str  # What was typed after it.


def narrowed(text: str) -> str:
    """Gives the text in lower case and half width, and as long as it was."""
    return text.translate(_NARROW)


def read(text: str) -> Formula:
    """Reads the formula that a text begins with. Raises BadFormula."""
    return _Reader(text.strip()).formula()


class _Reader:
    def __init__(self, typed: str) -> None:
        self._typed = typed
        self._text = narrowed(typed[: 2 * MAX_LENGTH])
        self._at = self._depth = 0
        self._dice: list[Dice | Percentile] = []

    def formula(self) -> Formula:
        repeats = int(found[1]) if (found := self._take(_REPEATS)) else 1
        if not 1 <= repeats <= MAX_REPEATS:
            raise BadFormula("dice.too_many_rolls", most=MAX_REPEATS)
        start, term = self._at, self._comparison()
        edge = self._take(_EDGE)
        if difficulty := self._take(_DIFFICULTY):
            term = Arithmetic(">=", term, int(difficulty[1]))
        edge = edge or self._take(_EDGE)
        text, reason = " ".join(self._text[start : self._at].split()), self._reason()
        if not edge and (edge := _CLOSING_EDGE.search(narrowed(reason[-4:]))):
            text, reason = text + edge[0], reason[:-4].rstrip()
        if not self._dice:
            raise BadFormula("dice.no_dice", formula=one_line(text, 60))
        if edge:
            self._give_edge(self._dice[0], "h" if edge[1] else "l")
        return Formula(text, term, repeats, reason)

    def _reason(self) -> str:
        """Chinese follows a formula without a space."""
        rest = self._text[self._at :]
        is_attached = rest[:1].isascii() and rest[:1].strip() not in ("", ",", ":")
        if is_attached or rest[:1].isdigit() or _STRAY.match(rest.lstrip()):
            raise self._unreadable()
        return self._typed[self._at :].lstrip(" \u3000,，:：").strip()

    def _comparison(self) -> Term:
        return self._chain(_COMPARISON, _SUM, _PRODUCT)

    def _chain(self, signs: re.Pattern[str], *tighter: re.Pattern[str]) -> Term:
        term = self._chain(*tighter) if tighter else self._signed()
        while found := self._take(signs):
            right = self._chain(*tighter) if tighter else self._signed()
            term = Arithmetic(_SPELLINGS.get(found[1], found[1]), term, right)
        return term

    def _signed(self) -> Term:
        is_negative = False
        while found := self._take(_SUM):
            is_negative ^= found[1] == "-"
        term = self._operand()
        while self._take(_LABEL):
            pass
        return Arithmetic("-", None, term) if is_negative else term

    def _operand(self) -> Term:
        if self._take(_OPEN):
            return self._group()
        if found := self._take(_DICE):
            count = int(found[1]) if found[1] else 4 if found[2] == "f" else 1
            return self._with_rules(Dice(count, _faces(found[2])))
        if found := self._take(_LETTER_DICE):
            if found[1]:
                is_fate = found[1] == "f"
                return self._with_rules(Dice(4, _faces("f")) if is_fate else Dice(1, _faces("100")))
            self._dice.append(Percentile(int(found[3] or 1), is_bonus=found[2] == "b"))
            return self._dice[-1]
        if found := self._take(_NUMBER):
            return float(found[1]) if "." in found[1] else int(found[1])
        if found := self._take(_NAME):
            return found[1] or found[2]
        raise self._unreadable()

    def _group(self) -> Group:
        self._depth += 1
        if self._depth > MAX_DEPTH:
            raise BadFormula("dice.too_deep", most=MAX_DEPTH)
        group = Group([self._comparison()])
        while self._take(_COMMA):
            group.members.append(self._comparison())
        if not self._take(_CLOSE):
            raise self._unreadable()
        self._depth -= 1
        while found := self._take(_RULE):
            if not (found["short"] or found["verb"] in ("k", "p")) or len(group.members) == 1:
                raise self._unreadable()
            self._add_rule(group.rules, found)
        return group

    def _with_rules(self, dice: Dice) -> Dice:
        self._dice.append(dice)
        while found := self._take(_RULE):
            is_lone = dice.count == 1 and not dice.rules
            if found[0] in ("优势", "劣势") or (is_lone and found[0] in ("kh", "kl")):
                self._give_edge(dice, "h" if found[0] in ("优势", "kh") else "l")
            elif found[0] == "!":
                dice.rules.append(Rule("e", [Selector("=", dice.faces[-1])]))
            else:
                self._add_rule(dice.rules, found)
        return dice

    def _add_rule(self, rules: list[Rule], found: re.Match[str]) -> None:
        if found["short"]:
            verb, how = _SHORT_RULES[found["short"]][0], _SHORT_RULES[found["short"]][1]
            number = int(found["count"] or 1)
        else:
            verb, how, number = found["verb"], found["how"], int(found["number"])
        if verb == "k" and not how:  # Avrae keeps the dice that show it, and SealDice the highest.
            raise BadFormula("dice.which_to_keep", number=number)
        is_bound = verb in ("mi", "ma")
        if (is_bound and how) or (verb in ("rr", "e") and how in ("h", "l")):
            raise self._unreadable()
        if is_bound or not rules or rules[-1].verb != verb:
            rules.append(Rule(verb, []))
        rules[-1].selectors.append(Selector(how or "=", number))  # `kh1kl1` keeps both.

    def _give_edge(self, dice: Dice | Percentile, how: Literal["h", "l"]) -> None:
        if not isinstance(dice, Dice) or dice.count != 1:
            raise BadFormula("dice.edge_needs_one")
        dice.count = 2
        dice.rules.append(Rule("k", [Selector(how, 1)]))

    def _take(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        if found := pattern.match(self._text, self._at):
            self._at = found.end()
        if self._at > MAX_LENGTH:
            raise BadFormula("dice.too_long", most=MAX_LENGTH)
        return found

    def _unreadable(self) -> BadFormula:
        return BadFormula("dice.unreadable", formula=one_line(self._typed[:MAX_LENGTH], 60))


def _faces(sides: str) -> range:
    if sides in ("f", "%"):
        return range(-1, 2) if sides == "f" else range(0, 100, 10)
    if not 1 <= int(sides) <= MAX_SIDES:
        raise BadFormula("dice.bad_sides", most=MAX_SIDES)
    return range(1, int(sides) + 1)
