"""Rolling dice where everyone sees them."""

from bot.api.operations import Operations
from bot.library import dice_notation
from bot.play.intake import dice, understanding
from bot.rolling import MAX_REASON, Roller
from bot.storage.changes import Changes
from bot.story.rolls import Throw
from bot.story.state import State
from bot.text.clean import clean, one_line


class Dice(Operations):
    async def roll(self, formula: str, reason: str = "") -> list[Throw]:
        """Rolls as the asker, and gives one throw, or several for a formula such as `3#1d20`.

        Words after the formula are a reason too. Where a story is being played, the roll becomes a
        post that calls nobody. Showing it to the channel is left to the caller.
        """
        wanted, person = dice_notation.read(clean(formula)), self._person
        async with self._as_anyone() as table:
            table.check_intact()
            if not table.playing:
                return Roller(person.id, self._player_name(table), State()).roll(wanted, reason)
            why = one_line(f"{wanted.reason} {reason}", MAX_REASON)
            said = understanding.spoken(table, person, f"[[{wanted.text}]] {why}".strip(), ())
            thrown = dice.roller_of(table, said).roll(wanted, reason)
            said = said.model_copy(update={"rolls": tuple(thrown)})
            await table.commit(Changes(bodies=[said], settings=table.seat_of(person.id)))
            return thrown
