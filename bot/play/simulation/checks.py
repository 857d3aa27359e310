"""Throwing the dice for the checks that a tick's leader calls for."""

import itertools

from bot.i18n import Text
from bot.library import chance, dice
from bot.library.dice_notation import BadFormula
from bot.play.simulation.answers import Check
from bot.play.simulation.situation import Situation
from bot.rolling import Roller
from bot.story.simulation.records import Roll, Subject
from bot.text.words import fold


class Checks:
    def __init__(self, situation: Situation) -> None:
        self._situation = situation
        self._earlier = list(situation.thrown)
        self._draws = itertools.count()
        self.rolls: list[Roll] = []
        self.unrolled: list[str] = []
        self.refusals: list[Text] = []  # For the leader, which may ask again.

    def throw(self, check: Check) -> int | None:
        """Gives the total, or None for a formula that is refused."""
        by = self._situation.simulation.find(check.player)
        try:
            total = self._kept(check) if self._alike(check) else self._new(check, by)
        except BadFormula as error:
            self.unrolled.append(check.dice)
            refusal = Text("dice.refused_check", attempt=check.attempt, problem=error.text)
            self.refusals.append(refusal)
            return None
        roll = Roll(attempt=check.attempt, dice=check.dice, target=check.target, total=total)
        self.rolls.append(roll.model_copy(update={"seen": bool(by and by.played)}))
        return total

    def _alike(self, check: Check) -> list[Roll]:
        return [roll for roll in self._earlier if _spelled(roll.dice) == _spelled(check.dice)]

    def _kept(self, check: Check) -> int:
        """A leader words an attempt anew in each try, so the same dice are enough for a match."""
        roll = max(self._alike(check), key=lambda roll: roll.attempt == check.attempt)
        self._earlier.remove(roll)
        return roll.total

    def _new(self, check: Check, by: Subject | None) -> int:
        situation = self._situation
        sheet = Roller(situation.simulation.key_of(by.id) if by else "", "", situation.state).number
        return dice.throw(dice.read_alone(check.dice), self._draw, sheet)[0].total

    def _draw(self) -> float:
        return chance.draw(f"{self._situation.seed} {next(self._draws)}")


def _spelled(formula: str) -> str:
    """`D20 + 2` is `1d20+2`."""
    closed_up = fold(formula).replace(" ", "")
    return f"1{closed_up}" if closed_up.startswith("d") else closed_up
