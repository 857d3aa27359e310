"""Throwing the dice of a formula, and showing how they fell."""

import operator
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from bot.library.dice_notation import (
    MAX_LENGTH,
    Arithmetic,
    BadFormula,
    Dice,
    Formula,
    Group,
    Percentile,
    Rule,
    Selector,
    Term,
    read,
)
from bot.text.clean import one_line

MAX_DICE = 1000  # In one formula, with its repeats, rerolls and explosions.
MAX_NUMBER = 10**12
_MOST_FACES_SHOWN = 20

Draw = Callable[[], float]  # Gives a number from 0 up to 1.
Sheet = Callable[[str], float]  # Gives the number of that name, or raises BadFormula.

_COMPARISONS = {"<": "<", ">": ">", "<=": "≤", ">=": "≥", "==": "=", "!=": "≠"}
_OPERATIONS: dict[str, Callable[[float, float], float]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "//": operator.floordiv,
    "%": operator.mod,
    "<": operator.lt,
    ">": operator.gt,
    "<=": operator.le,
    ">=": operator.ge,
    "==": operator.eq,
    "!=": operator.ne,
}
_FATE_FACES = {-1: "−", 0: "0", 1: "+"}
_NEEDLESS_SPACE = re.compile(r"(?<=[-+dD]) | (?=[-+]|[dD] ?[0-9])")
_BARE_SIDES = re.compile(r"[1-9][0-9]*(?:[+-][0-9]+)?")


class Result(NamedTuple):
    total: int
    made: bool | None  # Whether it met its target, if it has one.
    text: str  # Such as `1d20+5 → [12]+5 = 17`.


def no_sheet(name: str) -> float:
    raise BadFormula("dice.not_on_sheet", name=one_line(name, 40), hint="")


def throw(formula: Formula, draw: Draw, sheet: Sheet = no_sheet) -> list[Result]:
    """Gives a result for each of its repeats. Raises BadFormula."""
    thrower = _Thrower(draw, sheet)
    return [thrower.result(formula) for _ in range(formula.repeats)]


def read_alone(text: str) -> Formula:
    """Reads one throw with no reason, as cards and models write it. A bare 6 is one d6."""
    closed_up = _NEEDLESS_SPACE.sub("", " ".join(text.split()))
    formula = read(f"d{closed_up}" if _BARE_SIDES.fullmatch(closed_up) else closed_up)
    if formula.reason or formula.repeats > 1:
        raise BadFormula("dice.unreadable", formula=one_line(text[:MAX_LENGTH], 60))
    return formula


def roll(formula: str, draw: Draw) -> int | None:
    """Gives the total alone, or None if it is not a formula."""
    try:
        return throw(read_alone(formula), draw)[0].total
    except BadFormula:
        return None


@dataclass(eq=False)
class _Value:
    number: float
    shown: str
    is_kept: bool = True

    def __str__(self) -> str:
        return self.shown if self.is_kept else f"({self.shown})"


