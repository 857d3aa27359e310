"""The shape of a story's tree, small enough to keep in memory however long the story is.

Entries are numbered in the order of writing, so most follow the one before them. A tree is thus a
few runs of numbers, and a branch is a list of ranges.
"""

import asyncio
from array import array
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import chain
from operator import attrgetter
from typing import NamedTuple

from cachetools import LRUCache
from sqlalchemy import Text, case, cast, func, select

from bot.storage.database import Database
from bot.storage.queries import Query
from bot.storage.schema import entries
from bot.story.entries import CorruptStory

_REMEMBERED_STORIES = 32
_REPOSTED_WITHIN = 200  # Entries. A repost follows within seconds.


class Run(NamedTuple):
    """Has entries of which each follows the one before."""

    first: int
    last: int
    parent: int | None
    replaces: int | None = None  # The message that its first entry is a proxy's repost of.


class Outline:
    def __init__(self, runs: Sequence[Run] = (), turns: Sequence[int] = ()) -> None:
        """`turns` has the number of each reply that answers a message, on every branch."""
        self.runs, self.turns = runs, turns
        self.length = runs[-1].last + 1 if runs else 0
        self._firsts = [run.first for run in runs]
        self._replaced = {run.replaces for run in runs}
        self._turns_before: list[int] = []
        self._children: list[list[Run]] = [[] for _ in runs]
        for run in runs:
            self._turns_before.append(0 if run.parent is None else self.turn_at(run.parent))
            if run.parent is not None:
                self._children[self._index(run.parent)].append(run)
        self._newest = [run.last for run in runs]
        for index, run in reversed(list(enumerate(runs))):
            if run.parent is not None:
                above = self._index(run.parent)
                self._newest[above] = max(self._newest[above], self._newest[index])

    def __contains__(self, seq: int) -> bool:
        return bool(self.runs) and self._firsts[0] <= seq <= self.runs[self._index(seq)].last

    def turn_at(self, seq: int) -> int:
        """Counts the turns on the way from the root to an entry."""
        index = self._index(seq)
        own = bisect_right(self.turns, seq) - bisect_left(self.turns, self._firsts[index])
        return self._turns_before[index] + own

    def parent_of(self, seq: int) -> int | None:
        run = self.runs[self._index(seq)]
        return run.parent if seq == run.first else seq - 1

    def branch(self, tip: int, since: int = 0) -> "Branch":
        """Gives the way to an entry, from the root or from the entry `since`."""
        spans: list[range] = []
        seq: int | None = tip
        while seq is not None and seq >= since:
            run = self.runs[self._index(seq)]
            spans.append(range(max(run.first, since), seq + 1))
            seq = run.parent
        return Branch(spans[::-1])

    def newest_after(self, seq: int) -> int:
        """Gives the tip that was written last, of all that lead on from an entry."""
        index = self._index(seq)
        later = (run for run in self._children[index] if (run.parent or 0) >= seq)
        return max([self.runs[index].last, *(self._newest[self._index(r.first)] for r in later)])

    def leaving(self, branch: "Branch") -> Iterator[int]:
        """Gives the first entry of each way that leaves a branch, or goes on past its tip.

        Those that leave it last come first. A message that a proxy has reposted is no way.
        """
        for span in reversed(branch.spans):
            index = self._index(span.start)
            ways = [(r.parent or 0, r.first) for r in self._children[index] if r.parent in span]
            ways += [(span[-1], span.stop)] if span[-1] < self.runs[index].last else []
            for _, first in sorted(ways, reverse=True):
                if first not in branch and first not in self._replaced:
                    yield first

    def tips(self, branch: "Branch") -> Iterator[tuple[int, int]]:
        """Gives the end of every other way, after the entry at which that way leaves a branch.

        A message that a proxy has reposted is no way, and nor is what followed it.
        """
        replaced = sorted(n for n in self._replaced if n is not None and n not in branch)
        forks: list[int] = []  # By run, as is the next.
        ends: list[int] = []  # Where it ceases to be a way.
        shared = {span.start: span[-1] for span in branch.spans}
        for run, children in zip(self.runs, self._children, strict=True):
            after = bisect_left(replaced, run.first)
            end = replaced[after] if after < len(replaced) else self.length
            if run.parent is None or run.first in shared:
                fork = shared[run.first]
            else:
                above = self._index(run.parent)
                fork = run.parent if run.parent in branch else forks[above]
                end = end if run.parent < ends[above] else run.first
            forks.append(fork)
            ends.append(end)
            if fork < run.last < end and all(child.parent != run.last for child in children):
                yield fork, run.last

    def latest(self, among: Sequence[int], tip: int) -> int | None:
        """Gives the last of these sorted entries on the way to another."""
        seq: int | None = tip
        while seq is not None and (place := bisect_right(among, seq)):
            run = self.runs[self._index(seq)]
            if among[place - 1] >= run.first:
                return among[place - 1]
            seq = run.parent
        return None

    def reply_of(self, branch: "Branch", turn: int) -> int:
        """Gives the entry that makes one of a branch's turns."""
        place = bisect_left(branch.spans, turn, key=lambda span: self.turn_at(span[-1]))
        last = branch.spans[place][-1]
        return self.turns[bisect_right(self.turns, last) - 1 - (self.turn_at(last) - turn)]

    def _index(self, seq: int) -> int:
        return bisect_right(self._firsts, seq) - 1


