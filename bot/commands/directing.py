"""Narrating, speaking as a persona, and making one speak."""

import re
from collections.abc import Awaitable, Callable
from typing import Annotated

from pydantic import model_validator

from bot.api.channel import Channel
from bot.commands.cast import Member, cast_choices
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

_NAME_AND_LINE = re.compile(r"([^:：,，]++)[:：,，](.+)", re.DOTALL)


class Narration(Arguments):
    text: str


class Speech(Arguments):
    persona: Annotated[str, Suggest(cast_choices)]
    text: str

    @model_validator(mode="before")
    @classmethod
    def _parted(cls, values: dict[str, object]) -> dict[str, object]:
        """`阿青：你好` is typed without a space."""
        found = "text" not in values and _NAME_AND_LINE.fullmatch(str(values.get("persona", "")))
        return {"persona": found[1], "text": found[2]} if found else values


@command("scene narrate", "场景 旁白", Who.MODERATOR, Visibility.QUIET, ("narrate", "旁白"))
async def narrate(context: Context, arguments: Narration) -> Answer | Later:
    async def act(channel: Channel) -> Text:
        await channel.directing.narrate(arguments.text)
        return Text("scene.posted")

    return await _where_it_is_meant(context, act)


@command("scene say", "场景 代言", Who.MODERATOR, Visibility.QUIET, ("say", "代言"))
async def say(context: Context, arguments: Speech) -> Answer | Later:
    async def act(channel: Channel) -> Text:
        name, text = arguments.persona, arguments.text
        if context.typed:  # There the name may have spaces, or none after it.
            name, text = await channel.whispers.split(f"{name} {text}") or (name, text)
        await channel.directing.say(name, text)
        return Text("scene.posted")

    return await _where_it_is_meant(context, act)


@command("scene cue", "场景 点名", Who.MODERATOR, Visibility.QUIET, ("cue", "点名"))
async def cue(context: Context, arguments: Member) -> Answer | Later:
    async def act(channel: Channel) -> Text:
        return Text("scene.cued", name=await channel.directing.cue(arguments.persona))

    return await _where_it_is_meant(context, act)


async def _where_it_is_meant(
    context: Context, act: Callable[[Channel], Awaitable[Text]]
) -> Answer | Later:
    """Another channel is opened only once this one is free, or two could wait for each other."""

    async def elsewhere() -> Answer:
        place = await context.channel.directing.channel_for()
        return Answer(await act(context.channel.at(place)))

    if context.table.place.private and not context.table.playing:
        return elsewhere
    return Answer(await act(context.channel), routine=True)


COMMANDS = (narrate, say, cue)
