"""A channel's stories: listing, beginning, resuming, forking and cloning them."""

from dataclasses import dataclass

from bot.api.operations import Operations
from bot.chat import Place
from bot.i18n import Text, UserError
from bot.library.persona import Persona
from bot.play import casting
from bot.play.facts import describe
from bot.play.table import Table
from bot.storage import branches, ledger
from bot.storage.branches import Node
from bot.storage.ledger import Listed
from bot.text.clean import one_line
from bot.text.words import fold

_MAX_TITLE = 100


@dataclass(frozen=True)
class ListedStory:
    story: Listed
    number: int | None  # A fork that is played in another channel has none.
    is_current: bool


@dataclass(frozen=True)
class Copied:
    story_id: str
    title: str
    position: int  # In the tree of the story that it was copied from.
    thread: Place | None  # Where it is played, if that is not here.


class Stories(Operations):
    async def all(self) -> list[ListedStory]:
        """Gives them oldest first. A fork in a thread follows the story that it came from."""
        async with self._as_moderator() as table:
            database, current = table.services.database, table.story and table.story.id
            forks: dict[str | None, list[ListedStory]] = {}
            for fork in await database.run(ledger.forks_from, table.place):
                forks.setdefault(fork.parent, []).append(ListedStory(fork, None, False))
            listed = []
            for n, story in enumerate(
                await database.run(ledger.in_channel, table.place.channel), 1
            ):
                listed += [ListedStory(story, n, story.id == current), *forks.get(story.id, ())]
            return listed

    async def new(self, title: str = "") -> Persona | None:
        """Begins a story with the cast that is playing, and gives its lead."""
        async with self._as_moderator() as table:
            user = self._player_name(table)
            return await casting.start_over(table, one_line(title, _MAX_TITLE), user)

    async def resume(self, which: str) -> Listed:
        """Takes a story's number, id or title."""
        async with self._as_moderator() as table:
            wanted, listed = fold(which), await self.all()
            here = [each for each in listed if each.number]
            matching = [each for each in here if wanted in (str(each.number), each.story.id)]
            matching = matching or [each for each in here if fold(each.story.title) == wanted]
            if len(matching) == 1:
                await table.resume_story(matching[0].story.id)
                return matching[0].story
        for story in () if matching else (each.story for each in listed):
            if wanted in (story.id, fold(story.title)):
                raise UserError("branch.played_elsewhere", title=title_of(story))
        key = "branch.ambiguous_story" if matching else "branch.no_story"
        raise UserError(key, story=describe.safe(which, 60))

    async def clone(self, title: str = "") -> Copied:
        """Copies the current branch into a new story, and plays that here."""
        async with self._as_moderator() as table:
            title, path = self._title(table, title), await _path(table, None, before=False)
            return await _continue_here(table, path, title)

    async def fork(
        self, title: str = "", position: int | None = None, before: bool = False
    ) -> Copied:
        """Copies the story up to a position, into a new thread where the platform has them.

        With `before`, the turn that ends at that position is left out, its messages included.
        """
        async with self._as_moderator() as table:
            title, path = self._title(table, title), await _path(table, position, before)
            if (thread := await table.platform.open_thread(table.place, title)) is None:
                return await _continue_here(table, path, title)
            database = table.services.database
            story_id = await database.run(branches.copy, table.current, path, thread, title)
            async with self._stage.at(thread) as other:
                await other.resume_story(story_id)
                other.tell(Text("branch.forked_here", title=describe.safe(title)))
                if not other.playing:
                    other.tell(Text("branch.is_off", id=other.scene().persona.id))
            return Copied(story_id, title, path[-1], thread)

    def _title(self, table: Table, chosen: str) -> str:
        default = Text("branch.fork_title", title=table.current.title or table.scene().persona.name)
        return one_line(chosen or default.render(self._language), _MAX_TITLE)


def title_of(story: Listed) -> object:
    return describe.safe(story.title) or Text("command.untitled")


async def _path(table: Table, position: int | None, before: bool) -> list[int]:
    story = table.current
    nodes = await table.services.database.fetch(branches.outline_of(story.id))
    if (seq := story.head if position is None else position) not in nodes:
        raise UserError("branch.no_place", number=seq)
    path = branches.path_to(nodes, seq)
    return _without_last_turn(nodes, path, seq == story.head) if before else path


def _without_last_turn(nodes: dict[int, Node], path: list[int], is_at_head: bool) -> list[int]:
    if not (
        spoken := [n for n, step in enumerate(path) if nodes[step].kind in ("said", "replied")]
    ):
        return path
    replies = [n for n in spoken if nodes[path[n]].kind == "replied" and nodes[path[n]].ref]
    cut = replies[-1] if replies and is_at_head else spoken[-1]
    if first_message := nodes[path[cut]].kind == "replied" and nodes[path[cut]].ref:
        cut = next(n for n in reversed(spoken) if nodes[path[n]].id == first_message)
    return path[:cut]


async def _continue_here(table: Table, path: list[int], title: str) -> Copied:
    story = table.current
    story_id = await table.services.database.run(branches.copy, story, path, table.place, title)
    await table.resume_story(story_id, on_display=path[-1] == story.head)
    return Copied(story_id, title, path[-1], None)
