"""A channel's stories: listing, resuming, forking, cloning and deleting them."""

import re

from pydantic import PositiveInt

from bot.api.stories import Copied, ListedStory, title_of
from bot.commands.command import Answer, Arguments, Context, Later, Visibility, Who, command
from bot.commands.erasure import ask_first, is_confirmed
from bot.commands.paging import from_the_end
from bot.commands.story import Title
from bot.i18n import Text, UserError
from bot.play.facts import describe
from bot.text.clean import one_line
from bot.text.words import fold

_STORIES_ON_A_PAGE = 30
_WORTH_SHOWING = 0.5  # The share of its quota from which a server is shown sizes.
_POINT = re.compile(r"(?:(before|之前)(?: |$))?(?:(?:at )?([0-9]{1,9})(?: |$))?(.*)", re.IGNORECASE)
# A title may begin with a number, so one that is followed by a title needs `at`.
_CLONED_TO = re.compile(r"([0-9]{1,9})|at ([0-9]{1,9})(?: (.+))?", re.IGNORECASE)


class PageNumber(Arguments):
    page: PositiveInt = 1


class Which(Arguments):
    story: str


class Doomed(Arguments):
    story: str
    confirm: str = ""


class WhichOrThis(Arguments):
    story: str = ""


class Point(Arguments):
    where: str = ""


@command("story list", "故事 列表", Who.MODERATOR, Visibility.QUIET)
async def list_stories(context: Context, arguments: PageNumber) -> Answer:
    """The first page has the newest."""
    if not (listed := await context.channel.stories.all()):
        raise UserError("play.nobody_here")
    page = from_the_end(len(listed), arguments.page, _STORIES_ON_A_PAGE)
    storage = await context.channel.stories.storage()
    lines = await _rows(context, listed[page.start : page.end])
    if storage.most and storage.used > storage.most * _WORTH_SHOWING:
        shown = zip(lines, listed[page.start : page.end], strict=True)
        sized = [(row, storage.by_story.get(each.story.id, 0)) for row, each in shown]
        lines = [Text("branch.sized", story=row, mib=_mib(size)) for row, size in sized]
        lines.append(Text("branch.storage", used=_mib(storage.used), most=_mib(storage.most)))
    if page.start:
        lines.insert(0, Text("branch.earlier_stories", page=page.number + 1, pages=page.of))
    return Answer([*lines, Text("branch.how_to_resume")])


@command("story resume", "故事 恢复", Who.MODERATOR)
async def resume(context: Context, arguments: Which) -> Answer:
    story = await context.channel.stories.resume(arguments.story)
    return Answer(Text("branch.resumed", title=title_of(story)))


@command("story clone", "故事 克隆", Who.MODERATOR)
async def clone(context: Context, arguments: Title) -> Answer:
    stories = context.channel.stories
    if point := _CLONED_TO.fullmatch(one_line(arguments.title)):
        return _copied(await stories.clone(point[3] or "", int(point[1] or point[2])))
    return _copied(await stories.clone(arguments.title))


@command("story recover", "故事 挽救", Who.MODERATOR)
async def recover(context: Context, arguments: WhichOrThis) -> Answer:
    copy = await context.channel.repairs.recover_story(arguments.story)
    key = "backup.recovered" if copy.left_out else "backup.recovered_all"
    return Answer(Text(key, kept=copy.kept, left_out=copy.left_out))


@command("story fork", "故事 分叉", Who.MODERATOR)
async def fork(context: Context, arguments: Point) -> Answer:
    point = _POINT.fullmatch(one_line(arguments.where))
    assert point  # Every part of it is optional.
    position = int(point[2]) if point[2] else None
    return _copied(await context.channel.stories.fork(point[3], position, before=bool(point[1])))


@command("story delete", "故事 删除", Who.MODERATOR, Visibility.QUIET)
async def delete(context: Context, arguments: Doomed) -> Answer | Later:
    found = await _to_delete(context, arguments)
    story = found.story
    # Only the id confirms, since a number or a title may mean another story a moment later.
    if arguments.story != story.id or not is_confirmed(arguments.confirm):
        warning = Text("branch.about_to_delete", title=title_of(story))
        lines = [warning, *await _rows(context, [found])]
        return ask_first(context, lines, f"story delete {story.id}", "branch.delete_button")

    async def deleting() -> Answer:  # It may need another channel's lock.
        await context.channel.stories.delete(story.id)
        return Answer(Text("branch.story_deleted", title=title_of(story)))

    return deleting


async def _to_delete(context: Context, arguments: Doomed) -> ListedStory:
    """In a typed line, what follows the first word may be the rest of a title."""
    stories = context.channel.stories
    if not (context.typed and arguments.confirm):
        return await stories.find_deletable(arguments.story)
    words = [arguments.story, *arguments.confirm.split()]
    is_a_title = fold(" ".join(words)) in {fold(each.story.title) for each in await stories.all()}
    ends_in_yes = is_confirmed(words[-1]) and not (is_a_title or words[-1].isdecimal())
    return await stories.find_deletable(" ".join(words[:-1] if ends_in_yes else words))


def _mib(size: int) -> str:
    return f"{size / 2**20:,.1f}".removesuffix(".0")


def _copied(copy: Copied) -> Answer:
    key = "branch.forked" if copy.thread else "branch.copied"
    return Answer(Text(key, title=describe.safe(copy.title), place=copy.position))


async def _rows(context: Context, listed: list[ListedStory]) -> list[Text]:
    damaged = await context.channel.stories.damaged({each.story.id for each in listed})
    return [_row(each, each.story.id in damaged) for each in listed]


def _row(listed: ListedStory, is_damaged: bool) -> Text:
    story = listed.story
    parent = Text("branch.parent", id=story.parent, place=story.parent_seq) if story.parent else ""
    return Text(
        "branch.story" if listed.number else "branch.story_elsewhere",
        number=listed.number,
        title=title_of(story),
        lead=story.lead or "—",
        id=story.id,
        parent=parent,
        damaged=Text("branch.damaged") if is_damaged else "",
        current=Text("branch.current") if listed.is_current else "",
    )
