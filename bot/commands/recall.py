"""Searching the story, and the state of its index."""

from functools import partial
from itertools import count
from typing import Annotated, Literal

from bot.api.recall import Passage
from bot.commands.command import (
    Answer,
    Arguments,
    Command,
    Context,
    Later,
    Visibility,
    Who,
    Worded,
    command,
    secret_if,
)
from bot.i18n import Text
from bot.play.facts.describe import safe
from bot.recall.excerpt import excerpt
from bot.recall.summary import settings_summary
from bot.story.roster import plain_name

_EXCERPT_TOKENS = 60
_IN_FULL = ("--full", "全文")
_MOST_IN_FULL = 2000  # Characters.


class Question(Arguments):
    question: str


class Numbered(Arguments):
    n: Annotated[int, Worded("listed")] = 1


class Reach(Arguments):
    scope: Literal["story", "server"]


@command("recall", "回忆", Who.ANYONE, Visibility.QUIET)
async def search(context: Context, arguments: Question) -> Later:
    return partial(_search, context, arguments.question)


@command("memory around", "记忆 前后文", Who.ANYONE, Visibility.QUIET, ("around", "前后文"))
async def around(context: Context, arguments: Numbered) -> Later:
    return partial(_around, context, arguments.n)


@command("memory stats", "记忆 统计", Who.MODERATOR, Visibility.QUIET)
async def stats(context: Context, _: Arguments) -> Later:
    return partial(_stats, context)


@command("memory filtered", "记忆 筛除", Who.MODERATOR, Visibility.SECRET)
async def filtered(context: Context, _: Arguments) -> Answer:
    if not context.table.services.settings.recall.filter:
        return Answer(Text("recall.no_filter"))
    if not (dropped := await context.channel.recall.dropped()):
        return Answer(Text("recall.none_dropped"))
    listed = [Text("recall.scored", line=_line(p, ""), score=f"{n:.2f}") for p, n in dropped]
    return Answer([Text("recall.dropped"), *listed])


@command("memory scope", "记忆 范围", Who.MODERATOR)
async def scope(context: Context, arguments: Reach) -> Answer:
    await context.channel.recall.set_scope(arguments.scope)
    return Answer(Text(f"recall.scope_{arguments.scope}"))


async def _search(context: Context, question: str) -> Answer:
    rest, _, last = " ".join(question.split()).rpartition(" ")
    question = rest if (in_full := bool(rest) and last in _IN_FULL) else question
    found = await context.channel.recall.search(question)
    lines = [] if found.passages or found.related else [Text("recall.nothing")]
    numbers = count(1)
    for stage, passages in (("all", found.passages), ("related", found.related)):
        if passages:
            lines.append(Text(f"recall.stage_{stage}"))
            lines += [
                Text("recall.numbered", line=_line(each, question, in_full), number=next(numbers))
                for each in passages
            ]
    if found.passages or found.related:
        lines.append(Text("recall.how_to_expand"))
    if found.duplicates:
        lines.append(Text("recall.duplicates", count=found.duplicates))
    if not in_full and any(_is_cut(each, question) for each in found.passages + found.related):
        lines.append(Text("recall.in_full"))
    if found.dropped:
        lines.append(Text("recall.some_dropped", count=found.dropped))
    return Answer([*lines, *found.notes], visibility=secret_if(found.is_secret))


async def _around(context: Context, number: int) -> Answer:
    found = await context.channel.recall.around(number)
    lines = [_line(each, "", in_full=True) for each in found.passages]
    lines[found.place] = Text("recall.the_hit", line=lines[found.place])
    return Answer([Text("recall.around"), *lines], visibility=secret_if(found.is_secret))


async def _stats(context: Context) -> Answer:
    index = await context.channel.recall.stats()
    lines = [
        Text(f"recall.scope_{index.scope}"),
        Text("recall.totals", stories=index.stories, **index.documents),
    ]
    if index.unembedded is not None:
        lines.append(Text("recall.unembedded", count=index.unembedded))
    if index.embedding_failed:
        lines.append(Text("recall.embedding_failed"))
    return Answer([*lines, *settings_summary(context.table.services.settings)])


def _words(passage: Passage, question: str, in_full: bool) -> str:
    if in_full:
        return safe(passage.text, _MOST_IN_FULL)
    return safe(excerpt(passage.text, question, _EXCERPT_TOKENS), 300)


def _is_cut(passage: Passage, question: str) -> bool:
    return _words(passage, question, False) != _words(passage, question, True)


def _line(passage: Passage, question: str, in_full: bool = False) -> Text:
    """The story's own passages have no date, since it has its own calendar."""
    other, speaker = passage.other_story, passage.speaker
    return Text(
        "recall.line",
        who=safe(plain_name(speaker)) if speaker else Text(f"recall.{passage.kind}"),
        day=Text("recall.dated", day=passage.day) if other else "",
        where=Text("recall.elsewhere", title=safe(other, 60)) if other else "",
        text=_words(passage, question, in_full),
        link=f" · {passage.link}" if passage.link else "",
    )


COMMANDS: tuple[Command, ...] = (search, around, stats, filtered, scope)