class Branch:
    """Has the numbers of the entries on one way through a tree, or on a stretch of it."""

    def __init__(self, spans: Sequence[range]) -> None:
        self.spans = spans

    def __bool__(self) -> bool:
        return bool(self.spans)

    def __contains__(self, seq: int) -> bool:
        place = bisect_right(self.spans, seq, key=attrgetter("start"))
        return place > 0 and seq in self.spans[place - 1]

    def __iter__(self) -> Iterator[int]:
        return chain.from_iterable(self.spans)

    @property
    def first(self) -> int:
        return self.spans[0].start

    @property
    def last(self) -> int:
        return self.spans[-1][-1]

    def since(self, seq: int) -> "Branch":
        kept = self.spans[bisect_right(self.spans, seq, key=attrgetter("stop")) :]
        return Branch([range(max(kept[0].start, seq), kept[0].stop), *kept[1:]] if kept else [])

    def until(self, seq: int) -> "Branch":
        kept = self.spans[: bisect_right(self.spans, seq, key=attrgetter("start"))]
        if not kept:
            return Branch([])
        return Branch([*kept[:-1], range(kept[-1].start, min(kept[-1].stop, seq + 1))])


class Outlines:
    """Entries are only ever added, so an outline is brought up to date from the newest alone."""

    def __init__(self) -> None:
        self._known: LRUCache[str, Outline] = LRUCache(_REMEMBERED_STORIES)

    async def of(self, database: Database, story_id: str, length: int) -> Outline:
        """Gives one that has at least the story's first `length` entries."""
        known = self._known.get(story_id) or Outline()
        if known.length >= length:
            return known
        new = range(known.length, length)
        jumps = await database.fetch(_jumps(story_id, new))
        turns = await database.fetch(_turns(story_id, new))
        extend = partial(_extended, story_id, known, jumps, turns, length)
        self._known[story_id] = outline = await asyncio.to_thread(extend)
        return outline


class _Jump(NamedTuple):
    """Is an entry that does not follow the one before it."""

    seq: int
    parent: int | None
    written_after: int | None  # A copy of a story has gaps in its numbers.
    replaces: int | None


def _jumps(story_id: str, seqs: range) -> Query[list[_Jump]]:
    others = entries.alias()
    before = select(func.max(others.c.seq)).where(
        others.c.story == story_id, others.c.seq < entries.c.seq
    )
    original = select(func.max(others.c.seq)).where(
        others.c.story == story_id,
        others.c.seq.between(entries.c.seq - _REPOSTED_WITHIN, entries.c.seq - 1),
        others.c.parent == entries.c.parent,
        others.c.id == entries.c.id,
        others.c.ref != entries.c.ref,
    )
    replaces = case((entries.c.kind == "said", original.scalar_subquery()))
    statement = select(entries.c.seq, entries.c.parent, before.scalar_subquery(), replaces).where(
        entries.c.story == story_id,
        entries.c.seq.between(seqs.start, seqs[-1]),
        entries.c.parent.is_distinct_from(entries.c.seq - 1),
    )
    return Query(statement.order_by(entries.c.seq), lambda rows: [_Jump(*row) for row in rows])


def _turns(story_id: str, seqs: range) -> Query[list[int]]:
    """They come as one string, since a row for each would take longer than finding them does."""
    statement = select(func.aggregate_strings(cast(entries.c.seq, Text), " ")).where(
        entries.c.story == story_id,
        entries.c.seq.between(seqs.start, seqs[-1]),
        entries.c.kind == "replied",
        entries.c.ref.is_not(None),
    )
    return Query(statement, lambda rows: _numbers(rows[0][0]))


def messages_in(story_id: str) -> Query[tuple[list[int], list[int]]]:
    """Reads the numbers of the players' messages and of the replies, on every branch."""
    numbers = (
        func.aggregate_strings(case((entries.c.kind == kind, cast(entries.c.seq, Text))), " ")
        for kind in ("said", "replied")
    )
    statement = select(*numbers).where(entries.c.story == story_id)
    return Query(statement, lambda rows: (_numbers(rows[0][0]), _numbers(rows[0][1])))


def _numbers(text: str | None) -> list[int]:
    return sorted(map(int, (text or "").split()))


def _extended(
    story_id: str, known: Outline, jumps: list[_Jump], turns: list[int], length: int
) -> Outline:
    runs = list(known.runs)
    for seq, parent, written_after, replaces in jumps:
        is_sound = isinstance(parent, int) and runs[0].first <= parent < seq if runs else not parent
        if not is_sound:
            raise CorruptStory(f"story {story_id}: entry {seq} is out of place")
        if runs and written_after is not None:
            runs[-1] = runs[-1]._replace(last=written_after)
        runs.append(Run(seq, seq, parent, replaces))
    runs[-1] = runs[-1]._replace(last=length - 1)
    return Outline(runs, array("i", [*known.turns, *turns]))
