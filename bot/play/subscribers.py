"""Telling whoever has asked that something has changed in a channel."""

import asyncio
import logging
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Literal

from bot.chat import Place
from bot.story.entries import Body

log = logging.getLogger(__name__)

Topic = Literal["messages", "facts", "cast", "simulation", "story", "settings", "library"]

_TOPICS: dict[Topic, tuple[str, ...]] = {
    "messages": ("Said", "Replied"),
    "facts": ("Finalized", "Decided", "Amended", "Written", "Archived"),
    "cast": ("LeadChosen", "CastChanged", "MinorAdded", "Renamed", "Introduced"),
    "simulation": ("Staged", "Seated", "Switched", "Ticked", "Confided"),
}
_TOPIC_OF = {kind: topic for topic, kinds in _TOPICS.items() for kind in kinds}


@dataclass(frozen=True)
class Changed:
    """Says where to look again. It holds no text, so it tells nobody a secret."""

    place: Place
    story_id: str | None
    topics: frozenset[Topic]  # After `story`, such as a rewind, anything in it may differ.


Subscriber = Callable[[Changed], object]


class Subscribers:
    def __init__(self) -> None:
        self._all: dict[object, Subscriber] = {}

    def __bool__(self) -> bool:
        return bool(self._all)

    def add(self, subscriber: Subscriber) -> Callable[[], None]:
        """Gives the function that ends the subscription."""
        self._all[key := object()] = subscriber

        def unsubscribe() -> None:
            self._all.pop(key, None)

        return unsubscribe

    def publish(self, change: Changed) -> None:
        """Subscribers are called from the event loop, so that none runs inside a change."""
        for key in self._all:
            asyncio.get_running_loop().call_soon(self._call, key, change)

    def _call(self, key: object, change: Changed) -> None:
        try:
            if subscriber := self._all.get(key):
                subscriber(change)
        except Exception:
            log.exception("%s: a subscriber failed", change.place.channel)


def topics_of(bodies: Iterable[Body | None]) -> Iterator[Topic]:
    return (_TOPIC_OF.get(type(body).__name__, "story") for body in bodies)
