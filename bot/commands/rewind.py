"""Retry, swipe, undo, rewording the last reply, and leaving a line out."""

from collections.abc import Mapping
from typing import Annotated

from bot.api.turns import Swipe
from bot.commands.command import (
    Answer,
    Arguments,
    Context,
    Suggest,
    Suggestion,
    Visibility,
    Who,
    command,
)
from bot.i18n import Text
from bot.play.facts import describe
from bot.text.words import fold

_NEXT, _PREVIOUS = ("", "next", "下一个"), ("previous", "上一个")


def _directions(_: Context, __: Mapping[str, str]) -> list[Suggestion]:
    return [Suggestion(word) for word in ("next", "previous", "1", "2", "3")]


class Hint(Arguments):
    hint: str = ""


class Sibling(Arguments):
    n: Annotated[str, Suggest(_directions)] = ""


class Wording(Arguments):
    text: str


class Quotation(Arguments):
    words: str = ""


@command("retry", "重试", Who.PLAYER, Visibility.QUIET, ("重来",))
async def retry(context: Context, arguments: Hint) -> Answer:
    await context.channel.turns.retry(arguments.hint)
    return Answer(Text("branch.retrying"), routine=True)


@command(
    "turn continue", "回合 继续", Who.PLAYER, Visibility.QUIET, shorthands=("continue", "继续")
)
async def extend(context: Context, _: Arguments) -> Answer:
    await context.channel.turns.extend()
    return Answer(Text("branch.continuing"), routine=True)


@command("swipe", "切换", Who.PLAYER, Visibility.QUIET)
async def swipe(context: Context, arguments: Sibling) -> Answer:
    turns, word = context.channel.turns, fold(arguments.n)
    to = _direction(word.removeprefix("greeting").strip())
    if word.startswith("greeting") or not context.table.current.view.turns:
        key, swiped = "tavern.swiped", await turns.swipe_greeting(to)
    else:
        key, swiped = "branch.swiped", await turns.swipe(to)
    return Answer(Text(key, number=swiped.number, count=swiped.count), routine=True)


@command("undo", "撤销", Who.PLAYER)
async def undo(context: Context, _: Arguments) -> Answer:
    undone = await context.channel.turns.undo()
    visibility = Visibility.SECRET if undone.was_whisper else None
    if undone.was_directed:
        key = "scene.whisper_taken_back" if undone.was_whisper else "scene.taken_back"
        return Answer(Text(key), visibility=visibility)
    if undone.turn is None:
        return Answer(Text("branch.took_back"), visibility=visibility)
    key = "cast.whisper_undone" if undone.was_whisper else "branch.undone"
    return Answer(Text(key, turn=undone.turn), visibility=visibility)


@command("turn edit", "回合 改写", Who.MODERATOR)
async def edit(context: Context, arguments: Wording) -> Answer:
    done = await context.channel.turns.reword(arguments.text)
    return Answer(Text("branch.edited", number=done.number, dropped=done.facts_dropped))


@command("turn omit", "回合 略去", Who.MODERATOR)
async def omit(context: Context, arguments: Quotation) -> Answer:
    done = await context.channel.turns.omit(arguments.words)
    names = tuple(map(describe.safe, done.speakers))
    return Answer(Text("model.omitted", count=done.messages, names=names))


def _direction(word: str) -> Swipe:
    """Any other word is a reply that there is not."""
    if word in _NEXT:
        return "next"
    if word in _PREVIOUS:
        return "previous"
    return int(word) if word.isdecimal() and len(word) < 100 else 0
