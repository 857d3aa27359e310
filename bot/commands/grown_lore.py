"""Reading and writing the lore that has grown from play."""

import re
from typing import Annotated

from bot.api.lore import StoryLore
from bot.commands.command import (
    Answer,
    Arguments,
    Context,
    Visibility,
    Who,
    Worded,
    command,
    secret_if,
)
from bot.i18n import Text, UserError
from bot.library.editing import read_entry
from bot.play.facts import describe
from bot.text.words import fold

_MOST_SHOWN = 12
_REMOVAL = re.compile(r"(?:remove\s|移除|删除)([^:：]+)", re.IGNORECASE)


class Entry(Arguments):
    entry: Annotated[str, Worded("lore")] = ""


@command("story lore", "故事 设定", Who.ANYONE, Visibility.QUIET, ("lore", "设定"))
async def lore(context: Context, arguments: Entry) -> Answer:
    grown, words = context.channel.lore, arguments.entry
    if removal := _REMOVAL.fullmatch(words):
        await grown.remove(removal[1])
        return Answer(Text("narrator.lore_removed"))
    if new := read_entry(words):
        return Answer([Text("narrator.lore_added"), _line(await grown.add(*new))])
    known = await grown.entries()
    found = [each for each in known if fold(words) in fold(" ".join((*each.keys, each.text)))]
    if not found and words:
        raise UserError("narrator.no_lore_named", name=describe.safe(words, 60), hint="")
    shown = found[-_MOST_SHOWN:]
    lines = [_line(each) for each in shown] or [Text("narrator.no_lore")]
    if len(found) > len(shown):
        lines.append(Text("narrator.more_lore", count=len(found) - len(shown)))
    return Answer(lines, visibility=secret_if(any(each.is_secret for each in shown)))


def _line(entry: StoryLore) -> Text:
    keys, text = tuple(map(describe.safe, entry.keys)), describe.safe(entry.text, 1000)
    what = Text("narrator.lore_line", keys=keys, text=text)
    return Text("scene.secret_item" if entry.is_secret else "scene.item", what=what)
