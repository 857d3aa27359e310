"""Speaking to one persona or, as a moderator, to one player, out of everyone else's hearing."""

from functools import partial
from typing import Annotated

from bot.api.channel import Channel
from bot.chat import Upload
from bot.commands.cast import cast_choices
from bot.commands.command import (
    Answer,
    Arguments,
    Context,
    Enclosure,
    Later,
    Suggest,
    Untyped,
    Visibility,
    Who,
    Worded,
    command,
)
from bot.i18n import Text
from bot.play.facts import describe
from bot.story import rolls


class Whisper(Arguments):
    persona: Annotated[str, Suggest(cast_choices)]
    message: str = ""
    picture: Annotated[Enclosure, Untyped(), Worded("whispered_picture")] = None


@command("whisper", "悄悄话", Who.ANYONE, Visibility.SECRET, ("私语",))
async def whisper(context: Context, arguments: Whisper) -> Later:
    return partial(_whisper, context, arguments)


async def _whisper(context: Context, arguments: Whisper) -> Answer:
    name, text = arguments.persona, arguments.message
    line = f"{name} {text}" if context.typed else name
    channel = context.channel.at(await context.channel.whispers.channel_for(line))
    whispers = channel.whispers
    split = await whispers.split(line)
    # A persona goes first, or a player could take a name that catches what is meant for one.
    is_to_persona = split and (context.typed or not split[1])
    whole = not context.typed
    if not is_to_persona and (found := await channel.directing.player_opening(line, whole)):
        return await _to_player(channel, found[0], text if whole else found[1], arguments.picture)
    if context.typed:  # There the name may have spaces, or none after it.
        name, text = split or (name, text)
    answer = await whispers.send(name, text, will_confirm=True, picture=arguments.picture)
    thrown = rolls.lines(answer.rolls, rolls.FOR_PLAYERS)
    if answer.notice:
        return Answer([*thrown, answer.notice])
    heading = Text("cast.whispers", name=answer.name)
    return Answer([*thrown, heading], prose=answer.text or "…", afterwards=answer.confirm)


async def _to_player(channel: Channel, player: str, text: str, picture: Upload | None) -> Answer:
    if text or picture:
        name = await channel.directing.whisper(player, text, picture)
        return Answer(Text("scene.whispered", name=describe.safe(name)))
    last = await channel.directing.last_whisper(player)
    return Answer(Text("cast.whispers", name=describe.safe(last.name)), prose=last.text)
