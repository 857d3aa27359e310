"""Writing facts by hand. A moderator's word needs no quote, and no review."""

from dataclasses import asdict, replace
from typing import Annotated

from pydantic import Field

from bot.api.facts import Recorded
from bot.commands import fact_words, values
from bot.commands.command import Answer, Arguments, Context, Who, Worded, command, secret_if
from bot.commands.json_argument import JsonArgument, ask_for, read_object
from bot.i18n import Text
from bot.play.facts import plain


class Change(Arguments):
    source: Annotated[str, Worded("fact")] = Field("", alias="json")


class Remembered(Arguments):
    source: Annotated[str, Worded("memory")] = Field("", alias="json")


@command("state set", "状态 设定", Who.MODERATOR)
async def set_state(context: Context, arguments: Change) -> Answer:
    if not arguments.source:
        fields = dict.fromkeys(("path", "value", "subject", "op", "reason"), "") | {"op": "replace"}
        how = Text("words.how_to_set", examples=Text("guide.example_state_set"))
        return replace(ask_for(context, "state set", "", 1, fields), text=how)
    if answer := await values.correct(context, arguments.source):
        return answer
    if fact_words.is_json(line := arguments.source):
        changes = [read_object(line)]
    else:
        changes = fact_words.read_changes(context.table.current.view, line, context.person.id)
    return _written(context, *await context.channel.facts.set_all(changes))


@command("state correct", "状态 更正", Who.MODERATOR)
async def correct_state(context: Context, arguments: JsonArgument) -> Answer:
    if not arguments.source:
        example = '{"path": "/location", "from": "…", "value": "…", "reason": "…"}'
        fields = dict.fromkeys(("path", "value", "reason", "from", "subject"), "")
        return ask_for(context, "state correct", example, 3, fields)
    if answer := await values.correct(context, arguments.source):
        return answer
    return _written(context, await context.channel.facts.correct(read_object(arguments.source)))


@command("event add", "事件 添加", Who.MODERATOR)
async def add_event(context: Context, arguments: JsonArgument) -> Answer:
    if not arguments.source:
        fields = dict.fromkeys(("summary", "kind", "importance", "reason"), "")
        return ask_for(context, "event add", '{"kind": "arrival", "summary": "…"}', 1, fields)
    return _written(context, await context.channel.facts.add_event(read_object(arguments.source)))


@command("memory add", "记忆 添加", Who.MODERATOR)
async def add_memory(context: Context, arguments: Remembered) -> Answer:
    if not arguments.source:
        fields = dict.fromkeys(("summary", "retrievalKeys", "eventId", "reason"), "")
        how = Text("words.how_to_remember", examples=Text("guide.example_memory_add"))
        return replace(ask_for(context, "memory add", "", 1, fields), text=how)
    if fact_words.is_json(line := arguments.source):
        memory = read_object(line)
    else:
        memory = fact_words.read_memory(context.table.current.view, line)
    return _written(context, await context.channel.facts.add_memory(memory))


@command("story checkpoint", "故事 检查点", Who.MODERATOR, shorthands=("checkpoint",))
async def checkpoint(context: Context, _: Arguments) -> Answer:
    return Answer(Text("state.checkpointed", turn=await context.channel.story.checkpoint()))


@command("story archive", "故事 归档", Who.MODERATOR, shorthands=("archive",))
async def archive(context: Context, _: Arguments) -> Answer:
    return Answer(Text("state.archived", **asdict(await context.channel.facts.archive())))


def _written(context: Context, *recorded: Recorded) -> Answer:
    what = plain.joined(plain.item(context.table.current.view, each.item) for each in recorded)
    is_secret = any(each.is_secret for each in recorded)
    return Answer(Text("state.written", what=what), visibility=secret_if(is_secret))
