"""Writing facts by hand. A moderator's word needs no quote, and no review."""

from dataclasses import asdict

from bot.api.facts import Recorded
from bot.commands.command import Answer, Arguments, Context, Who, command, secret_if
from bot.commands.json_argument import JsonArgument, ask_for, read_object
from bot.i18n import Text
from bot.play.facts import plain


@command("state set", "状态 设定", Who.MODERATOR)
async def set_state(context: Context, arguments: JsonArgument) -> Answer:
    if not arguments.source:
        fields = dict.fromkeys(("path", "value", "subject", "op", "reason"), "") | {"op": "replace"}
        return ask_for(context, "state set", '{"path": "/location", "value": "…"}', 1, fields)
    return _written(context, await context.channel.facts.set(read_object(arguments.source)))


@command("state correct", "状态 更正", Who.MODERATOR)
async def correct_state(context: Context, arguments: JsonArgument) -> Answer:
    if not arguments.source:
        example = '{"path": "/location", "from": "…", "value": "…", "reason": "…"}'
        fields = dict.fromkeys(("path", "value", "reason", "from", "subject"), "")
        return ask_for(context, "state correct", example, 3, fields)
    return _written(context, await context.channel.facts.correct(read_object(arguments.source)))


@command("event add", "事件 添加", Who.MODERATOR)
async def add_event(context: Context, arguments: JsonArgument) -> Answer:
    if not arguments.source:
        fields = dict.fromkeys(("summary", "kind", "importance", "reason"), "")
        return ask_for(context, "event add", '{"kind": "arrival", "summary": "…"}', 1, fields)
    return _written(context, await context.channel.facts.add_event(read_object(arguments.source)))


@command("memory add", "记忆 添加", Who.MODERATOR)
async def add_memory(context: Context, arguments: JsonArgument) -> Answer:
    if not arguments.source:
        fields = dict.fromkeys(("summary", "retrievalKeys", "eventId", "reason"), "")
        return ask_for(context, "memory add", '{"summary": "…", "retrievalKeys": ["…"]}', 1, fields)
    return _written(context, await context.channel.facts.add_memory(read_object(arguments.source)))


@command("story checkpoint", "故事 检查点", Who.MODERATOR, shorthands=("checkpoint",))
async def checkpoint(context: Context, _: Arguments) -> Answer:
    return Answer(Text("state.checkpointed", turn=await context.channel.story.checkpoint()))


@command("story archive", "故事 归档", Who.MODERATOR, shorthands=("archive",))
async def archive(context: Context, _: Arguments) -> Answer:
    return Answer(Text("state.archived", **asdict(await context.channel.facts.archive())))


def _written(context: Context, recorded: Recorded) -> Answer:
    what = plain.item(context.table.current.view, recorded.item)
    return Answer(Text("state.written", what=what), visibility=secret_if(recorded.is_secret))