class _Thrower:
    def __init__(self, draw: Draw, sheet: Sheet) -> None:
        self._draw, self._sheet = draw, sheet
        self._thrown = 0

    def result(self, formula: Formula) -> Result:
        term, made, verdict = formula.term, None, ""
        if isinstance(term, Arithmetic) and term.sign in _COMPARISONS and term.left is not None:
            value, target = self._value(term.left), self._value(term.right)
            made = bool(_OPERATIONS[term.sign](value.number, target.number))
            sign, mark = _COMPARISONS[term.sign], "✓" if made else "✗"
            # A fraction counts against the target, so there it is shown.
            outcome, verdict = _written(value.number), f" {sign} {_written(target.number)} {mark}"
        else:
            value = self._value(term)
            outcome = str(int(value.number))
        working = f"{formula.text} → {one_line(value.shown, MAX_LENGTH)}"
        text = f"{working} = {outcome}{verdict}".replace("*", "×")  # A star would be Markdown.
        return Result(int(value.number), made, text)

    def _value(self, term: Term) -> _Value:
        match term:
            case Dice():
                value = self._dice(term)
            case Percentile():
                value = self._percentile(term)
            case Group():
                members = [self._value(member) for member in term.members]
                for rule in term.rules:
                    _keep_or_drop(rule, members)
                value = _Value(_sum(members), f"({', '.join(map(str, members))})")
            case Arithmetic():
                value = self._arithmetic(term)
            case _:
                number = self._sheet(term) if isinstance(term, str) else term
                shown = _written(number)
                value = _Value(number, f"({shown})" if number < 0 else shown)
        if abs(value.number) > MAX_NUMBER:
            raise BadFormula("dice.too_large", most=MAX_NUMBER)
        return value

    def _arithmetic(self, term: Arithmetic) -> _Value:
        left = _Value(0, "") if term.left is None else self._value(term.left)
        right = self._value(term.right)
        try:
            number = _OPERATIONS[term.sign](left.number, right.number)
        except ZeroDivisionError:
            raise BadFormula("dice.by_zero") from None
        return _Value(number, f"{left}{term.sign}{right}")

    def _dice(self, dice: Dice) -> _Value:
        fallen = [self._die(dice.faces) for _ in range(dice.count)]
        for rule in dice.rules:
            if rule.verb in ("k", "p"):
                _keep_or_drop(rule, fallen)
            elif rule.verb in ("mi", "ma"):
                _bound(rule, fallen)
            else:
                self._throw_more(rule, fallen, dice.faces)
        shown = [*map(str, fallen[:_MOST_FACES_SHOWN]), *["…"] * (len(fallen) > _MOST_FACES_SHOWN)]
        return _Value(_sum(fallen), f"[{', '.join(shown)}]")

    def _throw_more(self, rule: Rule, fallen: list[_Value], faces: range) -> None:
        """Rerolls or explodes. Only the new dice are looked at again, so the time is linear."""
        chosen = _selected(rule.selectors, fallen)[: 1 if rule.verb == "ra" else None]
        while chosen:
            for die in chosen:
                if rule.verb in ("e", "ra"):
                    die.shown += "!"
                else:
                    die.is_kept = False
            new = [self._die(faces) for _ in chosen]
            fallen += new
            chosen = _selected(rule.selectors, new) if rule.verb in ("e", "rr") else []

    def _percentile(self, dice: Percentile) -> _Value:
        units = self._face(range(10))
        numbers = [self._face(range(0, 100, 10)) + units or 100 for _ in range(dice.extra + 1)]
        readings = [_Value(number, str(number)) for number in numbers]
        _keep_or_drop(Rule("k", [Selector("l" if dice.is_bonus else "h", 1)]), readings)
        return _Value(_sum(readings), f"[{', '.join(map(str, readings))}]")

    def _die(self, faces: range) -> _Value:
        face = self._face(faces)
        return _Value(face, _FATE_FACES[face] if faces[0] < 0 else str(face))

    def _face(self, faces: range) -> int:
        self._thrown += 1
        if self._thrown > MAX_DICE:
            raise BadFormula("dice.too_many_dice", most=MAX_DICE)
        return faces[int(self._draw() * len(faces))]


def _selected(selectors: Sequence[Selector], values: list[_Value]) -> list[_Value]:
    kept = [value for value in values if value.is_kept]
    chosen: list[_Value] = []
    for how, number in selectors:
        if how in ("h", "l"):
            chosen += sorted(kept, key=lambda value: value.number, reverse=how == "h")[:number]
        else:
            fits = _OPERATIONS["==" if how == "=" else how]
            chosen += [value for value in kept if fits(value.number, number)]
    return list(dict.fromkeys(chosen))


def _keep_or_drop(rule: Rule, values: list[_Value]) -> None:
    chosen = set(_selected(rule.selectors, values))
    for value in values:
        value.is_kept &= (value in chosen) == (rule.verb == "k")


def _bound(rule: Rule, fallen: list[_Value]) -> None:
    bound = rule.selectors[0].number
    for die in _selected([Selector("<" if rule.verb == "mi" else ">", bound)], fallen):
        die.number, die.shown = bound, f"{die.shown}→{bound}"


def _sum(values: list[_Value]) -> float:
    return sum(value.number for value in values if value.is_kept)


def _written(number: float) -> str:
    return f"{round(number, 2):.15g}"
