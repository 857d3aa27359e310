"""A story's tree, drawn around one branch. Long stretches without a fork are left out."""

import asyncio
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from bot.api.reading.opened import SPOKEN, Opened
from bot.api.reading.posts import Post, post_of
from bot.storage.browsing import Sieve
from bot.storage.outlines import Branch, Outline
from bot.story.entries import Entry, Replied, Said
from bot.text.clean import one_line
from bot.text.prose import without_layout

_TURNS_IN_FULL = 8  # At the end of a page, whether or not anything forks there.
_MOST_FORKS = 24  # On a page's trunk. A turn's own are never parted.
_MOST_FORKS_WITHIN = 3  # On a limb.
_DEEPEST = 2
_EXCERPT = 180


@dataclass
class Knot:
    """Is one turn on a limb, or else the limb's end if that has messages and no reply to them."""

    turn: int
    position: int
    passed_over: int = 0  # The turns between it and the knot before.
    is_played: bool = False  # It is on the branch that is being played.
    is_head: bool = False  # The story stands here.
    is_turn: bool = True
    post: Post | None = None  # Cut short.
    asked: Post | None = None  # The message just before it.
    is_hidden: bool = False  # It is a whisper that the viewpoint does not know.
    forks: "list[Limb]" = field(default_factory=list)  # The other ways on from here.


@dataclass
class Limb:
    tip: int
    knots: list[Knot]  # Oldest first.
    turns: int
    forks_left_out: int = 0


@dataclass(frozen=True)
class Drawing:
    trunk: Limb  # Its first knot's `passed_over` counts the turns on earlier pages.
    later: int | None  # The last turn of the next page.


async def draw(story: Opened, tip: int | None, last_turn: int | None) -> Drawing:
    outline, branch = story.outline, story.branch(tip)
    turns = outline.turn_at(branch.last)
    last = turns if last_turn is None else min(max(last_turn, 0), turns)
    played = branch if tip is None else story.branch()
    shape = _Shape(outline, played, story.head)
    trunk = await asyncio.to_thread(shape.trunk, branch, last)
    if last == turns:
        await _add_last_words(story, branch, trunk)
    await _fill_in(story, trunk)
    return Drawing(trunk, min(last + _TURNS_IN_FULL, turns) if last < turns else None)


async def end_of_turn(story: Opened, tip: int | None, position: int) -> int:
    """Gives the last position before the next message, so that a turn keeps its facts."""
    branch = story.branch(tip)
    branch = branch if position in branch else story.branch(position)
    kinds = ("said",) if position == branch.first else SPOKEN  # The beginning has its greeting.
    async for entry in story.along(branch.since(position + 1), Sieve(kinds), False, 4):
        assert entry.parent is not None
        return entry.parent
    return branch.last


