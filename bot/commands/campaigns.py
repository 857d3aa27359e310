"""A channel's stories: listing, resuming, forking and cloning them."""

import re

from pydantic import PositiveInt
from sqlalchemy import Connection

from bot.commands.command import Answer, Arguments, Context, Visibility, Who, command
from bot.commands.paging import from_the_end
from bot.commands.story import Title
from bot.i18n import Text, UserError
from bot.play.facts import describe
from bot.storage import branches, forks, ledger
from bot.storage.ledger import Listed, Story
from bot.text.clean import one_line
from bot.text.words import fold

_STORIES_ON_A_PAGE = 30
_POINT = re.compile(r"(?:(before|之前)(?: |$))?(?:(?:at )?([0-9]{1,9})(?: |$))?(.*)", re.IGNORECASE)


class PageNumber(Arguments):
    page: PositiveInt = 1


class Which(Arguments):
    story: str


class Point(Arguments):
    where: str = ""


@command("story list", "故事 列表", Who.MODERATOR, Visibility.QUIET)
async def list_stories(context: Context, arguments: PageNumber) -> Answer:
    """The first page has the newest. A fork in a thread follows the story that it came from."""
    place, database = context.table.place, context.table.services.database
    if not (found := await database.run(ledger.in_channel, place.channel)):
        raise UserError("play.nobody_here")
    forked: dict[str | None, list[Listed]] = {}
    for story in await database.run(forks.from_channel, place):
        forked.setdefault(story.parent, []).append(story)
    rows: list[Text] = []
    for number, story in enumerate(found, 1):
        rows.append(_row(context, story, number))
        rows += [_row(context, fork, None) for fork in forked.get(story.id, ())]
    page = from_the_end(len(rows), arguments.page, _STORIES_ON_A_PAGE)
    earlier = [Text("branch.earlier_stories", page=page.number + 1, pages=page.of)] * bool(
        page.start
    )
    return Answer([*earlier, *rows[page.start : page.end], Text("branch.how_to_resume")])


@command("story resume", "故事 恢复", Who.MODERATOR)
async def resume(context: Context, arguments: Which) -> Answer:
    table, wanted = context.table, fold(arguments.story)
    found = await table.services.database.run(ledger.in_channel, table.place.channel)
    matching = [item for n, item in enumerate(found, 1) if wanted in (str(n), item.id)]
    matching = matching or [item for item in found if fold(item.title) == wanted]
    if not matching:
        elsewhere = await table.services.database.run(forks.from_channel, table.place)
        if fork := next((f for f in elsewhere if wanted in (f.id, fold(f.title))), None):
            raise UserError("branch.played_elsewhere", title=_title(fork))
    if len(matching) != 1:
        key = "branch.ambiguous_story" if matching else "branch.no_story"
        raise UserError(key, story=describe.safe(arguments.story, 60))
    await table.resume_story(matching[0].id)
    return Answer(Text("branch.resumed", title=_title(matching[0])))


@command("story clone", "故事 克隆", Who.MODERATOR)
async def clone(context: Context, arguments: Title) -> Answer:
    story, title = _source(context, arguments.title)
    path = await context.table.services.database.read(_path, story, story.head, False)
    return await _continue_here(context, story, path, title)


@command("story fork", "故事 分叉", Who.MODERATOR)
async def fork(context: Context, arguments: Point) -> Answer:
    table, point = context.table, _POINT.fullmatch(one_line(arguments.where))
    assert point  # Every part of it is optional.
    story, title = _source(context, point[3])
    seq, before = int(point[2]) if point[2] else story.head, bool(point[1])
    path = await table.services.database.read(_path, story, seq, before)
    if (thread := await table.platform.open_thread(table.place, title)) is None:
        return await _continue_here(context, story, path, title)
    story_id = await table.services.database.run(branches.copy, story, path, thread, title)
    async with context.stage.at(thread) as other:
        await other.resume_story(story_id)
        other.tell(Text("branch.forked_here", title=describe.safe(title)))
        if not other.playing:
            other.tell(Text("branch.is_off", id=other.scene().persona.id))
    return Answer(Text("branch.forked", title=describe.safe(title), place=path[-1]))


def _source(context: Context, title: str) -> tuple[Story, str]:
    name, story = context.table.scene().persona.name, context.table.current
    default = Text("branch.fork_title", title=story.title or name).render(context.language)
    return story, one_line(title or default, 100)


def _path(connection: Connection, story: Story, seq: int | None, before: bool) -> list[int]:
    """Before a place means before the turn that ends there, its messages included."""
    nodes = branches.outline(connection, story.id)
    if seq not in nodes:
        raise UserError("branch.no_place", number=seq)
    path = branches.path_to(nodes, seq)
    spoken = [n for n, step in enumerate(path) if nodes[step].kind in ("said", "replied")]
    if before and spoken:
        replies = [n for n in spoken if nodes[path[n]].kind == "replied" and nodes[path[n]].ref]
        cut = replies[-1] if replies and seq == story.head else spoken[-1]
        if first_message := nodes[path[cut]].kind == "replied" and nodes[path[cut]].ref:
            cut = next(n for n in reversed(spoken) if nodes[path[n]].id == first_message)
        return path[:cut]
    return path


async def _continue_here(context: Context, story: Story, path: list[int], title: str) -> Answer:
    table = context.table
    story_id = await table.services.database.run(branches.copy, story, path, table.place, title)
    await table.resume_story(story_id, on_display=path[-1] == story.head)
    return Answer(Text("branch.copied", title=describe.safe(title), place=path[-1]))


def _row(context: Context, story: Listed, number: int | None) -> Text:
    """One that is played in another channel has no number, as it cannot be resumed here."""
    current = context.table.story
    return Text(
        "branch.story" if number else "branch.story_elsewhere",
        number=number,
        title=_title(story),
        lead=story.lead or "—",
        id=story.id,
        parent=Text("branch.parent", id=story.parent, place=story.parent_seq)
        if story.parent
        else "",
        current=Text("branch.current") if current and current.id == story.id else "",
    )


def _title(story: Listed) -> object:
    return describe.safe(story.title) or Text("command.untitled")
