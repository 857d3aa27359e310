"""A recap, the quests and the timeline."""

from collections.abc import Iterator, Sequence
from datetime import date, datetime
from functools import partial
from itertools import groupby
from zoneinfo import ZoneInfo

from bot.api.catching_up import Happening, Missed
from bot.commands.command import (
    Answer,
    Arguments,
    Context,
    Later,
    Visibility,
    Who,
    command,
    secret_if,
)
from bot.commands.paging import from_the_end
from bot.i18n import Text
from bot.play.facts import describe, plain
from bot.story.records import Change

_PAGE = 12  # Lines, which fill a phone's screen.
_LAST_PAGE = 1000
_LAST_MESSAGES = 4
_LAST_WHISPERS = 5


class Page(Arguments):
    page: int = 1


@command("scene recap", "场景 回顾", Who.ANYONE, Visibility.QUIET, ("recap", "回顾", "前情提要"))
async def recap(context: Context, _: Arguments) -> Later:
    return partial(_recap, context)


@command("scene quests", "场景 任务", Who.ANYONE, Visibility.QUIET, ("quests", "任务"))
async def quests(context: Context, arguments: Page) -> Answer:
    if not (known := await context.channel.catching_up.quests()):
        return Answer(Text("scene.no_quests"))
    page, view = from_the_end(len(known), arguments.page, _PAGE), context.table.current.view
    shown = known[page.start : page.end]
    lines = [Text("scene.quests")]
    for quest in shown:
        change = Change(subject=quest.subject, op="replace", path=quest.path, value=quest.value)
        lines.append(_item(plain.item(view, change), quest.is_secret))
    if page.number < page.of:
        lines.append(Text("scene.earlier_quests", page=page.number + 1))
    return Answer(lines, visibility=secret_if(any(quest.is_secret for quest in shown)))


@command("scene timeline", "场景 时间线", Who.ANYONE, Visibility.QUIET, ("timeline", "时间线"))
async def timeline(context: Context, arguments: Page) -> Later:
    return partial(_timeline, context, min(max(arguments.page, 1), _LAST_PAGE))


async def _recap(context: Context) -> Answer:
    missed = await context.channel.catching_up.recap()
    if not (missed.messages or missed.events or missed.whispers):
        return Answer(Text("scene.nothing_missed"))
    lines = [
        Text(
            "scene.whisper_line", name=describe.safe(each.name), text=describe.safe(each.text, 600)
        )
        for each in missed.whispers[-_LAST_WHISPERS:]
    ]
    if missed.messages or missed.events:
        lines.append(Text("scene.since_you_spoke" if missed.has_spoken else "scene.so_far"))
    if not missed.text:
        lines += _from_the_record(missed)
    return Answer(
        lines, prose=missed.text, file=missed.handout, visibility=secret_if(missed.is_secret)
    )


def _from_the_record(missed: Missed) -> Iterator[Text]:
    """Stands in for a recap that no model has written."""
    for event in missed.events[-_PAGE:]:
        yield _item(describe.safe(event.summary, 300), event.is_secret)
    if missed.messages:
        yield Text("scene.last_words")
    for message in missed.messages[-_LAST_MESSAGES:]:
        name, text = describe.safe(message.name), describe.safe(message.text, 300)
        yield _item(Text("scene.said", name=name, text=text), message.is_whisper)


async def _timeline(context: Context, wanted: int) -> Answer:
    # The one more tells whether there is another page.
    if not (events := await context.channel.catching_up.timeline(wanted * _PAGE + 1)):
        return Answer(Text("scene.no_events"))
    page = from_the_end(len(events), wanted, _PAGE)
    shown = events[page.start : page.end]
    lines = [Text("scene.timeline"), *_by_day(shown, context.table.options.time_zone)]
    if page.number < page.of:
        lines.append(Text("scene.earlier_events", page=page.number + 1))
    return Answer(lines, visibility=secret_if(any(event.is_secret for event in shown)))


def _by_day(events: Sequence[Happening], zone: str) -> Iterator[object]:
    def day_of(event: Happening) -> date:
        return datetime.fromtimestamp(event.at / 1000, ZoneInfo(zone) if zone else None).date()

    for day, of_the_day in groupby(events, day_of):
        yield day.isoformat()
        yield from (_item(describe.safe(e.summary, 300), e.is_secret) for e in of_the_day)


def _item(what: object, is_secret: bool) -> Text:
    return Text("scene.secret_item" if is_secret else "scene.item", what=what)


COMMANDS = (recap, quests, timeline)
