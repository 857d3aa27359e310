"""Speaking to one persona, out of everyone else's hearing."""

from functools import partial
from typing import Annotated

from bot.commands.cast import cast_choices
from bot.commands.command import (
    Answer,
    Arguments,
    Context,
    Later,
    Suggest,
    Visibility,
    Who,
    command,
)
from bot.i18n import Text
from bot.story import rolls


class Whisper(Arguments):
    persona: Annotated[str, Suggest(cast_choices)]
    message: str = ""


@command("whisper", "悄悄话", Who.ANYONE, Visibility.SECRET, ("私语",))
async def whisper(context: Context, arguments: Whisper) -> Later:
    return partial(_whisper, context, arguments)


async def _whisper(context: Context, arguments: Whisper) -> Answer:
    name, text = arguments.persona, arguments.message
    line = f"{name} {text}" if context.typed else name
    whispers = context.channel.at(await context.channel.whispers.channel_for(line)).whispers
    if context.typed:  # There the name may have spaces, or none after it.
        name, text = await whispers.split(line) or (name, text)
    answer = await whispers.send(name, text, will_confirm=True)
    thrown = rolls.lines(answer.rolls, rolls.FOR_PLAYERS)
    if answer.notice:
        return Answer([*thrown, answer.notice])
    heading = Text("cast.whispers", name=answer.name)
    return Answer([*thrown, heading], prose=answer.text or "…", afterwards=answer.confirm)
