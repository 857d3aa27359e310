"""Starting, stopping, pausing and restarting play."""

from collections.abc import Mapping
from typing import Annotated

from bot.commands.command import Answer, Arguments, Context, Suggest, Suggestion, Who, command
from bot.commands.library import persona_choices
from bot.i18n import Text, UserError
from bot.settings import times
from bot.settings.values import InvalidValue
from bot.text.words import fold

_RESUME = ("off", "resume", "end", "0", "关", "关闭", "恢复", "继续", "结束")


def _durations(_: Context, __: Mapping[str, str]) -> list[Suggestion]:
    return [Suggestion(word) for word in ("10m", "1h", "1d", "off")]


class Lead(Arguments):
    persona: Annotated[str, Suggest(persona_choices)] = ""


class Title(Arguments):
    title: str = ""


class Duration(Arguments):
    duration: Annotated[str, Suggest(_durations)] = ""


@command("use", "使用", Who.MODERATOR, shorthands=("开始",))
async def use(context: Context, arguments: Lead) -> Answer:
    started = await context.channel.story.use(arguments.persona)
    name, count = started.persona.name, len(started.persona.greetings)
    lines = [Text("command.joined" if started.is_new else "command.resumed", name=name)]
    if started.problem:
        lines.append(started.problem)
    elif not (context.table.place.private or context.table.options.answer_all):
        lead = started.persona if started.is_new else context.table.scene().persona
        area = "narrator" if lead.narrator and context.table.options.answer_actions else "command"
        names = (lead.name, *lead.nicknames[:5])
        lines.append(Text(f"{area}.how_to_call", name=lead.name, names=names))
        if started.is_new:
            lines.append(Text(f"{area}.try_next", name=lead.name))
    elif started.is_new:
        lines.append(Text("command.try_next_unnamed"))
    if started.is_new and count > 1:
        lines.append(Text("tavern.greetings", count=count))
    if started.is_new and context.table.scene(started.persona).keeps_values:
        lines.append(Text("values.how_to_see"))
    if started.is_new and context.language != context.table.language:
        lines.append(Text("guide.notices_in_english"))
    return Answer([*lines, *started.warnings])


@command("off", "关闭", Who.MODERATOR)
async def off(context: Context, _: Arguments) -> Answer:
    if not await context.channel.story.stop():
        return Answer(Text("command.already_off"))
    return Answer(Text("command.off", id=context.table.scene().persona.id))


@command("story new", "故事 新建", Who.MODERATOR, shorthands=("重置",))
async def new(context: Context, arguments: Title) -> Answer:
    lead = await context.channel.stories.new(arguments.title)
    return Answer(Text("command.new_story", name=lead.name) if lead else Text("command.new_empty"))


@command("story pause", "故事 暂停", Who.MODERATOR, shorthands=("pause", "暂停"))
async def pause(context: Context, arguments: Duration) -> Answer:
    story = context.channel.story
    if fold(arguments.duration) in _RESUME:
        return Answer(Text("manners.resumed" if await story.unpause() else "manners.not_paused"))
    try:
        seconds = times.seconds_in(arguments.duration) if arguments.duration else None
    except InvalidValue as error:
        raise UserError("manners.bad_pause", reason=error.text) from None
    return Answer(await story.pause(seconds))
