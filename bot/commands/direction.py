"""Steering a story: its worlds, and the author's note."""

import re
from typing import Annotated

from bot.commands.command import Answer, Arguments, Context, Suggest, Visibility, Who, command
from bot.commands.library import world_choices
from bot.i18n import Text
from bot.text.words import fold

_CLEAR = ("off", "none", "关闭", "清除")
_DEPTH = re.compile(r"(?:depth|深度)\s*[=:：]\s*([0-9]{1,4})\s+", re.IGNORECASE)
_REMOVAL = re.compile(r"(?:remove\s+|移除\s*)(.+)", re.IGNORECASE)


class Which(Arguments):
    world: Annotated[str, Suggest(world_choices)] = ""


class Note(Arguments):
    note: str = ""


@command("story world", "故事 世界", Who.MODERATOR)
async def world(context: Context, arguments: Which) -> Answer:
    story, removal = context.channel.story, _REMOVAL.fullmatch(arguments.world)
    worlds = await (story.worlds(detach=removal[1]) if removal else story.worlds(arguments.world))
    key = "tavern.worlds" if worlds.of_the_lead else "tavern.worlds_attached"
    news = Text(key, attached=worlds.attached or "—", hers=worlds.of_the_lead)
    return Answer([news, *worlds.warnings])


@command("story note", "故事 注释", Who.MODERATOR, Visibility.SECRET)
async def note(context: Context, arguments: Note) -> Answer:
    depth = _DEPTH.match(arguments.note)
    text = "" if fold(arguments.note) in _CLEAR else arguments.note[depth.end() if depth else 0 :]
    current = await context.channel.story.note(
        text if arguments.note else None, int(depth[1]) if depth else None
    )
    key = "tavern.note" if current.text else "tavern.no_note"
    return Answer(Text(key, depth=current.depth), current.text)
