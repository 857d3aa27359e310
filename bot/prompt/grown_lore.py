"""The lore that has grown from play, as one more world for the lore engine to search."""

import functools
from pathlib import Path

from bot.caching import cached, flat_size
from bot.library.entry import LoreEntry
from bot.library.world import World
from bot.prompt.game_master import unmarked
from bot.prompt.scene import Scene
from bot.story.audience import is_open
from bot.story.lore import Learnt, known_to

_ID = "story"
_BYTES_AN_ENTRY = 2500  # With its keys in the index.


def worlds(scene: Scene) -> list[World]:
    """Gives the persona's worlds, after one of the story's own lore if it knows any."""
    known = known_to(scene.view.books.lore, scene.witness)
    return [_world(tuple(known)), *scene.worlds] if known else scene.worlds


def _weight(_: World, known: tuple[Learnt, ...]) -> int:
    return sum(_BYTES_AN_ENTRY + flat_size(each.text) for each in known)


@cached(4, _weight)
def _world(known: tuple[Learnt, ...]) -> World:
    entries = tuple(
        LoreEntry(
            id=f"{_ID}-{number}",
            name=unmarked(each.keys[0]),
            file=Path(),
            body=functools.partial(unmarked, each.text),
            keys=tuple(filter(None, each.keys)),  # One may have been erased.
            secret=not is_open(each.audience),
        )
        for number, each in enumerate(known, 1)
    )
    return World(_ID, _ID, Path(), entries=entries)
