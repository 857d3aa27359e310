"""Drawing the scene, a character or a persona's portrait."""

import re
from contextlib import suppress
from functools import partial
from typing import Annotated

from bot.chat import Action, File
from bot.commands.command import Answer, Arguments, Context, Later, Visibility, Who, Worded, command
from bot.i18n import Text, UserError
from bot.library.persona import Persona

_PORTRAIT = re.compile(r"(?:portrait(?! of )(?=\s)|头像)\s*(.+)", re.IGNORECASE | re.DOTALL)
_BREAK = re.compile(r"[\s:：,，]+")
_LONGEST_NAME = 4  # Words.


class Wish(Arguments):
    what: Annotated[str, Worded("drawing")] = ""


@command("scene draw", "场景 绘图", Who.MODERATOR, Visibility.QUIET, ("draw", "绘图", "画图"))
async def draw(context: Context, arguments: Wish) -> Later:
    if found := _PORTRAIT.fullmatch(arguments.what):
        return partial(_portrait, context, found[1])
    return partial(_scene, context, arguments.what)


def offer(context: Context, persona: str) -> tuple[Action, ...]:
    """Gives a button for a new persona's portrait, where the operator has set drawing up."""
    label = Text("media.button_portrait").render(context.language)
    is_offered = (
        context.table.services.settings.drawing and context.table.platform.capabilities.actions
    )
    return (Action(label, f"scene draw portrait {persona}"),) if is_offered else ()


async def _scene(context: Context, wish: str) -> Answer:
    await context.channel.drawing.scene(wish)
    return Answer(Text("media.drawn"), routine=True)


async def _portrait(context: Context, line: str) -> Answer:
    card, wish = await _card_and_wish(context, line)
    picture, name = await context.channel.drawing.portrait(card.id, wish), card.name
    is_shown = context.table.platform.capabilities.pictures
    file = File("portrait.jpeg", picture) if is_shown else None
    return Answer(Text("create.portrait_set", name=name), file=file)


async def _card_and_wish(context: Context, line: str) -> tuple[Persona, str]:
    """A name may have several words, so the longest that names a card is taken."""
    breaks = [found.span() for found in _BREAK.finditer(line)] + [(len(line), len(line))]
    for end, rest in reversed(breaks[1:_LONGEST_NAME]):
        with suppress(UserError):
            return await context.channel.library.card(line[:end]), line[rest:]
    return await context.channel.library.card(line[: breaks[0][0]]), line[breaks[0][1] :]


COMMANDS = (draw,)
