"""Pinning facts, and correcting a persona's summary."""

import re
from typing import Annotated

from bot.commands.cast import cast_choices
from bot.commands.command import (
    Answer,
    Arguments,
    Context,
    Suggest,
    Visibility,
    Who,
    Worded,
    command,
)
from bot.i18n import Text, UserError
from bot.play.facts.describe import safe

_CORRECTION = re.compile("=>|＝＞")


class Pin(Arguments):
    text: Annotated[str, Worded("pin")] = ""


class Unpin(Arguments):
    n: Annotated[int, Worded("listed")]


class Correction(Arguments):
    persona: Annotated[str, Suggest(cast_choices)] = ""
    text: Annotated[str, Worded("summary")] = ""


@command("memory pin", "记忆 置顶", Who.MODERATOR, Visibility.SECRET, ("pin", "pins", "置顶"))
async def pin(context: Context, arguments: Pin) -> Answer:
    memory = context.channel.memory
    return _listed(await (memory.pin(arguments.text) if arguments.text else memory.pins()))


@command("memory unpin", "记忆 取消置顶", Who.MODERATOR, Visibility.SECRET, ("unpin", "取消置顶"))
async def unpin(context: Context, arguments: Unpin) -> Answer:
    return _listed(await context.channel.memory.unpin(arguments.n))


@command("memory summary", "记忆 摘要", Who.MODERATOR, Visibility.SECRET, ("summary", "摘要"))
async def summary(context: Context, arguments: Correction) -> Answer:
    memory, name, text = context.channel.memory, arguments.persona, arguments.text
    if context.typed and name:  # There the name may have spaces, or none after it.
        name, text = await context.channel.whispers.split(f"{name} {text}") or (name, text)
    if not text:
        known = await memory.summary(name)
        key = "recall.story_so_far" if known.text else "recall.no_summary"
        return Answer(Text(key, name=safe(known.name)), known.text)
    *wrong, right = (part.strip() for part in _CORRECTION.split(text, 1))
    if wrong == [""]:  # Or the few words after the arrow would replace the whole.
        raise UserError("recall.nothing_before_arrow")
    corrected = await memory.correct_summary(name, right, *wrong)
    return Answer(Text("recall.summary_corrected", name=safe(corrected.name)), corrected.text)


def _listed(facts: list[str]) -> Answer:
    numbered = "\n".join(f"{number}. {fact}" for number, fact in enumerate(facts, 1))
    return Answer(Text("recall.pinned" if facts else "recall.no_pins"), numbered)


COMMANDS = (pin, unpin, summary)
