"""A channel's stories: listing, beginning, resuming, forking, cloning and deleting them."""

from collections.abc import Collection
from dataclasses import dataclass

from bot.api.operations import Operations
from bot.chat import Place
from bot.i18n import Text, UserError
from bot.library.persona import Persona
from bot.play import casting
from bot.play.facts import describe
from bot.play.table import Table
from bot.storage import branches, channels, erasure, ledger, recovery, sizes
from bot.storage.branches import Node
from bot.storage.ledger import Listed
from bot.text.clean import one_line
from bot.text.words import fold

_MAX_TITLE = 100
_QUOTATION_MARKS = "\"'“”「」"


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


@dataclass(frozen=True)
class Storage:
    """Counts bytes."""

    used: int
    most: int | None
    by_story: dict[str, int]


class Stories(Operations):
    async def all(self) -> list[ListedStory]:
        """Gives them oldest first. A fork in a thread follows the story that it came from.

        Forks whose source has been deleted come before all the others.
        """
        async with self._as_moderator() as table:
            database, channel = table.services.database, table.place.channel
            current = await database.run(channels.story_id, channel)  # It may be damaged.
            own = await database.run(ledger.in_channel, channel)
            forks: dict[str | None, list[ListedStory]] = {story.id: [] for story in own}
            listed: list[ListedStory] = []
            for fork in await database.run(ledger.forks_from, table.place):
                forks.get(fork.parent, listed).append(ListedStory(fork, None, False))
            for n, story in enumerate(own, 1):
                listed += [ListedStory(story, n, story.id == current), *forks[story.id]]
            return listed

    async def damaged(self, among: Collection[str]) -> set[str]:
        """Takes ids from the list, and gives those that cannot be opened or were recovered."""
        async with self._as_moderator() as table:
            database, tokens = table.services.database, table.services.history_tokens
            ids = [each.story.id for each in await self.all() if each.story.id in among]
            return {
                each
                for each in ids
                if await database.run(recovery.is_known_as_damaged, each, tokens)
            }

    async def new(self, title: str = "") -> Persona | None:
        """Begins a story with the cast that is playing, and gives its lead."""
        async with self._as_moderator() as table:
            user = self._player_name(table)
            return await casting.start_over(table, one_line(title, _MAX_TITLE), user)

    async def resume(self, which: str, announce: bool = False) -> Listed:
        """Takes a story's number, id or title. With `announce`, the channel is told of it."""
        async with self._as_moderator() as table:
            story = await self.find_own(which)
            await table.resume_story(story.id)
            if announce:
                await table.announce(Text("branch.resumed", title=title_of(story)))
            return story

    async def find_own(self, which: str) -> Listed:
        """Does as `find`, but refuses a fork that is played in another channel."""
        if not (found := await self.find(which)).number:
            raise UserError("branch.played_elsewhere", title=title_of(found.story))
        return found.story

    async def find(self, which: str) -> ListedStory:
        """Takes a story's number, id or title. The channel's own go before forks in threads."""
        wanted, listed = fold(which), await self.all()
        for some in ([e for e in listed if e.number], [e for e in listed if not e.number]):
            matching = [each for each in some if wanted in (str(each.number), each.story.id)]
            matching = matching or [each for each in some if fold(each.story.title) == wanted]
            matching = matching or [e for e in some if _bare(e.story.title) == _bare(which) != ""]
            if len(matching) > 1:
                raise UserError("branch.ambiguous_story", story=describe.safe(which, 60))
            if matching:
                return matching[0]
        raise UserError("branch.no_story", story=describe.safe(which, 60))

    async def find_deletable(self, which: str) -> ListedStory:
        """Does as `find`, but refuses the story that is in play here.

        Turning play off is enough, since a server at its quota cannot begin another story.
        """
        async with self._as_moderator() as table:
            found = await self.find(which)
            _refuse_if_in_play(table, found.story)
            return found

    async def delete(self, which: str) -> Listed:
        """Removes a story for good, with all its branches. Its forks and clones stay."""
        story, services = (await self.find(which)).story, self._stage.services
        played_at = await services.database.run(channels.playing, story.id)
        async with self._stage.at(played_at or self._place) as table:
            if is_here := table.place.channel == self._place.channel:
                _refuse_if_in_play(table, story)
            await table.delete_story(story.id)
            if not is_here:
                table.tell(Text("branch.deleted_here", title=title_of(story)))
        await services.recall.drop(story.id)
        await services.database.run(erasure.empty_the_log)
        return story

    async def storage(self) -> Storage:
        """Tells how much of its quota the server's stories take."""
        async with self._as_moderator() as table:
            quota, database = table.services.meter.quota, table.services.database
            used = await quota.measure(table.place)
            by_story = await database.run(sizes.of_stories, table.place.server)
            return Storage(used, quota.most_mib(table.place) * 2**20 or None, by_story)

    async def clone(self, title: str = "", position: int | None = None) -> Copied:
        """Copies the current branch, or the story up to a position, and plays the copy here."""
        async with self._as_moderator() as table:
            title, path = self._title(table, title), await _path(table, position, before=False)
            await self._require_room_for_copy(table)
            return await _continue_here(table, path, title)

    async def fork(
        self, title: str = "", position: int | None = None, before: bool = False
    ) -> Copied:
        """Copies the story up to a position, into a new thread where the platform has them.

        With `before`, the turn that ends at that position is left out, its messages included.
        """
        async with self._as_moderator() as table:
            title, path = self._title(table, title), await _path(table, position, before)
            await self._require_room_for_copy(table)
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

    async def _require_room_for_copy(self, table: Table) -> None:
        """A copy takes at most what its source does."""
        if (quota := table.services.meter.quota).most_mib(table.place):
            await quota.require(table.place, (await self.storage()).by_story[table.current.id])

    def _title(self, table: Table, chosen: str) -> str:
        default = Text("branch.fork_title", title=table.current.title or table.scene().persona.name)
        return one_line(chosen or default.render(self._language), _MAX_TITLE)


def title_of(story: Listed) -> object:
    return describe.safe(story.title) or Text("command.untitled")


def _bare(title: str) -> str:
    return fold(title.strip(_QUOTATION_MARKS))


def _refuse_if_in_play(table: Table, story: Listed) -> None:
    if table.story and table.story.id == story.id and table.story.active:
        raise UserError("branch.in_play", title=title_of(story))


async def _path(table: Table, position: int | None, before: bool) -> list[int]:
    story, database = table.current, table.services.database
    outline = await table.services.outlines.of(database, story.id, story.length)
    if (seq := story.head if position is None else position) is None or seq not in outline:
        raise UserError("branch.no_place", number=seq)
    path = list(outline.branch(seq))
    if not before:
        return path
    nodes = await database.fetch(branches.outline_of(story.id))
    return _without_last_turn(nodes, path, seq == story.head)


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