class _Shape:
    """Chooses the knots from the outline alone, so that only they have to be read."""

    def __init__(self, outline: Outline, played: Branch, head: int) -> None:
        self._outline, self._played, self._head = outline, played, head

    def trunk(self, branch: Branch, last: int) -> Limb:
        forks: dict[int, list[int]] = defaultdict(list)
        first = 0
        for turn, start in self._ways_off(branch):
            if turn not in forks and sum(map(len, forks.values())) >= _MOST_FORKS:
                first = min(forks)
                break
            if turn <= last:
                forks[turn].append(start)
        shown = {first, *range(max(last - _TURNS_IN_FULL + 1, first), last + 1)}
        knots = self._knots(branch, shown, forks, range(first, last + 1), 1)
        knots[0].passed_over = first - 1 if first > 1 else first  # The beginning is no turn.
        return Limb(branch.last, knots, self._outline.turn_at(branch.last))

    def _limb(self, start: int, depth: int) -> Limb:
        outline = self._outline
        branch = outline.branch(outline.newest_after(start), since=start)
        before = outline.turn_at(outline.parent_of(start) or 0)
        turns = range(before + 1, outline.turn_at(branch.last) + 1)
        ways = list(self._ways_off(branch))
        drawn = [way for way in ways if way[0] in turns][-_MOST_FORKS_WITHIN:]
        drawn = drawn if depth < _DEEPEST else []
        forks: dict[int, list[int]] = defaultdict(list)
        for turn, first in drawn:
            forks[turn].append(first)
        if turns:
            knots = self._knots(branch, {turns[0], turns[-1]}, forks, turns, depth + 1)
        else:
            is_played, is_head = start in self._played, self._head in branch
            knots = [Knot(before, start, 0, is_played, is_head, is_turn=False)]
        return Limb(branch.last, knots, len(turns), len(ways) - len(drawn))

    def _ways_off(self, branch: Branch) -> Iterator[tuple[int, int]]:
        """Gives the turn after which each leaves, and its first entry. The latest come first."""
        for start in self._outline.leaving(branch):
            yield self._outline.turn_at(self._outline.parent_of(start) or 0), start

    def _knots(
        self,
        branch: Branch,
        shown: set[int],
        forks: Mapping[int, Sequence[int]],
        within: range,
        depth: int,
    ) -> list[Knot]:
        """A fork is shown with the turn before it, and with the turn that it is another try of."""
        outline, knots = self._outline, list[Knot]()
        standing = outline.turn_at(self._head) if self._head in branch else -1
        wanted = {*shown, standing, *forks, *(turn + 1 for turn in forks)}
        for turn in sorted(each for each in wanted if each in within):
            position = outline.reply_of(branch, turn) if turn else branch.first
            knot = Knot(
                turn, position, is_played=position in self._played, is_head=turn == standing
            )
            knot.passed_over = turn - knots[-1].turn - 1 if knots else 0
            knot.forks = [self._limb(start, depth) for start in sorted(forks.get(turn, ()))]
            knots.append(knot)
        return knots


async def _add_last_words(story: Opened, branch: Branch, trunk: Limb) -> None:
    """Ends the trunk with the newest message, if no reply has followed it."""
    last = trunk.knots[-1]
    async for entry in story.along(branch.since(last.position), Sieve(("said",)), at_once=4):
        is_head = last.is_head and story.head >= entry.seq
        is_played = entry.seq in story.branch()
        trunk.knots.append(Knot(last.turn, entry.seq, 0, is_played, is_head, is_turn=False))
        last.is_head = last.is_head and not is_head
        return


async def _fill_in(story: Opened, trunk: Limb) -> None:
    for limb in _limbs_of(trunk):
        if limb is not trunk and not (knot := limb.knots[0]).is_turn:
            stretch = story.outline.branch(limb.tip, since=knot.position)
            async for entry in story.along(stretch, Sieve(SPOKEN), at_once=4):
                knot.position = entry.seq
                break
    knots = [knot for limb in _limbs_of(trunk) for knot in limb.knots]
    before = {knot.position: story.outline.parent_of(knot.position) for knot in knots}
    entries = await story.at({seq for pair in before.items() for seq in pair if seq is not None})

    def excerpt(entry: Entry | None) -> Post | None:
        post = post_of(story, entry) if entry else None
        return post and replace(post, text=one_line(without_layout(post.text), _EXCERPT))

    def write() -> None:
        knows = story.viewpoint.witness.knows
        for knot in knots:
            own, earlier = entries.get(knot.position), entries.get(before[knot.position] or -1)
            knot.post = excerpt(own)
            is_message = own and isinstance(own.body, Said | Replied)
            knot.is_hidden = bool(own and is_message and not knows(own.audience))
            if knot.is_turn and earlier and isinstance(earlier.body, Said):
                knot.asked = excerpt(earlier)

    await asyncio.to_thread(write)


def _limbs_of(limb: Limb) -> Iterator[Limb]:
    yield limb
    for knot in limb.knots:
        for fork in knot.forks:
            yield from _limbs_of(fork)
