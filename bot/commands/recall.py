"""Searching the story, and the state of its index."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Literal

from bot.commands.command import Answer, Arguments, Command, Context, Visibility, Who, command
from bot.i18n import Text, UserError
from bot.play.facts.describe import safe
from bot.recall import query
from bot.recall.excerpt import excerpt
from bot.recall.query import CHANNEL, LONGEST_QUESTION, OPERATOR, Hit, Query
from bot.recall.summary import settings_summary
from bot.storage import recall_sources
from bot.story.roster import plain_name

_EXCERPT_TOKENS = 60


class Question(Arguments):
    question: str


class Reach(Arguments):
    scope: Literal["story", "server"]


@command("recall", "回忆", Who.ANYONE, Visibility.QUIET)
async def search(context: Context, arguments: Question) -> Answer:
    recall, question = context.table.services.recall, arguments.question
    if len(question) > LONGEST_QUESTION:
        raise UserError("recall.question_too_long", limit=LONGEST_QUESTION)
    limit = recall.settings.recall.limit
    own = Query(context.table.current.id, query.player(context.person.id), question, limit=limit)
    async with context.table.aside():
        engine = await recall.engine()
        # Some platforms show a quiet answer to the whole channel. So it is either sent in secret,
        # or comes of a search that never saw the caller's secrets.
        glance = await engine.search(own, wait=0)
        secret = not all(
            CHANNEL.may_read(h.document.audience) for h in glance.hits + glance.related
        )
        found = await recall.search(own if secret else replace(own, reader=CHANNEL))
    lines: list[object] = [] if found.hits or found.related else [Text("recall.nothing")]
    for stage, hits in (("all", found.hits), ("related", found.related)):
        if hits:
            lines += [Text(f"recall.stage_{stage}"), *await _listed(context, hits, question)]
    if found.dropped:
        lines.append(Text("recall.some_dropped", count=len(found.dropped)))
    return Answer([*lines, *found.notes], visibility=Visibility.SECRET if secret else None)


@command("memory stats", "记忆 统计", Who.MODERATOR, Visibility.QUIET)
async def stats(context: Context, _: Arguments) -> Answer:
    recall, story_id = context.table.services.recall, context.table.current.id
    async with context.table.aside():
        engine = await recall.engine()
        totals = await engine.totals(Query(story_id, OPERATOR))
    lines = [
        Text(f"recall.scope_{await recall.scope(story_id)}"),
        Text("recall.totals", stories=totals.stories, **totals.documents),
    ]
    if meanings := engine.meanings:
        lines.append(Text("recall.unembedded", count=totals.unembedded))
        lines += [Text("recall.embedding_failed")] if story_id in meanings.failures else []
    return Answer([*lines, *settings_summary(recall.settings)])


@command("memory filtered", "记忆 筛除", Who.MODERATOR, Visibility.SECRET)
async def filtered(context: Context, _: Arguments) -> Answer:
    recall = context.table.services.recall
    if not recall.settings.recall.filter:
        return Answer(Text("recall.no_filter"))
    if not (dropped := await recall.last_dropped(context.table.current.id)):
        return Answer(Text("recall.none_dropped"))
    lines = await _listed(context, [hit for hit, _ in dropped], "")
    scored = zip(lines, (score for _, score in dropped), strict=True)
    listed = [Text("recall.scored", line=line, score=f"{score:.2f}") for line, score in scored]
    return Answer([Text("recall.dropped"), *listed])


@command("memory scope", "记忆 范围", Who.MODERATOR)
async def scope(context: Context, arguments: Reach) -> Answer:
    await context.table.services.recall.set_scope(context.table.current.id, arguments.scope)
    return Answer(Text(f"recall.scope_{arguments.scope}"))


async def _listed(context: Context, hits: Sequence[Hit], question: str) -> list[Text]:
    table = context.table
    places = await table.services.database.run(
        lambda connection: [recall_sources.said_in(connection, h.source.id, h.seq) for h in hits]
    )
    lines = []
    for hit, place in zip(hits, places, strict=True):
        found, link = hit.document, None
        if hit.message_id and place and place.platform == table.platform.name:
            link = table.platform.link(place, hit.message_id)
        elsewhere = Text("recall.elsewhere", title=safe(hit.story_name, 60))
        is_ours = hit.source.id == table.current.id  # A story has its own calendar.
        line = Text(
            "recall.line",
            who=safe(plain_name(found.speaker)) if found.speaker else Text(f"recall.{found.kind}"),
            day="" if is_ours else Text("recall.dated", day=hit.day(table.services.recall.zone)),
            where="" if is_ours else elsewhere,
            text=safe(excerpt(found.text, question, _EXCERPT_TOKENS), 300),
            link=f" · {link}" if link else "",
        )
        lines.append(line)
    return lines


COMMANDS: tuple[Command, ...] = (search, stats, filtered, scope)
