"""Drawing the scene, a character or a persona's portrait."""

import re
from functools import partial
from typing import Annotated

from bot.chat import Action, File
from bot.commands.command import Answer, Arguments, Context, Later, Visibility, Who, Worded, command
from bot.i18n import Text

_PORTRAIT = re.compile(r"(?:portrait(?=\s)|头像)\s*([^\s:：,，]+)[\s:：,，]*(.*)", re.I | re.DOTALL)


class Wish(Arguments):
    what: Annotated[str, Worded("drawing")] = ""


@command("scene draw", "场景 绘图", Who.MODERATOR, Visibility.QUIET, ("draw", "绘图", "画图"))
async def draw(context: Context, arguments: Wish) -> Later:
    if found := _PORTRAIT.fullmatch(arguments.what):
        return partial(_portrait, context, found[1], found[2])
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


async def _portrait(context: Context, persona: str, wish: str) -> Answer:
    picture = await context.channel.drawing.portrait(persona, wish)
    name = (await context.channel.library.card(persona)).name
    is_shown = context.table.platform.capabilities.pictures
    file = File("portrait.jpeg", picture) if is_shown else None
    return Answer(Text("create.portrait_set", name=name), file=file)


COMMANDS = (draw,)
