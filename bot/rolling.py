"""Rolling dice for someone in a story, with the numbers on their sheet."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from random import SystemRandom

from bot.library import dice
from bot.library.dice_notation import BadFormula, Formula
from bot.story import amounts
from bot.story.audience import player
from bot.story.rolls import Throw
from bot.story.state import State, segments
from bot.text.clean import one_line
from bot.text.words import fold_key, suggestion

MAX_ROLLS = 10  # For one message or reply.
MAX_REASON = 120
_OUR_MARKS = re.compile("[🎲→✓✗“”<>]")  # With these, a reason could pass for another roll.
_draw = SystemRandom().random


@dataclass(frozen=True)
class Roller:
    subject: str
    name: str
    state: State

    def roll(self, formula: Formula, reason: str = "") -> list[Throw]:
        """Raises BadFormula."""
        why = one_line(_OUR_MARKS.sub(" ", f"{formula.reason} {reason}"), MAX_REASON)
        return [
            Throw(
                speaker=self.subject,
                name=self.name,
                text=f"{result.text} “{why}”" if why else result.text,
                total=result.total,
                made=result.made,
            )
            for result in dice.throw(formula, _draw, self.number)
        ]

    def has(self, name: str) -> bool:
        return any(fold_key(path[-1]) == fold_key(name) for path, _ in self._numbers())

    def number(self, name: str) -> float:
        """Finds a number by the end of its path, such as `dex`, `saves.dex` or `hp.max`."""
        wanted, numbers = list(map(fold_key, name.split("."))), list(self._numbers())
        found = {
            ".".join(path): number
            for path, number in numbers
            if list(map(fold_key, path[-len(wanted) :])) == wanted
        }
        if len(found) == 1:
            return found.popitem()[1]
        if found:
            names = tuple(f"{{{one_line(path, 60)}}}" for path in found)[:5]
            raise BadFormula("dice.several_on_sheet", name=one_line(name, 40), names=names)
        hint = suggestion(name, (path[-1] for path, _ in numbers))
        raise BadFormula("dice.not_on_sheet", name=one_line(name, 40), hint=hint)

    def _numbers(self) -> Iterator[tuple[list[str], float]]:
        """A roll shows the numbers that it uses, so it has only those that all players know."""
        own = State({self.subject: self.state.subjects.get(self.subject, {})})
        for path, fact in own.known_to(player()).subjects.get(self.subject, {}).items():
            if gauge := amounts.gauge_at(path, fact.value):
                yield segments(path), gauge.now
                yield from (([*segments(path), word], gauge.most) for word in ("max", "上限"))
            elif (number := amounts.number_in(fact.value)) is not None:
                yield segments(path), number
