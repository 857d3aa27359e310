"""Playing as a character that was made elsewhere."""

import math
import re
from collections.abc import Iterator, Mapping
from typing import Annotated

from bot.api.characters import Taken, offered_at
from bot.chat import Upload
from bot.commands.command import (
    Answer,
    Arguments,
    Context,
    Later,
    Suggest,
    Suggestion,
    Visibility,
    Who,
    command,
)
from bot.commands.transfer import Given
from bot.i18n import Text, UserError
from bot.play.facts import describe

_A_PAGE = 25


def _offered(context: Context, _: Mapping[str, str]) -> Iterator[Suggestion]:
    return (Suggestion(each.id, f"{each.id} · {each.name}") for each in offered_at(context.table))


class Choice(Arguments):
    character: Annotated[str, Suggest(_offered)] = ""


@command("me use", "我 使用", Who.ANYONE)
async def use(context: Context, arguments: Choice) -> Answer:
    """Without a character, or with a page such as `p2`, it lists them."""
    characters, wanted = context.channel.characters, arguments.character
    offered = await characters.offered()
    paging = re.fullmatch(r"(?:(?:p|页)([1-9][0-9]{0,5}))?", wanted)
    if not paging or any(each.id == wanted for each in offered):
        return _taken(context, await characters.take(wanted))
    if not offered:
        return Answer(Text("presets.none_offered"), visibility=Visibility.QUIET)
    pages = math.ceil(len(offered) / _A_PAGE)
    page = min(int(paging[1] or 1), pages)
    shown = offered[(page - 1) * _A_PAGE : page * _A_PAGE]
    lines = [f"• {describe.safe(each.id)} · {describe.safe(each.name)}" for each in shown]
    more = [Text("presets.more_players", page=page, of=pages, next=page + 1)] * (page < pages)
    return Answer([Text("presets.players"), *lines, *more], visibility=Visibility.QUIET)


@command("me import", "我 导入", Who.ANYONE)
async def import_own(context: Context, arguments: Given) -> Answer | Later:
    async def take() -> Answer:
        assert isinstance(arguments.file, Upload)
        return _taken(context, await context.channel.characters.take_from(arguments.file))

    if isinstance(arguments.file, Upload):
        return take
    if context.table.platform.capabilities.local_files:
        raise UserError("presets.import_to_library")
    return Answer(Text("presets.send_players"), wants_file=True)


def _taken(context: Context, taken: Taken) -> Answer:
    player, name = describe.safe(context.person.name), describe.safe(taken.character.name)
    return Answer([Text("cast.named", player=player, name=name), *taken.warnings])
