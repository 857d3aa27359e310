"""Who knows of an entry, or of a fact that came from one.

An audience lists the personas who witnessed it and the players who may read it, with `OPENLY` for
all players. None is the usual case: all players, and the personas that the story began with.
"""

from dataclasses import dataclass

Audience = tuple[str, ...] | None
OPENLY = "*"


@dataclass(frozen=True)
class Witness:
    subjects: frozenset[str]
    from_the_start: bool = True
    reads_minds: bool = False  # The personas' goals and knowledge are open to this reader.

    def knows(self, audience: Audience) -> bool:
        return self.from_the_start if audience is None else not self.subjects.isdisjoint(audience)


def player(player_id: str = OPENLY, reads_minds: bool = False) -> Witness:
    """Without an id, it stands for anyone who can read the channel."""
    return Witness(frozenset({player_id, OPENLY}), reads_minds=reads_minds)


def is_open(audience: Audience) -> bool:
    return audience is None or OPENLY in audience


def common(one: Audience, other: Audience, founders: tuple[str, ...]) -> Audience:
    """Gives those who know both."""
    if one == other:
        return one
    first, second = ((OPENLY, *founders) if each is None else each for each in (one, other))
    both = tuple(name for name in first if name in second or (OPENLY in second and is_player(name)))
    return both + tuple(n for n in second if OPENLY in first and is_player(n) and n not in both)


def beyond(audience: Audience, served: set[str], founders: tuple[str, ...]) -> set[str]:
    """Gives those of an audience who are not among the `served`."""
    members = {OPENLY, *founders} if audience is None else set(audience)
    return {name for name in members - served if not (is_player(name) and OPENLY in served)}


def narrowed(audience: Audience, observers: tuple[str, ...]) -> Audience:
    """Gives the audience of one item of an entry. An item that names no observers has its entry's.

    A proxied character (`<account>/<digits>`) stands for the account that plays it too.
    """
    if not observers:
        return audience
    accounts = (name.partition("/")[0] for name in observers if is_player(name))
    return tuple(
        name
        for name in dict.fromkeys((*observers, *accounts))
        if name != OPENLY
        and (audience is None or name in audience or (OPENLY in audience and is_player(name)))
    )


def is_player(subject: str) -> bool:
    return ":" in subject  # Their ids begin with their platform.
