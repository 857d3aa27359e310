"""Rolling dice."""

from bot.commands.command import Answer, Arguments, Context, Who, command
from bot.story import rolls


class Roll(Arguments):
    dice: str
    reason: str = ""


@command("roll", "掷骰", Who.ANYONE, shorthands=("r", "骰", "骰子", "骰点", "投骰"))
async def roll(context: Context, arguments: Roll) -> Answer:
    formula, reason = arguments.dice, arguments.reason
    if context.typed:  # There the formula may have spaces, so only its reader knows where it ends.
        formula, reason = f"{formula} {reason}", ""
    return Answer(rolls.shown(await context.channel.dice.roll(formula, reason)))
