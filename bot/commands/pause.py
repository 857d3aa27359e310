"""Silencing a channel at once."""

from collections.abc import Mapping
from typing import Annotated

from bot.commands.command import Answer, Arguments, Context, Suggest, Suggestion, Who, command
from bot.i18n import Text, UserError
from bot.play.manners import times
from bot.settings.values import InvalidValue
from bot.storage import ledger
from bot.text.words import fold

_RESUME = ("off", "resume", "end", "0", "关", "关闭", "恢复", "继续", "结束")


def _durations(_: Context, __: Mapping[str, str]) -> list[Suggestion]:
    return [Suggestion(word) for word in ("10m", "1h", "1d", "off")]


class Duration(Arguments):
    duration: Annotated[str, Suggest(_durations)] = ""


@command("story pause", "故事 暂停", Who.MODERATOR, shorthands=("pause", "暂停"))
async def pause(context: Context, arguments: Duration) -> Answer:
    table = context.table
    if fold(arguments.duration) in _RESUME:
        was_paused = table.paused
        await table.keep(table.memo, "paused_until", None)
        context.stage.crew.resume(table)
        return Answer(Text("manners.resumed" if was_paused else "manners.not_paused"))
    try:
        seconds = times.seconds_in(arguments.duration) if arguments.duration else None
    except InvalidValue as error:
        raise UserError("manners.bad_pause", reason=error.text) from None
    await table.keep(
        table.memo, "paused_until", ledger.now() + round(seconds * 1000) if seconds else 0
    )
    table.interrupt()
    context.stage.crew.hush(table)
    return Answer(table.pause_notice)
