"""Who goes when, as in a fight. Each step gives the whole order anew, as the ledger stores it."""

from collections.abc import Sequence

from bot.story.entries import Ordered, Rank
from bot.story.roster import Roster
from bot.text.words import fold

MAX_RANKS = 40


def subject_of(rank: Rank, roster: Roster) -> str:
    """Gives `""` for a mere name. Whoever comes into the story under that name takes its place."""
    return rank.subject or (rank.name and roster.find(rank.name)) or ""


def name_of(rank: Rank, roster: Roster) -> str:
    return roster.label(subject_of(rank, roster)) or rank.name or "?"


def key_of(rank: Rank, roster: Roster) -> str:
    """Is equal for two ranks of the same person."""
    return subject_of(rank, roster) or fold(rank.name)


def with_ranks(order: Ordered | None, new: Sequence[Rank], roster: Roster) -> Ordered:
    """Adds or moves each, highest score first. Equals, and those without one, stay as they came.

    Until the first turn is over, it is the top one's. After that the turn stays with its holder.
    """
    order = order or Ordered()
    ranks = {key_of(rank, roster): rank for rank in order.ranks}
    for rank in new:
        if rank.score is not None or key_of(rank, roster) not in ranks:
            ranks[key_of(rank, roster)] = rank
    keys = sorted(ranks, key=lambda key: (ranks[key].score is None, -(ranks[key].score or 0)))
    has_begun = (order.round, order.now) != (1, 0)
    now = keys.index(key_of(order.ranks[order.now], roster)) if has_begun else 0
    return Ordered(ranks=tuple(ranks[key] for key in keys), now=now, round=order.round)


def without(order: Ordered, place: int) -> Ordered:
    """If it was that one's turn, it is the next one's."""
    if not (ranks := order.ranks[:place] + order.ranks[place + 1 :]):
        return Ordered()
    rounds, now = divmod(order.now - (place < order.now), len(ranks))
    return Ordered(ranks=ranks, now=now, round=order.round + rounds)


def merged(order: Ordered, double: str, subject: str) -> Ordered:
    """The subject takes its double's place, unless it has one of its own."""
    subjects = [rank.subject for rank in order.ranks]
    if double not in subjects:
        return order
    if subject in subjects:
        return without(order, subjects.index(double))
    own = (Rank(subject=subject, score=r.score) if r.subject == double else r for r in order.ranks)
    return order.model_copy(update={"ranks": tuple(own)})


def stepped(order: Ordered, steps: int) -> Ordered:
    rounds, now = divmod(order.now + steps, len(order.ranks))
    return Ordered(ranks=order.ranks, now=now, round=order.round + rounds, is_step=True)
